"""The geometry of a board of any size. Sets of cells and of edges are the bits of an integer."""

from enum import IntEnum
from functools import cache

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Ints, Row, WideBits, array_of

MIN_SIZE, STANDARD_SIZE, MAX_SIZE = 3, 6, 12
MAX_CELLS = MAX_SIZE**2
MAX_EDGES = 2 * MAX_SIZE * (MAX_SIZE - 1)
MAX_PLAYERS = 4
COLOURS = ("red", "blue", "yellow", "green")
DIE = (1, 2, 2, 3, 3, 4)
LONGEST_ROLL = max(DIE)
DIRECTIONS = 4
OFF_BOARD = -1


class Action(IntEnum):
    """The four directions, then `stop`."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3
    STOP = 4


def homes(size: int, players: int) -> list[int]:
    """Give each seat's home corner."""
    clockwise = [0, size - 1, size * size - 1, size * (size - 1)]
    return clockwise[::2] if players == 2 else clockwise[:players]


def most_walls(size: int) -> int:
    """Give the most walls that leave every cell within reach."""
    return (size - 1) ** 2


@cache
def edge_cells(size: int) -> tuple[tuple[int, int], ...]:
    """Give each edge's two cells. Those beneath cells come first, numbered as their upper cells."""
    beneath = [(cell, cell + size) for cell in range(size * (size - 1))]
    return (*beneath, *((cell, cell + 1) for cell in range(size * size) if cell % size < size - 1))


@cache
def symbol_cells(size: int) -> tuple[int, ...]:
    """Give the cells but the corners and, from the standard size on, those next to one."""
    from_rim = [min(at, size - 1 - at) for at in range(size)]
    from_corner = np.add.outer(from_rim, from_rim)
    return tuple(np.flatnonzero(from_corner > (size >= STANDARD_SIZE)).tolist())


class Grid(Row):
    """One size of board. Its tables have room for the largest."""

    size: int
    cells: int
    edges: int
    symbols: int
    most_walls: int
    all_cells: int
    all_edges: int
    all_tokens: int
    neighbour: Ints = array_of(np.int16, MAX_CELLS, DIRECTIONS)  # or OFF_BOARD
    edge_toward: Ints = array_of(np.int16, MAX_CELLS, DIRECTIONS)  # or OFF_BOARD
    row_of: Ints = array_of(np.int8, MAX_CELLS)
    column_of: Ints = array_of(np.int8, MAX_CELLS)
    symbol_cell: Ints = array_of(np.uint8, MAX_CELLS)
    across: Array = array_of(np.float32, MAX_SIZE)  # each row or column, from -1 to 1


class WideGrid(Grid):
    """A grid whose sets may need more than 64 bits."""

    all_cells: WideBits
    all_edges: WideBits
    all_tokens: WideBits


def fill_grid(grid: Grid, size: int) -> None:
    """Write the geometry of a board."""
    cells, edges, symbols = size * size, edge_cells(size), symbol_cells(size)
    grid.size, grid.cells, grid.edges, grid.symbols = size, cells, len(edges), len(symbols)
    grid.most_walls = most_walls(size)
    grid.all_cells, grid.all_edges = (1 << cells) - 1, (1 << len(edges)) - 1
    grid.all_tokens = sum(1 << cell for cell in symbols)
    near, far = np.array(edges).T
    out = np.where(far == near + 1, Action.RIGHT, Action.DOWN)
    back = (out + 2) % DIRECTIONS
    grid.neighbour[:] = grid.edge_toward[:] = OFF_BOARD
    grid.neighbour[near, out], grid.neighbour[far, back] = far, near
    grid.edge_toward[near, out] = grid.edge_toward[far, back] = np.arange(len(edges))
    grid.row_of[:cells], grid.column_of[:cells] = np.divmod(np.arange(cells), size)
    grid.symbol_cell[: len(symbols)] = symbols
    grid.across[:size] = np.linspace(-1, 1, size, dtype=np.float32)


@cache
def grid_rows(size: int) -> Array:
    """Give an array of one grid, which is wide unless it has the standard size."""
    row = Grid if size == STANDARD_SIZE else WideGrid
    rows = row.zeros()
    fill_grid(row.at(rows), size)
    return rows


def grid_for(size: int) -> Grid:
    """Give a board's geometry to Python code."""
    return Grid.at(grid_rows(size))


@compiled
def bit(grid: Grid, member: int) -> int:
    """Give the set of one cell or edge, as wide as this grid's sets."""
    return (grid.all_cells & 0 | 1) << member
