// Magia, as the shared screens see it.

import { dieFace, glyph, picture, sprite, starPath } from "../shared/art.js";
import { at, h, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { BLACK_SQUARE, HEROES, POWERS, signArt, SIGNS, SPIRITS, WAITING } from "./art.js";
import { Board } from "./board.js";
import { lookAround } from "./maze.js";
import { cellArt } from "./scenery.js";
import {
  actionName,
  cellNamed,
  narrate,
  placeName,
  signMeaning,
  signName,
  spiritOf,
  wayName,
} from "./telling.js";
import words from "./words.js";

const example = (sign, ...parts) => ({ name: "", sign, words: parts });

function cover() {
  const row = [
    example("gain", 5),
    example("spirit", "ghost", 1),
    example("protect"),
    example("power", "lamp"),
    example("spirit", "dragon", 3),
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
    row.map((cell, index) => at([50 + 100 * index, 160], cellArt(cell))),
  );
}

/** The table before the first roll. */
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
    pawns: state.pawns.map((pawn) => ({ ...pawn, ...structuredClone(fresh) })),
  };
}

/** Bring the state on show up to an event. The server's own, `final`, follows with the frame's end. */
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
}

function holdings(pawn, { options, scene }) {
  const talisman = (layers, name, held) =>
    picture(layers, {
      label: t(held ? "magia.held" : "magia.lacking", { name }),
      kind: held ? "" : "lacking",
    });
  const set = (art, names, key) =>
    h(
      "span",
      { class: `talismans ${key}`, title: t(`magia.${key}`) },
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
      { class: "purse" },
      pawn.skip > 0 && [picture(WAITING, { label: t("magia.skips") }), h("b", null, pawn.skip)],
      talisman(HEROES[pawn.hero], t("magia.portrait"), pawn.portrait),
      picture(SIGNS.gain, { label: t("magia.triangles") }),
      h("b", null, pawn.triangles),
    ),
    h(
      "div",
      { class: "sets" },
      set(SPIRITS, scene.spirits, "protections"),
      set(POWERS, scene.powers, "powers"),
    ),
  ];
}

function controls(state, ways, button, table) {
  const choice = (way, index) => {
    const number = h("kbd", null, index + 1);
    if (!way.cell) {
      const art =
        SPIRITS[spiritOf(way)] ??
        (way.name === "portrait" ? HEROES[state.pawns[state.player].hero] : BLACK_SQUARE);
      return button(way, {}, number, picture(art), h("span", null, wayName(way, state, table)));
    }
    const cell = cellNamed(table.scene, way.cell);
    const name =
      way.name === "decline"
        ? t("magia.way.stay")
        : way.steps_beyond
          ? t("magia.way.fog", { n: way.steps_beyond })
          : signName(cell);
    const image = way.steps_beyond ? glyph(way.name) : picture(signArt(cell));
    const words = h("span", null, name, h("small", null, placeName(way.cell)));
    return button(
      way,
      { title: way.steps_beyond ? null : signMeaning(cell) },
      number,
      image,
      words,
    );
  };
  return h("div", { class: `choices ${ways.length > 3 ? "many" : ""}` }, ways.map(choice));
}

function rules() {
  const items = (...pairs) =>
    pairs.map(([layers, key]) => [picture(layers), t(`magia.rule.${key}`)]);
  const signs = [
    example("gain", 3),
    example("lose_all"),
    example("envelope", 2),
    example("black", 8),
    example("spirit", "ghost", 2),
    example("protect"),
    example("skull"),
    example("power", "ankh"),
    example("arrow", "ankh"),
    example("portrait", "knight"),
    example("tunnel"),
    example("line", 38, 44),
    example("diamond"),
  ];
  const legend = signs.map((cell) => [
    s("svg", { class: "picture", viewBox: "-46 -46 92 92", "aria-hidden": "true" }, cellArt(cell)),
    [h("strong", null, `${signName(cell)}. `), signMeaning(cell)],
  ]);
  return [
    [t("magia.rule.aim"), items([SIGNS.diamond, "win"])],
    [
      t("magia.rule.turn"),
      items(
        [dieFace(5), "roll"],
        [SIGNS.start, "labyrinth"],
        [BLACK_SQUARE, "black_square"],
        [HEROES.princess, "portrait"],
      ),
    ],
    [t("magia.rule.signs"), legend],
  ];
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
  actionName,
  rules,
  switches: [],
  hasForcedTurns: true,
  stepsOneByOne: false,
  emblem: () => picture(SIGNS.diamond),
  roleOf: (seat, options) => options.heroes[seat],
  roleName: (seat, hero) => t(`magia.name.${hero}`),
  pawn: (seat, hero) => picture(HEROES[hero], { kind: "figure medal" }),
  opensTurn: ({ kind }) => kind === "roll" || kind === "skip",
  prompt: (state) => t(`magia.prompt.${state.decision}`),
  held: (state, seat) => ({ ...state.pawns[seat], cell: null, heading: null }),
};
