// The course of a game on the screen: show what has happened, then find out what happens next.
// A frame is the game after so many moves, with the events that led to it.

import { api } from "../shared/api.js";
import { showError } from "../shared/notices.js";
import { preferences } from "../shared/preferences.js";

const LONG_WAIT_MS = 1200;
const TIME_TO_READ_MS = 1100;
/** In real time, whatever the speed: a key or tap too many must not play for the next person. */
const HANDOVER_MS = 500;

export class Controller {
  #run = new AbortController();
  /** Frames that have arrived and are not yet shown. */
  #queue = [];
  /** The latest choice of a person: whose, when, and the position at which its way ends. */
  #chosen = null;
  /** The position that a seek or a step is heading for, so that quick presses add up. */
  #goal = null;

  /** `parts` are the board, panel, players, log, coach, review and timeline. */
  constructor(session, parts, leaving) {
    Object.assign(this, { session, ...parts });
    this.frame = session.frame;
    this.latest = session.frame.moves;
    this.paused = false;
    leaving.addEventListener("abort", () => this.#run.abort());
  }

  /** Whether the player may move through time: not while a person's game is on. */
  get browsing() {
    return !this.session.isPlayed;
  }

  get hasNext() {
    return this.frame.moves < this.latest || !(this.frame.state.over || this.session.is_replay);
  }

  start() {
    const { moves, events, paused } = this.#placeToStart();
    this.paused = paused;
    return this.#begin(async (step) => {
      const frame = moves === this.latest ? this.frame : await this.#fetch(moves, step);
      if (events === null || events >= frame.events.length) return this.#show(frame);
      const before = moves
        ? (await this.#fetch(moves - 1, step)).state
        : this.session.game.opening(frame.state, this.session);
      this.#draw(before);
      this.log.reset(frame.past);
      await this.#animate(frame, step, events);
    });
  }

