import { hasPhrase, t } from "./language.js";

function presetName(game, options) {
  const fits = (name) =>
    Object.entries(game.presets[name]).every(([key, value]) => options[key] === value);
  const exact = Object.keys(game.presets).find(fits);
  const key = `${game.name}.preset.${exact ?? options.preset}`;
  if (!hasPhrase(key)) return t("preset.custom");
  return exact ? t(key) : t("preset.changed", { name: t(key) });
}

/** Name a game's preset, its board or maze, and its mode. `documents` has each file's name. */
export function rulesInUse(game, { options, documents, memory }) {
  const files = game.fields
    .filter(({ kind }) => kind === "document")
    .map(({ name }) => {
      if (!(name in documents)) return t(`${name}.standard`);
      return documents[name] ? t(`${name}.named`, { name: documents[name] }) : t(`${name}.own`);
    });
  return [presetName(game, options), ...files, memory && t("memory")].filter(Boolean).join(" · ");
}
