// The screen of one game: builds its parts and hands them to the controller.

import { api, openGame } from "../shared/api.js";
import { glyph } from "../shared/art.js";
import { flash, h, range } from "../shared/dom.js";
import { header } from "../shared/header.js";
import { t } from "../shared/language.js";
import { rulesInUse } from "../shared/rules-in-use.js";
import { showRules } from "../shared/rules.js";
import { botName } from "../shared/seats.js";
import { gameAt } from "../shared/sizes.js";
import { Bookmark } from "./bookmark.js";
import { Clock } from "./clock.js";
import { Coach } from "./coach.js";
import { Controller } from "./controller.js";
import { offerRecord, showSettings } from "./dialogs.js";
import { bindKeys } from "./keyboard.js";
import { Log } from "./log.js";
import { Panel } from "./panel.js";
import { Players } from "./players.js";
import { Review } from "./review.js";
import { StepQueue } from "./steps.js";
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

const tool = (name, image, onclick) =>
  h(
    "button",
    { id: name, class: "quiet", "aria-label": t(name), onclick },
    glyph(image),
    h("span", null, t(name)),
  );

export async function sessionScreen(menu, id, leaving) {
  const described = await api.game(id);
  const { seats, options } = described;
  const offer = menu.games.find((each) => each.name === described.game);
  const game = await gameAt(offer, options.size);
  /** What the server says of this game, and what the parts of the screen share. */
  const session = {
    ...described,
    game,
    /** The hidden set-up. It arrives with the game's last frame. */
    setup: described.frame.setup,
    clock: new Clock(),
    steps: new StepQueue(),
    bookmark: new Bookmark(id),
    people: [...seats.keys()].filter((seat) => !seats[seat].bot),
    /** Whether people are playing it now, and not watching or looking back. */
    get isPlayed() {
      return this.people.length > 0 && !this.is_replay && !this.setup;
    },
    /** Whether memory mode is in force. */
    get hidesPast() {
      return this.memory && !this.is_replay && !this.setup;
    },
    nameOf: (seat, held = seats) =>
      held[seat].name || game.roleName(seat, game.roleOf(seat, options)),
    pawnOf: (seat) => game.pawn(seat, game.roleOf(seat, options)),
    seek: (moves) => controller.seek(moves),
    playAhead: (frame) => controller.playAhead(frame),
    openReview: () => review.open(),
    /** Go to the game that a request makes from this one, with the coach as it is. */
    async goOnTo(request) {
      const { oddsOpen, coach } = session.bookmark.values;
      new Bookmark((await request).id).save({ oddsOpen, coach });
      await openGame(request);
    },
    reviewChanged: () => controller.advise(),
    celebrate: () => described.frame.setup || confetti(stage),
  };
  const [board, panel] = [new game.Board(session), new Panel(session)];
  const [players, log, timeline] = [new Players(session), new Log(session), new Timeline(session)];
  const [coach, review] = [new Coach(session, board, panel), new Review(session, board, panel)];
  const parts = { board, panel, players, log, coach, review, timeline };
  const controller = new Controller(session, parts, leaving);
  const stage = h("div", { class: "stage" }, board.element, coach.caption, coach.wallTip);

  const applySettings = () => stage.style.setProperty("--pace", session.clock.scale);
  const tools = [
    tool("rules", "book", () => showRules(game, options)),
    tool("settings", "sliders", () => showSettings(applySettings)),
    tool("record", "download", () => offerRecord(session)),
  ];
  const standIn =
    session.stand_in &&
    h("p", { class: "warning" }, t("stand_in", { name: botName(game, session.stand_in) }));
  const side = [players, review, panel, coach, log].map((part) => part.element);
  const main = h(
    "main",
    { class: `session ${game.name}` },
    h("div", { class: "centre" }, stage, timeline.element),
    h("div", { class: "side" }, standIn, side),
    log.announcer,
  );
  const top = header({
    title: t(`${game.name}.title`),
    subtitle: rulesInUse(game, session),
    tools,
  });
  return {
    element: h("div", { class: "screen" }, top, main),
    start() {
      bindKeys(session, { controller, panel, coach }, leaving);
      applySettings();
      controller.start();
      if (session.bookmark.values.reviewOpen) review.open();
    },
  };
}
