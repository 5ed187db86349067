// Picks the screen that the address names: `#/` or `#/game/ID`.

import { homeScreen } from "./home/screen.js";
import { api } from "./shared/api.js";
import { h } from "./shared/dom.js";
import { language, teach } from "./shared/language.js";
import { closeDialog, complain, patiently } from "./shared/notices.js";
import words from "./shared/words.js";
import { tableScreen } from "./table/screen.js";

teach(words);

async function loadGames() {
  const menu = await api.menu();
  const games = await Promise.all(
    menu.games.map(async (offer) => {
      const { default: game } = await import(`./${offer.name}/game.js`);
      const sheet = h("link", { rel: "stylesheet", href: `${offer.name}/board.css` });
      await new Promise((loaded) => document.head.append(Object.assign(sheet, { onload: loaded })));
      teach(game.words);
      return { ...offer, ...game };
    }),
  );
  return { ...menu, games };
}

const loading = loadGames();
let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  document.documentElement.lang = language();
  closeDialog();
  const id = location.hash.match(/^#\/game\/([0-9a-f]+)$/)?.[1];
  try {
    const menu = await patiently(loading);
    const screen = await patiently(id ? tableScreen(menu, id, signal) : homeScreen(menu));
    if (signal.aborted) return;
    document.querySelector("#app").replaceChildren(screen.element);
    scrollTo(0, 0);
    screen.start?.();
  } catch (error) {
    complain(error);
    if (id) location.replace("#/");
  }
}

addEventListener("hashchange", route);
addEventListener("language", () => route().then(() => document.querySelector("#language").focus()));
route();
