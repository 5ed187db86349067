// A game's presets and options, drawn from the server's description of them.

import { glyph } from "../shared/art.js";
import { fileButton, fill, h, select, toggle } from "../shared/dom.js";
import { language, optionName, t, tOr } from "../shared/language.js";
import { savePreferences } from "../shared/preferences.js";
import { presetsAt } from "../shared/sizes.js";

const SET_ELSEWHERE = ["players", "preset"];
/** Numbers stand in pairs: the game's own first, and the limit on turns last, beside the seed. */
const rank = ({ name, kind }) => (name === "max_turns" ? 2 : Number(kind !== "number"));

/** Gives the element, its `values`, and `redraw` for when the number of players changes. */
export function optionsForm(game, draft, resized) {
  const [presets, fields] = [h("div", { class: "presets" }), h("div", { class: "fields" })];
  // The options that a game wants in view beside its presets.
  const mainFields = h("div", { class: "fields main" });

  function valueOf(name) {
    const preset = game.presets[draft.options.preset];
    const field = game.fields.find((each) => each.name === name);
    const most = field.max_by_players?.[draft.seats.length];
    return draft.options[name] ?? preset?.[name] ?? (most < field.default ? most : field.default);
  }

  function set(name, value) {
    if (value === "") delete draft.options[name];
    else draft.options[name] = value;
    markPreset();
  }

  /** On the smallest board two presets are alike, so the one that was picked is remembered. */
  function currentPreset() {
    const all = presetsAt(game, draft.options.size);
    const fits = (name) =>
      Object.entries(all[name]).every(([key, value]) => valueOf(key) === value);
    return [draft.picked, ...Object.keys(all)].find((name) => name && fits(name));
  }

  function markPreset() {
    for (const box of presets.querySelectorAll("input"))
      box.checked = box.value === currentPreset();
  }

  function sizeControl() {
    const sizes = Object.keys(game.presets_by_size).map(Number);
    const choices = sizes.map((size) => [size, t("size", { size })]);
    return select({ name: "size" }, choices, valueOf("size"), (size) => {
      draft.picked = currentPreset();
      Object.assign(draft.options, { size }, presetsAt(game, size)[draft.picked]);
      resized(size);
    });
  }

  function preset([name, options]) {
    const apply = () => {
      // What the last preset set goes with it, and what the player chose since stays.
      for (const [key, value] of Object.entries(game.presets[draft.options.preset] ?? {}))
        if (draft.options[key] === value) delete draft.options[key];
      Object.assign(draft.options, presetsAt(game, draft.options.size)[name]);
      draft.picked = name;
      drawFields();
    };
    const key = `${game.name}.preset.${name}`;
    const box = h("input", { type: "radio", name: "preset", value: name, onchange: apply });
    return h(
      "label",
      null,
      box,
      h("strong", null, tOr(key, name)),
      h("small", null, tOr(`${key}.text`, "", options)),
    );
  }

  function documentControl(name, captionId) {
    const choose = (file) => {
      if (file) draft.documents[name] = file;
      else delete draft.documents[name];
      drawFields();
      fields.querySelector(`#${name}-file`).focus();
    };
    const file = draft.documents[name];
    const id = `${name}-file`;
    const named = { id, "aria-labelledby": `${captionId} ${id}` };
    const text = file ? h("span", null, file.name) : t("choose_file");
    const remove = file && {
      type: "button",
      class: "quiet",
      "aria-label": t("remove_file", { name: file.name }),
      onclick: () => choose(null),
    };
    return h(
      "div",
      { class: "file" },
      fileButton(text, ".yaml,.yml,.json", choose, named),
      file && h("button", remove, glyph("close")),
    );
  }

  function numberControl({ name, min, max }) {
    // The limit on turns depends on the players, so it is left to the server until it is typed.
    const value = name === "max_turns" ? draft.options[name] : valueOf(name);
    // The browser hides text that is no number. The server must refuse it, not take the default.
    const oninput = ({ target }) =>
      set(name, target.validity.badInput ? "?" : target.value && Number(target.value));
    return h("input", { type: "number", name, min, max, value, placeholder: t("usual"), oninput });
  }

  function choiceControl({ name, kind, choices }) {
    const offered =
      kind === "switch"
        ? [
            [false, t("no")],
            [true, t("yes")],
          ]
        : choices.map((choice) => [choice, tOr(`${game.name}.option.${name}.${choice}`, choice)]);
    return select({ name }, offered, valueOf(name), (value) => set(name, value));
  }

  const labelled = (text, input) => h("label", null, h("span", null, text), input);

  const withLimits = (text, limits) => [`${text} `, h("span", { class: "limits" }, `(${limits})`)];

  function fieldRow(field) {
    const caption = optionName(game.name, field.name);
    if (field.kind === "document") {
      // Not a label: a click on the caption would open the file chooser.
      const id = `${field.name}-caption`;
      return h("div", null, h("span", { id }, caption), documentControl(field.name, id));
    }
    if (field.name === "size") return labelled(caption, sizeControl());
    if (field.kind !== "number") return labelled(caption, choiceControl(field));
    const max = field.max ?? field.max_by_players[draft.seats.length];
    const limits = [field.min, max].map((limit) => limit.toLocaleString(language()));
    return labelled(withLimits(caption, limits.join("–")), numberControl({ ...field, max }));
  }

  function drawFields() {
    const seed = h("input", {
      name: "seed",
      inputmode: "numeric",
      placeholder: t("at_random"),
      value: draft.seed,
      oninput: ({ target }) => (draft.seed = target.value),
    });
    fill(
      fields,
      game.fields
        .filter(({ name, kind }) => kind !== "seat" && !SET_ELSEWHERE.includes(name))
        .sort((a, b) => rank(a) - rank(b))
        .map(fieldRow),
      labelled(withLimits(t("option.seed"), "0–2⁶³−1"), seed),
    );
    const fieldOf = (name) => fields.querySelector(`[name=${name}]`).closest(".fields > *");
    const isFromFile = Object.keys(draft.documents).length > 0 && game.setByFile;
    if (isFromFile) for (const name of game.setByFile) fieldOf(name).hidden = true;
    presets.hidden = Boolean(isFromFile);
    fill(mainFields, game.mainOptions?.map(fieldOf));
  }

  function setMemory(memory) {
    draft.memory = memory;
    savePreferences({ memory });
  }

  fill(presets, Object.entries(game.presets).map(preset));
  markPreset();
  drawFields();
  const element = h(
    "section",
    null,
    h("h2", null, t("game")),
    presets,
    game.mainOptions && mainFields,
    game.has_memory_mode && toggle(t("memory.choice"), draft.memory, setMemory),
    h(
      "details",
      { open: draft.allOptions, ontoggle: ({ target }) => (draft.allOptions = target.open) },
      h("summary", null, t("more_options")),
      fields,
    ),
  );
  const values = () => ({
    ...Object.fromEntries(game.fields.map(({ name }) => [name, valueOf(name)])),
    players: draft.seats.length,
    max_turns: draft.options.max_turns,
  });
  return { element, values, redraw: drawFields };
}
