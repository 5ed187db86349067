// What the coach draws on any board. Sizes are for a cell of 100.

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
  const width = 12 + 12.5 * text.length;
  const pill = s("rect", { x: -width / 2, y: -13, width, height: 26, rx: 13 });
  return at(point, s("g", { class: `chance ${best ? "best" : ""}` }, pill, s("text", null, text)));
}

/** The chance of a wall between two cells. The likelier it is, the longer the bar. */
export function beliefMark(point, upright, chance) {
  const half = 12 + 32 * chance;
  const bar = s("path", { d: upright ? `M0 ${-half}V${half}` : `M${-half} 0H${half}` });
  const label = [s("circle", { r: 13 }), s("text", null, Math.round(100 * chance))];
  return at(point, s("g", { class: "belief" }, bar, label));
}
