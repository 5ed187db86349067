// Whose turn it is, the die, and what can be done now.

import { api, enter } from "../shared/api.js";
import { dieFace, glyph, picture } from "../shared/art.js";
import { fill, h, percent, range } from "../shared/dom.js";
import { t, tOr } from "../shared/language.js";
import { attempt, complain } from "../shared/notices.js";
import { showReview } from "./review.js";

const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" };

export class Panel {
  #die = h("div", { class: "die" });
  #title = h("h2");
  #prompt = h("p");
  #controls = h("div", { class: "controls", tabindex: -1 });
  #buttons = new Map();
  #byName = new Map();
  #typedAhead = null;

  constructor(table) {
    this.table = table;
    const words = h("div", { "aria-live": "polite" }, this.#title, this.#prompt);
    this.element = h(
      "section",
      { class: "card panel" },
      h("header", null, this.#die, words),
      this.#controls,
    );
  }

  get phase() {
    return this.element.dataset.phase;
  }

  #enter(phase, seat, prompt, ...controls) {
    const hadFocus = this.#controls.contains(document.activeElement);
    const { people, nameOf } = this.table;
    const mine =
      people.length === 1 && people[0] === seat && !this.table.is_replay && !this.table.setup;
    this.element.dataset.phase = phase;
    this.element.className = `card panel seat-${seat}`;
    fill(this.#title, mine ? t("your_turn") : nameOf(seat));
    fill(this.#prompt, prompt);
    fill(this.#controls, controls);
    this.#buttons.clear();
    this.#byName.clear();
    if (hadFocus) this.#controls.focus({ preventScroll: true });
  }

  show({ roll, steps_left }, rolling = false) {
    const steps = range(roll).map((step) => h("i", { class: step < steps_left ? "left" : null }));
    const label = roll ? t("die", { roll, n: steps_left }) : null;
    fill(
      this.#die,
      picture(dieFace(roll), { label, kind: rolling ? "rolling" : "" }),
      h("span", null, steps),
    );
  }

  askToRoll(seat) {
    this.show({ roll: 0 });
    return new Promise((rolled) => {
      const roll = h(
        "button",
        { class: "main large", id: "roll", "data-space": true, onclick: rolled },
        t("roll"),
      );
      this.#enter(
        "roll",
        seat,
        t("roll.prompt"),
        roll,
        this.table.game.hasForcedTurns && this.#skip(rolled),
      );
    });
  }

  #skip(then) {
    const onclick = () => {
      this.table.clock.hurry();
      then?.();
    };
    const text = t(
      this.table.people.length && !this.table.is_replay && !this.table.setup ? "skip" : "skip.all",
    );
    return h("button", { id: "skip", onclick }, glyph("skip"), text);
  }

  busy(seat) {
    this.#typedAhead = null;
    if (this.phase === "busy" && this.element.classList.contains(`seat-${seat}`))
      return fill(this.#prompt, t("busy"));
    this.#enter("busy", seat, t("busy"), this.#skip());
  }

  /** Between a person's steps the buttons stay, so that nothing flickers. */
  moving() {
    this.element.dataset.phase = "moving";
    this.#byName.clear();
  }

  stillThinking() {
    if (["busy", "watching"].includes(this.phase)) fill(this.#prompt, t("still_thinking"));
  }

  /** Show a choice that is not the player's to make. */
  watching(frame, paused) {
    const prompt = paused ? t("paused", { n: frame.state.turn + 1 }) : t("busy");
    this.#list(paused ? "paused" : "watching", frame, prompt, null, !paused && this.#skip());
  }

  stalled() {
    const again = h("button", { class: "main", onclick: () => location.reload() }, t("reload"));
    this.#enter("stalled", 0, t("stalled.text"), again);
    fill(this.#title, t("stalled"));
  }

  /** A step asked for while the last one is still on show waits its turn, within the same roll. */
  #queueStep(name) {
    if (this.table.game.stepsOneByOne) this.#typedAhead = name;
  }

  #take(way, pick) {
    if (this.phase === "moving") this.#queueStep(way.name);
    else pick(way);
  }

  #list(phase, { state, ways }, prompt, pick, ...more) {
    const buttons = new Map();
    const button = (way, attributes, ...content) => {
      const own = {
        "data-way": ways.indexOf(way),
        disabled: !pick,
        onclick: () => this.#take(way, pick),
      };
      buttons.set(way, h("button", { ...attributes, ...own }, content));
      return buttons.get(way);
    };
    this.#enter(
      phase,
      state.player,
      prompt,
      this.table.game.controls(state, ways, button, this.table),
      more,
    );
    this.#buttons = buttons;
  }

  offer(frame, pick) {
    const { state, ways } = frame;
    this.#list("choose", frame, this.table.game.prompt(state), pick);
    // An arrow key takes one step, also where a way has more.
    for (const way of ways)
      this.#byName.set(way.name, () => pick({ actions: way.actions.slice(0, 1) }));
    this.#byName.get(this.#typedAhead)?.();
    this.#typedAhead = null;
  }

  advise(ways, best, chances) {
    for (const [way, button] of this.#buttons) {
      const index = ways.indexOf(way);
      button.classList.toggle("best", index === best);
      button.querySelector("output")?.remove();
      if (chances) button.append(h("output", null, percent(chances[index])));
    }
  }

  ended(state) {
    const { id, people, nameOf, can_review, is_replay, seats } = this.table;
    const [winner] = state.winners;
    const mine = people.length === 1 && people[0] === winner && !is_replay;
    const order =
      state.winners.length > 1 ? state.winners.map((seat, at) => `${at + 1}. ${nameOf(seat)}`) : [];
    this.#enter(
      "over",
      winner ?? state.player,
      [t("ended", { n: state.turn }), ...order, tOr(`${this.table.game.name}.ended`, "")].join(" "),
      !is_replay &&
        h(
          "button",
          { class: "main large", id: "again", onclick: attempt(() => enter(api.again(id))) },
          t("again"),
        ),
      can_review &&
        h(
          "button",
          { id: "review", onclick: () => showReview(this.table).catch(complain) },
          glyph("bulb"),
          t("review"),
        ),
      h("a", { class: "button", href: "#/" }, t("new_game")),
    );
    const won = mine ? t("you_win") : t("wins", { name: nameOf(winner ?? 0) });
    fill(this.#title, winner === undefined ? t("cut_off") : won);
    fill(this.#die, winner === undefined ? null : this.table.pawnOf(winner));
    if (winner !== undefined && !seats[winner].bot) this.table.celebrate();
  }

  /** Give whether the key was used. */
  press(event) {
    const direction = ARROWS[event.key];
    if (direction && this.phase === "moving" && !event.repeat) this.#queueStep(direction);
    if (direction && this.phase === "choose" && !event.repeat) this.#byName.get(direction)?.();
    if (direction) return ["moving", "choose"].includes(this.phase);
    let target = null;
    if (/^[1-9]$/.test(event.key))
      target = this.#controls.querySelectorAll(".choices button")[event.key - 1];
    if (event.code === "KeyS") target = this.#controls.querySelector("#skip");
    if ([" ", "Enter"].includes(event.key) && !event.target.closest("button, a, summary, input")) {
      target = this.#controls.querySelector("[data-space]");
    }
    target?.click();
    return Boolean(target);
  }
}
