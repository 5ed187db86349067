"""Flood fills and path lengths, a whole frontier at a time."""

from typing import NamedTuple

import numpy as np

from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.rows import lookup_table
from mazemage.envs.engine.simd import Vector, any_set, vector, where
from mazemage.envs.labyrinth.grid import (
    ALL_CELLS,
    ALL_EDGES,
    CELLS,
    HORIZONTAL_EDGES,
    NEIGHBOUR,
    SIDE,
)

FAR = 255
"""The length of a path that does not exist."""
HERE = 4
"""The lane of `around` that holds the cell itself."""
# Off the board, a neighbour is the cell itself.
_BESIDE = lookup_table(1 << np.where(NEIGHBOUR < 0, np.arange(CELLS)[:, None], NEIGHBOUR))
_FLOORS = (1 << HORIZONTAL_EDGES) - 1
_ONE_ROW = (1 << (SIDE - 1)) - 1


class Passages(NamedTuple):
    """Some edges, as the cells from which one leads to the right, and down."""

    right: int
    down: int


@compiled
def passages(edges: int) -> Passages:
    """Lay a set of edges out by cell."""
    right = 0
    for row in range(SIDE):
        right |= ((edges >> (HORIZONTAL_EDGES + row * (SIDE - 1))) & _ONE_ROW) << (row * SIDE)
    return Passages(right, edges & _FLOORS)


@compiled
def cells_with_way(ways: Passages, direction: int) -> int:
    """Give the cells from which one of these edges leads in a direction."""
    return (ways.down << SIDE, ways.right, ways.down, ways.right << 1)[direction]


@compiled
def one_step(cells: int, ways: Passages) -> int:
    """Give the cells that are one step from `cells`."""
    across = (cells & ways.right) << 1 | (cells >> 1) & ways.right
    return across | (cells & ways.down) << SIDE | (cells >> SIDE) & ways.down


@compiled
def flood(cells: int, ways: Passages) -> int:
    """Give all cells that can be reached from `cells`."""
    while True:
        more = cells | one_step(cells, ways)
        if more == cells:
            return cells
        cells = more


@compiled
def is_connected(walls: int) -> bool:
    """Tell whether every cell can be reached from every other."""
    return flood(1, passages(ALL_EDGES & ~walls)) == ALL_CELLS


@kernel
def reachable_cells(walls: int, cell: int) -> int:
    """Give the cells that can be reached from one, for Python."""
    return flood(1 << cell, passages(ALL_EDGES & ~walls))


@compiled
def path_lengths(
    source: int, sure: Passages, risky: Passages, costs: tuple[int, int], wanted: Vector
) -> Vector:
    """Measure the cheapest path from `source` to each of eight sets of cells.

    A `sure` edge costs `costs[0]` (1 or 2) and a `risky` one `costs[1]` (1 to 5). The flood grows
    by one unit of cost a round, and a set's length is the number of rounds before it is reached.
    """
    reached, ago_2, ago_3, ago_4, ago_5 = 1 << source, 0, 0, 0, 0
    sure_cost, risky_cost = costs
    lengths = 0 * wanted
    while True:
        unreached = wanted & reached == 0
        earlier = (reached, ago_2, ago_3, ago_4, ago_5)
        more = one_step(earlier[sure_cost - 1], sure) | one_step(earlier[risky_cost - 1], risky)
        if more | reached == earlier[max(costs) - 1] or not any_set(unreached):
            return where(unreached, FAR, lengths)
        lengths = lengths + unreached
        reached, ago_2, ago_3, ago_4, ago_5 = more | reached, reached, ago_2, ago_3, ago_4


@compiled
def around(cell: int, first: int, second: int, third: int) -> Vector:
    """Give eight sets for `path_lengths`: a cell's four neighbours, the cell, and three others."""
    up, right, down, left = _BESIDE[cell, 0], _BESIDE[cell, 1], _BESIDE[cell, 2], _BESIDE[cell, 3]
    return vector((up, right, down, left, 1 << cell, first, second, third))
