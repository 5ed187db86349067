// The board: its pawns, the cells on offer, the coach's marks and the animation of events.

import { sprite } from "../shared/art.js";
import { at, fill, flash, h, s } from "../shared/dom.js";
import { adviceMark, playedMark } from "../shared/marks.js";
import { HEROES, MAGE_TALISMAN, POWERS, SIGNS, SPIRITS } from "./art.js";
import { drawBelief, drawMaze, revealed } from "./maze.js";
import { placeName } from "./narration.js";
import { road, scaled, scenery } from "./scenery.js";
import { Tip } from "./tip.js";
import { Viewport } from "./viewport.js";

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
// Where the numbers go, when several ways end on one cell.
const NUMBER_PLACES = [
  [-32, 48],
  [32, 48],
  [-32, -48],
  [32, -48],
  [-56, 0],
  [56, 0],
];

export class Board {
  #layers = Object.fromEntries(
    ["maze", "trails", "pawns", "ways", "played", "advice", "effects"].map((name) => [
      name,
      s("g", { class: name }),
    ]),
  );
  #offered = { ways: [], pick: null };
  #pointerType = "mouse";

  constructor(session) {
    this.session = session;
    const { scene, options } = session;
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
    // What moves is in an SVG of its own, so that the scenery is painted once.
    this.sheets = h(
      "div",
      {
        class: "sheets",
        role: "img",
        onpointerdown: ({ pointerType }) => (this.#pointerType = pointerType),
        onpointerover: (event) => event.pointerType === "mouse" && this.#explain(event.target),
        onpointerleave: (event) => event.pointerType === "mouse" && this.tip.hide(),
        onclick: ({ target }) => this.#click(target),
      },
      s("svg", { viewBox, "aria-hidden": "true" }, scenery(scene, options)),
      s("svg", { viewBox, class: "moving", "aria-hidden": "true" }, Object.values(this.#layers)),
    );
    this.tip = new Tip(session);
    this.viewport = new Viewport(scene, this.sheets, () => this.tip.hide());
    this.element = this.viewport.element;
    this.element.append(this.tip.element);
  }

  #point(name) {
    return scaled(this.cells.get(name).at);
  }

  /** A mouse reads a sign by pointing, so its click plays. A finger's tap only reads. */
  #click(target) {
    const { ways, pick } = this.#offered;
    const way = ways[target.closest("[data-choice]")?.dataset.choice];
    if (way && this.#pointerType === "mouse") pick(way);
    else this.#explain(target, this.#pointerType !== "mouse");
  }

  #explain(target, withButtons = false) {
    const drawn = target.closest("[data-cell]");
    if (!drawn) return this.tip.hide();
    const { ways, pick } = this.#offered;
    const choices = withButtons ? { ways, pick, state: this.shown } : null;
    this.tip.show(this.cells.get(drawn.dataset.cell), drawn, choices);
  }

  show(state) {
    const { scene, setup, nameOf, clock } = this.session;
    const smooth = Boolean(this.shown && clock.scale);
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
      .map(({ cell }, seat) => `${nameOf(seat)}: ${placeName(cell)}.`)
      .join(" ");
    // SVG paints in document order, and the pawn that moves must pass over the others.
    const { pawns } = this.#layers;
    if (pawns.lastChild !== this.pawns[state.player]) pawns.append(this.pawns[state.player]);
    this.viewport.follow(this.cells.get(state.pawns[state.player].cell).at, smooth);
  }

  #ring(name, attributes, ...inside) {
    const square = (kind) =>
      s("rect", { class: kind, x: -48, y: -48, width: 96, height: 96, rx: 22 });
    return at(this.#point(name), s("g", attributes, square("outline"), square(), inside));
  }

  #trail(path, index) {
    const cells = [this.shown.pawns[this.shown.player].cell, ...path];
    const points = cells.slice(1).flatMap((end, step) => {
      const link = this.session.scene.links.find(
        (each) => each.start === cells[step] && each.end === end,
      );
      return link ? link.points.slice(1).map(scaled) : [this.#point(end)];
    });
    // It ends at the last cell's edge, so as not to cover the sign.
    const line = [this.#point(cells[0]), ...points];
    const [[x, y], [u, v]] = line.splice(-2);
    const share = 1 - 50 / Math.max(50, Math.hypot(u - x, v - y));
    return s("path", {
      class: "trail",
      "data-choice": index,
      d: road([...line, [x, y], [x + (u - x) * share, y + (v - y) * share]]),
    });
  }

  /** Ring a cell on which some ways end. A click on it plays the first of them. */
  #offeredCell(name, ways) {
    const index = ways.findIndex((way) => way.cell === name);
    const beyond = ways[index].steps_beyond > 0 && s("text", { class: "beyond" }, "?");
    return this.#ring(name, { class: "way", "data-cell": name, "data-choice": index }, beyond);
  }

  /** A way's number in the list, on the edge of its last cell. */
  #number({ cell }, index, ways) {
    const earlier = ways.slice(0, index).filter((way) => way.cell === cell).length;
    const attributes = { class: "number", "data-cell": cell, "data-choice": index };
    const number = s("g", attributes, s("circle", { r: 22 }), s("text", null, index + 1));
    return at(this.#point(cell), at(NUMBER_PLACES[earlier % NUMBER_PLACES.length], number));
  }

  offer(ways, pick) {
    this.#offered = { ways, pick };
    const ends = [...new Set(ways.map((way) => way.cell).filter(Boolean))];
    fill(
      this.#layers.trails,
      ways.map((way, index) => way.path && this.#trail(way.path, index)),
    );
    fill(
      this.#layers.ways,
      ends.map((name) => this.#offeredCell(name, ways)),
      ways.map((way, index) => way.cell && this.#number(way, index, ways)),
    );
    this.tip.hide();
    this.#keepInView(ways);
  }

  #keepInView(ways) {
    const ends = ways.map((way) => way.cell).filter(Boolean);
    const walked = ways.flatMap(({ path }) =>
      path ? [this.shown.pawns[this.shown.player].cell, ...path] : [],
    );
    this.viewport.keepInView([...ends, ...walked].map((name) => this.cells.get(name).at));
  }

  /** Draw the way that was played and, if there is one, the better way. */
  markPlayed(played, better) {
    const draw = (way, kind) =>
      way?.cell && s("g", { class: kind }, way.path && this.#trail(way.path), this.#ring(way.cell));
    const mark = ([x, y]) =>
      s("g", { transform: `translate(${x - 30} ${y + 44}) scale(1.5)` }, playedMark([0, 0]));
    fill(
      this.#layers.played,
      draw(played, "taken"),
      draw(better, "better"),
      played?.cell && mark(this.#point(played.cell)),
    );
    this.#keepInView([played, better].filter(Boolean));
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
      beliefs.map((each) => drawBelief(this.session.scene, each)),
      [...ends].map(mark),
    );
  }

  /** The picture that floats up from a cell when something is gained or lost there. */
  #effect({ kind, change, spirit, power }) {
    if (kind === "triangles")
      return s(
        "text",
        { class: change > 0 ? "more" : "less" },
        `${change > 0 ? "+" : "−"}${Math.abs(change)}▲`,
      );
    if (kind === "protection")
      return [sprite(SIGNS.protect, 110, -36), sprite(SPIRITS[spirit], 110, 48)];
    if (kind === "protection_lost") return sprite(SIGNS.skull, 120);
    if (kind === "power") return sprite(POWERS[power], 140);
    return kind === "mage" ? sprite(MAGE_TALISMAN, 200) : null;
  }

  /** `coming` are the events that follow. */
  async animate(event, state, coming) {
    const pawn = this.pawns[event.seat];
    pawn.classList.toggle("flying", ["jump", "exile"].includes(event.kind));
    this.show(state);
    const landing = event.kind === "roll" && coming.find(({ kind }) => kind === "land");
    if (landing) fill(this.#layers.ways, this.#ring(landing.cell, { class: "bound" }));
    if (event.kind === "land") fill(this.#layers.ways);
    const effect = this.#effect(event);
    if (effect)
      flash(this.#layers.effects, at(this.#point(event.cell), s("g", { class: "prize" }, effect)));
    await this.session.clock.wait(PAUSES[event.kind] ?? 480);
  }
}
