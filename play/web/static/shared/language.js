// Each phrase is a list in the order of LANGUAGES. In a phrase, `{name}` is a value, and
// `{n|step|steps}` is the form that fits the number n: one|other, or one|few|many.

import { savePreferences, preferences } from "./preferences.js";

export const LANGUAGES = { en: "English", uk: "Українська", ru: "Русский" };
const CODES = Object.keys(LANGUAGES);
const phrases = new Map();

export function language() {
  const wanted = [preferences.language, ...navigator.languages.map((tag) => tag.slice(0, 2))];
  return wanted.find((code) => CODES.includes(code)) ?? "en";
}

export function setLanguage(code, { keepFocus }) {
  savePreferences({ language: code });
  dispatchEvent(new CustomEvent("language", { detail: { keepFocus } }));
}

export function addPhrases(words) {
  for (const entry of Object.entries(words)) phrases.set(...entry);
}

export const hasPhrase = (key) => phrases.has(key);

export const decimal = (number, digits, signDisplay = "auto") =>
  number.toLocaleString(language(), {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay,
  });

export function t(key, values = {}) {
  if (!hasPhrase(key)) console.error(`no phrase for "${key}"`);
  const phrase = phrases.get(key)?.[CODES.indexOf(language())] ?? key;
  return phrase.replace(/\{(\w+)(?:\|([^}]*))?\}/g, (_, name, forms) => {
    if (!forms) return values[name];
    const place = ["one", "few"].indexOf(new Intl.PluralRules(language()).select(values[name]));
    return forms.split("|").at(place);
  });
}

/** For names that the server may add to. */
export const tOr = (key, fallback, values) => (hasPhrase(key) ? t(key, values) : fallback);

export const optionName = (game, name) =>
  tOr(`${game}.option.${name}`, tOr(`option.${name}`, name));
