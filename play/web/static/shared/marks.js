// What the coach draws on any board. Sizes are for a cell of 100.

import { disc } from "./art.js";
import { at, percent, s } from "./dom.js";

/** A way's probability, or a tick on the best. */
export function adviceMark(point, chance, best) {
  if (chance === undefined)
    return best
      ? at(
          point,
          s("g", { class: "tick" }, s("circle", { r: 18 }), s("path", { d: "M-8 0l6 6L9-7" })),
        )
      : null;
  const text = `${best ? "✓" : ""}${percent(chance)}`;
  const width = 20 + 14.5 * text.length;
  const pill = s("rect", { x: -width / 2, y: -15, width, height: 30, rx: 15 });
  return at(point, s("g", { class: `chance ${best ? "best" : ""}` }, pill, s("text", null, text)));
}

/** The review's mark on the way that was played. */
export const playedMark = (point) =>
  at(point, s("g", { class: "chosen" }, s("circle", { r: 18 }), s("path", { d: disc(0, 0, 7) })));

/** The chance of a wall between two cells: the likelier, the bolder. The coach gives its number. */
export function beliefMark(point, upright, chance) {
  const bar = (kind, length, width, more) =>
    s("rect", {
      class: kind,
      x: -length / 2,
      y: -width / 2,
      width: length,
      height: width,
      ...more,
    });
  return at(
    point,
    s(
      "g",
      { class: "belief", "data-chance": chance, transform: `rotate(${upright ? 90 : 0})` },
      bar("shade", 76, 9 + 12 * chance, { rx: 6, "fill-opacity": chance }),
      bar("reach", 70, 30),
    ),
  );
}
