"""Value iteration, one turn at a time, over a pawn's cell and steps left.

This form keeps the standard board in SIMD registers. `wide_iteration.py` has the one for any size.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled, compiled_separately
from mazemage.envs.engine.rows import Row, array_of
from mazemage.envs.engine.simd import (
    Vector,
    any_set,
    bit_values,
    load,
    minimum,
    shuffler,
    store,
    where,
)
from mazemage.envs.labyrinth.grid import DIE, DIRECTIONS, LONGEST_ROLL, OFF_BOARD
from mazemage.envs.labyrinth.standard import ALL_CELLS, CELLS, EDGE_TOWARD, NEIGHBOUR, SIDE
from mazemage.envs.labyrinth.state import Rules

ROLL_PROBABILITY = (np.bincount(DIE) / len(DIE)).astype(np.float32)
TOLERANCE = np.float32(1e-3)
INFINITE_COST = np.float32(1e6)

# The 36 cells are padded to 40, with margins, so that loops over them are SIMD code with no branch.
LANES = 40
MARGIN = 8
_WIDTH = LANES + 2 * MARGIN


class ValueIteration(Row):
    """The costs to go, and the model that they are backed up through."""

    cost: Array = array_of(np.float32, LONGEST_ROLL + 1, _WIDTH)  # by steps left, cell
    bump_probability: Array = array_of(np.float32, DIRECTIONS, LANES)
    off_target: Array = array_of(np.float32, LANES)  # 0 on the target, else 1


LANE_EDGE = np.zeros((DIRECTIONS, LANES), np.uint8)
LANE_EDGE[:, :CELLS] = np.maximum(EDGE_TOWARD.T, 0)
ON_BOARD = np.zeros((DIRECTIONS, LANES), np.float32)
ON_BOARD[:, :CELLS] = NEIGHBOUR.T != OFF_BOARD


@compiled
def fast_min(one: np.float32, other: np.float32) -> np.float32:
    """Give the minimum, without the NaN handling that keeps a loop from being vectorised."""
    return one if one < other else other


@compiled
def set_target(iteration: ValueIteration, target: int, cost: np.float32) -> None:
    """Start from terminal costs: 0 on the target, and `cost` on every other cell."""
    off_target = bit_values(ALL_CELLS & ~(1 << target), LANES)
    store(iteration.off_target, 0, off_target)
    store(iteration.cost, MARGIN, cost * off_target)


@compiled
def store_cells(array: Array, cells: int, value: np.float32) -> None:
    """Give the cells of a set this value in a row of lanes, and leave the others."""
    for at in range(0, len(array), 8):
        store(array, at, where(bit_values(cells, 8), value, load(array, at, 8)))
        cells >>= 8


@compiled
def cost_at(iteration: ValueIteration, left: int, cell: int) -> float:
    """Give the cost to go from a cell, with so many steps left."""
    margin = (iteration.cost.shape[1] - len(iteration.off_target)) // 2
    cost: float = iteration.cost[left, margin + cell]
    return cost


@compiled
def step_cost(
    iteration: ValueIteration, left: int, cell: int, direction: int, shift: int, home: float
) -> np.float32:
    """Give the cost of a legal step to the cell `shift` further on, where a bump costs `home`."""
    onward = cost_at(iteration, left - 1, cell + shift)
    cost: np.float32 = onward + iteration.bump_probability[direction, cell] * (home - onward)
    return cost


# In a vector, each row of the board is padded to 8 lanes, and rows n and n + 3 share a register.
# Most steps up or down then move no data.
_LANE_AT = np.arange(SIDE * 8).reshape(3, 2, 8).swapaxes(0, 1).reshape(SIDE, 8)
_LANE_OF = _LANE_AT[:, :SIDE].flatten()
_CELL_IN = {int(lane): cell for cell, lane in enumerate(_LANE_OF)}
_in_lanes = shuffler([_CELL_IN.get(lane) for lane in range(_LANE_AT.size)], 0)
_in_cells = shuffler(_LANE_OF.tolist(), 0)


def _neighbours(down: int, right: int) -> Callable[[Vector], Vector]:
    """Make a function that gives each cell the cost of the one so far off. Padding has none."""
    sources: list[int | None] = [None] * _LANE_AT.size
    for (row, column), lane in np.ndenumerate(_LANE_AT):
        if 0 <= row + down < SIDE and (not right or 0 <= column + right < SIDE):
            sources[lane] = int(_LANE_AT[row + down, column + right])
    return shuffler(sources, float(INFINITE_COST))


_above, _to_right = _neighbours(-1, 0), _neighbours(0, 1)
_below, _to_left = _neighbours(1, 0), _neighbours(0, -1)
_Four = tuple[Vector, Vector, Vector, Vector]


class _Model(NamedTuple):
    """What a backup reads."""

    bump: _Four
    off_target: Vector
    stop_early: bool


@compiled
def _read(array: Array, start: int) -> Vector:
    return _in_lanes(load(array, start, CELLS))


@compiled
def _write_row(iteration: ValueIteration, left: int, costs: Vector) -> None:
    store(iteration.cost, left * _WIDTH + MARGIN, _in_cells(costs))


@compiled
def _model(iteration: ValueIteration, rules: Rules) -> _Model:
    bump = iteration.bump_probability
    sides = _read(bump, 0), _read(bump, LANES), _read(bump, 2 * LANES), _read(bump, 3 * LANES)
    return _Model(sides, _read(iteration.off_target, 0), rules.stop_early)


@compiled
def _one_more_step(model: _Model, onward: Vector, ending: Vector, home: float) -> Vector:
    """Give each cell's least `step_cost`, or the cost of stopping if that is allowed and less."""
    # An edge is as risky one way as the other, so each step is costed at the cell that it enters.
    (up, right, down, left), loss = model.bump, home - onward
    vertical = minimum(_above(onward + down * loss), _below(onward + up * loss))
    best = minimum(
        vertical, minimum(_to_right(onward + left * loss), _to_left(onward + right * loss))
    )
    return where(model.off_target, minimum(best, ending) if model.stop_early else best, 0)


