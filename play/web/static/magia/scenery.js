// The part of the board that never changes. The server's unit, a cell, is 100 here.

import { disc, sprite, starPath } from "../shared/art.js";
import { at, range, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { POWERS, signArt, SIGNS } from "./art.js";
import { amountOf } from "./telling.js";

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

/** An arrowhead on a link's longest stretch. */
function chevron(points) {
  const stretches = points.slice(1).map((end, index) => [points[index], end]);
  const length = ([[x, y], [u, v]]) => Math.hypot(u - x, v - y);
  const [[x, y], [u, v]] = stretches.reduce((longest, each) =>
    length(each) > length(longest) ? each : longest,
  );
  const turn = (180 * Math.atan2(v - y, u - x)) / Math.PI;
  return s("path", {
    class: "chevron",
    d: "M-4-8L4 0-4 8",
    transform: `translate(${(x + u) / 2} ${(y + v) / 2}) rotate(${turn})`,
  });
}

export function cellArt(cell) {
  const amount = amountOf(cell);
  const face = s("rect", {
    x: -42,
    y: -42,
    width: 84,
    height: 84,
    rx: cell.sign === "line" ? 42 : 16,
  });
  const number = (y) => s("text", { class: "amount", y }, amount);
  let marks = cell.sign === "blank" && cell.name !== "start" ? [] : [sprite(signArt(cell), 64)];
  if (cell.sign === "gain" || cell.sign === "black")
    marks = [sprite(signArt(cell), 76, 0, -3), number(9)];
  else if (amount)
    marks = [sprite(signArt(cell), 60, -4, -6), at([24, 24], s("circle", { r: 19 }), number(1))];
  return s(
    "g",
    {
      class: `cell sign-${cell.sign} ${cell.sign === "spirit" ? cell.words[0] : ""}`,
      "data-cell": cell.name,
    },
    face,
    marks,
  );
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

function grounds(scene) {
  return scene.tracks.map(([name, bounds]) => {
    if (name === "main") return null;
    if (name === scene.pyramid) return pyramid(scene);
    if (name !== "black_square")
      return box(bounds, 0.06, { class: `pocket ${name in POWERS ? "of-power" : ""}`, rx: 26 });
    const middle = scaled([(bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2]);
    const words = t("magia.track.black_square").split(" ");
    const title = words.map((word, line) =>
      s("text", { class: "caption", y: 38 * (line - (words.length - 1) / 2) }, word),
    );
    return [
      box(bounds, 0.16, { class: "black-square", rx: 22 }),
      bounds[2] - bounds[0] > 3.5 && at(middle, title),
    ];
  });
}

/** Bands beneath the cells: a spirit's domain, and the cells that a blue line offers. */
function bands(scene, cells) {
  const steps = scene.links.filter((link) => link.kind === "step");
  const band = (link, kind) => s("path", { class: kind, d: road(link.points.map(scaled)) });
  const spirit = (name) => cells.get(name).sign === "spirit" && cells.get(name).words[0];
  const domains = steps.filter(({ start, end }) => spirit(start) && spirit(start) === spirit(end));
  const domain = ({ start, end }) => {
    const [[x, y], [u, v]] = [cells.get(start).at, cells.get(end).at];
    const bounds = [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
    return box(bounds, 0.53, { class: `domain ${spirit(start)}`, rx: 24 });
  };
  const lines = scene.cells
    .filter((cell) => cell.sign === "line")
    .flatMap(({ name, words: [first, last] }) => {
      const spanned = [name, ...range(last - first + 1).map((step) => `main.${first + step}`)];
      return steps.filter(({ start, end }) => spanned.includes(start) && spanned.includes(end));
    });
  return [lines.map((link) => band(link, "blue-line")), domains.map(domain)];
}

function crest(scene, options) {
  const [left, top, right, bottom] = scaled(scene.areas.panel);
  const need = (x, layers, count) =>
    at([x, 165], sprite(layers, 76, -44), s("text", { class: "need", x: 34 }, `×${count}`));
  return at(
    [(left + right) / 2, (top + bottom) / 2],
    s("path", { class: "moon", d: "M10-265a78 78 0 1 0 66 104 64 64 0 0 1-66-104z" }),
    s("text", { class: "title", y: -25 }, t("magia.title")),
    s("text", { class: "caption", y: 85 }, t("magia.needs")),
    need(-220, SIGNS.protect, options.protections),
    need(0, POWERS.ankh, options.powers),
    s("text", { class: "need", x: 135, y: 165 }, "→"),
    sprite(SIGNS.diamond, 84, 235, 165),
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
  const cells = new Map(scene.cells.map((cell) => [cell.name, cell]));
  const [width, height] = scaled([scene.width, scene.height]);
  const onMain = (name) => name.startsWith("main.");
  const kindOf = ({ kind, start, end }) =>
    kind === "turn" ? "turn" : onMain(start) && onMain(end) ? "main" : "side";
  const roads = (kind) =>
    scene.links
      .filter((link) => kindOf(link) === kind)
      .map((link) => road(link.points.map(scaled)));
  return [
    s("rect", { class: "sky", x: 4, y: 4, width: width - 8, height: height - 8, rx: 44 }),
    stars(width, height),
    crest(scene, options),
    box(scene.areas.labyrinth, 0.08, { class: "maze-floor", rx: 16 }),
    grounds(scene),
    bands(scene, cells),
    ["side", "turn", "main"].map((kind) =>
      s("path", { class: `road ${kind}-road`, d: roads(kind).join("") }),
    ),
    scene.cells.map((cell) => at(scaled(cell.at), cellArt(cell))),
    scene.links
      .filter((link) => !link.start.startsWith("labyrinth."))
      .map((link) => chevron(link.points.map(scaled))),
  ];
}
