// Magia's signs, cells and events in words. Cells are numbered from 0, as in board files.

import { t, tOr } from "../shared/language.js";
import { signKey } from "./art.js";

export const cellNamed = (scene, name) => scene.cells.find((cell) => cell.name === name);

export const amountOf = ({ sign, words }) =>
  sign === "line" ? undefined : words.find(Number.isInteger);

export const trackName = (track) => tOr(`magia.track.${track}`, track);

/** Give a labyrinth cell's [row, column], or null for any other cell. */
export const rowAndColumn = (name) =>
  name
    .match(/^labyrinth\.(\d+)\.(\d+)$/)
    ?.slice(1)
    .map(Number) ?? null;

function signValues(cell) {
  const [subject, last] = cell.words;
  if (cell.sign === "line") return { from: subject, to: last };
  const name = cell.sign === "arrow" ? trackName(subject) : tOr(`magia.name.${subject}`, "");
  return { name, n: amountOf(cell) };
}

export const signName = (cell) => t(`magia.sign.${signKey(cell)}`, signValues(cell));

/** Say what a sign does under a game's options. */
export function signMeaning(cell, options) {
  if (cell.sign === "arrow") return t(`magia.sign.arrow.${options.arrows}`);
  if (cell.sign === "diamond") return t(`magia.sign.diamond.${options.apex}`, options);
  const isExit = cell.sign === "tunnel" && cell.name.startsWith("black_square.");
  return t(`magia.sign.${isExit ? "escape" : signKey(cell)}.text`, signValues(cell));
}

export function placeName(name) {
  if (name === "start") return t("magia.sign.start");
  if (rowAndColumn(name)) {
    const [row, column] = rowAndColumn(name);
    return t("magia.place.labyrinth", { row, column });
  }
  const [track, n] = name.split(".");
  return t("magia.place.track", { track: trackName(track), n });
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
