// The game's keys, and keeping the focus where they work.

import { isForControl, isSteppingThroughList } from "../shared/input.js";

const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" };

export function bindKeys(session, { controller, panel, coach }, signal) {
  function pressArrow(direction, isRepeat) {
    if (controller.browsing) {
      if (direction === "left") controller.stepBack();
      if (direction === "right") controller.stepForward();
      return direction === "left" || direction === "right";
    }
    if (!isRepeat) session.steps.add({ name: direction });
    return true;
  }

  /** Give whether the key is the game's. */
  function press({ key, code, repeat, target }) {
    if (key in ARROWS) return pressArrow(ARROWS[key], repeat);
    if (key === " " || key === "Enter") {
      if (target.closest("button, a, summary, input")) return false;
      return (!repeat && panel.press("#roll")) || session.isPlayed;
    }
    if (repeat) return false;
    if (/^[1-9]$/.test(key)) return panel.press(".choices button", key - 1);
    if (code === "KeyH") coach.hint();
    return code === "KeyS" && panel.press("#skip");
  }

  const listen = (type, listener) => addEventListener(type, listener, { signal });
  listen("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    const isOnList = event.target.tagName === "SELECT";
    if (press(event) || (isOnList && event.key in ARROWS)) event.preventDefault();
    if (isOnList && event.defaultPrevented) panel.focus();
  });

  // A control that has done its job gives the focus back, or Space would work it again.
  const returnFocus = () => document.querySelector("dialog[open]") || panel.focus();
  listen("dialogclosed", () => session.isPlayed && returnFocus());
  listen("change", ({ target }) => {
    if (target.tagName === "SELECT" && !isSteppingThroughList()) returnFocus();
  });
  listen("click", ({ detail }) => {
    const focused = document.activeElement;
    const isMoveByKey = !detail && panel.element.contains(focused);
    if (session.isPlayed && focused.tagName === "BUTTON" && !isMoveByKey) returnFocus();
  });
}