  /** Give a position, and how many of its events have been seen: null for all. */
  #placeToStart() {
    const { bookmark, is_replay, last_person_move } = this.session;
    const { place } = bookmark.values;
    // The game may have gone on in another browser.
    const earliest = this.browsing ? 0 : last_person_move;
    if (place?.browsing === this.browsing && earliest <= place.moves && place.moves <= this.latest)
      return place;
    if (is_replay) return { moves: 0, events: null, paused: true };
    return { moves: this.latest, events: this.latest || this.browsing ? null : 0, paused: false };
  }

  #savePlace(moves, events = null) {
    const { browsing, paused } = this;
    // The positions along a chosen way were never on offer, so a reload must not stop at one.
    if (!browsing && moves < this.#chosen?.until) return;
    this.session.bookmark.save({
      place: { moves, events: browsing ? null : events, paused, browsing },
    });
  }

  seek(moves) {
    this.paused = true;
    this.#goal = moves;
    return this.#begin((step) => this.#showPosition(moves, step));
  }

  stepBack() {
    return this.seek(Math.max(0, Math.min((this.#goal ?? this.frame.moves) - 1, this.latest)));
  }

  stepForward() {
    const from = this.#goal ?? this.frame.moves;
    const isOpenEnded = !(this.session.is_replay || this.session.setup);
    this.paused = true;
    this.#goal = isOpenEnded ? from + 1 : Math.min(from + 1, this.latest);
    return this.#begin(async (step) => {
      await this.#letBotsReach(from, step);
      await this.#showPosition(Math.min(from, this.latest), step);
      if (this.hasNext) await this.#animate(await this.#next(step), step);
    });
  }

  /** A pause takes hold once the move on show has ended. */
  setPaused(paused) {
    this.paused = paused;
    this.#goal = null;
    this.#savePlace(this.frame.moves);
    this.timeline.show(this);
    if (paused) return;
    const from = this.hasNext ? this.frame.moves : 0;
    this.#begin((step) => this.#showPosition(from, step));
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
    this.session.clock.skipping = false;
    try {
      await first(step);
      while (this.hasNext && !this.paused) await this.#animate(await this.#next(step), step);
      this.#stop();
    } catch (error) {
      if (signal.aborted) return;
      this.session.steps.close();
      showError(error);
      this.panel.stalled();
    }
  }

  #fetch(moves, step) {
    return step(api.position(this.session.id, moves));
  }

  async #showPosition(moves, step) {
    this.#show(await this.#fetch(moves, step));
  }

  #draw(state) {
    this.shown = structuredClone(state);
    this.board.show(this.shown);
    this.players.show(this.shown);
  }

  #arrive(frame) {
    this.frame = frame;
    this.latest = Math.max(this.latest, frame.moves);
    this.session.setup ??= frame.setup;
    this.#savePlace(frame.moves);
    this.#draw(frame.state);
    this.players.seat(frame.seats);
    this.panel.showDie(frame.state);
    this.timeline.show(this);
  }

  #show(frame) {
    this.#clearChoices();
    this.log.reset([...frame.past, ...frame.events]);
    this.#arrive(frame);
  }

  #clearChoices() {
    this.board.offer([]);
    this.coach.follow(null);
    this.review.follow(null);
  }

  #stop() {
    this.#goal = null;
    this.session.clock.skipping = false;
    this.session.steps.close();
    this.timeline.show(this);
    if (this.frame.state.over) return this.panel.ended(this.frame.state);
    this.panel.watching(this.frame, true);
    this.advise();
  }

  /** Mark the position at which the game is paused: by the review if that is open, or the coach. */
  advise() {
    const frame = this.panel.phase === "paused" ? this.frame : null;
    this.coach.follow(this.review.isOpen ? null : frame);
    this.review.follow(frame);
  }

  /** Have the bots play on the server up to a position, without showing it. */
  async #letBotsReach(moves, step) {
    const { id, is_replay, setup } = this.session;
    while (this.latest < moves && !is_replay && !setup) {
      const frames = await step(this.#withWaitPrompt(api.bots(id, this.latest, true)));
      if (!frames.length) return;
      this.latest = Math.max(this.latest, frames.at(-1).moves);
    }
  }

  /** Play the moving bot's whole choice ahead, so that the coach shows what it really does. */
  async playAhead({ moves, ways }) {
    const longest = Math.max(...ways.map((way) => way.actions.length));
    await this.#letBotsReach(moves + longest, (promise) => promise);
    this.timeline.show(this);
  }

  async #showDecision(step) {
    const { clock } = this.session;
    if (!this.frame.ways) await this.#showPosition(this.frame.moves, step);
    this.panel.watching(this.frame, false);
    await step(this.#withWaitPrompt(this.coach.follow(this.frame)));
    await step(clock.wait(TIME_TO_READ_MS));
  }

  async #next(step) {
    const { id, seats, clock } = this.session;
    if (clock.skipping && this.browsing && this.frame.moves < this.latest - 1) {
      this.#queue = [];
      await this.#showPosition(this.latest - 1, step);
    }
    const { moves, state } = this.frame;
    const isPersons = !seats[state.player].bot && !this.browsing;
    if (!isPersons) {
      this.panel.busy(state.player);
      const showsOdds = this.coach.isOpen && !this.review.isOpen;
      if (showsOdds && clock.scale && !this.paused) await this.#showDecision(step);
    }
    if (this.#queue.length) return this.#queue.shift();
    if (moves < this.latest) return this.#fetch(moves + 1, step);
    if (isPersons) {
      const { actions } = await this.#personsWay(step);
      this.#chosen = { seat: state.player, at: performance.now(), until: moves + actions.length };
      this.#savePlace(this.#chosen.until, 0);
      this.#queue = await step(api.move(id, moves, actions.length > 1 ? actions : actions[0]));
    } else {
      const single = this.paused || (this.browsing && clock.scale > 0);
      this.#queue = await step(this.#withWaitPrompt(api.bots(id, moves, single)));
    }
    return this.#queue.shift();
  }

  async #withWaitPrompt(request) {
    const timer = setTimeout(() => this.panel.stillThinking(), LONG_WAIT_MS);
    return request.finally(() => clearTimeout(timer));
  }

  async #personsWay(step) {
    const { clock, steps } = this.session;
    clock.skipping = false;
    const chosen = new Promise((resolve) => {
      const pick = (way) => {
        steps.hold();
        resolve(way);
      };
      this.board.offer(this.frame.ways, pick);
      this.panel.offer(this.frame, pick);
      this.coach.follow(this.frame);
      steps.deliverTo((wanted) => this.#takeStep(wanted, pick));
    });
    const way = await step(chosen);
    this.#clearChoices();
    this.panel.moving();
    return way;
  }

  #takeStep(wanted, pick) {
    const { game, steps } = this.session;
    const { state, ways } = this.frame;
    const name = wanted.name ?? game.stepToward(wanted.cell, state, this.session);
    const way = ways.find((each) => each.name === name);
    // A direction is one step, also where a way has more.
    if (way) return pick({ actions: way.actions.slice(0, 1) });
    if (wanted.cell !== undefined && game.isPawnOn(wanted.cell, state)) return;
    // The steps behind it would start from the wrong cell.
    steps.dropWaiting();
    this.panel.explain(game.whyNot?.(name, state, this.session));
  }

  /** Show a frame's events one by one. The first `seen` of them only update the state. */
  async #animate(frame, step, seen = 0) {
    const { game, clock } = this.session;
    this.#clearChoices();
    for (const [index, event] of frame.events.entries()) {
      const isNew = index >= seen;
      if (isNew && game.opensTurn(event)) await this.#openTurn(frame, index, step);
      game.apply(this.shown, event, frame.state, this.session);
      this.log.add(event);
      if (!isNew) continue;
      this.log.announce(event);
      if (!clock.scale) {
        await step(this.board.showAtOnce?.(event, this.shown));
        continue;
      }
      this.panel.showDie(this.shown, event.kind === "roll");
      this.players.show(this.shown);
      await step(this.board.animate(event, this.shown, frame.events.slice(index + 1)));
    }
    this.#arrive(frame);
  }

  async #handOver(seat, step) {
    const wait = this.#chosen?.at + HANDOVER_MS - performance.now();
    if (seat === this.#chosen?.seat || !(wait > 0)) return;
    this.#draw(this.shown);
    this.panel.busy(seat);
    await step(new Promise((resolve) => setTimeout(resolve, wait)));
  }

  async #openTurn(frame, index, step) {
    const { game, seats, clock, steps } = this.session;
    const { kind, seat } = frame.events[index];
    const isPersons = !seats[seat].bot && !this.browsing;
    steps.close();
    this.shown.player = seat;
    if (clock.scale) this.players.show(this.shown);
    if (kind === "roll" && isPersons && !preferences.autoRoll && !clock.skipping) {
      this.#draw(this.shown);
      this.#savePlace(frame.moves, index);
      await step(this.panel.askToRoll(seat));
      this.#savePlace(frame.moves, index + 1);
    } else if (isPersons) await this.#handOver(seat, step);
    if (isPersons) steps.open();
    if (isPersons && !game.hasForcedTurns && frame.ways?.length) this.panel.rolling(frame);
    else this.panel.busy(seat);
  }
}
