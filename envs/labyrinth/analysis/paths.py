"""Flood fills and path lengths, a whole frontier at a time."""

from typing import NamedTuple

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.simd import Vector, any_set, overlaps, where
from mazemage.envs.labyrinth.grid import OFF_BOARD, Grid, bit

FAR = 1023
"""The length of a path that does not exist."""
HERE = 4
"""The lane of `around` that holds the cell itself."""


class Passages(NamedTuple):
    """Some edges, as the cells from which one leads to the right, and down."""

    right: int
    down: int
    size: int


@compiled
def passages(grid: Grid, edges: int) -> Passages:
    """Lay a set of edges out by cell."""
    # The mask tells LLVM that a shift of a wide set moves it by less than a word, which is quicker.
    size = grid.size & 63
    down = edges & grid.all_cells >> size
    beside, right, in_row = edges >> (grid.cells - size), edges & 0, bit(grid, size - 1) - 1
    for _ in range(size):
        right |= beside & in_row
        beside, in_row = beside << 1, in_row << size
    return Passages(right, down, size)


@compiled
def cells_with_way(ways: Passages, direction: int) -> int:
    """Give the cells from which one of these edges leads in a direction."""
    return (ways.down << ways.size, ways.right, ways.down, ways.right << 1)[direction]


@compiled
def one_step(cells: int, ways: Passages) -> int:
    """Give the cells that are one step from `cells`."""
    across = (cells & ways.right) << 1 | (cells >> 1) & ways.right
    return across | (cells & ways.down) << ways.size | (cells >> ways.size) & ways.down


@compiled
def flood(cells: int, ways: Passages) -> int:
    """Give all cells that can be reached from `cells`."""
    while True:
        more = cells | one_step(cells, ways)
        if more == cells:
            return cells
        cells = more


@compiled
def is_connected(grid: Grid, walls: int) -> bool:
    """Tell whether every cell can be reached from every other."""
    return flood(bit(grid, 0), passages(grid, grid.all_edges & ~walls)) == grid.all_cells


@compiled
def path_lengths(
    source: int, sure: Passages, risky: Passages, costs: tuple[int, int], wanted: tuple[int, ...]
) -> Vector:
    """Measure the cheapest path from one set of cells to each of eight others.

    A `sure` edge costs `costs[0]` (1 or 2) and a `risky` one `costs[1]` (1 to 5). The flood grows
    by one unit of cost a round, and a set's length is the number of rounds before it is reached.
    """
    reached = source
    ago_2 = ago_3 = ago_4 = ago_5 = source & 0
    sure_cost, risky_cost = costs
    lengths = overlaps(wanted, ago_2)
    while True:
        unreached = overlaps(wanted, reached) == 0
        earlier = (reached, ago_2, ago_3, ago_4, ago_5)
        more = one_step(earlier[sure_cost - 1], sure) | one_step(earlier[risky_cost - 1], risky)
        if more | reached == earlier[max(costs) - 1] or not any_set(unreached):
            return where(unreached, FAR, lengths)
        lengths = lengths + unreached
        reached, ago_2, ago_3, ago_4, ago_5 = more | reached, reached, ago_2, ago_3, ago_4


@compiled
def _set_of(grid: Grid, member: int, off_board: int) -> int:
    return off_board if member == OFF_BOARD else bit(grid, member)


@compiled
def by_direction(grid: Grid, four: Array, off_board: int) -> tuple[int, int, int, int]:
    """Turn a cell's four neighbours or edges into sets, with this set for those off the board."""
    up, right = _set_of(grid, four[0], off_board), _set_of(grid, four[1], off_board)
    return up, right, _set_of(grid, four[2], off_board), _set_of(grid, four[3], off_board)


@compiled
def around(grid: Grid, cell: int, first: int, second: int, third: int) -> tuple[int, ...]:
    """Give eight sets for `path_lengths`: a cell's four neighbours, the cell, and three others."""
    here = bit(grid, cell)
    up, right, down, left = by_direction(grid, grid.neighbour[cell, :], here)
    return up, right, down, left, here, first, second, third
