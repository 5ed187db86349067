"""Pig's rows, and all of it that is compiled."""

from enum import IntEnum

import numpy as np

from mazemage.envs.core.chance import any_member, below
from mazemage.envs.core.compiler import Row, compiled, layout
from mazemage.envs.core.flow import (
    FLOW,
    LUCK,
    NOTHING,
    ROLL_EVENT,
    TERMS,
    count_decision,
    end_turn,
    give_place,
    note,
    roll_die,
    roll_is_due,
    seat_after,
)
from mazemage.envs.core.machine import has
from mazemage.envs.core.observation import Field, Observation

MAX_PLAYERS = 4
DIE = (1, 2, 3, 4, 5, 6)
_FACES = np.array(DIE)
_ALL_FACES = sum(1 << face for face in DIE)

PUBLIC = layout(
    ("flow", FLOW),
    ("suspects", np.int64),  # a bit for each face that may be the trap
    ("pot", np.int64),
    ("banked", np.int64, (MAX_PLAYERS,)),
)
HIDDEN = layout(("luck", LUCK), ("trap", np.int64))
RULES = layout(("terms", TERMS), ("goal", np.int64))
STAGING = layout(("first", np.int64), ("trap", np.int64))


class Action(IntEnum):
    """What a player can do."""

    ROLL = 0
    HOLD = 1


class Event(IntEnum):
    """What the journal can tell."""

    ROLL = ROLL_EVENT
    BUST = 1
    BANK = 2


class Tally(IntEnum):
    """What is counted for each seat."""

    BUSTS = 0


def deal(game: Row, secret: Row, rules: Row, staging: Row) -> None:
    """Set a game up. A staged part still uses up its draw, so it changes no other part."""
    first = below(secret.luck.setup, rules.terms.players)
    trap = any_member(secret.luck.setup, _ALL_FACES)
    game.flow.player = game.flow.first = first if staging.first == NOTHING else staging.first
    secret.trap = trap if staging.trap == NOTHING else staging.trap
    game.suspects = _ALL_FACES


def imagine(game: Row, secret: Row, rules: Row) -> None:
    """Draw a trap that the players could not tell from the real one."""
    secret.trap = any_member(secret.luck.setup, game.suspects)


@compiled
def _roll(game: Row, secret: Row, rules: Row, journal: Row) -> None:
    seat = game.flow.player
    face = roll_die(game.flow, secret.luck, journal, _FACES)
    if face == secret.trap:
        note(journal, Event.BUST.value, seat, NOTHING, game.pot)
        game.flow.tallies[seat, Tally.BUSTS.value] += 1
        game.suspects, game.pot = 1 << face, 0
        end_turn(game.flow, rules.terms)
    else:
        game.suspects &= ~(1 << face)
        game.pot += face
        game.flow.legal = 1 << Action.ROLL.value | 1 << Action.HOLD.value


@compiled
def _hold(game: Row, rules: Row, journal: Row) -> None:
    seat = game.flow.player
    note(journal, Event.BANK.value, seat, NOTHING, game.pot)
    game.banked[seat] += game.pot
    game.pot = 0
    if game.banked[seat] >= rules.goal:
        give_place(game.flow, seat)
    end_turn(game.flow, rules.terms)


def play(game: Row, secret: Row, rules: Row, journal: Row, action: int) -> None:
    """Play a legal action, or roll for NOTHING. Without a journal, roll on to the next choice."""
    if action == NOTHING:
        _roll(game, secret, rules, journal)
    else:
        count_decision(game.flow)
        if action == Action.HOLD:
            _hold(game, rules, journal)
    while roll_is_due(game.flow) and not journal.kept:
        _roll(game, secret, rules, journal)


def score(game: Row, rules: Row, seat: int) -> float:
    """Give what the seat has banked, as a share of the goal."""
    return min(game.banked[seat] / rules.goal, 1.0)


def _write_features(game: Row, rules: Row, seat: int, out: Row) -> None:
    out.pot[0] = min(game.pot / rules.goal, 1.0)
    for place in range(rules.terms.players):
        out.banked[place] = min(game.banked[seat_after(rules.terms, seat, place)] / rules.goal, 1.0)
    for at in range(len(_FACES)):
        out.suspects[at] = has(game.suspects, _FACES[at])


FEATURES = Observation(
    "The points, and what is known of the trap.",
    (
        Field("pot", (1,), "the pot / goal"),
        Field("banked", (MAX_PLAYERS,), "points / goal: this seat's, then the others' in order"),
        Field("suspects", (len(DIE),), "the faces that may be the trap"),
    ),
    _write_features,
)
