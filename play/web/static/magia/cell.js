// One cell with its sign, 84 SVG units wide and centred on the origin.

import { sprite } from "../shared/art.js";
import { at, s } from "../shared/dom.js";
import { POWERS, signArt, signKey, SPIRITS } from "./art.js";
import { amountOf } from "./narration.js";

// How far below the cell's centre a sign's number stands.
const NUMBER_OFFSETS = { gain: 13, envelope: 5 };

export const exampleCell = (sign, ...words) => ({ name: "", sign, words });

const badge = (layers) => at([27, 27], s("circle", { class: "badge", r: 20 }), sprite(layers, 31));

/** On the board a spirit's picture stands over its domain. A cell drawn `alone` carries it. */
export function cellArt(cell, { alone = false } = {}) {
  const [key, amount, [subject]] = [signKey(cell), amountOf(cell), cell.words];
  const isLarge = ["gain", "envelope", "skull", "diamond", "power"].includes(key);
  return s(
    "g",
    {
      class: `cell sign-${key} ${key === "spirit" ? subject : ""}`,
      "data-cell": alone ? null : cell.name,
    },
    s("rect", { x: -42, y: -42, width: 84, height: 84, rx: 16 }),
    key !== "blank" && sprite(signArt(cell), isLarge ? 76 : 68),
    amount &&
      s(
        "text",
        { class: `amount ${amount > 9 ? "long" : ""}`, y: NUMBER_OFFSETS[key] ?? 1 },
        amount,
      ),
    key === "power" && badge(POWERS[subject]),
    key === "spirit" && alone && badge(SPIRITS[subject]),
  );
}

/** A cell as a picture within text. */
export const cellPicture = (cell) =>
  s(
    "svg",
    { class: "picture tile", viewBox: "-42 -42 84 84", "aria-hidden": "true" },
    cellArt(cell, { alone: true }),
  );
