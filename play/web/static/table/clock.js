// The pace of what is shown.

import { preferences } from "../shared/preferences.js";

export const SPEEDS = { slow: 1.7, normal: 1, fast: 0.4, instant: 0 };

export class Clock {
  hurried = false;
  #wake = () => {};

  get scale() {
    return this.hurried ? 0 : (SPEEDS[preferences.speed] ?? 1);
  }

  /** Wait for so many milliseconds at normal speed. */
  async wait(milliseconds) {
    if (!this.scale) return;
    await new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, milliseconds * this.scale);
    });
  }

  hurry() {
    this.hurried = true;
    this.#wake();
  }
}
