"""Flood fills and path lengths, a whole frontier at a time."""

from typing import NamedTuple

from mazemage.envs.engine.bits import lowest_bit
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.labyrinth.grid import ALL_CELLS, ALL_EDGES, HORIZONTAL_EDGES, NEIGHBOUR, SIDE

FAR = 255
"""The length of a path that does not exist."""
_FLOORS = (1 << HORIZONTAL_EDGES) - 1
_ONE_ROW = (1 << (SIDE - 1)) - 1


class Passages(NamedTuple):
    """Some edges, as the cells from which one leads to the right, and down."""

    right: int
    down: int


class Lengths(NamedTuple):
    """The costs of reaching a source from a cell, from its neighbours, and from three cell sets."""

    here: int
    toward: tuple[int, int, int, int]
    others: tuple[int, int, int]


@compiled
def passages(edges: int) -> Passages:
    """Lay a set of edges out by cell."""
    right = 0
    for row in range(SIDE):
        right |= ((edges >> (HORIZONTAL_EDGES + row * (SIDE - 1))) & _ONE_ROW) << (row * SIDE)
    return Passages(right, edges & _FLOORS)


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
def _beside(cell: int, direction: int) -> int:
    neighbour: int = NEIGHBOUR[cell, direction]
    return 1 << (neighbour if neighbour >= 0 else cell)


@compiled
def _length(count: int, cell: int, reached: int) -> int:
    return count >> lowest_bit(cell) if reached & cell else FAR


@compiled
def path_lengths(
    source: int,
    sure: Passages,
    risky: Passages,
    costs: tuple[int, int],
    cell: int,
    others: tuple[int, int, int],
) -> Lengths:
    """Measure the cheapest paths from `source`.

    A `sure` edge costs `costs[0]` (1 or 2) and a `risky` one `costs[1]` (1 to 5). The flood grows
    by one unit of cost a round, and a cell's length is the number of rounds before it is reached.
    Off the board, a neighbour is the cell itself.
    """
    up, right, down, left = _beside(cell, 0), _beside(cell, 1), _beside(cell, 2), _beside(cell, 3)
    pawn, (first, second, third) = 1 << cell, others
    wanted = pawn | up | right | down | left | first | second | third
    # A single cell's count is kept in place, at that cell's bit: an `and` and an `add` a round.
    here = by_up = by_right = by_down = by_left = to_first = to_second = to_third = 0
    reached, ago_2, ago_3, ago_4, ago_5 = 1 << source, 0, 0, 0, 0
    sure_cost, risky_cost = costs
    while wanted & ~reached:
        earlier = (reached, ago_2, ago_3, ago_4, ago_5)
        more = one_step(earlier[sure_cost - 1], sure) | one_step(earlier[risky_cost - 1], risky)
        if more | reached == earlier[max(costs) - 1]:
            break
        unreached = ~reached
        here += unreached & pawn
        by_up += unreached & up
        by_right += unreached & right
        by_down += unreached & down
        by_left += unreached & left
        to_first += reached & first == 0
        to_second += reached & second == 0
        to_third += reached & third == 0
        reached, ago_2, ago_3, ago_4, ago_5 = more | reached, reached, ago_2, ago_3, ago_4
    return Lengths(
        _length(here, pawn, reached),
        (
            _length(by_up, up, reached),
            _length(by_right, right, reached),
            _length(by_down, down, reached),
            _length(by_left, left, reached),
        ),
        (
            to_first if reached & first else FAR,
            to_second if reached & second else FAR,
            to_third if reached & third else FAR,
        ),
    )
