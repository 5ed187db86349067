// After a game: the turns that cost most, and how the dice fell. The list stays open beside the
// board, which marks the move played and the better one.

import { api } from "../shared/api.js";
import { dieFace, picture } from "../shared/art.js";
import { fill, h, s } from "../shared/dom.js";
import { decimal, t } from "../shared/language.js";
import { adviceMark, playedMark } from "../shared/marks.js";
import { closeButton, showError } from "../shared/notices.js";

const keyItem = (mark, text) =>
  h("span", null, s("svg", { viewBox: "-21 -21 42 42", "aria-hidden": "true" }, mark), text);

export class Review {
  #content = h("div", { class: "content", tabindex: 0, role: "group", "aria-label": t("review") });
  #key = h("p", { class: "marks-key" });
  /** The listed decisions, by position. */
  #mistakes = new Map();

  constructor(session, board, panel) {
    Object.assign(this, { session, board, panel });
    this.element = h(
      "section",
      { class: "card review", hidden: true },
      h(
        "header",
        null,
        h("h2", null, t("review")),
        this.#key,
        closeButton(() => this.close()),
      ),
      this.#content,
    );
  }

  get isOpen() {
    return !this.element.hidden;
  }

  #setOpen(isOpen) {
    this.element.hidden = !isOpen;
    this.session.bookmark.save({ reviewOpen: isOpen });
    this.session.reviewChanged();
  }

  close() {
    this.#setOpen(false);
  }

  async open() {
    const { id, people, game } = this.session;
    fill(this.#content, h("p", null, t("review.waiting")));
    this.#setOpen(true);
    const review = await api.review(id).catch(showError);
    if (!review) return this.close();
    fill(
      this.#key,
      keyItem(playedMark([0, 0]), t("review.mark")),
      keyItem(adviceMark([0, 0], undefined, true), t("review.mark.better")),
    );
    const reviewed = people.length ? people : [...review.seats.keys()];
    fill(
      this.#content,
      reviewed.map((seat) => this.#seatReview(seat, review.seats[seat])),
      h("h3", null, t("review.dice")),
      review.seats.map(({ rolls }, seat) => this.#dice(seat, rolls, review.mean_roll)),
      h("p", { class: "aside" }, t(`review.method.${game.name}`)),
    );
    this.session.reviewChanged();
  }

  #seatReview(seat, { decisions, lost, worst, known_wall_bumps }) {
    const { pawnOf, nameOf } = this.session;
    const total = { n: decisions, lost: decimal(lost, 1) };
    return [
      h("h3", { class: `seat-${seat}` }, pawnOf(seat), nameOf(seat)),
      h("p", null, t(worst.length ? "review.total" : "review.clean", total)),
      h(
        "ol",
        { class: "mistakes" },
        worst.map((mistake) => this.#mistake(mistake)),
      ),
      known_wall_bumps && this.#bumps(known_wall_bumps),
    ];
  }

  #link(moves, ...content) {
    const onclick = () => this.session.seek(moves);
    return h("button", { "data-moves": moves, onclick }, content);
  }

  #mistake(mistake) {
    const { moves, best_way, loss, frame } = mistake;
    const { state, ways, played } = frame;
    const { game } = this.session;
    const choice = (index) => game.wayName(ways[index], state, this.session);
    this.#mistakes.set(moves, mistake);
    const reason =
      loss === null
        ? t("review.why.dead_end")
        : game.whyBetter?.(ways[best_way], ways[played], state, this.session);
    const words = h(
      "span",
      null,
      h("small", null, t("turn", { n: state.turn + 1 }), " · ", t("review.roll", state)),
      h("span", null, t("review.played", { choice: choice(played) })),
      h("strong", null, t("review.better", { choice: choice(best_way) })),
      h("em", null, reason),
    );
    const cost = h("b", null, loss === null ? t("review.dead_end") : decimal(loss, 1, "always"));
    return h(
      "li",
      null,
      this.#link(moves, h("div", null, cost, picture(dieFace(state.roll))), words),
    );
  }

  #bumps(bumps) {
    return h(
      "div",
      { class: "bumps" },
      h("p", null, t("review.bumps", { n: bumps.length })),
      bumps.map(({ moves, turn }) => this.#link(moves, t("turn", { n: turn + 1 }))),
    );
  }

  #dice(seat, rolls, expected) {
    const counts = Object.entries(rolls);
    const n = counts.reduce((sum, [, count]) => sum + count, 0);
    const pips = counts.reduce((sum, [face, count]) => sum + face * count, 0);
    if (!n) return null;
    const values = {
      name: this.session.nameOf(seat),
      n,
      mean: decimal(pips / n, 2),
      expected: decimal(expected, 2),
    };
    const faces = counts.map(([face, count]) => [
      picture(dieFace(face), { label: face }),
      `× ${count}`,
    ]);
    return h("p", { class: "dice" }, t("review.rolls", values), " ", h("small", null, faces));
  }

  /** Follow a position at which the game is paused, or none. */
  follow(frame) {
    const shown = this.isOpen ? frame : null;
    for (const link of this.#content.querySelectorAll("[data-moves]"))
      link.setAttribute("aria-current", Number(link.dataset.moves) === shown?.moves);
    const best = this.#mistakes.get(shown?.moves)?.best_way;
    this.board.markPlayed?.(shown?.ways[shown.played], shown?.ways[best]);
    this.panel.markPlayed(shown?.played);
    if (best === undefined) return;
    this.board.advise({ ways: shown.ways, best, chances: null, beliefs: [] });
    this.panel.advise(best, null);
  }
}
