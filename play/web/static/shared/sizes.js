// A game's presets, options and bots depend on its option `size`, if it has one.

import { api } from "./api.js";

export const presetsAt = (game, size) => game.presets_by_size?.[size] ?? game.presets;

/** Give one of the menu's games as it is on a size of board. */
export async function gameAt(game, size = game.usualSize) {
  if (size === game.usualSize) return game;
  return { ...game, ...(await api.menuAt(game.name, size)), presets: presetsAt(game, size) };
}
