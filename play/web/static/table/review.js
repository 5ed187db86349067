// After a game: the decisions that cost most turns, by the solver.

import { api } from "../shared/api.js";
import { fill, h } from "../shared/dom.js";
import { decimal, t } from "../shared/language.js";
import { closeDialog, dialog } from "../shared/notices.js";

function mistake(table, { moves, played, best, loss, frame }) {
  const choice = (action) =>
    table.game.actionName(
      frame.ways.filter((way) => way.actions[0] === action),
      frame.state,
      table,
    );
  const look = () => {
    closeDialog();
    table.inspect(moves);
  };
  return h(
    "li",
    null,
    h("b", null, decimal(loss, 1, "always")),
    h(
      "div",
      null,
      h(
        "small",
        null,
        `${t("turn", { n: frame.state.turn + 1 })} · ${table.game.prompt(frame.state)}`,
      ),
      h("p", null, t("review.played", { choice: choice(played) })),
      h("p", null, h("strong", null, t("review.better", { choice: choice(best) }))),
    ),
    h("button", { onclick: look }, t("review.show")),
  );
}

export async function showReview(table) {
  const content = h("div", { class: "review" }, h("p", { class: "waiting" }, t("review.waiting")));
  dialog(t("review"), content);
  const { seats } = await api.review(table.id);
  const judged = table.people.length ? table.people : [...seats.keys()];
  fill(
    content,
    judged.map((seat) => {
      const { decisions, lost, worst } = seats[seat];
      return [
        h("h3", { class: `seat-${seat}` }, table.pawnOf(seat), table.nameOf(seat)),
        h(
          "p",
          null,
          t(worst.length ? "review.total" : "review.clean", {
            n: decisions,
            lost: decimal(lost, 1),
          }),
        ),
        h(
          "ol",
          null,
          worst.map((each) => mistake(table, each)),
        ),
      ];
    }),
    h("p", { class: "aside" }, t("review.method")),
  );
}
