import { h } from "./dom.js";
import { t } from "./language.js";
import { dialog } from "./notices.js";

/** A game's `rules(options)` gives sections of [title, items]; an item is [picture, text]. */
export function showRules(game, options) {
  const sections = game.rules(options).map(([title, items]) => [
    h("h3", null, title),
    h(
      "ul",
      { class: "rules" },
      items.map(([image, text]) => h("li", null, image, h("p", null, text))),
    ),
  ]);
  dialog(
    t(`${game.name}.title`),
    sections,
    options.max_turns && h("p", null, t("rule.max_turns", { n: options.max_turns })),
    h("h3", null, t("keys")),
    h("p", null, t("keys.text")),
  );
}
