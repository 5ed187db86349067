// Picks the screen that the address names: `#/` or `#/game/ID`.

import { homeScreen } from "./home/screen.js";
import { sessionScreen } from "./session/screen.js";
import { api } from "./shared/api.js";
import { h } from "./shared/dom.js";
import { ignoreStrayClicks } from "./shared/input.js";
import { addPhrases, language } from "./shared/language.js";
import { clearNotice, closeDialog, showError, withWaitNotice } from "./shared/notices.js";
import words from "./shared/words.js";

addPhrases(words);
ignoreStrayClicks();

async function loadGames() {
  const menu = await api.menu();
  const games = await Promise.all(
    menu.games.map(async (offer) => {
      const { default: game } = await import(`./${offer.name}/game.js`);
      const sheet = h("link", { rel: "stylesheet", href: `${offer.name}/board.css` });
      await new Promise((loaded) => document.head.append(Object.assign(sheet, { onload: loaded })));
      addPhrases(game.words);
      const usualSize = offer.fields.find(({ name }) => name === "size")?.default;
      return { ...offer, ...game, usualSize };
    }),
  );
  return { ...menu, games };
}

const loading = loadGames();
let leaving = new AbortController();

async function route({ keepScroll = false } = {}) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  document.documentElement.lang = language();
  closeDialog();
  clearNotice();
  const id = location.hash.match(/^#\/game\/([0-9a-f]+)$/)?.[1];
  try {
    const menu = await withWaitNotice(loading);
    const screen = await withWaitNotice(id ? sessionScreen(menu, id, signal) : homeScreen(menu));
    if (signal.aborted) return;
    document.querySelector("#app").replaceChildren(screen.element);
    if (!keepScroll) scrollTo(0, 0);
    screen.start?.();
  } catch (error) {
    if (signal.aborted) return;
    // With no answer the address stays, so that a reload comes back to the game.
    if (id && error.code !== "no_server") {
      history.replaceState(null, "", "#/");
      await route();
    }
    showError(error);
  }
}

addEventListener("hashchange", () => route());
addEventListener("language", async ({ detail }) => {
  await route({ keepScroll: true });
  if (detail.keepFocus) document.querySelector("#language")?.focus();
});
route();
