import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { botName } from "../shared/seats.js";

/** A card for each seat: who it is, and what it holds. */
export class Players {
  #drawn = [];

  constructor(session) {
    this.session = session;
    this.cards = session.seats.map((_, seat) =>
      h(
        "li",
        { class: `card player seat-${seat}` },
        session.pawnOf(seat),
        h("div", { class: "who" }),
        h("div", { class: "holdings" }),
      ),
    );
    this.seat(session.seats);
    const crowd = session.seats.length > 2 ? "crowd" : "";
    this.element = h("ul", { class: `players ${crowd}`, "aria-label": t("players") }, this.cards);
  }

  /** Say who holds the seats. They may have changed hands during the game. */
  seat(seats) {
    const { game, nameOf, people, is_replay } = this.session;
    seats.forEach(({ bot, name }, seat) => {
      const isYou =
        `${people}` === `${seat}` && !is_replay && name === this.session.seats[seat].name;
      const who = bot ? `${t("bot")}: ${botName(game, bot, seats)}` : t(isYou ? "you" : "person");
      fill(
        this.cards[seat].querySelector(".who"),
        h("strong", null, nameOf(seat, seats)),
        h("small", null, who),
      );
    });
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
