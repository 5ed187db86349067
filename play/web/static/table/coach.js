// A bot's advice: a hint on request, or all that it thinks, at every position.

import { api } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { fill, h, select } from "../shared/dom.js";
import { decimal, t } from "../shared/language.js";
import { complain } from "../shared/notices.js";
import { botChoices, listedBots } from "../shared/seats.js";

export class Coach {
  /** Whether its thoughts are shown unasked. */
  watching = false;
  #frame = null;
  #asked = 0;
  #words = h("p", { class: "aside", "aria-live": "polite" });

  constructor(table, board, panel) {
    Object.assign(this, { table, board, panel });
    const fair = listedBots(table.game).filter((bot) => bot.fair);
    const own = fair.find(
      (bot) => bot.own && !bot.level && table.seats.some((seat) => seat.bot === bot.name),
    );
    this.bot = (own ?? fair.find((bot) => bot.name === "ppo") ?? fair.at(-1))?.name;
    this.hint = h("button", { id: "hint", onclick: () => this.#ask() }, glyph("bulb"), t("hint"));
    this.mind = h(
      "button",
      { id: "mind", "aria-pressed": "false", onclick: () => this.#toggle() },
      glyph("eye"),
      t("mind"),
    );
    this.adviser = select({ id: "adviser" }, botChoices(table.game, fair), this.bot, (bot) => {
      this.bot = bot;
      this.attend(this.#frame);
    });
    this.gauge = h("div", { class: "gauge" });
    const details = h(
      "div",
      { class: "adviser" },
      h("label", null, t("coach"), this.adviser),
      this.#words,
    );
    this.element = h(
      "section",
      { class: "coach", "aria-label": t("coach") },
      this.hint,
      this.mind,
      details,
    );
  }

  /** Show the thoughts of the strongest level. */
  callChampion() {
    this.bot = this.adviser.value = this.table.game.bots.findLast((bot) => bot.level).name;
    this.#toggle(true);
  }

  #toggle(on = !this.watching) {
    this.watching = on;
    this.mind.setAttribute("aria-pressed", this.watching);
    this.element.classList.toggle("open", this.watching);
    this.attend(this.#frame);
  }

  /** Follow a position at which somebody has to choose, or none. */
  async attend(frame) {
    this.#frame = frame;
    this.#asked += 1;
    this.hint.setAttribute("aria-disabled", !frame);
    this.board.advise(null);
    if (frame) this.panel.advise(frame.ways, null, null);
    fill(this.gauge);
    if (this.watching) await this.#ask();
  }

  async #ask() {
    const [frame, asked] = [this.#frame, ++this.#asked];
    if (!frame) return;
    const timer = setTimeout(
      () => asked === this.#asked && fill(this.gauge, t("still_thinking")),
      1200,
    );
    const advice = await api.advice(this.table.id, frame.moves, this.bot).catch(complain);
    clearTimeout(timer);
    if (asked !== this.#asked) return;
    fill(this.gauge);
    if (!advice) return;
    const shown = this.watching
      ? advice
      : { best: advice.best, chances: null, beliefs: [], value: null };
    this.board.advise({ ...shown, ways: frame.ways });
    this.panel.advise(frame.ways, shown.best, shown.chances);
    const choice = this.table.game.wayName(frame.ways[advice.best], frame.state, this.table);
    const value =
      shown.value !== null && t("value", { value: decimal(shown.value, 2, "exceptZero") });
    fill(
      this.gauge,
      h("span", { role: "status" }, t("advice", { choice })),
      value && h("b", { id: "value" }, value),
    );
    fill(this.#words, t(advice.chances ? "mind.text" : "mind.plain"));
  }
}
