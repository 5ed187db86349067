import { h, select } from "./dom.js";
import { language, LANGUAGES, speak, t } from "./language.js";

export function header(title, ...tools) {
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
    title && h("h1", null, title),
    h(
      "nav",
      null,
      tools,
      select(
        { "aria-label": t("language"), id: "language" },
        Object.entries(LANGUAGES),
        language(),
        speak,
      ),
    ),
  );
}
