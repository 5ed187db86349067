// Advice: a hint on request or, while "Bot's mind" is open, the odds at every decision.
// On a bot's turn they are that bot's own, and on a person's the chosen coach's.

import { api } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { fill, h, percent, select } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { showError } from "../shared/notices.js";
import { botChoices, listedBots } from "../shared/seats.js";

const LONG_WAIT_MS = 1200;

function defaultCoach({ seats }, bots) {
  const isSeated = (bot) => seats.some((seat) => seat.bot === bot.name);
  const own = bots.find((bot) => bot.own && !bot.level && isSeated(bot));
  return (own ?? bots.find((bot) => bot.name === "ppo") ?? bots.at(-1))?.name;
}

function outlookText({ win_chance, turns_left }) {
  if (win_chance !== null) {
    // An estimate that is short of certain is never rounded to it.
    const share = win_chance === 1 ? 1 : Math.min(Math.max(win_chance, 0.01), 0.99);
    return t("outlook.win", { chance: percent(share) });
  }
  if (turns_left === null) return t("outlook.dead_end");
  return t("outlook.turns", { n: Math.max(1, Math.round(turns_left)) });
}

export class Coach {
  #frame = null;
  /** Counts questions, so that an answer that comes too late is dropped. */
  #asked = 0;
  #pendingOutlook = Promise.resolve();
  #wallChances = h("strong", { class: "ahead" });
  /** These two lie over the board. */
  caption = h("div", { class: "caption", role: "status" });
  wallTip = h("div", { class: "wall-tip", role: "tooltip", hidden: true });

  constructor(session, board, panel) {
    Object.assign(this, { session, board, panel });
    const saved = session.bookmark.values;
    const fair = listedBots(session.game).filter((bot) => bot.fair);
    const isOffered = fair.some((bot) => bot.name === saved.coach);
    this.bot = isOffered ? saved.coach : defaultCoach(session, fair);
    this.hintButton = h(
      "button",
      { id: "hint", onclick: () => this.hint() },
      glyph("bulb"),
      t("hint"),
    );
    this.oddsButton = h(
      "button",
      { id: "mind", onclick: () => this.setOpen(!this.isOpen) },
      glyph("eye"),
      t("odds"),
    );
    const choice = select({ id: "adviser" }, botChoices(session.game, fair), this.bot, (bot) => {
      session.bookmark.save({ coach: (this.bot = bot) });
      this.follow(this.#frame);
    });
    this.element = h(
      "section",
      { class: "coach", "aria-label": t("coach") },
      this.hintButton,
      this.oddsButton,
      h(
        "div",
        { class: "adviser" },
        h("label", null, t("coach"), choice),
        session.game.wallChancesAhead && this.#wallChances,
        h("p", { class: "aside" }, t("odds.text")),
      ),
    );
    for (const type of ["pointerover", "click"])
      board.element.addEventListener(type, ({ target }) => this.#showWallChance(target));
    board.element.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.#showWallChance(null);
    });
    this.setOpen(Boolean(saved.oddsOpen));
  }

  setOpen(isOpen) {
    this.isOpen = isOpen;
    this.session.bookmark.save({ oddsOpen: isOpen });
    this.oddsButton.setAttribute("aria-pressed", isOpen);
    this.element.classList.toggle("open", isOpen);
    this.follow(this.#frame);
  }

  hint() {
    if (!this.#frame) return;
    this.session.bookmark.save({ hintAt: this.#frame.moves });
    this.#ask();
  }

  /** Follow a position at which somebody has to choose, or none. */
  async follow(frame) {
    const { hidesPast, bookmark } = this.session;
    this.element.hidden = hidesPast;
    this.#frame = hidesPast ? null : frame;
    this.#asked += 1;
    this.hintButton.setAttribute("aria-disabled", !frame);
    this.board.advise(null);
    if (frame) this.panel.advise(null, null);
    fill(this.caption);
    fill(this.#wallChances);
    this.#showWallChance(null);
    if (this.isOpen || bookmark.values.hintAt === frame?.moves) await this.#ask();
  }

  #showWallChance(target) {
    const mark = target?.closest(".belief");
    this.wallTip.hidden = !mark;
    if (!mark) return;
    fill(this.wallTip, t("wall_chance", { chance: percent(mark.dataset.chance) }));
    const [edge, stage, tip] = [mark, this.wallTip.parentNode, this.wallTip].map((each) =>
      each.getBoundingClientRect(),
    );
    const left = edge.x + edge.width / 2 - stage.x - tip.width / 2;
    this.wallTip.style.left = `${Math.max(0, Math.min(left, stage.width - tip.width))}px`;
    this.wallTip.style.top = `${edge.y - stage.y - tip.height - 4}px`;
  }

  async #fetchAdvice(frame, isBotsOwn) {
    const { id, playAhead } = this.session;
    if (!isBotsOwn) return api.advice(id, frame.moves, this.bot);
    await playAhead(frame);
    return api.decision(id, frame.moves);
  }

  async #ask() {
    const [frame, asked] = [this.#frame, ++this.#asked];
    if (!frame) return;
    const { game, nameOf } = this.session;
    const { state, ways, seats } = frame;
    const isCurrent = () => asked === this.#asked;
    const isBotsOwn = this.isOpen && Boolean(seats[state.player].bot);
    const sayWaiting = () => isCurrent() && fill(this.caption, t("still_thinking"));
    const timer = setTimeout(sayWaiting, LONG_WAIT_MS);
    const advice = await this.#fetchAdvice(frame, isBotsOwn).catch((error) => {
      if (isCurrent()) showError(error);
    });
    clearTimeout(timer);
    if (!isCurrent()) return;
    fill(this.caption);
    if (!advice || advice.best === null) return;
    const { best, chances, beliefs } = this.isOpen
      ? advice
      : { best: advice.best, chances: null, beliefs: [] };
    this.board.advise({ ways, best, chances, beliefs });
    this.panel.advise(best, chances);
    const name = isBotsOwn ? nameOf(state.player, seats) : t("coach");
    const choice = game.wayName(ways[best], state, this.session);
    fill(this.caption, h("span", null, `${name}: ${choice}`));
    if (!this.isOpen) return;
    fill(this.#wallChances, game.wallChancesAhead?.(frame, beliefs));
    this.#addOutlook(frame, isCurrent);
  }

  /** The first answer may take a minute, so nothing waits for it, and only one request is open. */
  #addOutlook({ moves }, isCurrent) {
    const value = h("b", { id: "value" });
    const timer = setTimeout(() => fill(value, t("outlook.waiting")), LONG_WAIT_MS);
    this.caption.append(value);
    this.#pendingOutlook = this.#pendingOutlook.then(async () => {
      // A game that cannot be analysed simply has no outlook.
      const outlook = isCurrent() && (await api.outlook(this.session.id, moves).catch(() => null));
      clearTimeout(timer);
      if (outlook) fill(value, outlookText(outlook));
      else value.remove();
    });
  }
}
