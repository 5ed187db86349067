// The part of the board that never changes. One cell is 100 SVG units.

import { disc, sprite, starPath } from "../shared/art.js";
import { at, range, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { MAGE_TALISMAN, POWERS, SIGNS, SPIRITS } from "./art.js";
import { cellArt } from "./cell.js";

export const UNIT = 100;
export const scaled = (values) => values.map((value) => value * UNIT);

function box([left, top, right, bottom], margin, attributes) {
  const [x, y, width, height] = scaled([
    left - margin,
    top - margin,
    right - left + 2 * margin,
    bottom - top + 2 * margin,
  ]);
  return s("rect", { x, y, width, height, ...attributes });
}

/** A line through points, with its corners rounded. */
export function road(points) {
  const toward = ([x, y], [u, v]) => {
    const share = Math.min(0.5, 40 / (Math.hypot(u - x, v - y) || 1));
    return [x + (u - x) * share, y + (v - y) * share];
  };
  const bends = points
    .slice(1, -1)
    .map(
      (corner, index) =>
        `L${toward(corner, points[index])}Q${corner} ${toward(corner, points[index + 2])}`,
    );
  return `M${points[0]}${bends.join("")}L${points.at(-1)}`;
}

/** Arrowheads on a link's longest stretch, and on every other that is long. */
function chevrons(points) {
  const stretches = points.slice(1).map((end, index) => [points[index], end]);
  const length = ([[x, y], [u, v]]) => Math.hypot(u - x, v - y);
  const least = Math.min(2 * UNIT, Math.max(...stretches.map(length)));
  return stretches.filter((each) => length(each) >= least).map(chevron);
}

function chevron([[x, y], [u, v]]) {
  const turn = (180 * Math.atan2(v - y, u - x)) / Math.PI;
  return s("path", {
    class: "chevron",
    d: "M-4-8L4 0-4 8",
    transform: `translate(${(x + u) / 2} ${(y + v) / 2}) rotate(${turn})`,
  });
}

function pyramid(scene) {
  const points = scene.cells
    .filter(({ name }) => name.startsWith(`${scene.pyramid}.`))
    .map((cell) => scaled(cell.at));
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, right, top, base] = [
    Math.min(...xs) - 150,
    Math.max(...xs) + 150,
    Math.min(...ys) - 70,
    Math.max(...ys) + 45,
  ];
  const peak = xs[ys.indexOf(Math.min(...ys))];
  const course = (share) =>
    `M${peak + (left - peak) * share} ${top + (base - top) * share}H${peak + (right - peak) * share}`;
  return s(
    "g",
    { class: "pyramid" },
    s("path", { class: "rays", d: starPath(peak, top + 70, 98, 58, 12) }),
    s("path", { class: "lit", d: `M${left} ${base}L${peak} ${top}L${right} ${base}z` }),
    s("path", { class: "shade", d: `M${peak} ${base}V${top}L${right} ${base}z` }),
    s("path", { class: "courses", d: [0.4, 0.55, 0.7, 0.85].map(course).join("") }),
  );
}

