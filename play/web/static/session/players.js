import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { botName } from "../shared/seats.js";

/** A card for each seat: who it is, and what it holds. */
export class Players {
  #drawn = [];

  constructor(session) {
    this.session = session;
    this.cards = session.seats.map(({ bot }, seat) => {
      const alone = session.people.length === 1 && !session.is_replay;
      const who = bot ? `${t("bot")}: ${botName(session.game, bot)}` : t(alone ? "you" : "person");
      const name = h(
        "div",
        { class: "who" },
        h("strong", null, session.nameOf(seat)),
        h("small", null, who),
      );
      return h(
        "li",
        { class: `card player seat-${seat}` },
        session.pawnOf(seat),
        name,
        h("div", { class: "holdings" }),
      );
    });
    const crowd = session.seats.length > 2 ? "crowd" : "";
    this.element = h("ul", { class: `players ${crowd}`, "aria-label": t("players") }, this.cards);
  }

  show(state) {
    const { game } = this.session;
    const active = state.over ? state.winners[0] : state.player;
    this.cards.forEach((card, seat) => {
      card.setAttribute("aria-current", seat === active);
      const held = game.held(state, seat);
      if (this.#drawn[seat] === JSON.stringify(held)) return;
      this.#drawn[seat] = JSON.stringify(held);
      fill(card.lastChild, game.holdings(held, this.session));
    });
  }
}
