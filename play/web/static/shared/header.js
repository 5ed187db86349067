import { h, select } from "./dom.js";
import { isSteppingThroughList } from "./input.js";
import { language, LANGUAGES, setLanguage, t } from "./language.js";

export function header({ title, subtitle, tools } = {}) {
  document.title = title ? `${title} · mazemage` : "mazemage";
  return h(
    "header",
    { class: "top" },
    h(
      "a",
      { class: "brand", href: "#/", "aria-label": t("home") },
      h("img", { src: "icon.svg", alt: "" }),
      h("span", null, "mazemage"),
    ),
    title &&
      h(
        "div",
        { class: "heading" },
        h("h1", null, title),
        h("p", { id: "rules-in-use" }, subtitle),
      ),
    h(
      "nav",
      null,
      tools,
      select(
        { "aria-label": t("language"), id: "language" },
        Object.entries(LANGUAGES),
        language(),
        (code) => setLanguage(code, { keepFocus: isSteppingThroughList() }),
      ),
    ),
  );
}
