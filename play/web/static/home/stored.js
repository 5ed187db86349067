import { api, openGame } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { fileButton, fill, h } from "../shared/dom.js";
import { language, t } from "../shared/language.js";
import { handler, closeDialog, dialog } from "../shared/notices.js";
import { rulesInUse } from "../shared/rules-in-use.js";
import { botName } from "../shared/seats.js";

const AT_FIRST = 5;
let shown = AT_FIRST;

export async function storedGames(menu) {
  const list = h("div");

  function askToDelete(id) {
    const remove = handler(async () => {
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

  const deleteButton = (id, game) =>
    h(
      "button",
      { class: "quiet", "aria-label": t("delete.named", { game }), onclick: () => askToDelete(id) },
      glyph("bin"),
    );

  const dateOf = (saved) =>
    new Date(1000 * saved).toLocaleString(language(), {
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "numeric",
    });

  function damagedRow({ id, saved }) {
    const words = [t("stored.damaged"), dateOf(saved)];
    return h(
      "li",
      { class: "damaged" },
      h(
        "a",
        { href: api.recordAddress(id), download: true },
        glyph("download"),
        h(
          "span",
          null,
          h("strong", null, words[0]),
          h("small", null, t("stored.damaged.text")),
          h("small", null, words[1]),
        ),
        h("em", null, t("download")),
      ),
      deleteButton(id, words.join(", ")),
    );
  }

  function row(summary) {
    const { id, game: name, seats, options, turn, over, is_replay, saved } = summary;
    const game = menu.games.find((each) => each.name === name);
    if (!game || summary.damaged) return damagedRow(summary);
    const players = seats.map(({ bot, name }, seat) => {
      const who = bot ? `${t("bot")}: ${botName(game, bot, seats)}` : name || t("person");
      const role = game.roleOf(seat, options);
      if (!role) return who;
      return bot || name ? `${who} (${game.roleName(seat, role)})` : game.roleName(seat, role);
    });
    const count = (player) => players.filter((other) => other === player).length;
    const sides = [...new Set(players)].map((each) =>
      count(each) > 1 ? `${each} ×${count(each)}` : each,
    );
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
          h("small", null, `${t(`${name}.title`)} · ${rulesInUse(game, summary)}`),
          h("small", null, `${t("turns", { n: turn })} · ${dateOf(saved)}`),
        ),
        h("em", { class: stage }, t(`stored.${stage}`)),
      ),
      deleteButton(id, `${sides.join(", ")}, ${dateOf(saved)}`),
    );
  }

  async function draw() {
    const games = await api.games();
    const showAll = handler(() => ((shown = Infinity), draw()));
    fill(
      list,
      h("ul", null, games.slice(0, shown).map(row)),
      games.length > shown &&
        h("button", { class: "quiet", onclick: showAll }, t("show_all", { n: games.length })),
      h("p", { class: "aside" }, t("stored.kept")),
    );
  }

  await draw();
  const open = fileButton(
    [glyph("open"), t("open_record")],
    ".json,.yaml",
    handler(async (file) => openGame(api.openRecord(await file.current()))),
  );
  return h(
    "section",
    { class: "card stored" },
    h("header", null, h("h2", null, t("stored")), open),
    list,
  );
}
