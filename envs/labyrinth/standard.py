"""The standard board as constants, for what is made by hand for it alone."""

import numpy as np

from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rows import lookup_table
from mazemage.envs.labyrinth.grid import STANDARD_SIZE, edge_cells, grid_for

_GRID = grid_for(STANDARD_SIZE)
SIDE, CELLS, EDGES, TOKENS = _GRID.size, _GRID.cells, _GRID.edges, _GRID.symbols
ALL_CELLS, ALL_EDGES, MAX_WALLS = _GRID.all_cells, _GRID.all_edges, _GRID.most_walls
EDGE_CELLS = edge_cells(SIDE)
NEIGHBOUR = lookup_table(np.array(_GRID.neighbour[:CELLS], np.int8))
EDGE_TOWARD = lookup_table(np.array(_GRID.edge_toward[:CELLS], np.int8))


def check_standard_size(game_config: GameConfig, what: str) -> None:
    """Refuse a game on another board."""
    if (size := game_config.options.size) != SIDE:
        raise InputError(f"{what} is made for size {SIDE} alone, not for size {size}.")
