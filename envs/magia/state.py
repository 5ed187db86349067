"""The rows that hold a game of Magia."""

from enum import IntEnum

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.rows import Int8, Ints, Row, UInt8, array_of
from mazemage.envs.engine.state import (
    MAX_SEATS,
    ROLL_EVENT,
    CommonRules,
    FixedSetup,
    HiddenState,
    TurnState,
)
from mazemage.envs.magia.constants import (
    ALL_POWERS,
    LONGEST_ROLL,
    MAX_CELLS,
    MAX_SIDE,
    MAX_TARGETS,
    SPIRIT_COUNT,
)


class Public(TurnState):
    """What all players know."""

    # The sides of labyrinth cells, as sets of cells.
    seen_right: int
    open_right: int
    seen_below: int
    wall_below: int
    triangles: Ints = array_of(np.int32, MAX_SEATS)
    cell: Ints = array_of(np.uint16, MAX_SEATS)
    protections: Ints = array_of(np.int16, MAX_SEATS)  # a bit for each spirit
    powers: Ints = array_of(np.int8, MAX_SEATS)  # a bit for each power
    portrait: Ints = array_of(np.int8, MAX_SEATS)
    skip: Ints = array_of(np.int8, MAX_SEATS)
    heading: Ints = array_of(np.int8, MAX_SEATS)
    turned_back: Ints = array_of(np.int8, MAX_SEATS)  # it met a dead end in this column
    decision: Int8
    roll: UInt8
    steps_left: UInt8
    # Labyrinth cells that any pawn entered since each seat's latest decision.
    lately_visited: Ints = array_of(np.int64, MAX_SEATS)


class Hidden(HiddenState):
    """The opening labyrinth's walls."""

    open_right: int
    wall_below: int


class BoardTables(Row):
    """A board as arrays, indexed by cell number."""

    cells: int  # one more than the highest cell number
    rows: int
    columns: int
    entry: int
    exit: int
    main: int  # the number of main.0
    black_square: int
    tunnel_count: int
    tunnels: Ints = array_of(np.uint16, MAX_TARGETS)
    sign: Ints = array_of(np.int8, MAX_CELLS)
    amount: Ints = array_of(np.int8, MAX_CELLS)  # triangles; or how many cells a line has
    # A spirit, hero or power; a main tunnel's place, or NOTHING in the Black Square; the first
    # cell of a line; the cell that an arrow turns to.
    subject: Ints = array_of(np.int16, MAX_CELLS)
    toll: Ints = array_of(np.int8, MAX_CELLS)  # triangles that an unprotected hero gains, or pays
    haunted_by: Ints = array_of(np.uint8, MAX_CELLS)  # the spirit's bit
    takes_all: Ints = array_of(np.int8, MAX_CELLS)
    acts_on: Ints = array_of(np.int16, MAX_CELLS)  # bits: for whom it has a special effect
    next: Ints = array_of(np.uint16, MAX_CELLS)
    # Where so many steps end, or NOTHING if a choice or a stop could come up on the way.
    leap: Ints = array_of(np.int16, MAX_CELLS, LONGEST_ROLL + 2)


TO_DIAMOND, TO_PROTECT = 0, ALL_POWERS + 1
GOALS = TO_PROTECT + 1
"""The goals between those two are sets of powers, any one of which will do."""


class GoalTables(Row):
    """How far each cell is from each goal, and what lies just ahead of it."""

    # Expected turns to stop on a goal, by cell, whether its sign is pending, and goal.
    turns: Array = array_of(np.float32, MAX_CELLS, 2, GOALS)
    usual: Array = array_of(np.float32, GOALS)  # the mean over the main path
    spirits_ahead: Ints = array_of(np.int64, MAX_CELLS)  # a byte for each roll: the spirit it meets
    gain_ahead: Array = array_of(np.float32, MAX_CELLS)  # the next roll's mean, ignoring spirits
    spirit_soon: Array = array_of(np.float32, MAX_CELLS, SPIRIT_COUNT)  # discounted stops on each


class Rules(CommonRules):
    """The options and the board."""

    protections_required: int
    powers_required: int
    triangles: int
    turn_on_any_step: bool
    stop_at_apex: bool
    walls_visible: bool
    heroes: Ints = array_of(np.int8, MAX_SEATS)
    board: BoardTables
    goal_tables: GoalTables


class Fixed(FixedSetup):
    """The opening labyrinth's walls, where they are given."""

    walls_given: bool
    open_right: int
    wall_below: int


ONE_COLUMN = (1 << MAX_SIDE) - 1


class Event(IntEnum):
    """The kinds of event in the log."""

    ROLL = ROLL_EVENT
    STEP = 1
    DEAD_END = 2
    LAND = 3
    TRIANGLES = 4
    MUST_SKIP = 5
    SKIP = 6
    EXILE = 7
    PORTRAIT = 8
    ROLL_AGAIN = 9
    PROTECTION = 10
    PROTECTION_LOST = 11
    POWER = 12
    JUMP = 13
    STAY = 14
    MAGE = 15


class CounterId(IntEnum):
    """What is counted for each seat."""

    BLACK_SQUARE_TRIPS = 0
    TURNS_SKIPPED = 1
    DEAD_ENDS = 2
    TALISMANS = 3  # protections and powers gained, whether or not they were kept
