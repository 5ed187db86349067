"""The rows that hold a game of the Labyrinth. Sets of cells and of edges are bit sets.

The standard board's sets fit in 64 bits. All other sizes share the `Wide` rows, so each function is
compiled twice at most: for the standard board, whose geometry is constant, and for all the others.
"""

from enum import IntEnum

import numpy as np

from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Int8, Int16, Ints, WideBits, array_of, lookup_table
from mazemage.envs.engine.state import ROLL_EVENT, CommonRules, FixedSetup, HiddenState, TurnState
from mazemage.envs.engine.wide import if_wide
from mazemage.envs.labyrinth.grid import (
    MAX_CELLS,
    MAX_EDGES,
    MAX_PLAYERS,
    STANDARD_SIZE,
    Grid,
    WideGrid,
    grid_rows,
)
from mazemage.envs.labyrinth.standard import EDGES, TOKENS

_STANDARD_GRID = lookup_table(grid_rows(STANDARD_SIZE))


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


class WidePublic(Public):
    """`Public` with room for the largest board."""

    known_walls: WideBits
    known_open: WideBits
    in_bag: WideBits
    positions: Ints = array_of(np.int16, MAX_PLAYERS)
    tokens: Ints = array_of(np.int16, MAX_PLAYERS)
    target: Int16
    last_free: Int16
    seen_at: Ints = array_of(np.int32, MAX_EDGES)


class WideHidden(Hidden):
    """`Hidden` with room for the largest board."""

    walls: WideBits
    bag: Ints = array_of(np.int16, MAX_CELLS)


class WideRules(WideGrid, Rules):
    """The options, then the board's geometry."""

    homes: Ints = array_of(np.int16, MAX_PLAYERS)


class WideFixed(Fixed):
    """`Fixed` with room for the largest board."""

    walls: WideBits
    bag: Ints = array_of(np.int16, MAX_CELLS)


@compiled
def grid_of(rules: Rules) -> Grid:
    """Give the geometry of a game's board."""
    grid: Grid = if_wide(rules, rules, _STANDARD_GRID[0])
    return grid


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
