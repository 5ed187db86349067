// Steps that a person asks for faster than they can be shown. A step is `{ name }`, a direction,
// or `{ cell }`.

export class StepQueue {
  /** Null outside a person's turn. */
  #waiting = null;
  #receiver = null;

  get isOpen() {
    return this.#waiting !== null;
  }

  open() {
    this.#waiting ??= [];
  }

  /** End the turn: steps left over must not be played in the next one. */
  close() {
    this.#waiting = this.#receiver = null;
  }

  add(step) {
    this.#waiting?.push(step);
    this.#deliver();
  }

  /** Hand each step to `receiver`, in order, until `hold` is called. */
  deliverTo(receiver) {
    this.open();
    this.#receiver = receiver;
    this.#deliver();
  }

  hold() {
    this.#receiver = null;
  }

  dropWaiting() {
    this.#waiting &&= [];
  }

  #deliver() {
    while (this.#receiver && this.#waiting.length) this.#receiver(this.#waiting.shift());
  }
}
