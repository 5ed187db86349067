// Keeps clicks and keys from reaching a control that they were not meant for.

const CONTROLS = "button, a, label, select, summary, dialog, [data-cell]";

/** Ignore the second click of a double click, if another control has come under the pointer. */
export function ignoreStrayClicks() {
  let firstClicked = null;
  const check = (event) => {
    const control = event.target.closest?.(CONTROLS);
    const clicked = control?.dataset.cell ?? control;
    if (event.type === "mousedown" && event.detail === 1) firstClicked = clicked;
    if (event.detail < 2 || !control || clicked === firstClicked) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click"]) addEventListener(type, check, { capture: true });
}

/** The dropdown list, if any, that has the focus only because it was clicked. */
let clickedList = null;
const note = (type, listener) => addEventListener(type, listener, { capture: true });
note("pointerdown", (event) => (clickedList = event.target.closest?.("select")));
note("focusout", (event) => event.target === clickedList && (clickedList = null));

/** Whether a key belongs to the control that has the focus, and not to the game. */
export function isForControl({ target }) {
  return target !== clickedList && Boolean(target.closest("dialog, select, input[type=range]"));
}

let stepping = false;
note("keydown", ({ target, key }) => {
  stepping = target.tagName === "SELECT" && key.startsWith("Arrow");
  setTimeout(() => (stepping = false));
});

/** Whether a closed dropdown list is being stepped through with the arrow keys just now. */
export const isSteppingThroughList = () => stepping;
