import { sprite, starPath } from "../shared/art.js";
import { at, fill, flash, range, s } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { adviceMark, beliefMark, playedMark } from "../shared/marks.js";
import { MARKS, SYMBOLS, wizard } from "./art.js";
import { DIRECTIONS, neighbour, placeName } from "./grid.js";

const [CELL, RIM] = [100, 26];
/** From this size on, cells are small and symbols repeat, so the target and the pawns stand out. */
const LARGE = 7;
const TURNED = { up: 0, right: 90, down: 180, left: 270 };
/** In real time, whatever the speed: in memory mode this is the only sight of a wall. */
const STRUCK_WALL_MS = 2200;
const INSTANT_BUMP_MS = 500;

export function wall(point, upright, kind) {
  const body = s("rect", { x: -49, y: -8, width: 98, height: 16, rx: 5 });
  const joints = s("path", { d: "M-47 0h94M-26-8v8M0-8v8M26-8v8M-38 0v8M-13 0v8M13 0v8M38 0v8" });
  return at(
    point,
    s(
      "g",
      { class: `wall ${kind}` },
      s("g", { transform: `rotate(${upright ? 90 : 0})` }, body, joints),
    ),
  );
}

export const tile = (dark) =>
  s("rect", { class: `tile ${dark ? "dark" : ""}`, x: -46, y: -46, width: 92, height: 92, rx: 12 });

export const halo = () =>
  s(
    "g",
    { class: "halo" },
    s("rect", { x: -46, y: -46, width: 92, height: 92, rx: 12 }),
    s("path", { d: starPath(0, 0, 44, 35, 14) }),
  );

export const unfoundWalls = (state, { setup }) =>
  setup.walls.filter((edge) => !state.known_walls.some((each) => `${each}` === `${edge}`));

