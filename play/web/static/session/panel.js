// Whose turn it is, the die, and what can be done now.

import { api } from "../shared/api.js";
import { dieFace, glyph, picture } from "../shared/art.js";
import { fill, h, percent, range, update } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { handler } from "../shared/notices.js";

export class Panel {
  #die = h("div", { class: "die" });
  #title = h("h2");
  #prompt = h("p");
  #controls = h("div", {
    class: "controls",
    tabindex: -1,
    role: "group",
    "aria-label": t("moves"),
  });

  constructor(session) {
    this.session = session;
    const words = h("div", { "aria-live": "polite" }, this.#title, this.#prompt);
    this.element = h(
      "section",
      { class: "card panel" },
      h("header", null, this.#die, words),
      this.#controls,
    );
  }

  /** One of roll, choose, moving, busy, watching, paused, over and stalled. */
  get phase() {
    return this.element.dataset.phase;
  }

  focus() {
    this.#controls.focus({ preventScroll: true });
  }

  #enter(phase, seat, prompt, ...controls) {
    const hadFocus = this.#controls.contains(document.activeElement);
    const { people, nameOf, isPlayed } = this.session;
    const mine = isPlayed && people.length === 1 && people[0] === seat;
    this.element.dataset.phase = phase;
    this.element.className = `card panel seat-${seat}`;
    fill(this.#title, mine ? t("your_turn") : nameOf(seat));
    fill(this.#prompt, prompt);
    update(this.#controls, controls);
    if (hadFocus && !this.#controls.contains(document.activeElement)) this.focus();
  }

  showDie({ roll, steps_left }, rolling = false) {
    const steps = range(roll).map((step) => h("i", { class: step < steps_left ? "left" : null }));
    const label = roll ? t("die", { roll, n: steps_left }) : null;
    fill(
      this.#die,
      picture(dieFace(roll), { label, kind: rolling ? "rolling" : "" }),
      h("span", null, steps),
    );
  }

  askToRoll(seat) {
    this.showDie({ roll: 0 });
    return new Promise((rolled) => {
      this.#enter(
        "roll",
        seat,
        t("roll.prompt"),
        h("button", { class: "main large", id: "roll", onclick: rolled }, t("roll")),
        this.session.game.hasForcedTurns && this.#skipButton(rolled),
      );
    });
  }

  #skipButton(then) {
    const onclick = () => {
      this.session.clock.skip();
      then?.();
    };
    const text = t(this.session.isPlayed ? "skip" : "skip.all");
    return h("button", { id: "skip", onclick }, glyph("skip"), text);
  }

  busy(seat) {
    // The same button serves turn after turn, so that a click on it is not lost between them.
    const skip = this.phase === "busy" ? this.#controls.firstChild : this.#skipButton();
    this.#enter("busy", seat, t("busy"), skip);
  }

  /** While a person's die rolls, the controls are there already for steps asked ahead. */
  rolling(frame) {
    this.#list("moving", frame, t("busy"), () => {});
  }

  /** Between a person's steps the buttons stay, so that nothing flickers. */
  moving() {
    this.element.dataset.phase = "moving";
    this.advise(null, null);
  }

  stillThinking() {
    if (["busy", "watching"].includes(this.phase)) fill(this.#prompt, t("still_thinking"));
  }

  /** Say why a step was not taken. */
  explain(reason) {
    if (reason) fill(this.#prompt, h("strong", null, reason));
  }

  /** Show a choice that is not the player's to make. */
  watching(frame, paused) {
    const prompt = paused ? t("paused", { n: frame.state.turn + 1 }) : t("busy");
    this.#list(paused ? "paused" : "watching", frame, prompt, null, !paused && this.#skipButton());
  }

  stalled() {
    const again = h("button", { class: "main", onclick: () => location.reload() }, t("reload"));
    this.#enter("stalled", 0, t("stalled.text"), again);
    fill(this.#title, t("stalled"));
  }

  #list(phase, { state, ways }, prompt, pick, ...more) {
    const button = (way, attributes, ...content) => {
      const own = { "data-way": ways.indexOf(way), disabled: !pick, onclick: () => pick(way) };
      return h("button", { ...attributes, ...own }, content);
    };
    const controls = this.session.game.controls(state, ways, button, this.session, Boolean(pick));
    this.#enter(phase, state.player, prompt, controls, more);
  }

  offer(frame, pick) {
    this.#list("choose", frame, this.session.game.prompt(frame.state), pick);
  }

  #wayButtons() {
    const buttons = [...this.#controls.querySelectorAll("[data-way]")];
    return buttons.map((button) => [Number(button.dataset.way), button]);
  }

  /** Mark the way at index `best`, and give each way's probability if there are `chances`. */
  advise(best, chances) {
    for (const [index, button] of this.#wayButtons()) {
      button.classList.toggle("best", index === best);
      button.querySelector("output")?.remove();
      if (chances) button.append(h("output", { "aria-live": "off" }, percent(chances[index])));
    }
  }

  markPlayed(played) {
    for (const [index, button] of this.#wayButtons()) {
      button.querySelector(".played")?.remove();
      if (index === played)
        button.append(h("i", { class: "played", role: "img", "aria-label": t("review.mark") }));
    }
  }

  #score(state, forPlaces) {
    const { game, seats, nameOf } = this.session;
    const others = [...seats.keys()].filter((seat) => !state.winners.includes(seat));
    const line = (seat, place) => {
      const rank = forPlaces && place < state.winners.length ? `${place + 1}. ` : "";
      return h("li", null, `${rank}${nameOf(seat)}: `, h("b", null, game.score(state, seat)));
    };
    const lines = [...state.winners, ...others].map(line);
    return h("ul", { class: "score", "aria-label": t("score") }, lines);
  }

  ended(state) {
    const { id, game, people, nameOf, can_review, is_replay, seats } = this.session;
    const forPlaces = Boolean(game.playsForPlaces?.(this.session.options));
    const isCutOff = state.winners.length < (forPlaces ? seats.length : 1);
    const [winner] = state.winners;
    const mine = people.length === 1 && people[0] === winner && !is_replay;
    const rematch = handler(() => this.session.goOnTo(api.rematch(id)));
    this.#enter(
      "over",
      winner ?? state.player,
      [t("ended", { n: state.turn }), " ", game.endNote?.(state, this.session)],
      this.#score(state, forPlaces),
      !is_replay && h("button", { class: "main", id: "again", onclick: rematch }, t("again")),
      can_review && h("button", { id: "review", onclick: this.session.openReview }, t("review")),
      h("a", { class: "button", href: "#/" }, t("new_game")),
    );
    const name = nameOf(winner ?? 0);
    if (isCutOff) fill(this.#title, t(winner === undefined ? "cut_off" : "cut_off.places"));
    else if (forPlaces) fill(this.#title, t("first_place", { name }));
    else fill(this.#title, mine ? t("you_win") : t("wins", { name }));
    fill(this.#die, !isCutOff && this.session.pawnOf(winner));
    if (!isCutOff && !seats[winner].bot) this.session.celebrate();
  }

  /** Click the control that `selector` finds, and give whether there is one. */
  press(selector, index = 0) {
    const control = this.#controls.querySelectorAll(selector)[index];
    control?.click();
    return Boolean(control);
  }
}
