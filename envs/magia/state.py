"""The rows that hold a game of Magia."""

from enum import IntEnum

import numpy as np

from mazemage.envs.core.compiler import layout
from mazemage.envs.core.flow import FLOW, LUCK, MAX_SEATS, ROLL_EVENT, TERMS
from mazemage.envs.magia.terms import (
    ALL_POWERS,
    LONGEST_ROLL,
    MAX_CELLS,
    MAX_SIDE,
    MAX_TARGETS,
    SPIRIT_COUNT,
)

_BY_SEAT = (MAX_SEATS,)
PUBLIC = layout(
    ("flow", FLOW),
    # The sides of labyrinth cells, as sets of cells.
    ("seen_right", np.int64),
    ("open_right", np.int64),
    ("seen_below", np.int64),
    ("wall_below", np.int64),
    ("triangles", np.int32, _BY_SEAT),
    ("cell", np.uint16, _BY_SEAT),
    ("protections", np.int16, _BY_SEAT),  # a bit for each spirit
    ("powers", np.int8, _BY_SEAT),  # a bit for each power
    ("portrait", np.int8, _BY_SEAT),
    ("skip", np.int8, _BY_SEAT),
    ("heading", np.int8, _BY_SEAT),
    ("turned_back", np.int8, _BY_SEAT),  # it met a dead end in this column
    ("decision", np.int8),
    ("roll", np.uint8),
    ("steps_left", np.uint8),
    ("lately_visited", np.int64, _BY_SEAT),  # labyrinth cells, since each seat's latest decision
)
HIDDEN = layout(("luck", LUCK), ("open_right", np.int64), ("wall_below", np.int64))

BOARD = layout(
    ("cells", np.int64),  # one more than the highest cell number
    ("rows", np.int64),
    ("columns", np.int64),
    ("entry", np.int64),
    ("exit", np.int64),
    ("main", np.int64),  # the number of main.0
    ("black_square", np.int64),
    ("tunnel_count", np.int64),
    ("tunnels", np.uint16, (MAX_TARGETS,)),
    ("sign", np.int8, (MAX_CELLS,)),
    ("amount", np.int8, (MAX_CELLS,)),  # triangles; or how many cells a line has
    # A spirit, hero or power; a main tunnel's place, or NOTHING in the Black Square; the first
    # cell of a line; the cell that an arrow turns to.
    ("subject", np.int16, (MAX_CELLS,)),
    ("toll", np.int8, (MAX_CELLS,)),  # the triangles that an unprotected hero gains, or must pay
    ("haunted_by", np.uint8, (MAX_CELLS,)),  # the spirit's bit
    ("takes_all", np.int8, (MAX_CELLS,)),
    ("acts_on", np.int16, (MAX_CELLS,)),  # whom it does more to than change triangles
    ("next", np.uint16, (MAX_CELLS,)),
    # Where so many steps end, or NOTHING if a choice or a stop could come up on the way.
    ("leap", np.int16, (MAX_CELLS, LONGEST_ROLL + 2)),
)

TO_DIAMOND, TO_PROTECT = 0, ALL_POWERS + 1
GOALS = TO_PROTECT + 1
"""The goals between those two are sets of powers, any one of which will do."""
GUIDE = layout(
    # Expected turns to stop on a goal, from a cell whose sign is past [0] or about to act [1].
    ("turns", np.float32, (MAX_CELLS, 2, GOALS)),
    ("usual", np.float32, (GOALS,)),  # the mean over the main path
    ("spirits_ahead", np.int64, (MAX_CELLS,)),  # a byte for each roll: the spirit that it meets
    ("gain_ahead", np.float32, (MAX_CELLS,)),  # mean triangles from the next roll, spirits apart
    ("spirit_soon", np.float32, (MAX_CELLS, SPIRIT_COUNT)),  # discounted stops on each spirit
)
RULES = layout(
    ("terms", TERMS),
    ("protections", np.int64),
    ("powers", np.int64),
    ("triangles", np.int64),
    ("turn_on_any_step", np.bool_),
    ("stop_at_apex", np.bool_),
    ("walls_visible", np.bool_),
    ("heroes", np.int8, _BY_SEAT),
    ("board", BOARD),
    ("guide", GUIDE),
)
STAGING = layout(
    ("first", np.int64),
    ("walls_given", np.bool_),
    ("open_right", np.int64),
    ("wall_below", np.int64),
)
ONE_COLUMN = (1 << MAX_SIDE) - 1


class Event(IntEnum):
    """What the journal can tell."""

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


class Tally(IntEnum):
    """What is counted for each seat."""

    BLACK_SQUARE_TRIPS = 0
    TURNS_SKIPPED = 1
    DEAD_ENDS = 2
