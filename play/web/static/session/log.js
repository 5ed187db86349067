import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";

const TURNS_KEPT = 100;
const ANNOUNCEMENTS_KEPT = 30;
const ANNOUNCEMENT_MS = 5000;

/** The game in words: an entry a turn, the latest on top; and each event for a screen reader. */
export class Log {
  // Not live: it is rewritten at each jump in time, and would then be read out whole.
  #list = h("ol", { tabindex: 0, "aria-label": t("log") });
  announcer = h("div", { class: "spoken", role: "log", "aria-label": t("log.latest") });

  constructor(session) {
    this.session = session;
    this.element = h("section", { class: "card log" }, h("h2", null, t("log")), this.#list);
  }

  #narrate(event) {
    return this.session.game.narrate(event, this.session.nameOf(event.seat), this.session);
  }

  reset(events) {
    fill(this.#list);
    for (const event of events) this.add(event);
  }

  add(event) {
    const { game, pawnOf } = this.session;
    if (game.opensTurn(event)) {
      this.#list.prepend(h("li", { class: `seat-${event.seat}` }, pawnOf(event.seat), h("p")));
      this.#list.children[TURNS_KEPT]?.remove();
    }
    const words = this.#narrate(event);
    if (words) this.#list.firstChild?.lastChild.append(`${words} `);
  }

  /** An announcement is soon removed, so that memory mode keeps no history. */
  announce(event) {
    const words = this.session.game.announce?.(event, this.session) ?? this.#narrate(event);
    if (!words) return;
    const line = h("p", null, words);
    this.announcer.append(line);
    if (this.announcer.children.length > ANNOUNCEMENTS_KEPT) this.announcer.firstChild.remove();
    setTimeout(() => line.remove(), ANNOUNCEMENT_MS);
  }
}
