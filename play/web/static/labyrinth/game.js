// The Labyrinth, as the shared screens see it.

import { dieFace, picture, sprite } from "../shared/art.js";
import { at, h, percent, range, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { SYMBOLS, WALL, wizard } from "./art.js";
import { Board, halo, tile, unfoundWalls, wall } from "./board.js";
import { directionTo, placeName, whyNot } from "./grid.js";
import { controls } from "./pad.js";
import words from "./words.js";

const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };
const MOST_TOKENS_DRAWN = 12;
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

function narrate(event, name, { scene, hidesPast }) {
  const symbol = scene.symbols[event.cell] && t(`symbol.${scene.symbols[event.cell]}`);
  if (event.kind === "roll") return t("rolls", { name, n: event.roll });
  if (event.kind === "step")
    return hidesPast ? null : ARROWS[directionTo(event.from, event.cell, scene)];
  return t(`labyrinth.event.${event.kind}`, { name, symbol });
}

const wayName = (way) => t(`way.${way.name}`);

/** What a screen reader says of the events that the log gives no place for. */
function announce({ kind, cell, from, toward }, { scene }) {
  if (kind !== "step" && kind !== "bump") return null;
  const direction =
    kind === "step" ? directionTo(from, cell, scene) : directionTo(cell, toward, scene);
  const values = { direction: t(`way.${direction}`), place: placeName(cell, scene) };
  return t(`labyrinth.announce.${kind}`, values);
}

/** The chances on the edges that the pawn may cross now, in words. */
function wallChancesAhead({ state, ways }, beliefs) {
  const here = state.positions[state.player];
  const chances = ways.flatMap((way) => {
    const belief = beliefs.find(({ edge }) => edge.includes(here) && edge.includes(way.cell));
    return belief && way.name !== "stop" ? `${wayName(way)} ${percent(belief.chance)}` : [];
  });
  return chances.length > 0 && `${t("wall_chance", { chance: chances.join(", ") })}.`;
}

/** Say in a few words what speaks for one step against another. */
function whyBetter(better, played, state) {
  const here = state.positions[state.player];
  const crosses = (edges, { name, cell }) =>
    name !== "stop" && edges.some((edge) => edge.includes(here) && edge.includes(cell));
  const isSafe = (way) => way.name === "stop" || crosses(state.known_open, way);
  const reasons = {
    bump: crosses(state.known_walls, better),
    known_wall: crosses(state.known_walls, played),
    stop: better.name === "stop",
    token: better.cell === state.target,
    shorter: isSafe(better) && isSafe(played),
    safe: isSafe(better),
    risk: isSafe(played),
    odds: true,
  };
  return t(`labyrinth.why.${Object.keys(reasons).find((key) => reasons[key])}`);
}

function rules({ players, tokens_to_win, stop_early }) {
  const item = (layers, key) => [picture(layers), t(`labyrinth.rule.${key}`, { n: tokens_to_win })];
  const isAlone = players === 1;
  return [
    [
      t("labyrinth.rule.aim"),
      [item(COIN, isAlone ? "alone" : "win"), item(SYMBOLS.crown, "target")],
    ],
    [
      t("labyrinth.rule.turn"),
      [
        item(dieFace(3), "roll"),
        item(SYMBOLS.flag, stop_early ? "stop_early" : "whole_roll"),
        item(WALL, "bump"),
        !isAlone && item(wizard(1), "others"),
        item(SYMBOLS.key, "token"),
      ].filter(Boolean),
    ],
    [t("labyrinth.rule.knowing"), [item(SYMBOLS.eye, "known"), item(SYMBOLS.hourglass, "memory")]],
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
  announce,
  wallChancesAhead,
  whyNot,
  whyBetter,
  mainOptions: ["size"],
  setByFile: ["size", "walls"],
  hasForcedTurns: false,
  emblem: () => picture(SYMBOLS.key),
  roleOf: () => null,
  roleName: (seat) => t(`labyrinth.wizard.${seat}`),
  pawn: (seat) => picture(wizard(seat), { kind: "figure" }),
  stepToward: (cell, state, { scene }) => directionTo(state.positions[state.player], cell, scene),
  isPawnOn: (cell, state) => state.positions[state.player] === cell,
  score: (state, seat) => t("labyrinth.score", { n: state.tokens[seat] }),
  endNote: (state, session) => unfoundWalls(state, session).length > 0 && t("labyrinth.unfound"),
  opening: (state) => state,
  opensTurn: (event) => event.kind === "roll",
  prompt: (state) => t("labyrinth.prompt", { n: state.steps_left }),
  held: (state, seat) => [state.tokens[seat], state.tokens_to_win],
  holdings: ([count, needed]) =>
    h(
      "div",
      { class: "tokens", role: "img", "aria-label": t("labyrinth.tokens", { count, needed }) },
      needed > MOST_TOKENS_DRAWN
        ? [picture(COIN), h("b", null, `${count}/${needed}`)]
        : range(needed).map((token) => (token < count ? picture(COIN) : h("i"))),
    ),
};
