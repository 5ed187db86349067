// Who sits where: in words, and as a form.

import { glyph } from "./art.js";
import { fill, h, select } from "./dom.js";
import { t, tOr } from "./language.js";

const MAX_NAME = 40;

/** Shorten a path to the fewest of its last parts that tell it from the others. */
function shortest(name, names) {
  const [own, ...others] = [...new Set([name, ...names])].map((each) =>
    each.split(/[/\\]/).filter(Boolean).reverse(),
  );
  const paths = others.filter((parts) => parts.length > 1);
  const first = own.findIndex(
    (part, at) => !paths.length || paths.some((each) => each[at] !== part),
  );
  const shown = (parts, end) => parts.slice(first, end).reverse().join("/");
  for (let end = first + 1; first >= 0 && end <= own.length; end++)
    if (others.every((parts) => shown(parts, end) !== shown(own, end))) return shown(own, end);
  return name;
}

/**
 * A level, or a built-in agent's name in the player's language. A user's own keeps as much of its
 * name as tells it from the user's others, and from those in `seats`.
 */
export function botName(game, name, seats = []) {
  const own = game.bots.filter((bot) => bot.own).map((bot) => bot.name);
  const short = shortest(name, [...own, ...seats.flatMap(({ bot }) => bot ?? [])]);
  const offer = game.bots.find((bot) => bot.name === name);
  const shown = offer?.level
    ? tOr(`level.${offer.level.toLowerCase()}`, offer.level)
    : tOr(`agent.${name}`, short);
  return offer?.fair === false ? t("unfair", { name: shown }) : shown;
}

/** The bots that a form lists: the levels and the user's own, but no other baseline. */
export const listedBots = (game, chosen) =>
  game.bots.filter((bot) => bot.level || bot.own || bot.name === chosen);

export const botChoices = (game, bots) => bots.map(({ name }) => [name, botName(game, name)]);

/**
 * Edits `seats` in place. With `roles`, the choices of an option that has one value a seat, each
 * seat has a distinct `role`. With `players`, the option's limits, seats can be added and removed.
 * `changed` is called after a change of players.
 */
export function seatsForm(game, seats, { roles, players, changed } = {}) {
  const element = h("div", { class: "seats" });

  function change(work, focus) {
    work();
    draw();
    changed?.();
    (element.querySelector(`#${focus}`) ?? element.querySelector("select")).focus();
  }

  function row(seat, number) {
    const label = (key) => ({
      id: `${key}-${number}`,
      "aria-label": t(`seat.${key}`, { n: number + 1 }),
    });
    const swapRoles = (role) => {
      const holder = seats.find((other) => other.role === role);
      if (holder) holder.role = seat.role;
      seat.role = role;
    };
    const who = [
      [null, t("person")],
      ...botChoices(game, listedBots(game, seat.bot)).map(([name, text]) => [
        name,
        `${t("bot")}: ${text}`,
      ]),
    ];
    const naming = {
      ...label("name"),
      placeholder: t("name", { max: MAX_NAME }),
      title: t("name.limit", { max: MAX_NAME }),
      value: seat.name,
    };
    return h(
      "div",
      { class: `seat-row seat-${number}` },
      game.pawn(number, seat.role),
      h(
        "div",
        null,
        select(label("who"), who, seat.bot, (bot) =>
          change(() => Object.assign(seat, { bot, name: "" }), `who-${number}`),
        ),
        roles &&
          select(
            label("role"),
            roles.map((role) => [role, game.roleName(number, role)]),
            seat.role,
            (role) => change(() => swapRoles(role), `role-${number}`),
          ),
        !seat.bot &&
          h("input", { ...naming, oninput: (event) => (seat.name = event.target.value) }),
      ),
      seats.length > players?.min &&
        h(
          "button",
          {
            type: "button",
            class: "quiet",
            ...label("remove"),
            onclick: () => change(() => seats.splice(number, 1), "add-seat"),
          },
          glyph("close"),
        ),
    );
  }

  function add() {
    const role = roles?.find((each) => seats.every((seat) => seat.role !== each));
    seats.push({ name: "", bot: seats.findLast((seat) => seat.bot)?.bot ?? null, role });
  }

  function draw() {
    const more = {
      type: "button",
      class: "quiet",
      id: "add-seat",
      onclick: () => change(add, "add-seat"),
    };
    fill(
      element,
      seats.map(row),
      seats.length < players?.max && h("button", more, glyph("plus"), t("add_player")),
    );
  }

  draw();
  return element;
}

export const seatsToSend = (seats) => seats.map(({ name, bot }) => ({ name, bot }));
