"""The board's geometry. Sets of cells and of edges are the bits of an integer."""

from enum import IntEnum

import numpy as np

from mazemage.envs.engine.rows import lookup_table

SIDE = 6
CELLS = SIDE * SIDE
ALL_CELLS = (1 << CELLS) - 1
MAX_PLAYERS = 4
COLOURS = ("red", "blue", "yellow", "green")
DIE = (1, 2, 2, 3, 3, 4)
LONGEST_ROLL = max(DIE)


class Action(IntEnum):
    """The four directions, then `stop`."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3
    STOP = 4


DIRECTIONS = 4
HOMES = {1: (0,), 2: (0, 35), 3: (0, 5, 35), 4: (0, 5, 35, 30)}

# The edges beneath cells come first, so that such an edge has the number of its upper cell.
HORIZONTAL_EDGES = CELLS - SIDE
EDGE_CELLS = tuple(
    [(cell, cell + SIDE) for cell in range(HORIZONTAL_EDGES)]
    + [(cell, cell + 1) for cell in range(CELLS) if cell % SIDE < SIDE - 1]
)
EDGES = len(EDGE_CELLS)
ALL_EDGES = (1 << EDGES) - 1
MAX_WALLS = EDGES - (CELLS - 1)
EDGE_OF = {cells: edge for edge, cells in enumerate(EDGE_CELLS)}

OFF_BOARD = -1
NEIGHBOUR = lookup_table(np.full((CELLS, DIRECTIONS), OFF_BOARD, np.int8))
EDGE_TOWARD = lookup_table(np.full((CELLS, DIRECTIONS), OFF_BOARD, np.int8))
for _edge, (_near, _far) in enumerate(EDGE_CELLS):
    _out, _back = (
        (Action.DOWN, Action.UP) if _edge < HORIZONTAL_EDGES else (Action.RIGHT, Action.LEFT)
    )
    NEIGHBOUR[_near, _out], NEIGHBOUR[_far, _back] = _far, _near
    EDGE_TOWARD[_near, _out] = EDGE_TOWARD[_far, _back] = _edge

ROW_OF, COLUMN_OF = (each.astype(np.int8) for each in np.divmod(np.arange(CELLS), SIDE))
MANHATTAN = abs(ROW_OF[:, None] - ROW_OF) + abs(COLUMN_OF[:, None] - COLUMN_OF)
SYMBOL_CELLS = np.flatnonzero(MANHATTAN[list(HOMES[4])].min(axis=0) > 1).astype(np.int8)
TOKENS = len(SYMBOL_CELLS)
ALL_TOKENS = sum(1 << int(cell) for cell in SYMBOL_CELLS)
