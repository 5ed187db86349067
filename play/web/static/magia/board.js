import { glyph, picture, sprite } from "../shared/art.js";
import { at, fill, flash, h, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { adviceMark } from "../shared/marks.js";
import { HEROES, POWERS, signArt, SIGNS, SPIRITS } from "./art.js";
import { drawBelief, drawMaze, revealed } from "./maze.js";
import { road, scaled, scenery } from "./scenery.js";
import { placeName, signMeaning, signName } from "./telling.js";

const PAUSES = {
  roll: 560,
  step: 170,
  land: 260,
  jump: 700,
  exile: 900,
  power: 900,
  protection: 700,
  mage: 900,
};
const LEAST_CELL_PIXELS = 24;

export class Board {
  #layers = Object.fromEntries(
    ["maze", "trails", "pawns", "ways", "advice", "effects"].map((name) => [
      name,
      s("g", { class: name }),
    ]),
  );
  #tip = h("div", { class: "tip", role: "tooltip", hidden: true });

  constructor(table) {
    this.table = table;
    const { scene, options } = table;
    this.cells = new Map(scene.cells.map((cell) => [cell.name, cell]));
    this.pawns = options.heroes.map((hero, seat) =>
      s(
        "g",
        { class: `pawn seat-${seat}` },
        s(
          "g",
          null,
          s("path", { d: "M0 8L-26-20a42 42 0 1 1 52 0z" }),
          s("circle", { cy: -53, r: 32 }),
          sprite(HEROES[hero], 52, 0, -54),
        ),
      ),
    );
    fill(this.#layers.pawns, this.pawns);
    const viewBox = `0 0 ${scaled([scene.width, scene.height]).join(" ")}`;
    // What moves has a sheet of its own, so that the scenery is painted once.
    this.sheets = h(
      "div",
      {
        class: "sheets",
        role: "img",
        onpointerover: (event) => this.#explain(event.target),
        onpointerleave: (event) => event.pointerType === "mouse" && this.#explain(null),
      },
      s("svg", { viewBox }, scenery(scene, options)),
      s("svg", { viewBox, class: "moving" }, Object.values(this.#layers)),
    );
    this.window = h("div", { class: "window", onscroll: () => this.#explain(null) }, this.sheets);
    this.zoom = h("button", {
      class: "zoom",
      id: "zoom",
      onclick: () => this.#setZoom(!this.zoomed),
    });
    this.element = h("div", { class: "board" }, this.window, this.zoom, this.#tip);
    this.element.style.setProperty("--across", scene.width);
    this.element.style.setProperty("--shape", scene.width / scene.height);
    this.#setZoom(
      Math.min(innerWidth / scene.width, innerHeight / scene.height) < LEAST_CELL_PIXELS,
    );
  }

  #point(name) {
    return scaled(this.cells.get(name).at);
  }

  #setZoom(zoomed) {
    this.zoomed = zoomed;
    this.element.classList.toggle("zoomed", zoomed);
    this.zoom.title = this.zoom.ariaLabel = t(zoomed ? "magia.zoom.out" : "magia.zoom.in");
    fill(this.zoom, glyph(zoomed ? "smaller" : "larger"));
    if (this.shown) this.#follow(this.shown.pawns[this.shown.player].cell, "instant");
  }

  /** Scroll a zoomed board, once a cell nears the edge of what is in view. */
  #follow(name, behavior) {
    if (!this.zoomed) return;
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.window;
    const [x, y] = this.cells
      .get(name)
      .at.map((value) => (value * this.sheets.clientWidth) / this.table.scene.width);
    const [left, top] = [x - clientWidth / 2, y - clientHeight / 2];
    const isFar =
      Math.abs(left - scrollLeft) > clientWidth / 5 || Math.abs(top - scrollTop) > clientHeight / 5;
    if (isFar) this.window.scrollTo({ left, top, behavior });
  }

  #explain(target) {
    const drawn = target?.closest("[data-cell]");
    this.#tip.hidden = !drawn;
    if (!drawn) return;
    const cell = this.cells.get(drawn.dataset.cell);
    const words = h(
      "div",
      null,
      h("strong", null, signName(cell)),
      h("small", null, placeName(cell.name)),
      h("p", null, signMeaning(cell)),
    );
    fill(this.#tip, picture(signArt(cell)), words);
    const [spot, frame, tip] = [drawn, this.element, this.#tip].map((each) =>
      each.getBoundingClientRect(),
    );
    const left = Math.max(
      4,
      Math.min(spot.x + spot.width / 2 - frame.x - tip.width / 2, frame.width - tip.width - 4),
    );
    const above = spot.top - frame.y - tip.height - 8;
    Object.assign(this.#tip.style, {
      left: `${left}px`,
      top: `${above > 0 ? above : spot.bottom - frame.y + 8}px`,
    });
  }

  show(state) {
    const { scene, setup, nameOf, clock } = this.table;
    const behavior = this.shown && clock.scale ? "smooth" : "instant";
    this.shown = state;
    const columns = state.over ? revealed(setup, scene.rows) : state.columns;
    if (this.maze !== JSON.stringify(columns)) fill(this.#layers.maze, drawMaze(scene, columns));
    this.maze = JSON.stringify(columns);
    state.pawns.forEach(({ cell }, seat) => {
      const sharing = [...state.pawns.keys()].filter((other) => state.pawns[other].cell === cell);
      const apart =
        (sharing.indexOf(seat) - (sharing.length - 1) / 2) * Math.min(1, 4 / sharing.length);
      const [x, y] = this.#point(cell);
      // In the labyrinth a pawn keeps within its cell, so that it hides no wall or way.
      this.pawns[seat].style.transform = cell.startsWith("labyrinth.")
        ? `translate(${x + 30 * apart}px, ${y + 34}px) rotate(0deg) scale(0.7)`
        : `translate(${x}px, ${y - 4}px) rotate(${62 * apart}deg) scale(1)`;
      this.pawns[seat].classList.toggle("active", seat === state.player);
    });
    this.sheets.ariaLabel = state.pawns
      .map(({ cell }, seat) => `${nameOf(seat)}: ${placeName(cell) || t("magia.sign.start")}.`)
      .join(" ");
    this.#follow(state.pawns[state.player].cell, behavior);
  }

  #ring(name, attributes, ...inside) {
    return at(
      this.#point(name),
      s("g", attributes, s("rect", { x: -49, y: -49, width: 98, height: 98, rx: 22 }), inside),
    );
  }

  #trail(path) {
    const cells = [this.shown.pawns[this.shown.player].cell, ...path];
    const points = cells.slice(1).flatMap((end, index) => {
      const link = this.table.scene.links.find(
        (each) => each.start === cells[index] && each.end === end,
      );
      return link ? link.points.slice(1).map(scaled) : [this.#point(end)];
    });
    // It ends at the last cell's edge, so as not to cover the sign.
    const line = [this.#point(cells[0]), ...points];
    const [[x, y], [u, v]] = line.splice(-2);
    const share = 1 - 50 / Math.max(50, Math.hypot(u - x, v - y));
    return s("path", {
      class: "trail",
      d: road([...line, [x, y], [x + (u - x) * share, y + (v - y) * share]]),
    });
  }

  offer(ways, pick) {
    const marks = ways.flatMap((way, index) => {
      if (!way.cell || ways.findIndex((other) => other.cell === way.cell) < index) return [];
      const number = at([-40, 40], s("circle", { r: 22 }), s("text", null, index + 1));
      const unknown = way.steps_beyond ? s("text", { class: "beyond" }, "?") : null;
      return [
        this.#ring(
          way.cell,
          { class: "way", "data-cell": way.cell, onclick: () => pick(way) },
          unknown,
          number,
        ),
      ];
    });
    fill(
      this.#layers.trails,
      ways.map((way) => way.path && this.#trail(way.path)),
    );
    fill(this.#layers.ways, marks);
    this.#explain(null);
    // Tunnels lie all over the board, so a zoomed board steps back for as long as they are offered.
    const needsRoom =
      this.zoomed && ways.length > 0 && ["tunnel", "escape"].includes(this.shown.decision);
    if (needsRoom || this.steppedBack) this.#setZoom(!needsRoom);
    this.steppedBack = needsRoom;
  }

  advise(advice) {
    if (!advice) return fill(this.#layers.advice);
    const { ways, best, chances, beliefs } = advice;
    const mark = (cell) => {
      const chance = chances?.reduce(
        (sum, each, index) => sum + (ways[index].cell === cell ? each : 0),
        0,
      );
      const [x, y] = this.#point(cell);
      return s(
        "g",
        { transform: `translate(${x + 14} ${y - 44}) scale(1.5)` },
        adviceMark([0, 0], chance, ways[best].cell === cell),
      );
    };
    const ends = new Set(ways.map((way) => way.cell).filter(Boolean));
    fill(
      this.#layers.advice,
      beliefs.map((each) => drawBelief(this.table.scene, each)),
      [...ends].map(mark),
    );
  }

  #flourish({ kind, change, spirit, power }) {
    if (kind === "triangles")
      return s(
        "text",
        { class: change > 0 ? "more" : "less" },
        `${change > 0 ? "+" : "−"}${Math.abs(change)}▲`,
      );
    if (kind === "protection")
      return [sprite(SIGNS.protect, 150), sprite(SPIRITS[spirit], 80, 0, -6)];
    if (kind === "protection_lost") return sprite(SIGNS.skull, 120);
    if (kind === "power") return sprite(POWERS[power], 140);
    return kind === "mage" ? sprite(SIGNS.diamond, 200) : null;
  }

  /** `coming` are the events that follow. */
  async animate(event, state, coming) {
    const pawn = this.pawns[event.seat];
    pawn.classList.toggle("flying", ["jump", "exile"].includes(event.kind));
    this.show(state);
    const landing = event.kind === "roll" && coming.find(({ kind }) => kind === "land");
    if (landing) fill(this.#layers.ways, this.#ring(landing.cell, { class: "bound" }));
    if (event.kind === "land") fill(this.#layers.ways);
    const flourish = this.#flourish(event);
    if (flourish)
      flash(
        this.#layers.effects,
        at(this.#point(event.cell), s("g", { class: "prize" }, flourish)),
      );
    await this.table.clock.wait(PAUSES[event.kind] ?? 480);
  }
}
