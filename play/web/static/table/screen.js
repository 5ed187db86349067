// The screen of one game: builds its parts and hands them to the director.

import { api } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { flash, h, range } from "../shared/dom.js";
import { header } from "../shared/header.js";
import { t } from "../shared/language.js";
import { showRules } from "../shared/rules.js";
import { botName } from "../shared/seats.js";
import { Clock } from "./clock.js";
import { Coach } from "./coach.js";
import { offerRecord, showSettings } from "./dialogs.js";
import { Director } from "./director.js";
import { Log } from "./log.js";
import { Panel } from "./panel.js";
import { Players } from "./players.js";
import { Timeline } from "./timeline.js";

function confetti(stage) {
  for (const piece of range(48)) {
    const element = h("i", { class: `confetti seat-${piece % 6}` });
    element.style.left = `${100 * Math.random()}%`;
    element.style.animationDelay = `${Math.random()}s`;
    element.style.setProperty("--drift", `${160 * Math.random() - 80}px`);
    flash(stage, element);
  }
}

export async function tableScreen(menu, id, leaving) {
  const described = await api.game(id);
  const game = menu.games.find((each) => each.name === described.game);
  const { seats, options } = described;
  const table = {
    ...described,
    game,
    setup: described.frame.setup,
    clock: new Clock(),
    people: [...seats.keys()].filter((seat) => !seats[seat].bot),
    nameOf: (seat) => seats[seat].name || game.roleName(seat, game.roleOf(seat, options)),
    pawnOf: (seat) => game.pawn(seat, game.roleOf(seat, options)),
    inspect(moves) {
      coach.callChampion();
      director.seek(moves);
    },
    celebrate: () => described.frame.setup || confetti(stage),
  };
  const [board, panel] = [new game.Board(table), new Panel(table)];
  const [players, log, timeline] = [new Players(table), new Log(table), new Timeline(table)];
  const coach = new Coach(table, board, panel);
  const director = new Director(table, { board, panel, players, log, coach, timeline }, leaving);
  const stage = h("div", { class: "stage" }, board.element, coach.gauge);

  const applySettings = () => {
    stage.style.setProperty("--pace", table.clock.scale);
    if (director.shown) board.show(director.shown);
  };
  const press = (event) => {
    const typing = event.target.closest("dialog, select, input[type=range]");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "KeyH") coach.hint.click();
    if (timeline.press(event) || panel.press(event)) event.preventDefault();
  };
  const tool = (name, image, onclick) =>
    h(
      "button",
      { id: name, class: "quiet", "aria-label": t(name), onclick },
      glyph(image),
      h("span", null, t(name)),
    );
  const tools = [
    tool("rules", "book", () => showRules(game, options)),
    tool("settings", "sliders", () => showSettings(table, applySettings)),
    tool("record", "download", () => offerRecord(table)),
  ];
  const standIn =
    table.stand_in &&
    h("p", { class: "warning" }, t("stand_in", { name: botName(game, table.stand_in) }));
  const main = h(
    "main",
    { class: `table ${game.name}` },
    h("div", { class: "centre" }, stage, timeline.element),
    h(
      "div",
      { class: "side" },
      standIn,
      players.element,
      panel.element,
      coach.element,
      log.element,
    ),
  );
  return {
    element: h("div", { class: "screen" }, header(t(`${game.name}.title`), tools), main),
    start() {
      addEventListener("keydown", press, { signal: leaving });
      applySettings();
      director.start();
    },
  };
}
