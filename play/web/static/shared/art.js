// A picture is a list of [colour, path] layers in a square of 24, all outlined in ink.

import { range, s } from "./dom.js";

export const PAINT = {
  line: "none",
  ink: "#2b2140",
  white: "#fffaf0",
  gold: "#f8c53d",
  orange: "#f28b30",
  red: "#e2483f",
  pink: "#f591b7",
  violet: "#9468dd",
  night: "#4a4390",
  blue: "#3d8de6",
  sky: "#93d8f3",
  teal: "#2fb8a6",
  green: "#58b34c",
  brown: "#a26b3d",
  steel: "#b7c1d1",
  skin: "#f8d3ae",
};

export const disc = (x, y, r) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

export function starPath(x, y, outer, inner, points = 5) {
  const corners = range(2 * points).map((corner) => {
    const [radius, angle] = [corner % 2 ? inner : outer, (corner * Math.PI) / points];
    return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)].map((v) => v.toFixed(2));
  });
  return `M${corners.join("L")}z`;
}

const paths = (layers) =>
  layers.map(([colour, d]) => s("path", { d, fill: PAINT[colour] ?? colour }));

/** A picture within an SVG, centred on a point. */
export function sprite(layers, size, x = 0, y = 0) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;
  return s("g", { class: "art", transform }, paths(layers));
}

/** A picture within text. */
export function picture(layers, { label, kind = "" } = {}) {
  const spoken = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  const title = label && s("title", null, label);
  return s(
    "svg",
    { class: `art picture ${kind}`, viewBox: "0 0 24 24", ...spoken },
    title,
    paths(layers),
  );
}

const GLYPHS = {
  close: "M6 6l12 12M18 6L6 18",
  book: "M12 6C10 4.5 7 4 3 4.5v14c4-.5 7 0 9 1.5 2-1.5 5-2 9-1.5v-14C17 4 14 4.5 12 6v14",
  sliders: `M4 7h8m4 0h4M4 17h4m4 0h8${disc(14, 7, 2)}${disc(10, 17, 2)}`,
  download: "M12 4v11m-5-4l5 5 5-5M5 20h14",
  open: "M12 16V5M7 9l5-5 5 5M5 20h14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  eye: `M2 12c5-9 15-9 20 0-5 9-15 9-20 0z${disc(12, 12, 2.6)}`,
  plus: "M12 5v14M5 12h14",
  up: "M12 19V5m-6 6l6-6 6 6",
  right: "M5 12h14m-6-6l6 6-6 6",
  down: "M12 5v14m-6-6l6 6 6-6",
  left: "M19 12H5m6-6l-6 6 6 6",
  first: "M6 6v12M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  skip: "M5 6l6 6-6 6M13 6l6 6-6 6",
  larger: `${disc(10, 10, 6.5)}M15 15l6 6M7 10h6m-3-3v6`,
  smaller: `${disc(10, 10, 6.5)}M15 15l6 6M7 10h6`,
};

/** A line drawing for a button. */
export const glyph = (name) =>
  s(
    "svg",
    { class: "glyph", viewBox: "0 0 24 24", "aria-hidden": "true" },
    s("path", { d: GLYPHS[name] }),
  );

const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function dieFace(number) {
  const pips = PIPS[number].map((pip) => disc(7 + 5 * (pip % 3), 7 + 5 * Math.floor(pip / 3), 1.3));
  return [
    [
      "white",
      "M6 1.5h12A4.5 4.5 0 0 1 22.5 6v12a4.5 4.5 0 0 1-4.5 4.5H6A4.5 4.5 0 0 1 1.5 18V6A4.5 4.5 0 0 1 6 1.5z",
    ],
    number ? ["ink", pips.join("")] : ["line", "M9 9.5c0-4 6-4 6 0 0 2-3 2-3 4.5m0 3v.5"],
  ];
}
