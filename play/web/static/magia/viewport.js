// The part of the board that is on the screen: all of it, or a zoomed part that follows the play.
// Points are in cells, as the server gives them.

import { glyph } from "../shared/art.js";
import { fill, h } from "../shared/dom.js";
import { t } from "../shared/language.js";

// Pixels to a cell: below the first a board starts zoomed, to the second at least.
const LEAST_CELL_PIXELS = 24;
const ZOOMED_CELL_PIXELS = 36;
const LEAST_ZOOM = 1.6;
// Cells of room round the centres that are kept in view.
const PADDING = 1;
// The zoom button lies over this strip at the left.
const BUTTON_PIXELS = 50;

export class Viewport {
  #pawn = null;
  #offered = [];

  /** `moved` is called when the board moves within its frame. */
  constructor(scene, content, moved) {
    Object.assign(this, { scene, content });
    this.window = h("div", { class: "window", onscroll: moved }, content);
    this.button = h("button", {
      class: "zoom",
      id: "zoom",
      onclick: () => {
        moved();
        this.#setZoom(!this.zoomed);
      },
    });
    this.element = h("div", { class: "board" }, this.window, this.button);
    this.element.style.setProperty("--shape", scene.width / scene.height);
    this.#setZoom(
      Math.min(innerWidth / scene.width, innerHeight / scene.height) < LEAST_CELL_PIXELS,
    );
    new ResizeObserver(() => this.#update()).observe(this.element);
  }

  /** Follow the pawn that moves, unless cells are on offer. */
  follow(point, smooth) {
    this.#pawn = point;
    this.#update(smooth);
  }

  /** Show all these points, zooming out as far as they need. With none, follow the pawn again. */
  keepInView(points) {
    this.#offered = points;
    this.#update();
  }

  #setZoom(zoomed) {
    this.zoomed = zoomed;
    this.element.classList.toggle("zoomed", zoomed);
    this.button.title = this.button.ariaLabel = t(zoomed ? "magia.zoom.out" : "magia.zoom.in");
    fill(this.button, glyph(zoomed ? "smaller" : "larger"));
    this.content.style.width = "";
    this.#update();
  }

  #update(smooth = false) {
    if (this.zoomed && this.#pawn) this.#zoomAndScroll(smooth);
    if (!this.#offered.length) return;
    // The numbers and marks on the offered cells stay readable, however small the cells are.
    const shrinkage = (ZOOMED_CELL_PIXELS * this.scene.width) / this.content.clientWidth;
    this.content.style.setProperty("--number-scale", Math.min(2.2, Math.max(1.1, shrinkage)));
  }

  #zoomAndScroll(smooth) {
    const points = this.#offered.length ? this.#offered : [this.#pawn];
    const [[x, width], [y, height]] = [0, 1].map((axis) => {
      const values = points.map((point) => point[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return [(least + most) / 2, most - least + 2 * PADDING];
    });
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.window;
    const usual = Math.max(ZOOMED_CELL_PIXELS, (LEAST_ZOOM * clientWidth) / this.scene.width);
    const whole = Math.min(clientWidth / this.scene.width, clientHeight / this.scene.height);
    const fitting = Math.min((clientWidth - BUTTON_PIXELS) / width, clientHeight / height);
    const pixels = Math.max(whole, Math.min(usual, fitting));
    const contentWidth = `${Math.floor(pixels * this.scene.width)}px`;
    const isRescaled = this.content.style.width !== contentWidth;
    this.content.style.width = contentWidth;

    const left = x * pixels - (clientWidth + BUTTON_PIXELS) / 2;
    const top = y * pixels - clientHeight / 2;
    // The view stays still while the pawn is near its middle, so that it does not shake each step.
    const isNear =
      Math.abs(left - scrollLeft) < clientWidth / 5 && Math.abs(top - scrollTop) < clientHeight / 5;
    if (isRescaled || this.#offered.length || !isNear)
      this.window.scrollTo({ left, top, behavior: smooth && !isRescaled ? "smooth" : "instant" });
  }
}
