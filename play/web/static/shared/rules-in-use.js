import { hasPhrase, t } from "./language.js";
import { presetsAt } from "./sizes.js";

function presetName(game, options) {
  const presets = presetsAt(game, options.size);
  const fits = (name) =>
    Object.entries(presets[name]).every(([key, value]) => options[key] === value);
  const exact = Object.keys(presets).find(fits);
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
  const size = options.size && options.size !== game.usualSize && t("size", options);
  return [size, presetName(game, options), ...files, memory && t("memory")]
    .filter(Boolean)
    .join(" · ");
}
