"""What the compiled functions take, and the room that one game at a time passes through."""

from typing import NamedTuple

import numpy as np

from mazemage.agents.neural.conv.compiled.matrices import LANES, padded, zeros
from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled


class Tables(NamedTuple):
    """A `Board`, and the network's sizes."""

    plane_indexes: Array
    side_indexes: Array
    signs: Array
    number_indexes: Array
    beside: Array
    offsets: Array
    goals: Array
    columns: int
    marks: int
    channels: int
    given: int
    """How many facts a side has before the distances add theirs."""


class Matrices(NamedTuple):
    """`Weights`, or their gradients, padded and with a row for each input."""

    spread: Array
    embed: Array
    gate: Array
    layers: Array
    cost: Array


class Grid(NamedTuple):
    """One game's whole board. A row runs over the cells."""

    planes: Array
    shares: Array
    """The planes, each divided by its sum, with a row for each cell."""
    sides: Array
    """A row for each side of each fact."""
    inside: Array
    """For each side, 0 on the rim."""
    shifts: Array
    """For each side, how far along a row the neighbour lies."""
    logs: Array
    """For each side, a row for each distance and then a margin. So are the next two."""
    costs: Array
    barred: Array
    """The costs, but too high to pay across the rim."""
    sweeps: Array
    """Two matrices with a row for each distance, after a margin of one row."""


class Field(NamedTuple):
    """The receptive field of the cells that the heads read. A row is one cell, nearest first."""

    cells: Array
    rows: Array
    """Each cell's row, or -1."""
    beside: Array
    """The row of each side's neighbour. Across the rim, a row that stays 0."""
    counts: Array
    """How many rows the input and each layer need."""
    places: Array
    """The rows of the marks, and of the cells beside the first."""
    present: Array
    inputs: Array
    facts: Array
    """Four rows for each cell, as in `gates`."""
    gates: Array
    stack: Array
    """Each layer's input: the channels, 1, then the gated sum of the neighbours."""


@compiled
def fact_count(tables: Tables) -> int:
    """Count a side's facts."""
    return tables.given + 2 * len(tables.goals)


@compiled
def plane_count(tables: Tables) -> int:
    """Count the planes."""
    return len(tables.plane_indexes) // len(tables.beside)


@compiled
def spread_count(tables: Tables) -> int:
    """Count the planes that a kernel spreads."""
    return 0 if len(tables.goals) else plane_count(tables)


@compiled
def inner_sides(tables: Tables) -> int:
    """Count the sides that are not on the rim."""
    cells = len(tables.beside)
    return 4 * cells - 2 * (tables.columns + cells // tables.columns)


@compiled
def new_grid(tables: Tables) -> Grid:
    """Make room for a board."""
    cells, planes, distances = len(tables.beside), plane_count(tables), len(tables.goals)
    inside, by_side = zeros(1, 4, cells)[0], zeros(3, 4 * (distances + 1), cells)
    for cell in range(cells):
        for side in range(4):
            inside[side, cell] = tables.beside[cell, side] != cell
    return Grid(
        zeros(1, planes, cells)[0],
        zeros(1, cells, planes)[0],
        zeros(1, 4 * fact_count(tables), cells)[0],
        inside,
        np.array((-tables.columns, 1, tables.columns, -1)),
        by_side[0],
        by_side[1],
        by_side[2],
        zeros(2, distances, cells),
    )


@compiled
def new_field(tables: Tables, layers: int) -> Field:
    """Make room for a receptive field as large as the board."""
    cells, facts, width = len(tables.beside), fact_count(tables), tables.channels
    return Field(
        np.zeros(cells + 1, np.int64),
        np.zeros(cells, np.int64),
        np.zeros(4 * cells, np.int64),
        np.zeros(layers + 1, np.int64),
        np.zeros(tables.marks + 4, np.int64),
        np.zeros(tables.marks + 4, np.float32),
        zeros(1, cells, plane_count(tables) + spread_count(tables) + facts + LANES)[0],
        zeros(1, 4 * cells, facts + 1)[0],
        zeros(1, 4 * cells, width)[0],
        zeros(layers + 1, cells, width + 1 + padded(width)),
    )
