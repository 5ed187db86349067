// The first screen: choose a game, its players and options; or go back to a stored one.

import { api, openGame, Refusal } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { fill, h, range } from "../shared/dom.js";
import { header } from "../shared/header.js";
import { t } from "../shared/language.js";
import { clearNotice, handler, showError, withWaitNotice } from "../shared/notices.js";
import { preferences } from "../shared/preferences.js";
import { showRules } from "../shared/rules.js";
import { listedBots, seatsForm, seatsToSend } from "../shared/seats.js";
import { gameAt } from "../shared/sizes.js";
import { optionsForm } from "./options.js";
import { storedGames } from "./stored.js";

// More than the server takes, so that it refuses a longer file.
const BYTES_SENT = 2 ** 20;

// Kept while the page is open, so that the form is as it was left.
const drafts = new Map();
let chosen;

const field = (game, name) => game.fields.find((each) => each.name === name);
const roleField = (game) => game.fields.find((each) => each.kind === "seat");

async function firstDraft(usual, menu) {
  const game = await gameAt(usual, usual.given?.options.size);
  const given = game.given ?? { options: Object.values(game.presets)[0], documents: {} };
  const { players = field(game, "players").default, ...options } = given.options;
  const role = roleField(game);
  const roles = options[role?.name] ?? role?.choices ?? [];
  delete options[role?.name];
  const named = game.given ? menu.against : [];
  const easyBot = listedBots(game).slice(0, 2).at(-1)?.name;
  const opponent = (seat) => (named.length ? named[(seat - 1) % named.length] : easyBot);
  const seats = range(players).map((seat) => ({
    name: "",
    bot: seat ? opponent(seat) : null,
    role: roles[seat],
  }));
  const documents = Object.entries(given.documents).map(([key, name]) => [key, { name }]);
  return {
    /** The game as it is on the chosen size of board. */
    game,
    seats,
    options,
    documents: Object.fromEntries(documents),
    seed: "",
    memory: game.has_memory_mode && Boolean(preferences.memory),
    allOptions: documents.length > 0,
  };
}

/** Give a file's present bytes, for the server to read; or true for the command line's file. */
async function upload({ name, current }) {
  if (!current) return true;
  const content = await current()
    // Firefox would end a slice at the length that the file had when it was chosen.
    .then((file) => (file.size > BYTES_SENT ? file.slice(0, BYTES_SENT) : file).arrayBuffer())
    .catch(() => Promise.reject(new Refusal({ code: "file_changed", values: { name } })));
  const bytes = Array.from(new Uint8Array(content), (byte) => String.fromCharCode(byte));
  return { base64: btoa(bytes.join("")) };
}

async function requestFor(game, { seats, options, documents, seed, memory }) {
  const files = Object.entries(documents).map(async ([key, file]) => [key, await upload(file)]);
  const role = roleField(game);
  const sent = { ...options, ...(role && { [role.name]: seats.map((seat) => seat.role) }) };
  if (files.length) for (const name of game.setByFile ?? []) delete sent[name];
  return {
    game: game.name,
    seats: seatsToSend(seats),
    options: sent,
    documents: Object.fromEntries(await Promise.all(files)),
    seed: seed.trim() || null,
    memory,
  };
}

function newGameForm(usual) {
  const draft = drafts.get(usual.name);
  const { game } = draft;
  /** The size brings its own limits and bots. The strongest level stands in for one that is gone. */
  async function resized(size) {
    const sized = await withWaitNotice(gameAt(usual, size));
    if (size !== draft.options.size) return;
    draft.game = sized;
    for (const seat of draft.seats)
      if (seat.bot && !sized.bots.some(({ name }) => name === seat.bot))
        seat.bot = sized.bots.findLast((bot) => bot.level).name;
    const { id, name } = document.activeElement;
    const fresh = newGameForm(usual);
    document.querySelector(`.new-game[name=${usual.name}]`)?.replaceWith(fresh);
    fresh.elements[id || name]?.focus?.();
  }
  const options = optionsForm(game, draft, (size) => resized(size).catch(showError));
  const seats = seatsForm(game, draft.seats, {
    roles: roleField(game)?.choices,
    players: field(game, "players"),
    changed: options.redraw,
  });
  const onsubmit = handler(async () => openGame(api.create(await requestFor(game, draft))));
  return h(
    "form",
    // The browser would word its own checks in its own language, not the page's.
    { class: "card new-game", name: game.name, novalidate: true, onsubmit },
    h("section", null, h("h2", null, t("players")), seats),
    options.element,
    h(
      "footer",
      null,
      h(
        "button",
        { type: "button", onclick: () => showRules(game, options.values()) },
        glyph("book"),
        t("how_to_play"),
      ),
      h("button", { class: "main large", id: "start" }, t("start"), glyph("right")),
    ),
  );
}

export async function homeScreen(menu) {
  chosen ??= menu.chosen ?? menu.games[0].name;
  for (const game of menu.games)
    if (!drafts.has(game.name)) drafts.set(game.name, await firstDraft(game, menu));
  const form = h("div");
  const choose = (game) => {
    chosen = game.name;
    clearNotice();
    fill(form, newGameForm(game));
  };
  const cover = (game) =>
    h(
      "label",
      { class: `cover ${game.name}` },
      h("input", {
        type: "radio",
        name: "game",
        value: game.name,
        checked: game.name === chosen,
        onchange: () => choose(game),
      }),
      game.cover(),
      h(
        "span",
        null,
        h("strong", null, t(`${game.name}.title`)),
        h("small", null, t(`${game.name}.teaser`)),
      ),
    );
  choose(menu.games.find((game) => game.name === chosen));
  const main = h(
    "main",
    { class: "home" },
    h("h1", null, t("headline")),
    h(
      "div",
      { class: "covers", role: "radiogroup", "aria-label": t("game") },
      menu.games.map(cover),
    ),
    form,
    await storedGames(menu),
  );
  return { element: h("div", null, header(), main) };
}
