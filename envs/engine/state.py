"""The base rows that every game and agent extends.

The shared loops read only these fields, so they are compiled once for all games.
"""

from enum import IntEnum

import numpy as np

from mazemage.envs.engine.rng import Rng
from mazemage.envs.engine.rows import Int8, Int32, Ints, Row, Rows, UInt8, array_of

MAX_SEATS = 6
MAX_ACTIONS = 63
MAX_COUNTERS = 4
NOTHING = -1
"""No action, cell or seat."""
ROLL_EVENT = 0
"""Every game's first kind of event."""

MAX_EVENTS = 128
"""The most events in one call of a game's `play`."""


class Status(IntEnum):
    """Whether a game goes on."""

    RUNNING = 0
    FINISHED = 1
    CUT_OFF = 2


class TurnState(Row):
    """The base of a game's public row, which holds all that the players know."""

    legal: int  # a bit for each legal action; none while a roll is due, or at the end
    turn: Int32  # turns finished
    clock: Int32  # decisions made
    status: Int8
    player: UInt8  # unsigned, so that Numba need not allow for a negative index
    first: Int8  # the seat that moved first
    finished: Int8  # how many seats have a place
    place: Ints = array_of(np.int8, MAX_SEATS)  # 1 for the winner; 0 for no place yet
    turns: Ints = array_of(np.int32, MAX_SEATS)  # turns finished by each seat
    decided_at: Ints = array_of(np.int32, MAX_SEATS)  # the clock at each seat's latest decision
    counters: Ints = array_of(np.int32, MAX_SEATS, MAX_COUNTERS)  # the game's own, such as bumps


class HiddenState(Row):
    """The base of a game's hidden row, which observations and fair agents are never handed."""

    setup_rng: Rng
    dice_rngs: Rows[Rng] = array_of(Rng, MAX_SEATS)  # one a seat, so rolls do not depend on play


class CommonRules(Row):
    """The base of a game's rules row: its options, as compiled code reads them."""

    players: int
    max_turns: int
    places: int  # the game ends when so many seats have finished


class FixedSetup(Row):
    """The base of the row that holds the parts of a set-up that are given, not drawn."""

    first: int  # a seat, or NOTHING


class AgentState(Row):
    """The base of what an agent keeps for one seat of one game. It starts zeroed and seeded."""

    rng: Rng


class EventLog(Row):
    """Records events and supplies fixed die rolls, for a `Game`. Batches leave it off."""

    enabled: bool  # if so, `play` records events, and returns before each roll
    fixed_roll: int  # 0 for a random one
    length: int
    kind: Ints = array_of(np.int32, MAX_EVENTS)
    seat: Ints = array_of(np.int32, MAX_EVENTS)
    cell: Ints = array_of(np.int32, MAX_EVENTS)
    value: Ints = array_of(np.int32, MAX_EVENTS)
