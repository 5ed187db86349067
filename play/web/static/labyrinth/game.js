// The Labyrinth, as the shared screens see it.

import { dieFace, glyph, picture, sprite } from "../shared/art.js";
import { at, h, range, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { preferences } from "../shared/preferences.js";
import { SYMBOLS, WALL, wizard } from "./art.js";
import { Board, halo, tile, wall } from "./board.js";
import words from "./words.js";

const COIN = [
  ["gold", "M1.5 12a10.5 10.5 0 1 0 21 0 10.5 10.5 0 1 0-21 0z"],
  ["white", "M12 5.5l2 4.5 4.5 2-4.5 2-2 4.5-2-4.5-4.5-2 4.5-2z"],
];

function cover() {
  const shown = {
    0: "mushroom",
    1: "gem",
    2: "moon",
    3: "key",
    5: "leaf",
    7: "potion",
    8: "crown",
    9: "bell",
  };
  const cell = (number) => {
    const figure =
      number === 6
        ? sprite(wizard(0), 88, 0, -5)
        : number === 4
          ? sprite(wizard(1), 88, 0, -5)
          : sprite(SYMBOLS[shown[number]], 52);
    return at(
      [50 + 100 * (number % 5), 56 + 100 * Math.floor(number / 5)],
      tile(number % 2),
      number === 8 && halo(),
      figure,
    );
  };
  const walls = [
    wall([300, 156], true, "found"),
    wall([250, 106], false, "found"),
    wall([450, 106], false, "found"),
  ];
  return s("svg", { viewBox: "-8 -2 516 216", "aria-hidden": "true" }, range(10).map(cell), walls);
}

/** Bring the state on show up to an event. The server's own state follows with the frame's end. */
function apply(shown, event) {
  const { kind, seat, cell } = event;
  const learn = (edges, other) => {
    const edge = [Math.min(cell, other), Math.max(cell, other)];
    if (!edges.some((each) => `${each}` === `${edge}`)) edges.push(edge);
  };
  if (kind === "roll") shown.roll = shown.steps_left = event.roll;
  if (kind === "step" || kind === "stop") shown.positions[seat] = cell;
  if (kind === "step") {
    shown.steps_left -= 1;
    learn(shown.known_open, event.from);
  }
  if (kind === "bump") {
    shown.positions[seat] = shown.homes[seat];
    shown.steps_left = 0;
    learn(shown.known_walls, event.toward);
  }
  if (kind === "token") {
    shown.tokens[seat] = event.tokens;
    shown.tokens_gone.push(cell);
    shown.target = null;
  }
  if (kind === "target") shown.target = cell;
}

function narrate(event, name, { scene }) {
  const symbol = scene.symbols[event.cell] && t(`symbol.${scene.symbols[event.cell]}`);
  if (event.kind === "roll") return t("rolls", { name, n: event.roll });
  if (event.kind === "step" && preferences.memory) return null;
  if (event.kind === "step")
    return { [-1]: "←", 1: "→", [-scene.side]: "↑", [scene.side]: "↓" }[event.cell - event.from];
  return t(`labyrinth.event.${event.kind}`, { name, symbol });
}

const wayName = (way) => t(`way.${way.name}`);

function controls(state, ways, button, { scene }) {
  const symbol = scene.symbols[state.target];
  const key = (name) => {
    const way = ways.find((each) => each.name === name);
    const attributes = {
      class: `key ${name}`,
      "aria-label": t(`way.${name}`),
      title: t(`way.${name}`),
    };
    if (way) return button(way, attributes, glyph(name));
    return name !== "stop" && h("button", { ...attributes, disabled: true }, glyph(name));
  };
  return [
    h(
      "figure",
      { class: "sought" },
      picture(SYMBOLS[symbol]),
      h("figcaption", null, h("small", null, t("labyrinth.target")), t(`symbol.${symbol}`)),
    ),
    h("div", { class: "pad" }, ["up", "left", "down", "right", "stop"].map(key)),
  ];
}

function rules() {
  const items = (...pairs) =>
    pairs.map(([layers, key]) => [picture(layers), t(`labyrinth.rule.${key}`)]);
  return [
    [t("labyrinth.rule.aim"), items([COIN, "win"], [SYMBOLS.crown, "target"])],
    [
      t("labyrinth.rule.turn"),
      items([dieFace(3), "roll"], [WALL, "bump"], [wizard(1), "others"], [SYMBOLS.key, "token"]),
    ],
    [t("labyrinth.rule.knowing"), items([SYMBOLS.eye, "known"], [SYMBOLS.hourglass, "memory"])],
  ];
}

export default {
  words,
  Board,
  cover,
  apply,
  narrate,
  controls,
  wayName,
  rules,
  switches: ["memory"],
  hasForcedTurns: false,
  stepsOneByOne: true,
  emblem: () => picture(SYMBOLS.key),
  roleOf: () => null,
  roleName: (seat) => t(`labyrinth.wizard.${seat}`),
  pawn: (seat) => picture(wizard(seat), { kind: "figure" }),
  opening: (state) => state,
  opensTurn: (event) => event.kind === "roll",
  prompt: (state) => t("labyrinth.prompt", { n: state.steps_left }),
  held: (state, seat) => [state.tokens[seat], state.tokens_to_win],
  holdings: ([count, needed]) =>
    h(
      "div",
      { class: "tokens", role: "img", "aria-label": t("labyrinth.tokens", { count, needed }) },
      range(needed).map((token) => (token < count ? picture(COIN) : h("i"))),
    ),
};
