// The list of choices: each one's name, where it leads, and what it gives and costs.
// The server plays each choice out with the engine, so these words follow the options in force.

import { glyph, picture } from "../shared/art.js";
import { h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { BLACK_SQUARE, HEROES, SPIRITS } from "./art.js";
import { cellPicture } from "./cell.js";
import { cellNamed, placeName, rowAndColumn, signName, trackName } from "./narration.js";

const MOST_IN_ONE_COLUMN = 5;

const effectOfKind = (kind) => (key, values) => ({
  kind,
  key,
  text: t(`magia.effect.${key}`, values),
});
const [gain, cost, neutral] = ["gain", "cost", "neutral"].map(effectOfKind);

const spiritOf = (way) => way.name.match(/^spirit (.+)/)?.[1];
const mover = (state) => state.pawns[state.player];

/** How many talismans of a kind the mover will hold after a change, and how many it needs. */
const progress = (state, kind, change) => ({
  held: mover(state)[kind].length + change,
  needed: state.required[kind],
});

function eventEffect({ kind, change, turns }, state) {
  if (kind === "triangles")
    return change > 0 ? gain("gain", { n: change }) : cost("loss", { n: -change });
  if (kind === "must_skip") return cost("must_skip", { n: turns });
  if (kind === "protection") return gain(kind, progress(state, "protections", 1));
  if (kind === "protection_lost") return cost(kind, progress(state, "protections", -1));
  if (kind === "power") return gain(kind, progress(state, "powers", 1));
  if (kind === "exile") return cost(kind);
  return ["roll_again", "mage"].includes(kind) ? gain(kind) : null;
}

/** The effect of a sign that asks for another choice. */
function decisionEffect(decision, state) {
  if (decision === "protect") return gain("protection", progress(state, "protections", 1));
  if (decision === "exile") return cost("exile_or_portrait");
  if (decision === "skull" && mover(state).portrait) return cost("protection_or_portrait");
  if (decision === "skull") return cost("protection_lost", progress(state, "protections", -1));
  return gain(decision);
}

/** Say why a sign does nothing to the mover. */
function noEffect({ sign }, state, options) {
  if (sign === "diamond") {
    const lacking = (kind) => Math.max(0, state.required[kind] - mover(state)[kind].length);
    return neutral("not_ready", { protections: lacking("protections"), powers: lacking("powers") });
  }
  if (sign === "arrow" && options.arrows === "stop") return gain("may_turn");
  const hasReason = ["spirit", "power", "protect", "lose_all"].includes(sign);
  return neutral(hasReason ? `none.${sign}` : "none");
}

function landingEffects({ cell, outcome, steps_beyond }, state, { scene, options }) {
  if (steps_beyond) return [neutral("fog", { n: steps_beyond })];
  const effects = outcome.events.map((event) => eventEffect(event, state)).filter(Boolean);
  if (outcome.decision) effects.push(decisionEffect(outcome.decision, state));
  return effects.length ? effects : [noEffect(cellNamed(scene, cell), state, options)];
}

/** The steps in the labyrinth as arrows, then each fork. It tells apart two ways to one cell. */
function route({ path, action_names }, state) {
  const cells = [mover(state).cell, ...path].map(rowAndColumn);
  const arrows = path.map((_, step) => {
    const [from, to] = [cells[step], cells[step + 1]];
    return from ? "↑→↓"[1 + (to ? to[0] - from[0] : 0)] : "";
  });
  const forks = action_names.filter((name) => ["straight", "turn"].includes(name));
  return [arrows.join(""), ...forks.map((name) => t(`way.${name}`))].filter(Boolean).join(", ");
}

function placeOf(way, state) {
  // A line's many cells all lie on the main path, so their numbers are enough.
  if (state.decision === "line" && way.cell.startsWith("main."))
    return t("magia.way.cell", { n: way.cell.split(".")[1] });
  return [way.path && route(way, state), placeName(way.cell)].filter(Boolean).join(" · ");
}

function describeSpirit(way, state, { scene }) {
  const [spirit, { steps, tolls }] = [spiritOf(way), way.domain];
  const takes = state.decision === "protect";
  const hasAllPowers = mover(state).powers.length === scene.powers.length;
  const values = { toll: [...new Set([tolls[0], tolls.at(-1)])].join("–") };
  const effects = [eventEffect(way.outcome.events[0], state)];
  if (tolls.length && takes) effects.push(gain(hasAllPowers ? "earns" : "saves", values));
  if (tolls.length && !takes) effects.push(cost(hasAllPowers ? "pays_not_earns" : "pays", values));
  return {
    name: t(`magia.name.${spirit}`),
    place: steps ? t("magia.way.domain", { n: steps }) : t("magia.way.no_domain"),
    image: picture(SPIRITS[spirit]),
    effects,
  };
}

function describePortraitChoice(way, state) {
  if (way.name === "decline") {
    const effects = [cost("ring"), gain("portrait_kept")];
    return { name: t("magia.way.exile"), image: picture(BLACK_SQUARE), effects };
  }
  return {
    name: t("magia.way.portrait"),
    image: picture(HEROES[mover(state).hero]),
    effects: [gain(`saved.${state.decision}`), cost("portrait_spent")],
  };
}

/** Give a way's `name`, its `image`, its `effects` and, if it has one, its `place`. */
function describe(way, state, session) {
  if (spiritOf(way)) return describeSpirit(way, state, session);
  if (!way.cell) return describePortraitChoice(way, state);
  const cell = cellNamed(session.scene, way.cell);
  const stays = way.name === "decline";
  let effects;
  if (way.arrow)
    effects = [neutral("arrow_ahead", { n: way.arrow.steps, track: trackName(way.arrow.track) })];
  else effects = landingEffects(way, state, session);
  return {
    name: stays ? t("magia.way.stay") : way.steps_beyond ? t("magia.way.fog") : signName(cell),
    place: placeOf(way, state),
    image: way.steps_beyond ? glyph(way.name) : cellPicture(cell),
    effects,
  };
}

export function wayName(way, state, session) {
  const { name, place } = describe(way, state, session);
  return place ? `${name} (${place})` : name;
}

/** Say in a few words what speaks for one way against another: the weightiest difference. */
export function whyBetter(better, played, state, session) {
  const [own, other] = [better, played].map((way) => describe(way, state, session).effects);
  const only = (effects, rest) => effects.filter(({ text }) => rest.every((e) => e.text !== text));
  const reasons = [
    ...only(own, other).filter(({ kind, key }) => kind === "gain" || key === "arrow_ahead"),
    ...only(other, own)
      .filter(({ kind }) => kind === "cost")
      .map(({ key, text }) => ({ key, text: t("magia.why.avoids", { what: text }) })),
  ];
  const weighty = reasons.find(({ key }) => !["gain", "loss"].includes(key));
  const [track, otherTrack] = [better, played].map((way) => way.cell?.split(".")[0]);
  const isTrack = track && ![otherTrack, "labyrinth", "start"].includes(track);
  const place = isTrack && t("magia.why.track", { track: trackName(track) });
  return weighty?.text ?? (place || reasons[0]?.text) ?? t("magia.why.place");
}

/** The content of a way's button. */
export function choiceLabel(way, index, state, session) {
  const { name, place, image, effects } = describe(way, state, session);
  return [
    h("kbd", null, index + 1),
    image,
    h("strong", null, name),
    h(
      "span",
      { class: "outcome" },
      effects.map(({ kind, text }) => h("em", { class: kind }, text)),
    ),
    place && h("small", null, place),
  ];
}

/** Bring out one way's route on the board, or none. */
function highlight(index) {
  for (const trail of document.querySelectorAll(".magia .trail"))
    trail.classList.toggle("faint", index !== null && Number(trail.dataset.choice) !== index);
}

export function controls(state, ways, button, session) {
  const choice = (way, index) => {
    const [on, off] = [() => highlight(index), () => highlight(null)];
    return button(
      way,
      { class: "choice", onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off },
      choiceLabel(way, index, state, session),
    );
  };
  const many = ways.length > MOST_IN_ONE_COLUMN;
  return h("div", { class: `choices ${many ? "many" : ""}` }, ways.map(choice));
}
