"""The rows that hold a game of the Labyrinth."""

from enum import IntEnum

import numpy as np

from mazemage.envs.core.compiler import layout
from mazemage.envs.core.flow import FLOW, LUCK, ROLL_EVENT, TERMS
from mazemage.envs.labyrinth.grid import EDGES, MAX_PLAYERS, TOKENS

PUBLIC = layout(
    ("flow", FLOW),
    ("known_walls", np.int64),
    ("known_open", np.int64),
    ("in_bag", np.int64),  # the cells of the tokens not yet drawn
    ("positions", np.int8, (MAX_PLAYERS,)),
    ("tokens", np.int8, (MAX_PLAYERS,)),
    ("target", np.int8),
    ("roll", np.int8),
    ("steps_left", np.int8),
    ("last_free", np.int8),  # where `stop` would leave the pawn
    ("seen_at", np.int32, (EDGES,)),  # the clock when each edge was last crossed or bumped
)
HIDDEN = layout(("luck", LUCK), ("walls", np.int64), ("bag", np.int8, (TOKENS,)))
RULES = layout(
    ("terms", TERMS),
    ("walls", np.int64),
    ("tokens_to_win", np.int64),
    ("stop_early", np.bool_),
    ("homes", np.int8, (MAX_PLAYERS,)),
)
STAGING = layout(
    ("first", np.int64),
    ("walls_given", np.bool_),
    ("walls", np.int64),
    ("tokens_given", np.int64),
    ("bag", np.int8, (TOKENS,)),
)


class Event(IntEnum):
    """What the journal can tell."""

    ROLL = ROLL_EVENT
    STEP = 1
    BUMP = 2
    STOP = 3
    TOKEN = 4
    TARGET = 5
    WIN = 6


class Tally(IntEnum):
    """What is counted for each seat."""

    BUMPS = 0
    BUMPS_INTO_KNOWN_WALLS = 1
