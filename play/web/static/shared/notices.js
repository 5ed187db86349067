import { Refusal } from "./api.js";
import { glyph } from "./art.js";
import { fill, h } from "./dom.js";
import { t } from "./language.js";

export const closeButton = (close) =>
  h("button", { class: "quiet", "aria-label": t("close"), onclick: close }, glyph("close"));

export const clearNotice = () => fill(document.querySelector("#notice"));

export function showError(error) {
  const isRefusal = error instanceof Refusal;
  if (!isRefusal) console.error(error);
  const notice = document.querySelector("#notice");
  // An open dialog covers all that is outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(notice);
  const message = isRefusal ? error.message : t("refusal.unexpected");
  fill(notice, h("p", null, message), closeButton(clearNotice));
}

/** Await work, and say so if it takes long enough to look stuck. */
export async function withWaitNotice(work) {
  const words = h("p", { class: "wait" }, t("getting_ready"));
  const timer = setTimeout(() => fill(document.querySelector("#notice"), words), 1200);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    words.remove();
  }
}

/** Wrap a handler: it runs once at a time, and what goes wrong is shown to the player. */
export function handler(work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault?.();
    if (busy) return;
    busy = true;
    clearNotice();
    await withWaitNotice(Promise.resolve(event).then(work)).catch(showError);
    busy = false;
  };
}

export function closeDialog() {
  const open = document.querySelector("dialog");
  if (!open) return;
  if (open.querySelector("#notice")) clearNotice();
  document.body.append(document.querySelector("#notice"));
  open.close();
  open.remove();
  dispatchEvent(new Event("dialogclosed"));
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
    h("header", null, h("h2", null, title), closeButton(closeDialog)),
    h(
      "div",
      { class: "content", role: "group", "aria-label": title, tabindex: -1, autofocus: true },
      content,
    ),
  );
  document.body.append(element);
  element.showModal();
}