@compiled
def _rows(model: _Model, ending: Vector, home: float) -> _Four:
    one = _one_more_step(model, ending, ending, home)
    two = _one_more_step(model, one, ending, home)
    three = _one_more_step(model, two, ending, home)
    return one, two, three, _one_more_step(model, three, ending, home)


@compiled
def _write_rows(iteration: ValueIteration, rows: _Four) -> None:
    for left in range(1, LONGEST_ROLL + 1):
        _write_row(iteration, left, rows[left - 1])


@compiled
def fill_rows(iteration: ValueIteration, rules: Rules, home: float) -> None:
    """Work out each cell's cost with 1 to 4 steps left, from the costs of ending a turn."""
    _write_rows(iteration, _rows(_model(iteration, rules), _read(iteration.cost, MARGIN), home))


@compiled_separately
def back_up_turns(
    iteration: ValueIteration, rules: Rules, seat: int, turn_cost: int, most: int
) -> None:
    """Back up one more turn, and go on for `most` turns in all or until one raises no cost."""
    model, ending = _model(iteration, rules), _read(iteration.cost, MARGIN)
    for_turn, home = turn_cost * model.off_target, _LANE_OF[rules.homes[seat]]
    while True:
        rows = _rows(model, ending, ending[home])
        earlier, ending = ending, for_turn
        for roll in range(1, LONGEST_ROLL + 1):
            ending = ending + ROLL_PROBABILITY[roll] * rows[roll - 1]
        most -= 1
        if most <= 0 or not any_set(ending - earlier > TOLERANCE):
            break
    _write_row(iteration, 0, ending)
    _write_rows(iteration, rows)
