import { api } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { h, select, toggle } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { closeDialog, dialog } from "../shared/notices.js";
import { prefer, preferences } from "../shared/preferences.js";
import { SPEEDS } from "./clock.js";

export function showSettings(table, changed) {
  const set = (name) => (value) => {
    prefer({ [name]: value });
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
    ["autoRoll", ...table.game.switches].map((name) =>
      toggle(t(`preference.${name}`), preferences[name], set(name)),
    ),
  );
}

export function offerRecord(table) {
  const link = {
    class: "button main",
    href: api.recordAddress(table.id),
    download: true,
    onclick: () => setTimeout(closeDialog),
  };
  dialog(
    t("record"),
    h("p", null, t("record.text")),
    !table.setup && h("p", { class: "warning" }, t("record.secrets")),
    h("footer", null, h("a", link, glyph("download"), t("download"))),
  );
}
