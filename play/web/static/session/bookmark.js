// Where the player is in a game's screen, kept in this browser. A reload or a change of language
// rebuilds the screen from it.

import { load, store } from "../shared/preferences.js";

const KEY = "mazemage.bookmarks";
const GAMES_KEPT = 50;

export class Bookmark {
  #id;

  constructor(id) {
    this.#id = id;
    this.values = new Map(Bookmark.#all()).get(id) ?? {};
  }

  static #all() {
    const entries = load(KEY);
    return Array.isArray(entries) ? entries : [];
  }

  save(changes) {
    Object.assign(this.values, changes);
    const others = Bookmark.#all().filter(([id]) => id !== this.#id);
    store(KEY, [[this.#id, this.values], ...others].slice(0, GAMES_KEPT));
  }
}
