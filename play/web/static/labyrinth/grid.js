// Cells and directions, and why a step is not on offer.

import { t } from "../shared/language.js";

const SHIFTS = { up: [-1, 0], right: [0, 1], down: [1, 0], left: [0, -1] };
export const DIRECTIONS = Object.keys(SHIFTS);

const rowAndColumn = (cell, side) => [Math.floor(cell / side), cell % side];

/** Give the next cell in a direction, or null at the board's rim. */
export function neighbour(cell, direction, { side }) {
  const [row, column] = rowAndColumn(cell, side).map(
    (line, axis) => line + SHIFTS[direction][axis],
  );
  return Math.min(row, column) < 0 || Math.max(row, column) >= side ? null : row * side + column;
}

export const directionTo = (from, to, scene) =>
  DIRECTIONS.find((direction) => neighbour(from, direction, scene) === to);

/** Rows and columns count from 0, as cells do in the terminal and in maze files. */
export function placeName(cell, { side }) {
  const [row, column] = rowAndColumn(cell, side);
  return t("labyrinth.place", { row, column });
}

/** Word the reason for a step that the server does not offer. */
export function whyNot(direction, { positions, player }, { scene }) {
  if (!DIRECTIONS.includes(direction)) return t("labyrinth.barred.far");
  const cell = neighbour(positions[player], direction, scene);
  const reason = cell === null ? "rim" : positions.includes(cell) ? "wizard" : "home";
  return `${t(`way.${direction}`)}: ${t(`labyrinth.barred.${reason}`)}`;
}
