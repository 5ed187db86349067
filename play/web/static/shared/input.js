// Keeps clicks and keys from reaching a control that they were not meant for.

const CONTROLS = "button, a, label, select, summary, dialog, [data-cell]";

/** Ignore the second click of a double click, if another control has come under the pointer. */
export function ignoreStrayClicks() {
  let firstClicked = null;
  const check = (event) => {
    const control = event.target.closest?.(CONTROLS);
    const current = control?.dataset.cell ?? control;
    if (event.type === "mousedown" && event.detail === 1) firstClicked = current;
    if (event.detail < 2 || !control || current === firstClicked) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click"]) addEventListener(type, check, { capture: true });
}

/** These use the arrow keys themselves: dropdown lists, and text that scrolls. */
const USES_ARROWS = "select, [tabindex='0']";
/** The one of them, if any, that has the focus only because it was clicked. */
let clicked = null;
const capture = (type, listener) => addEventListener(type, listener, { capture: true });
capture("pointerdown", (event) => (clicked = event.target.closest?.(USES_ARROWS)));
capture("focusout", (event) => event.target === clicked && (clicked = null));

/** Whether a key belongs to the control that has the focus, and not to the game. */
export function isForControl({ target }) {
  if (target.closest("dialog, input[type=range]")) return true;
  return target !== clicked && target.matches(USES_ARROWS);
}

let stepping = false;
capture("keydown", ({ target, key }) => {
  stepping = target.tagName === "SELECT" && key.startsWith("Arrow");
  setTimeout(() => (stepping = false));
});

/** Whether a closed dropdown list is being stepped through with the arrow keys just now. */
export const isSteppingThroughList = () => stepping;
