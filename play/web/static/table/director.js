// The course of a game on the screen: show what has happened, then find out what happens next.
// A frame is the game after so many moves, with the events that led to it.

import { api } from "../shared/api.js";
import { complain } from "../shared/notices.js";
import { preferences } from "../shared/preferences.js";

const WORTH_A_WORD = 1200;

export class Director {
  #run = new AbortController();
  #queue = [];
  #planned = [];

  /** `parts` are the board, panel, players, log, coach and timeline. */
  constructor(table, parts, leaving) {
    Object.assign(this, { table, ...parts });
    this.frame = table.frame;
    this.latest = table.frame.moves;
    this.paused = false;
    leaving.addEventListener("abort", () => this.#run.abort());
  }

  /** Whether the player may move through time: not while a person's game is on. */
  get browsing() {
    return this.table.is_replay || Boolean(this.table.setup) || !this.table.people.length;
  }

  start() {
    if (this.table.is_replay) return this.seek(0);
    return this.#begin(async (step) => {
      if (this.frame.moves || this.browsing) return this.#show(this.frame);
      this.#draw(this.table.game.opening(this.frame.state, this.table));
      await this.#perform(this.frame, step);
    });
  }

  seek(moves) {
    this.paused = true;
    return this.#begin(async (step) => this.#show(await step(api.position(this.table.id, moves))));
  }

  stepForward() {
    this.paused = true;
    return this.#begin(async (step) => {
      await this.#settle(step);
      if (this.hasNext) await this.#perform(await this.#next(step), step);
    });
  }

  /** A pause takes hold once the move on show has ended. */
  setPaused(paused) {
    this.paused = paused;
    this.timeline.show(this);
    if (paused) return;
    const from = this.hasNext ? null : 0;
    this.#begin((step) => this.#settle(step, from));
  }

  get hasNext() {
    return this.frame.moves < this.latest || !(this.frame.state.over || this.table.is_replay);
  }

  /** Drop whatever was going on, do `first`, and play on. `step` awaits, and ends a dropped run. */
  async #begin(first) {
    this.#run.abort();
    const { signal } = (this.#run = new AbortController());
    const step = async (promise) => {
      const result = await promise;
      signal.throwIfAborted();
      return result;
    };
    this.#queue = [];
    this.table.clock.hurried = false;
    try {
      await first(step);
      while (this.hasNext && !this.paused) await this.#perform(await this.#next(step), step);
      this.#rest();
    } catch (error) {
      if (signal.aborted) return;
      complain(error);
      this.panel.stalled();
    }
  }

  /** Show a position in full, where an animation may have been cut short. */
  async #settle(step, moves = null) {
    this.#show(await step(api.position(this.table.id, moves ?? this.frame.moves)));
  }

  #draw(state) {
    this.shown = structuredClone(state);
    this.board.show(this.shown);
    this.players.show(this.shown);
  }

  #arrive(frame) {
    this.frame = frame;
    this.latest = Math.max(this.latest, frame.moves);
    this.table.setup ??= frame.setup;
    this.#draw(frame.state);
    this.panel.show(frame.state);
    this.timeline.show(this);
  }

  #show(frame) {
    this.#withdraw();
    this.log.reset([...frame.past, ...frame.events]);
    this.#arrive(frame);
  }

  #withdraw() {
    this.board.offer([]);
    this.coach.attend(null);
  }

  #rest() {
    this.table.clock.hurried = false;
    this.timeline.show(this);
    if (this.frame.state.over) return this.panel.ended(this.frame.state);
    this.panel.watching(this.frame, true);
    this.coach.attend(this.frame);
  }

  async #next(step) {
    const { id, seats, clock } = this.table;
    if (clock.hurried && this.frame.moves < this.latest - 1)
      await this.#settle(step, this.latest - 1);
    const { moves, state } = this.frame;
    const isPersons = !seats[state.player].bot && !this.browsing;
    if (!isPersons) {
      this.panel.busy(state.player);
      if (this.coach.watching && clock.scale && !this.paused) {
        if (!this.frame.ways) await this.#settle(step);
        this.panel.watching(this.frame, false);
        await step(this.#patiently(this.coach.attend(this.frame)));
        await step(clock.wait(1100));
      }
    }
    if (this.#queue.length) return this.#queue.shift();
    if (moves < this.latest) return step(api.position(id, moves + 1));
    if (isPersons) {
      this.#queue = await step(api.move(id, moves, await this.#choice(step)));
    } else {
      const single = this.browsing && clock.scale > 0;
      this.#queue = await step(this.#patiently(api.bots(id, moves, single || this.paused)));
    }
    return this.#queue.shift();
  }

  async #patiently(request) {
    const timer = setTimeout(() => this.panel.stillThinking(), WORTH_A_WORD);
    return request.finally(() => clearTimeout(timer));
  }

  async #choice(step) {
    if (!this.#planned.length) {
      this.table.clock.hurried = false;
      const chosen = new Promise((pick) => {
        this.board.offer(this.frame.ways, pick);
        this.panel.offer(this.frame, pick);
      });
      this.coach.attend(this.frame);
      this.#planned = [...(await step(chosen)).actions];
      this.#withdraw();
      this.panel.moving();
    }
    return this.#planned.shift();
  }

  async #perform(frame, step) {
    const { game, seats, clock } = this.table;
    this.#withdraw();
    for (const [index, event] of frame.events.entries()) {
      const opensTurn = game.opensTurn(event);
      if (opensTurn && clock.scale) {
        this.shown.player = event.seat;
        this.players.show(this.shown);
      }
      const byHand = !(
        seats[event.seat].bot ||
        this.browsing ||
        preferences.autoRoll ||
        clock.hurried
      );
      if (event.kind === "roll" && byHand) {
        this.#draw({ ...this.shown, player: event.seat });
        await step(this.panel.askToRoll(event.seat));
      }
      if (opensTurn) this.panel.busy(event.seat);
      game.apply(this.shown, event, frame.state, this.table);
      this.log.add(event);
      if (!clock.scale) continue;
      this.panel.show(this.shown, event.kind === "roll");
      this.players.show(this.shown);
      await step(this.board.animate(event, this.shown, frame.events.slice(index + 1)));
    }
    this.#arrive(frame);
  }
}
