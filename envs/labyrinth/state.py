"""The rows that hold a game of the Labyrinth. Sets of cells and of edges are bit sets."""

from enum import IntEnum

import numpy as np

from mazemage.envs.engine.rows import Int8, Ints, array_of
from mazemage.envs.engine.state import ROLL_EVENT, CommonRules, FixedSetup, HiddenState, TurnState
from mazemage.envs.labyrinth.grid import EDGES, MAX_PLAYERS, TOKENS


class Public(TurnState):
    """What all players know."""

    known_walls: int
    known_open: int
    in_bag: int  # the cells of the tokens not yet drawn
    positions: Ints = array_of(np.int8, MAX_PLAYERS)
    tokens: Ints = array_of(np.int8, MAX_PLAYERS)
    target: Int8
    roll: Int8
    steps_left: Int8
    last_free: Int8  # where `stop` would leave the pawn
    seen_at: Ints = array_of(np.int32, EDGES)  # the clock when each edge was last crossed or bumped


class Hidden(HiddenState):
    """What nobody knows."""

    walls: int
    bag: Ints = array_of(np.int8, TOKENS)


class Rules(CommonRules):
    """The options."""

    wall_count: int
    tokens_to_win: int
    stop_early: bool
    homes: Ints = array_of(np.int8, MAX_PLAYERS)


class Fixed(FixedSetup):
    """The walls and the first tokens, where they are given."""

    walls_given: bool
    walls: int
    tokens_given: int
    bag: Ints = array_of(np.int8, TOKENS)


class Event(IntEnum):
    """The kinds of event in the log."""

    ROLL = ROLL_EVENT
    STEP = 1
    BUMP = 2
    STOP = 3
    TOKEN = 4
    TARGET = 5
    WIN = 6


class CounterId(IntEnum):
    """What is counted for each seat."""

    BUMPS = 0
    BUMPS_INTO_KNOWN_WALLS = 1
    TOKENS = 2
