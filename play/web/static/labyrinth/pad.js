// The target and the direction buttons. They are updated in place and take clicks throughout a
// turn, so that a quick player's next step is not lost.

import { glyph, picture } from "../shared/art.js";
import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { SYMBOLS } from "./art.js";
import { DIRECTIONS, neighbour, whyNot } from "./grid.js";

const pads = new WeakMap();

function makePad({ steps }) {
  const key = (name) =>
    h(
      "button",
      { class: `key ${name}`, "aria-label": t(`way.${name}`), onclick: () => steps.add({ name }) },
      name === "stop" ? h("span", null, t("labyrinth.stop")) : glyph(name),
    );
  const keys = ["up", "left", "down", "right", "stop"].map((name) => [name, key(name)]);
  return {
    keys,
    target: h("figure", { class: "sought" }),
    pad: h(
      "div",
      { class: "pad" },
      keys.map(([, button]) => button),
    ),
    note: h("p", { class: "aside barred-note" }),
  };
}

export function controls(state, ways, _button, session, isActive) {
  if (!pads.has(session)) pads.set(session, makePad(session));
  const { keys, target, pad, note } = pads.get(session);
  const symbol = session.scene.symbols[state.target];
  fill(
    target,
    picture(SYMBOLS[symbol]),
    h("figcaption", null, h("small", null, t("labyrinth.target")), t(`symbol.${symbol}`)),
  );
  const indexOf = (name) => ways.findIndex((way) => way.name === name);
  for (const [name, button] of keys) {
    const isOffered = indexOf(name) >= 0;
    button.querySelectorAll("output, .played").forEach((mark) => mark.remove());
    button.classList.remove("best");
    if (isOffered) button.dataset.way = indexOf(name);
    else delete button.dataset.way;
    button.disabled = !isActive;
    button.hidden = name === "stop" && !isOffered;
    button.setAttribute("aria-disabled", !isOffered);
    button.title = isOffered ? t(`way.${name}`) : whyNot(name, state, session);
  }
  const here = state.positions[state.player];
  const barred = DIRECTIONS.filter(
    (name) => indexOf(name) < 0 && neighbour(here, name, session.scene) !== null,
  );
  fill(note, barred.map((name) => whyNot(name, state, session)).join(" "));
  return [target, pad, isActive && barred.length > 0 && note];
}
