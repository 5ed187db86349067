import { api, enter } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { fileButton, fill, h } from "../shared/dom.js";
import { language, t } from "../shared/language.js";
import { attempt, closeDialog, dialog } from "../shared/notices.js";
import { botName } from "../shared/seats.js";

const AT_FIRST = 5;

export async function storedGames(menu) {
  const list = h("div");
  let shown = AT_FIRST;

  function askToDelete(id) {
    const remove = attempt(async () => {
      await api.remove(id);
      closeDialog();
      await draw();
    });
    const buttons = [
      h("button", { onclick: closeDialog }, t("keep")),
      h("button", { class: "main", onclick: remove }, t("delete")),
    ];
    dialog(t("delete.title"), h("p", null, t("delete.text")), h("footer", null, buttons));
  }

  function row({ id, game: name, seats, turn, over, is_replay, saved }) {
    const game = menu.games.find((each) => each.name === name);
    if (!game) return null;
    const players = seats.map((seat) =>
      seat.bot ? `${t("bot")}: ${botName(game, seat.bot)}` : seat.name || t("person"),
    );
    const count = (player) => players.filter((other) => other === player).length;
    const sides = [...new Set(players)].map((each) =>
      count(each) > 1 ? `${each} ×${count(each)}` : each,
    );
    const when = new Date(1000 * saved).toLocaleString(language(), {
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "numeric",
    });
    const stage = is_replay ? "replay" : over ? "over" : "on";
    return h(
      "li",
      null,
      h(
        "a",
        { href: `#/game/${id}` },
        game.emblem(),
        h(
          "span",
          null,
          h("strong", null, sides.join(" · ")),
          h("small", null, `${t(`${name}.title`)} · ${t("turns", { n: turn })} · ${when}`),
        ),
        h("em", { class: stage }, t(`stored.${stage}`)),
      ),
      h(
        "button",
        { class: "quiet", "aria-label": t("delete"), onclick: () => askToDelete(id) },
        glyph("bin"),
      ),
    );
  }

  async function draw() {
    const games = await api.games();
    const showAll = attempt(() => ((shown = Infinity), draw()));
    fill(
      list,
      h("ul", null, games.slice(0, shown).map(row)),
      games.length > shown &&
        h("button", { class: "quiet", onclick: showAll }, t("show_all", { n: games.length })),
      h("p", { class: "aside" }, t("stored.limit", { n: menu.limit })),
    );
  }

  await draw();
  const open = fileButton(
    [glyph("open"), t("open_record")],
    ".json,.yaml",
    attempt((file) => enter(api.openRecord(file))),
  );
  return h(
    "section",
    { class: "card stored" },
    h("header", null, h("h2", null, t("stored")), open),
    list,
  );
}
