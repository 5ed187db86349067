"""Pig's rows, and all of it that is compiled."""

from enum import IntEnum

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import Observation, values
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import random_below, random_member
from mazemage.envs.engine.rows import Ints, Row, array_of
from mazemage.envs.engine.state import (
    NOTHING,
    ROLL_EVENT,
    CommonRules,
    EventLog,
    FixedSetup,
    HiddenState,
    TurnState,
)
from mazemage.envs.engine.turns import (
    count_decision,
    end_turn,
    give_place,
    log_event,
    roll_die,
    roll_is_due,
    seat_after,
)

MAX_PLAYERS = 4
DIE = (1, 2, 3, 4, 5, 6)
_FACES = np.array(DIE)
_ALL_FACES = sum(1 << face for face in DIE)


class Public(TurnState):
    """What all players know."""

    suspects: int  # a bit for each face that may be the trap
    pot: int
    banked: Ints = array_of(np.int64, MAX_PLAYERS)


class Hidden(HiddenState):
    """What nobody knows."""

    trap: int


class Rules(CommonRules):
    """The options."""

    goal: int


class Fixed(FixedSetup):
    """The trap if it is given, or else NOTHING."""

    trap: int


class Action(IntEnum):
    """What a player can do."""

    ROLL = 0
    HOLD = 1


class Event(IntEnum):
    """The kinds of event in the log."""

    ROLL = ROLL_EVENT
    BUST = 1
    BANK = 2


class CounterId(IntEnum):
    """What is counted for each seat."""

    BUSTS = 0


def reset(game: Public, hidden: Hidden, rules: Rules, fixed: Fixed) -> None:
    """Set a game up. A fixed part still uses up its draw, so it changes no other part."""
    first = random_below(hidden.setup_rng, rules.players)
    trap = random_member(hidden.setup_rng, _ALL_FACES)
    game.player = game.first = first if fixed.first == NOTHING else fixed.first
    hidden.trap = trap if fixed.trap == NOTHING else fixed.trap
    game.suspects = _ALL_FACES


def imagine(game: Public, hidden: Hidden, rules: Rules) -> None:
    """Draw a trap that the players could not tell from the real one."""
    hidden.trap = random_member(hidden.setup_rng, game.suspects)


@compiled
def _roll(game: Public, hidden: Hidden, rules: Rules, log: EventLog) -> None:
    seat = game.player
    face = roll_die(game, hidden, log, _FACES)
    if face == hidden.trap:
        log_event(log, Event.BUST.value, seat, NOTHING, game.pot)
        game.counters[seat, CounterId.BUSTS.value] += 1
        game.suspects, game.pot = 1 << face, 0
        end_turn(game, rules)
    else:
        game.suspects &= ~(1 << face)
        game.pot += face
        game.legal = 1 << Action.ROLL.value | 1 << Action.HOLD.value


@compiled
def _hold(game: Public, rules: Rules, log: EventLog) -> None:
    seat = game.player
    log_event(log, Event.BANK.value, seat, NOTHING, game.pot)
    game.banked[seat] += game.pot
    game.pot = 0
    if game.banked[seat] >= rules.goal:
        give_place(game, seat)
    end_turn(game, rules)


def play(game: Public, hidden: Hidden, rules: Rules, log: EventLog, action: int) -> None:
    """Play a legal action, or roll for NOTHING. With the log off, roll on to the next choice."""
    if action == NOTHING:
        _roll(game, hidden, rules, log)
    else:
        count_decision(game)
        if action == Action.HOLD:
            _hold(game, rules, log)
    while roll_is_due(game) and not log.enabled:
        _roll(game, hidden, rules, log)


def score(game: Public, rules: Rules, seat: int) -> float:
    """Give what the seat has banked, as a share of the goal."""
    return min(game.banked[seat] / rules.goal, 1.0)


class Features(Row):
    """The fields of the observation."""

    pot: Array = values(1, "the pot / goal")
    banked: Array = values(MAX_PLAYERS, "points / goal: this seat's, then the others' in order")
    suspects: Array = values(len(DIE), "the faces that may be the trap")


def _write_features(game: Public, rules: Rules, seat: int, out: Features) -> None:
    out.pot[0] = min(game.pot / rules.goal, 1.0)
    for offset in range(rules.players):
        out.banked[offset] = min(game.banked[seat_after(rules, seat, offset)] / rules.goal, 1.0)
    for at in range(len(_FACES)):
        out.suspects[at] = has(game.suspects, _FACES[at])


FEATURES = Observation("The points, and what is known of the trap.", Features, _write_features)
