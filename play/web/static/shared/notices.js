import { Refusal } from "./api.js";
import { glyph } from "./art.js";
import { fill, h } from "./dom.js";
import { t } from "./language.js";

const closer = (close) =>
  h("button", { class: "quiet", "aria-label": t("close"), onclick: close }, glyph("close"));

export function complain(error) {
  if (!(error instanceof Refusal)) console.error(error);
  const notice = document.querySelector("#notice");
  // An open dialog covers all that is outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(notice);
  fill(
    notice,
    h("p", null, error.message),
    closer(() => fill(notice)),
  );
}

/** Await work, and say so if it takes long enough to look stuck. */
export async function patiently(work) {
  const words = h("p", { class: "patience" }, t("getting_ready"));
  const timer = setTimeout(() => fill(document.querySelector("#notice"), words), 1200);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    words.remove();
  }
}

/** Wrap a handler: it runs once at a time, and what goes wrong is shown to the player. */
export function attempt(work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault?.();
    if (busy) return;
    busy = true;
    fill(document.querySelector("#notice"));
    await patiently(Promise.resolve(event).then(work)).catch(complain);
    busy = false;
  };
}

export function closeDialog() {
  document.body.append(document.querySelector("#notice"));
  const open = document.querySelector("dialog");
  open?.close();
  open?.remove();
}

export function dialog(title, ...content) {
  closeDialog();
  const element = h(
    "dialog",
    {
      "aria-label": title,
      oncancel: closeDialog,
      onclick: (event) => event.target === element && closeDialog(),
    },
    h("header", null, h("h2", null, title), closer(closeDialog)),
    h("div", { class: "content", tabindex: -1, autofocus: true }, content),
  );
  document.body.append(element);
  element.showModal();
}
