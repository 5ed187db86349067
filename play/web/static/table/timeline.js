// Stepping through a replay, a finished game or a game of bots.

import { api, enter } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { attempt, dialog } from "../shared/notices.js";
import { seatsForm, seatsToSend } from "../shared/seats.js";

function askToTakeOver(table, { moves, state }) {
  const { game } = table;
  const seats = table.seats.map(({ name, bot }, seat) => {
    const offered = game.bots.some((each) => each.name === bot);
    return {
      name,
      bot: offered && seat !== state.player ? bot : null,
      role: game.roleOf(seat, table.options),
    };
  });
  const onsubmit = attempt(() => enter(api.takeOver(table.id, moves, seatsToSend(seats))));
  const go = h("footer", null, h("button", { class: "main" }, t("start")));
  dialog(
    t("take_over"),
    h("form", { onsubmit }, h("p", null, t("take_over.text")), seatsForm(game, seats), go),
  );
}

export class Timeline {
  #director;
  #slider = h("input", { type: "range", min: 0, "aria-label": t("timeline") });
  #count = h("output");

  constructor(table) {
    this.table = table;
    const button = (name, onclick) =>
      h(
        "button",
        {
          id: name,
          class: "quiet",
          "aria-label": t(`timeline.${name}`),
          title: t(`timeline.${name}`),
          onclick,
        },
        glyph(name),
      );
    this.#slider.addEventListener("input", () => this.#director.seek(this.#slider.valueAsNumber));
    this.toggle = button("play", () => this.#director.setPaused(this.#playing));
    this.takeOver = h(
      "button",
      { id: "take-over", onclick: () => askToTakeOver(table, this.#director.frame) },
      t("take_over"),
    );
    const buttons = [
      button("first", () => this.#director.seek(0)),
      button("back", () => this.#back()),
      this.toggle,
      button("forward", () => this.#director.stepForward()),
      button("last", () => this.#director.seek(this.#director.latest)),
    ];
    const parts = [h("div", null, buttons), this.#slider, this.#count, this.takeOver];
    this.element = h("section", { class: "card timeline", hidden: true }, parts);
  }

  get #playing() {
    return !this.#director.paused && this.#director.hasNext;
  }

  #back() {
    this.#director.seek(Math.max(0, this.#director.frame.moves - 1));
  }

  show(director) {
    this.#director = director;
    const { frame, latest, browsing } = director;
    this.element.hidden = !browsing;
    Object.assign(this.#slider, { max: latest, value: frame.moves });
    fill(this.#count, `${frame.moves} / ${latest}`);
    const action = this.#playing ? "pause" : "play";
    if (this.toggle.title !== t(`timeline.${action}`)) fill(this.toggle, glyph(action));
    this.toggle.title = this.toggle.ariaLabel = t(`timeline.${action}`);
    this.takeOver.hidden = !(this.table.is_replay || this.table.setup);
    this.takeOver.disabled = frame.state.over;
  }

  /** Give whether the key was used. */
  press({ key }) {
    if (this.element.hidden || !["ArrowLeft", "ArrowRight"].includes(key)) return false;
    if (key === "ArrowLeft") this.#back();
    else this.#director.stepForward();
    return true;
  }
}
