import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";

const TURNS_KEPT = 100;

/** The game in words: an entry a turn, the latest on top. */
export class Log {
  #list = h("ol", { role: "log", tabindex: 0, "aria-label": t("log") });

  constructor(table) {
    this.table = table;
    this.element = h("section", { class: "card log" }, h("h2", null, t("log")), this.#list);
  }

  reset(events) {
    fill(this.#list);
    for (const event of events) this.add(event);
  }

  add(event) {
    const { game, pawnOf, nameOf } = this.table;
    if (game.opensTurn(event)) {
      this.#list.prepend(h("li", { class: `seat-${event.seat}` }, pawnOf(event.seat), h("p")));
      this.#list.children[TURNS_KEPT]?.remove();
    }
    const words = game.narrate(event, nameOf(event.seat), this.table);
    if (words) this.#list.firstChild?.lastChild.append(`${words} `);
  }
}
