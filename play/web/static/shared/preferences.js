// What the player has chosen in this browser.

const KEY = "mazemage";
// Storage may be switched off. Then values last until the page is closed.
const unstored = new Map();

export function load(key) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, JSON.stringify(value));
  }
}

/** `memory` only fills in the form for a new game: memory mode is stored with each game. */
export const preferences = { speed: "normal", autoRoll: false, memory: false, ...load(KEY) };

export function savePreferences(changes) {
  store(KEY, Object.assign(preferences, changes));
}
