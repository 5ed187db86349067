// Stepping through a replay, a finished game or a game of bots.

import { api } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { handler, dialog } from "../shared/notices.js";
import { seatsForm, seatsToSend } from "../shared/seats.js";

function askToTakeOver(session, { moves }) {
  const { game } = session;
  const isOffered = (name) => game.bots.some((each) => each.name === name);
  const seats = session.seats.map(({ name, bot }, seat) => ({
    name,
    bot: !bot || isOffered(bot) ? bot : game.stand_in,
    role: game.roleOf(seat, session.options),
  }));
  const onsubmit = handler(() =>
    session.goOnTo(api.takeOver(session.id, moves, seatsToSend(seats))),
  );
  const go = h("footer", null, h("button", { class: "main" }, t("start")));
  dialog(
    t("take_over"),
    h("form", { onsubmit }, h("p", null, t("take_over.text")), seatsForm(game, seats), go),
  );
}

export class Timeline {
  #controller;
  #slider = h("input", { type: "range", min: 0, "aria-label": t("timeline") });
  #count = h("output", { "aria-live": "off" });

  constructor(session) {
    this.session = session;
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
    this.#slider.addEventListener("input", () => this.#controller.seek(this.#slider.valueAsNumber));
    this.toggle = button("play", () => this.#controller.setPaused(this.#playing));
    this.takeOver = h(
      "button",
      { id: "take-over", onclick: () => askToTakeOver(session, this.#controller.frame) },
      t("take_over"),
    );
    const buttons = [
      button("first", () => this.#controller.seek(0)),
      button("back", () => this.#controller.stepBack()),
      this.toggle,
      button("forward", () => this.#controller.stepForward()),
      button("last", () => this.#controller.seek(this.#controller.latest)),
    ];
    const parts = [h("div", null, buttons), this.#slider, this.#count, this.takeOver];
    this.element = h("section", { class: "card timeline", hidden: true }, parts);
  }

  get #playing() {
    return !this.#controller.paused && this.#controller.hasNext;
  }

  show(controller) {
    this.#controller = controller;
    const { frame, latest, browsing } = controller;
    this.element.hidden = !browsing;
    Object.assign(this.#slider, { max: latest, value: frame.moves });
    fill(this.#count, `${frame.moves} / ${latest}`);
    const action = this.#playing ? "pause" : "play";
    if (this.toggle.title !== t(`timeline.${action}`)) fill(this.toggle, glyph(action));
    this.toggle.title = this.toggle.ariaLabel = t(`timeline.${action}`);
    this.takeOver.hidden = !(this.session.is_replay || this.session.setup);
    this.takeOver.disabled = frame.state.over;
  }
}
