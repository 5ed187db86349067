// The text of the Rules dialog.

import { dieFace, picture } from "../shared/art.js";
import { h } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { BLACK_SQUARE, HEROES, MAGE_TALISMAN, SIGNS } from "./art.js";
import { cellPicture, exampleCell } from "./cell.js";
import { signMeaning, signName } from "./narration.js";

const EXAMPLES = [
  exampleCell("gain", 3),
  exampleCell("lose_all"),
  exampleCell("envelope", 2),
  exampleCell("black", 8),
  exampleCell("spirit", "ghost", 2),
  exampleCell("protect"),
  exampleCell("skull"),
  exampleCell("power", "ankh"),
  exampleCell("arrow", "ankh"),
  { ...exampleCell("arrow", "pyramid"), to_pyramid: true },
  exampleCell("portrait", "knight"),
  exampleCell("tunnel"),
  exampleCell("line", 38, 44),
  exampleCell("diamond"),
];

/** The rules and signs, as they work under these options. */
export function rules(options) {
  const item = (layers, ...keys) => [
    picture(layers),
    keys.map((key) => t(`magia.rule.${key}`, options)).join(" "),
  ];
  const end = options.players === 1 ? "alone" : options.end;
  const legend = EXAMPLES.map((cell) => [
    cellPicture(cell),
    [h("strong", null, `${signName(cell)}. `), signMeaning(cell, options)],
  ]);
  return [
    [t("magia.rule.aim"), [item(MAGE_TALISMAN, "win", `end.${end}`)]],
    [
      t("magia.rule.turn"),
      [
        item(dieFace(5), "roll"),
        item(SIGNS.start, "labyrinth", `walls.${options.walls}`),
        item(BLACK_SQUARE, "black_square"),
        item(HEROES.princess, "portrait"),
      ],
    ],
    [t("magia.rule.signs"), legend],
  ];
}
