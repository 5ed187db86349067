// Words a refusal from its `code` and `values`. The server's own `error` is English, for programs.

import { hasPhrase, language, optionName, t } from "./language.js";

const fileName = ({ game, document }) =>
  document === "record" ? t("record") : optionName(game, document);

export function refusalText({ code, values = {} }) {
  if (!hasPhrase(`refusal.${code}`)) return t("refusal.unexpected");
  const shown = { ...values };
  // A limit may come as text, since a seed does not fit a JavaScript number.
  for (const limit of ["min", "max", "limit"])
    if (values[limit] != null) shown[limit] = BigInt(values[limit]).toLocaleString(language());
  if (values.field) shown.field = optionName(values.game, values.field);
  // The file reader's own account of a fault is the most exact, but it speaks English only.
  const cause = (language() === "en" && values.cause) || t(`refusal.${code}`, shown);
  if (!values.document) return cause;
  return t(values.line ? "in_file.line" : "in_file", { ...values, file: fileName(values), cause });
}
