// The opening labyrinth: the walls seen so far, and fog over the rest.

import { range, s } from "../shared/dom.js";
import { beliefMark } from "../shared/marks.js";
import { rowAndColumn } from "./narration.js";
import { scaled, UNIT } from "./scenery.js";

const corner = (scene, row, column) =>
  scaled([scene.areas.labyrinth[0] + column, scene.areas.labyrinth[1] + row]);

/** A cell's four sides, each as the column, the row and the lists in which the state may hold it. */
const sidesOf = (row, column) => [
  [column, row, ["open", "shut"]],
  [column - 1, row, ["open", "shut"]],
  [column, row, ["wall_below", "clear_below"]],
  [column, row - 1, ["wall_below", "clear_below"]],
];

/** Copy what `known` has on a cell's four sides into `shown`, so that fog lifts step by step. */
export function lookAround(shown, known, cell) {
  const [row, column] = rowAndColumn(cell) ?? [];
  for (const [at, line, lists] of row === undefined ? [] : sidesOf(row, column)) {
    for (const list of lists) {
      if (known[at]?.[list].includes(line) && !shown[at][list].includes(line))
        shown[at][list].push(line);
    }
  }
}

/** The columns with every wall in view, from the set-up of a finished game. */
export function revealed(setup, rows) {
  return setup.columns.map(({ open, wall_below }) => ({
    open,
    shut: range(rows).filter((row) => !open.includes(row)),
    wall_below: range(rows - 1).filter((row) => row === wall_below),
    clear_below: range(rows - 1).filter((row) => row !== wall_below),
  }));
}

export function drawMaze(scene, columns) {
  const { rows, entry_row } = scene;
  const vertical = (row, column) => `M${corner(scene, row, column)}v${UNIT}`;
  const horizontal = (row, column) => `M${corner(scene, row, column)}h${UNIT}`;
  const walls = columns.flatMap((seen, column) => [
    horizontal(0, column),
    horizontal(rows, column),
    ...seen.shut.map((row) => vertical(row, column + 1)),
    ...seen.wall_below.map((row) => horizontal(row + 1, column)),
  ]);
  const west = range(rows)
    .filter((row) => row !== entry_row)
    .map((row) => vertical(row, 0));
  const isClear = (row, column) =>
    sidesOf(row, column).every(([at, line, lists]) => {
      const isBorder = at < 0 || line < 0 || (lists[0] === "wall_below" && line === rows - 1);
      return isBorder || lists.some((list) => columns[at][list].includes(line));
    });
  const foggy = columns.flatMap((_, column) =>
    range(rows)
      .filter((row) => !isClear(row, column))
      .map((row) => corner(scene, row, column)),
  );
  const fog = s("path", {
    class: "fog",
    d: foggy.map((point) => `M${point}h${UNIT}v${UNIT}h${-UNIT}z`).join(""),
  });
  const wisp = ([x, y]) =>
    ((Math.round(x / UNIT) + Math.round(y / UNIT)) % 2
      ? `M${x + 10} ${y + 20}`
      : `M${x + 34} ${y + 88}`) + "q14-11 28 0t28 0";
  const wisps = s("path", { class: "wisps", d: foggy.map(wisp).join("") });
  const d = [...west, ...walls].join("");
  return [
    fog,
    wisps,
    s("path", { class: "maze-wall edge", d }),
    s("path", { class: "maze-wall", d }),
  ];
}

export function drawBelief(scene, { side, row, column, chance }) {
  const point =
    side === "right" ? corner(scene, row + 0.5, column + 1) : corner(scene, row + 1, column + 0.5);
  return beliefMark(point, side === "right", chance);
}
