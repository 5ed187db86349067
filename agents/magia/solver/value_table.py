"""The solved values of the tracks, packed to 16 bits each."""

from typing import NamedTuple

import numpy as np

from mazemage.agents.magia.solver.space import Space
from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.magia.constants import FIRST_TRACK_CELL
from mazemage.envs.magia.state import Public

_TOP_CODE = 2**16 - 1


class ValueTable(NamedTuple):
    """The least expected turns from each position, before its roll."""

    holdings: Array
    """As `Space.holdings`."""
    bounds: Array
    """For each holding and cell, the least and the greatest value over all triangles."""
    codes: Array
    """For each holding, cell and number of triangles, where between those the value lies."""


@kernel
def _pack(values: Array, bounds: Array, codes: Array) -> None:
    holdings, cells, triangle_counts = codes.shape
    for holding in range(holdings):
        for cell in range(cells):
            least = most = values[holding, cell, 0]
            for triangles in range(triangle_counts):
                least = min(least, values[holding, cell, triangles])
                most = max(most, values[holding, cell, triangles])
            bounds[holding, cell, 0], bounds[holding, cell, 1] = least, most
            scale = _TOP_CODE / (most - least) if most > least else 0.0
            for triangles in range(triangle_counts):
                above = values[holding, cell, triangles] - least
                codes[holding, cell, triangles] = int(above * scale + 0.5)


def empty_table(space: Space) -> ValueTable:
    """Make a table of the right shape."""
    bounds = np.empty((*space.shape[:2], 2), np.float32)
    return ValueTable(space.holdings, bounds, np.empty(space.shape, np.uint16))


def packed(space: Space, values: Array) -> ValueTable:
    """Pack what `solve_tracks` gives."""
    table = empty_table(space)
    _pack(values, table.bounds, table.codes)
    return table


@compiled
def turns_from(table: ValueTable, game: Public, seat: int) -> float:
    """Look up a hero who stands on a track with a roll due."""
    if game.place[seat]:
        return 0.0
    holding = table.holdings[game.powers[seat], game.portrait[seat], game.protections[seat]]
    cell, cap = game.cell[seat] - FIRST_TRACK_CELL, table.codes.shape[2] - 1
    least, most = table.bounds[holding, cell, 0], table.bounds[holding, cell, 1]
    share = table.codes[holding, cell, min(game.triangles[seat], cap)] / _TOP_CODE
    turns: float = least + (most - least) * share
    return turns
