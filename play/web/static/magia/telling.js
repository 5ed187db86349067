// Magia's signs, choices and events in words.

import { t, tOr } from "../shared/language.js";

export const cellNamed = (scene, name) => scene.cells.find((cell) => cell.name === name);

export const amountOf = ({ sign, words }) =>
  sign === "line" ? undefined : words.find(Number.isInteger);

function signValues(cell) {
  const [subject] = cell.words;
  if (cell.sign === "line") return { from: cell.words[0] + 1, to: cell.words[1] + 1 };
  const name =
    cell.sign === "arrow"
      ? tOr(`magia.track.${subject}`, subject)
      : tOr(`magia.name.${subject}`, "");
  return { name, n: amountOf(cell) };
}

function signKey({ name, sign }) {
  if (name === "start") return "start";
  return sign === "tunnel" && name.startsWith("black_square.") ? "escape" : sign;
}

export const signName = (cell) => t(`magia.sign.${signKey(cell)}`, signValues(cell));
export const signMeaning = (cell) => t(`magia.sign.${signKey(cell)}.text`, signValues(cell));

export function placeName(name) {
  const [, row, column] = name.match(/^labyrinth\.(\d+)\.(\d+)$/) ?? [];
  if (row) return t("magia.place.labyrinth", { row: Number(row) + 1, column: Number(column) + 1 });
  if (name === "start") return "";
  const cut = name.lastIndexOf(".");
  const track = name.slice(0, cut);
  return `${tOr(`magia.track.${track}`, track)}, ${Number(name.slice(cut + 1)) + 1}`;
}

export const spiritOf = (way) => way.name.match(/^spirit (.+)/)?.[1];

export function wayName(way, state, { scene }) {
  if (spiritOf(way)) return t(`magia.name.${spiritOf(way)}`);
  if (way.name === "portrait") return t("magia.way.portrait");
  if (way.name === "decline")
    return t(state.decision === "exile" ? "magia.way.exile" : "magia.way.stay");
  const what = way.steps_beyond
    ? t("magia.way.fog", { n: way.steps_beyond })
    : signName(cellNamed(scene, way.cell));
  return `${what} (${placeName(way.cell)})`;
}

/** Name one action, given the ways that begin with it. */
export function actionName(ways, state, table) {
  const [way] = ways;
  if (!way.path) return wayName(way, state, table);
  return ways.length > 1
    ? t(`way.${way.name}`)
    : `${t(`way.${way.name}`)} → ${wayName(way, state, table)}`;
}

export function narrate(event, name, { scene }) {
  const { kind, cell } = event;
  if (kind === "step") return null;
  if (kind === "roll") return t("rolls", { name, n: event.roll });
  const values = {
    name,
    n: event.turns ?? event.place ?? Math.abs(event.change),
    what:
      kind === "land"
        ? signName(cellNamed(scene, cell))
        : tOr(`magia.name.${event.spirit ?? event.power}`, ""),
    place: placeName(cell),
  };
  const key = kind === "triangles" ? (event.change > 0 ? "gain" : "loss") : kind;
  return t(`magia.event.${key}`, values);
}