export class Board {
  #layers = Object.fromEntries(
    ["target", "trodden", "symbols", "walls", "cells", "pawns", "played", "advice", "effects"].map(
      (name) => [name, s("g", { class: name })],
    ),
  );

  constructor(session) {
    this.session = session;
    const { side, symbols } = session.scene;
    const { homes } = session.frame.state;
    const size = side * CELL + 2 * RIM;
    const home = (cell, seat) =>
      at(
        this.#centre(cell),
        s(
          "g",
          { class: `home-cell seat-${seat}` },
          tile(),
          s("circle", { r: 33 }),
          s("path", { d: MARKS[seat](0, 0, 17) }),
        ),
      );
    this.symbols = Object.entries(symbols).map(([cell, name]) => [
      Number(cell),
      at(this.#centre(cell), sprite(SYMBOLS[name], 52)),
    ]);
    // Every cell takes clicks at all times, so that a quick player's next step is not lost.
    this.cells = range(side * side).map((cell) =>
      s(
        "g",
        { "data-cell": cell, onclick: () => session.steps.add({ cell }) },
        symbols[cell] && s("title", null, t(`symbol.${symbols[cell]}`)),
        s("rect", { x: -43, y: -43, width: 86, height: 86, rx: 10 }),
        s("path", { class: "reach", d: "M-50-50h100v100h-100z" }),
        s("path", { class: "arrow", d: "M-11 39L0 28l11 11" }),
        s("path", { class: "cross", d: "M24-38l14 14m0-14L24-24" }),
      ),
    );
    fill(
      this.#layers.cells,
      this.cells.map((drawn, cell) => at(this.#centre(cell), drawn)),
    );
    fill(
      this.#layers.symbols,
      this.symbols.map(([, drawn]) => drawn),
    );
    this.pawns = homes.map((_, seat) =>
      s(
        "g",
        { class: `pawn seat-${seat}` },
        s("circle", { class: "beacon", r: 50 }),
        s("g", null, s("ellipse", { cy: 35, rx: 31, ry: 9 }), sprite(wizard(seat), 88, 0, -5)),
      ),
    );
    fill(this.#layers.pawns, this.pawns);
    this.element = s(
      "svg",
      {
        class: `board ${side >= LARGE ? "large" : ""}`,
        viewBox: `0 0 ${size} ${size}`,
        role: "img",
      },
      s("rect", { class: "frame", x: 2, y: 2, width: size - 4, height: size - 4, rx: 28 }),
      s("rect", { class: "inlay", x: 13, y: 13, width: size - 26, height: size - 26, rx: 19 }),
      range(side * side).map((cell) =>
        at(this.#centre(cell), tile((cell + Math.floor(cell / side)) % 2)),
      ),
      homes.map(home),
      Object.values(this.#layers),
    );
  }

  #centre(cell) {
    const { side } = this.session.scene;
    return [cell % side, Math.floor(cell / side)].map((line) => RIM + CELL * (line + 0.5));
  }

  /** Give the middle of an edge, and whether a wall there stands upright. */
  #between([near, far]) {
    const [[x, y], [u, v]] = [this.#centre(near), this.#centre(far)];
    return [[(x + u) / 2, (y + v) / 2], y === v];
  }

  #put(seat, [x, y], size = 1) {
    this.pawns[seat].style.transform = `translate(${x}px, ${y}px) scale(${size})`;
  }

  /** Wizards on one cell stand side by side. */
  #putPawns({ positions, player }) {
    positions.forEach((cell, seat) => {
      const isShared = positions.some((other, at) => other === cell && at !== seat);
      const [x, y] = this.#centre(cell);
      if (isShared) this.#put(seat, [x + (seat === player ? 23 : -23), y], 0.68);
      else this.#put(seat, [x, y]);
      this.pawns[seat].classList.toggle("active", seat === player);
    });
  }

  #describe(state) {
    const place = (name, cell) => `${name}: ${placeName(cell, this.session.scene)}.`;
    const pawns = state.positions.map((cell, seat) => place(this.session.nameOf(seat), cell));
    return [...pawns, state.target === null ? "" : place(t("labyrinth.target"), state.target)].join(
      " ",
    );
  }

  show(state) {
    this.shown = state;
    const { target, trodden, walls } = this.#layers;
    const remembers = !this.session.hidesPast;
    const found = remembers ? state.known_walls : [];
    const unfound = state.over ? unfoundWalls(state, this.session) : [];
    const bridge = ([point, upright]) =>
      at(
        point,
        s("rect", {
          x: -13,
          y: -9,
          width: 26,
          height: 18,
          rx: 4,
          transform: `rotate(${upright ? 90 : 0})`,
        }),
      );
    fill(trodden, remembers && state.known_open.map((edge) => bridge(this.#between(edge))));
    fill(
      walls,
      found.map((edge) => wall(...this.#between(edge), "found")),
      unfound.map((edge) => wall(...this.#between(edge), "revealed")),
    );
    if (this.target !== state.target) {
      const beacon = s("circle", { class: "beacon", r: 88 });
      fill(target, state.target !== null && at(this.#centre(state.target), beacon, halo()));
    }
    this.target = state.target;
    for (const [cell, drawn] of this.symbols) {
      drawn.classList.toggle("gone", state.tokens_gone.includes(cell));
      drawn.classList.toggle("wanted", cell === state.target);
    }
    this.#putPawns(state);
    this.element.setAttribute("aria-label", this.#describe(state));
  }

  offer(ways) {
    for (const cell of this.cells) cell.removeAttribute("class");
    for (const name of ways.length ? DIRECTIONS : []) {
      const { positions, player } = this.shown;
      const cell = this.cells[neighbour(positions[player], name, this.session.scene)];
      cell?.classList.add(ways.some((way) => way.name === name) ? "way" : "barred");
      cell?.querySelector(".arrow").setAttribute("transform", `rotate(${TURNED[name]})`);
    }
  }

  advise(advice) {
    if (!advice) return fill(this.#layers.advice);
    const { ways, best, chances, beliefs } = advice;
    fill(
      this.#layers.advice,
      beliefs.map(({ edge, chance }) => beliefMark(...this.#between(edge), chance)),
      ways.map((way, index) => {
        const [x, y] = this.#centre(way.cell);
        return adviceMark([x, y + 21], chances?.[index], index === best);
      }),
    );
  }

  markPlayed(way) {
    const [x, y] = this.#centre(way?.cell);
    fill(this.#layers.played, way && playedMark([x, y + 21]));
  }

  #showStruckWall(cell, toward) {
    const struck = wall(...this.#between([cell, toward]), "struck");
    this.#layers.effects.append(struck);
    setTimeout(() => struck.remove(), STRUCK_WALL_MS);
  }

  /**
   * With no animation a bump is still shown. The game waits after a player's own, so that steps
   * typed ahead do not reach the next turn, and after any in memory mode.
   */
  async showAtOnce({ kind, seat, cell, toward }, state) {
    const { isPlayed, hidesPast, people } = this.session;
    if (kind !== "bump") return;
    this.#showStruckWall(cell, toward);
    if (!isPlayed || !(hidesPast || people.includes(seat))) return;
    this.show(state);
    await new Promise((resolve) => setTimeout(resolve, INSTANT_BUMP_MS));
  }

  async #bump({ seat, cell, toward }, state) {
    const { clock } = this.session;
    const [[x, y], [point]] = [this.#centre(cell), this.#between([cell, toward])];
    this.#put(seat, [(x + point[0]) / 2, (y + point[1]) / 2]);
    await clock.wait(130);
    this.#showStruckWall(cell, toward);
    const spark = s("path", { class: "spark", d: starPath(0, 0, 40, 16, 8) });
    this.#layers.effects.append(at(point, spark));
    this.pawns[seat].classList.add("dazed");
    await clock.wait(550);
    spark.parentNode.remove();
    this.pawns[seat].classList.replace("dazed", "homing");
    // The player may have moved through time meanwhile.
    if (this.shown === state) this.show(state);
    await clock.wait(650);
    this.pawns[seat].classList.remove("homing");
  }

  async animate(event, state) {
    if (event.kind === "bump") return this.#bump(event, state);
    this.show(state);
    if (event.kind === "token") {
      const prize = s(
        "g",
        { class: "prize" },
        s("circle", { r: 36 }),
        sprite(SYMBOLS[this.session.scene.symbols[event.cell]], 50),
      );
      flash(this.#layers.effects, at(this.#centre(event.cell), prize));
    }
    await this.session.clock.wait({ roll: 520, token: 800, target: 350 }[event.kind] ?? 240);
  }
}
