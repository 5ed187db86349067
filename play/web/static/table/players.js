import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { botName } from "../shared/seats.js";

/** A card for each seat: who it is, and what it holds. */
export class Players {
  #drawn = [];

  constructor(table) {
    this.table = table;
    this.cards = table.seats.map(({ bot }, seat) => {
      const alone = table.people.length === 1 && !table.is_replay;
      const who = bot ? `${t("bot")}: ${botName(table.game, bot)}` : t(alone ? "you" : "person");
      const name = h(
        "div",
        { class: "who" },
        h("strong", null, table.nameOf(seat)),
        h("small", null, who),
      );
      return h(
        "li",
        { class: `card player seat-${seat}` },
        table.pawnOf(seat),
        name,
        h("div", { class: "holdings" }),
      );
    });
    const crowd = table.seats.length > 2 ? "crowd" : "";
    this.element = h("ul", { class: `players ${crowd}`, "aria-label": t("players") }, this.cards);
  }

  show(state) {
    const { game } = this.table;
    this.cards.forEach((card, seat) => {
      card.setAttribute("aria-current", seat === (state.over ? state.winners[0] : state.player));
      const held = game.held(state, seat);
      if (this.#drawn[seat] === JSON.stringify(held)) return;
      this.#drawn[seat] = JSON.stringify(held);
      fill(card.lastChild, game.holdings(held, this.table));
    });
  }
}
