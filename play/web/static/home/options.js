// A game's presets and options, drawn from the server's description of them.

import { glyph } from "../shared/art.js";
import { fileButton, fill, h, select, toggle } from "../shared/dom.js";
import { t, tOr } from "../shared/language.js";
import { prefer, preferences } from "../shared/preferences.js";

const SET_ELSEWHERE = ["players", "preset"];

export function optionsForm(game, draft) {
  const [presets, fields] = [h("div", { class: "presets" }), h("div", { class: "fields" })];
  // The options that a game wants in view beside its presets.
  const mainFields = h("div", { class: "fields main" });

  function valueOf(name) {
    const preset = game.presets[draft.options.preset];
    return (
      draft.options[name] ??
      preset?.[name] ??
      game.fields.find((each) => each.name === name).default
    );
  }

  function set(name, value) {
    if (value === "") delete draft.options[name];
    else draft.options[name] = value;
    markPreset();
  }

  function markPreset() {
    for (const box of presets.querySelectorAll("input")) {
      box.checked = Object.entries(game.presets[box.value]).every(
        ([name, value]) => valueOf(name) === value,
      );
    }
  }

  function preset([name, options]) {
    const apply = () => {
      Object.assign(draft.options, options);
      drawFields();
    };
    const key = `${game.name}.preset.${name}`;
    const box = h("input", { type: "radio", name: "preset", value: name, onchange: apply });
    return h(
      "label",
      null,
      box,
      h("strong", null, tOr(key, name)),
      h("small", null, tOr(`${key}.text`, "")),
    );
  }

  function documentControl(name) {
    const choose = (file) => {
      if (file) draft.documents[name] = file;
      else delete draft.documents[name];
      drawFields();
    };
    if (draft.documents[name]) {
      return h(
        "button",
        { type: "button", onclick: () => choose(null) },
        h("span", null, draft.documents[name].name),
        glyph("close"),
      );
    }
    return fileButton(t("choose_file"), ".yaml,.yml,.json", async (file) =>
      choose({ name: file.name, text: await file.text() }),
    );
  }

  function control({ name, kind, min, max, choices }) {
    if (kind === "document") return documentControl(name);
    if (kind === "number") {
      // The limit on turns depends on the players, so it is left to the server until it is typed.
      const value = name === "max_turns" ? draft.options[name] : valueOf(name);
      const oninput = ({ target }) => set(name, target.value && Number(target.value));
      return h("input", {
        type: "number",
        name,
        min,
        max,
        value,
        placeholder: t("usual"),
        oninput,
      });
    }
    const offered =
      kind === "switch"
        ? [
            [false, t("no")],
            [true, t("yes")],
          ]
        : choices.map((choice) => [choice, tOr(`${game.name}.option.${name}.${choice}`, choice)]);
    return select({ name }, offered, valueOf(name), (value) => set(name, value));
  }

  function drawFields() {
    const labelled = (text, input) => h("label", null, h("span", null, text), input);
    const seed = {
      name: "seed",
      inputmode: "numeric",
      placeholder: t("at_random"),
      value: draft.seed,
    };
    fill(
      fields,
      game.fields
        .filter(({ name, kind }) => kind !== "seat" && !SET_ELSEWHERE.includes(name))
        .sort((a, b) => (a.name === "max_turns") - (b.name === "max_turns"))
        .map((each) =>
          labelled(
            tOr(`${game.name}.option.${each.name}`, tOr(`option.${each.name}`, each.name)),
            control(each),
          ),
        ),
      labelled(
        t("option.seed"),
        h("input", { ...seed, oninput: ({ target }) => (draft.seed = target.value) }),
      ),
    );
    const fieldOf = (name) => fields.querySelector(`[name=${name}]`).closest(".fields > *");
    fill(mainFields, game.mainOptions?.map(fieldOf));
  }

  fill(presets, Object.entries(game.presets).map(preset));
  markPreset();
  drawFields();
  return h(
    "section",
    null,
    h("h2", null, t("game")),
    presets,
    game.mainOptions && mainFields,
    game.switches.map((name) =>
      toggle(t(`preference.${name}`), preferences[name], (on) => prefer({ [name]: on })),
    ),
    h(
      "details",
      { open: Object.keys(draft.documents).length > 0 },
      h("summary", null, t("more_options")),
      fields,
    ),
  );
}
