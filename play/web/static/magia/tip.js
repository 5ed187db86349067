// The card that explains a cell's sign. After a tap it also has a button for each way that ends there.

import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { cellPicture } from "./cell.js";
import { choiceLabel } from "./choices.js";
import { placeName, signMeaning, signName } from "./narration.js";

const MARGIN = 6;

export class Tip {
  element = h("div", { class: "tip", hidden: true, onclick: () => this.hide() });

  constructor(session) {
    this.session = session;
  }

  hide() {
    this.element.hidden = true;
  }

  /** Explain `cell` beside the element `drawn`. `choices` has the `ways`, `pick` and `state`. */
  show(cell, drawn, choices) {
    const buttons = choices ? this.#buttons(cell, choices) : [];
    const words = h(
      "div",
      null,
      h("strong", null, signName(cell)),
      cell.name !== "start" && h("small", null, placeName(cell.name)),
      h("p", null, signMeaning(cell, this.session.options)),
    );
    fill(
      this.element,
      cellPicture(cell),
      words,
      buttons.length > 0 && h("footer", null, h("small", null, t("magia.way.tap")), buttons),
    );
    this.element.role = buttons.length ? "group" : "tooltip";
    this.element.classList.toggle("tapped", Boolean(choices));
    this.element.hidden = false;
    this.#placeBeside(drawn);
  }

  #buttons(cell, { ways, pick, state }) {
    const button = (way) =>
      h(
        "button",
        { class: "choice", onclick: () => pick(way) },
        choiceLabel(way, ways.indexOf(way), state, this.session),
      );
    return ways.filter((way) => way.cell === cell.name).map(button);
  }

  /** Above the cell if the screen has room there, and else below it. */
  #placeBeside(drawn) {
    const [cell, board, tip] = [drawn, this.element.parentNode, this.element].map((each) =>
      each.getBoundingClientRect(),
    );
    const centred = cell.x + cell.width / 2 - board.x - tip.width / 2;
    const left = Math.max(MARGIN, Math.min(centred, board.width - tip.width - MARGIN));
    const above = cell.top - tip.height - MARGIN;
    const top = (above > 0 ? above : cell.bottom + MARGIN) - board.y;
    Object.assign(this.element.style, { left: `${left}px`, top: `${top}px` });
  }
}
