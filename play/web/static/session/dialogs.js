import { api } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { h, select, toggle } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { closeDialog, dialog } from "../shared/notices.js";
import { savePreferences, preferences } from "../shared/preferences.js";
import { SPEEDS } from "./clock.js";

export function showSettings(changed) {
  const set = (name) => (value) => {
    savePreferences({ [name]: value });
    changed();
  };
  const speeds = Object.keys(SPEEDS).map((speed) => [speed, t(`speed.${speed}`)]);
  dialog(
    t("settings"),
    h(
      "label",
      { class: "setting" },
      t("speed"),
      select({ id: "speed" }, speeds, preferences.speed, set("speed")),
    ),
    toggle(t("auto_roll"), preferences.autoRoll, set("autoRoll")),
  );
}

export function offerRecord(session) {
  const link = {
    class: "button main",
    href: api.recordAddress(session.id),
    download: true,
    onclick: () => setTimeout(closeDialog),
  };
  dialog(
    t("record"),
    h("p", null, t("record.text")),
    !session.setup && h("p", { class: "warning" }, t("record.secrets")),
    h("footer", null, h("a", link, glyph("download"), t("download"))),
  );
}
