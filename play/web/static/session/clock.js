// The pace of what is shown.

import { preferences } from "../shared/preferences.js";

export const SPEEDS = { slow: 1.7, normal: 1, fast: 0.4, instant: 0 };

export class Clock {
  skipping = false;
  #wake = () => {};

  get scale() {
    return this.skipping ? 0 : (SPEEDS[preferences.speed] ?? 1);
  }

  /** Wait for so many milliseconds at normal speed. */
  async wait(milliseconds) {
    if (!this.scale) return;
    await new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, milliseconds * this.scale);
    });
  }

  skip() {
    this.skipping = true;
    this.#wake();
  }
}
