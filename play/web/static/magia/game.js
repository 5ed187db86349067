// Magia, as the shared screens see it.

import { picture, sprite, starPath } from "../shared/art.js";
import { at, h, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { HEROES, POWERS, SIGNS, SPIRITS, WAITING } from "./art.js";
import { Board } from "./board.js";
import { cellArt, exampleCell } from "./cell.js";
import { controls, wayName, whyBetter } from "./choices.js";
import { lookAround } from "./maze.js";
import { narrate } from "./narration.js";
import { rules } from "./rules.js";
import words from "./words.js";

function cover() {
  const row = [
    exampleCell("gain", 5),
    exampleCell("spirit", "ghost", 1),
    exampleCell("protect"),
    exampleCell("power", "lamp"),
    exampleCell("spirit", "dragon", 3),
  ];
  return s(
    "svg",
    { viewBox: "-8 -2 516 216", "aria-hidden": "true" },
    s(
      "g",
      { class: "pyramid" },
      s("path", { class: "rays", d: starPath(250, 46, 48, 32, 12) }),
      s("path", { class: "lit", d: "M90 150L250 40l160 110z" }),
      s("path", { class: "shade", d: "M250 150V40l160 110z" }),
    ),
    sprite(SIGNS.diamond, 58, 250, 48),
    sprite(HEROES.knight, 76, 56, 66),
    sprite(HEROES.princess, 76, 444, 66),
    s("path", { class: "road main-road", d: "M50 160h400" }),
    row.map((cell, index) => at([50 + 100 * index, 160], cellArt(cell, { alone: true }))),
  );
}

/** The state before the first roll. */
function opening(state, { options }) {
  const fresh = {
    cell: "start",
    triangles: options.triangles,
    protections: [],
    powers: [],
    portrait: true,
    skip: 0,
  };
  const unseen = () => ({ open: [], shut: [], wall_below: [], clear_below: [] });
  const columns = options.walls === "visible" ? state.columns : state.columns.map(unseen);
  return {
    ...state,
    columns,
    winners: [],
    pawns: state.pawns.map((pawn) => ({ ...pawn, ...structuredClone(fresh) })),
  };
}

/** Update the displayed state by one event. `final` is the server's state after all of the frame's. */
function apply(shown, event, final) {
  const { kind, cell, spirit } = event;
  const pawn = shown.pawns[event.seat];
  if (kind === "roll") shown.roll = shown.steps_left = event.roll;
  if (["step", "jump", "exile"].includes(kind)) pawn.cell = cell;
  if (kind === "step") {
    shown.steps_left -= 1;
    lookAround(shown.columns, final.columns, cell);
  }
  if (kind === "triangles") pawn.triangles += event.change;
  if (kind === "skip" || kind === "must_skip") pawn.skip = event.turns;
  if (kind === "portrait") pawn.portrait = false;
  if (kind === "protection") pawn.protections.push(spirit);
  if (kind === "protection_lost")
    pawn.protections = pawn.protections.filter((each) => each !== spirit);
  if (kind === "power") pawn.powers.push(event.power);
  if (kind === "mage") shown.winners.push(event.seat);
}

const playsForPlaces = ({ end, players }) => end === "all" && players > 1;

function holdings(pawn, { options, scene }) {
  const talisman = (layers, name, held) =>
    picture(layers, {
      label: t(held ? "magia.held" : "magia.lacking", { name }),
      kind: held ? "" : "lacking",
    });
  const set = (art, names, key, sign) =>
    h(
      "span",
      { class: `talismans ${key}`, title: t(`magia.${key}`) },
      picture(sign, { kind: "summary" }),
      names.map((name) => talisman(art[name], t(`magia.name.${name}`), pawn[key].includes(name))),
      h(
        "b",
        { class: pawn[key].length >= options[key] ? "enough" : null },
        `${pawn[key].length}/${options[key]}`,
      ),
    );
  return [
    h(
      "span",
      { class: "counters" },
      playsForPlaces(options) &&
        pawn.place > 0 &&
        h("span", { class: "place" }, t("magia.place", { n: pawn.place })),
      pawn.skip > 0 && [picture(WAITING, { label: t("magia.skips") }), h("b", null, pawn.skip)],
      talisman(HEROES[pawn.hero], t("magia.portrait"), pawn.portrait),
      picture(SIGNS.gain, { label: t("magia.triangles") }),
      h("b", null, pawn.triangles),
    ),
    h(
      "div",
      { class: "sets" },
      set(SPIRITS, scene.spirits, "protections", SIGNS.protect),
      set(POWERS, scene.powers, "powers", SIGNS.power),
    ),
  ];
}

function score({ pawns, required }, seat) {
  const { protections, powers, triangles } = pawns[seat];
  return t("magia.score", {
    protections: `${protections.length}/${required.protections}`,
    powers: `${powers.length}/${required.powers}`,
    triangles,
  });
}

export default {
  words,
  Board,
  cover,
  opening,
  apply,
  narrate,
  holdings,
  controls,
  wayName,
  whyBetter,
  score,
  playsForPlaces,
  rules,
  mainOptions: ["walls"],
  hasForcedTurns: true,
  emblem: () => picture(SIGNS.diamond),
  roleOf: (seat, options) => options.heroes?.[seat],
  roleName: (seat, hero) => t(`magia.name.${hero}`),
  pawn: (seat, hero) => picture(HEROES[hero], { kind: "figure medal" }),
  opensTurn: ({ kind }) => kind === "roll" || kind === "skip",
  prompt: (state) => t(`magia.prompt.${state.decision}`),
  held: (state, seat) => ({
    ...state.pawns[seat],
    place: state.winners.indexOf(seat) + 1,
    cell: null,
    heading: null,
  }),
};
