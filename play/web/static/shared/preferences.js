// What the player has chosen in this browser.

const KEY = "mazemage";

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const preferences = { speed: "normal", autoRoll: false, memory: false, ...stored() };

export function prefer(changes) {
  Object.assign(preferences, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    // Storage may be switched off. Then the choice lasts until the page is closed.
  }
}