function trackBackgrounds(scene) {
  return scene.tracks.map(([name, bounds]) => {
    if (name === "main") return null;
    if (name === scene.pyramid) return pyramid(scene);
    if (name !== "black_square")
      return box(bounds, 0.06, { class: `pocket ${name in POWERS ? "of-power" : ""}`, rx: 26 });
    const middle = scaled([(bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2]);
    const words = t("magia.track.black_square").split(" ");
    const title = words.map((word, line) =>
      s("text", { class: "subtitle", y: 38 * (line - (words.length - 1) / 2) }, word),
    );
    const anticlockwise = s("path", {
      class: "direction",
      d: "M62-62A88 88 0 0 0-62-62M-56-88l-6 26 26-4M-62 62A88 88 0 0 0 62 62M56 88l6-26-26 4",
    });
    return [
      box(bounds, 0.16, { class: "black-square", rx: 22 }),
      bounds[2] - bounds[0] > 3.5 && at(middle, title, anticlockwise),
    ];
  });
}

/** The light blue line under a blue circle and the cells that it reaches. */
function blueLines(scene) {
  return scene.cells
    .filter((cell) => cell.sign === "line")
    .flatMap(({ name, words: [first, last] }) => {
      const reached = [name, ...range(last - first + 1).map((step) => `main.${first + step}`)];
      const links = scene.links.filter(
        ({ kind, start, end }) =>
          kind === "step" && reached.includes(start) && reached.includes(end),
      );
      const spots = scene.cells.filter((cell) => reached.includes(cell.name));
      const paths = [
        ...links.map((link) => road(link.points.map(scaled))),
        ...spots.map((cell) => `M${scaled(cell.at)}h0`),
      ];
      return s("path", { class: "blue-line", d: paths.join("") });
    });
}

const domainBackground = ([spirit, bounds]) =>
  box(bounds, 0, { class: `domain ${spirit}`, rx: 20 });

/** The spirit's picture, above the middle of its domain. */
function domainOwner([spirit, [left, top, right]]) {
  return at(
    scaled([(left + right) / 2, top - 0.19]),
    s("g", { class: `owner ${spirit}` }, s("circle", { r: 34 }), sprite(SPIRITS[spirit], 54)),
  );
}

/** The game's name, and what a Mage needs under these options. */
function titlePanel(scene, options) {
  const [left, top, right, bottom] = scaled(scene.areas.panel);
  const need = (x, layers, count) =>
    at([x, 165], sprite(layers, 76, -48), s("text", { class: "need", x: 38 }, `×${count}`));
  return at(
    [(left + right) / 2, (top + bottom) / 2],
    s("path", { class: "moon", d: "M10-265a78 78 0 1 0 66 104 64 64 0 0 1-66-104z" }),
    s("text", { class: "title", y: -25 }, t("magia.title")),
    s("text", { class: "subtitle", y: 85 }, t("magia.needs")),
    need(-220, SIGNS.protect, options.protections),
    need(0, SIGNS.power, options.powers),
    s("text", { class: "need", x: 135, y: 165 }, "→"),
    sprite(MAGE_TALISMAN, 92, 235, 165),
  );
}

function stars(width, height) {
  // Steps of two irrational lengths scatter evenly, and the same way each time.
  const spots = range(140).map((star) => [
    ((star * 0.7549) % 1) * width,
    ((star * 0.5698) % 1) * height,
    2 + ((star * 7) % 4),
  ]);
  return s("path", {
    class: "stars",
    d: spots.map(([x, y, r]) => (r > 4 ? starPath(x, y, 13, 3, 4) : disc(x, y, r))).join(""),
  });
}

export function scenery(scene, options) {
  const [width, height] = scaled([scene.width, scene.height]);
  const onMain = (name) => name.startsWith("main.");
  const kindOf = ({ kind, start, end }) => {
    if (kind === "turn") return end === `${scene.pyramid}.0` ? "pyramid" : "turn";
    return onMain(start) && onMain(end) ? "main" : "side";
  };
  // Roads to one cell merge. Each has an edge, so that a crossing is not taken for a junction.
  const roads = (kind) => {
    const links = scene.links.filter((link) => kindOf(link) === kind);
    const goalOf = ({ points, end }) => (points.length > 2 ? end : null);
    return [...new Set(links.map(goalOf))].map((goal) => {
      const merged = links.filter((link) => goalOf(link) === goal);
      const d = merged.map((link) => road(link.points.map(scaled))).join("");
      return [
        goal && s("path", { class: `road road-edge ${kind}-road`, d }),
        s("path", { class: `road ${kind}-road`, d }),
      ];
    });
  };
  return [
    s("rect", { class: "sky", x: 4, y: 4, width: width - 8, height: height - 8, rx: 44 }),
    stars(width, height),
    titlePanel(scene, options),
    box(scene.areas.labyrinth, 0.08, { class: "maze-floor", rx: 16 }),
    trackBackgrounds(scene),
    blueLines(scene),
    scene.domains.map(domainBackground),
    ["side", "turn", "pyramid", "main"].map(roads),
    scene.cells.map((cell) => at(scaled(cell.at), cellArt(cell))),
    scene.domains.map(domainOwner),
    scene.links
      .filter((link) => !link.start.startsWith("labyrinth."))
      .map((link) => chevrons(link.points.map(scaled))),
  ];
}
