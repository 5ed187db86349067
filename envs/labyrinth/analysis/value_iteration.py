"""Value iteration, one turn at a time, over a pawn's cell and steps left."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row, array_of
from mazemage.envs.labyrinth.grid import (
    CELLS,
    DIE,
    DIRECTIONS,
    EDGE_TOWARD,
    LONGEST_ROLL,
    NEIGHBOUR,
    OFF_BOARD,
    SIDE,
)
from mazemage.envs.labyrinth.state import Rules

ROLL_PROBABILITY = (np.bincount(DIE) / len(DIE)).astype(np.float32)
_TOLERANCE = np.float32(1e-3)
_INFINITE_COST = np.float32(1e6)

# The 36 cells are padded to 40, with margins, so that a backup is SIMD code with no branch.
LANES = 40
MARGIN = 8


class ValueIteration(Row):
    """The costs to go, and the model that they are backed up through."""

    cost: Array = array_of(np.float32, LONGEST_ROLL + 1, LANES + 2 * MARGIN)  # by steps left, cell
    bump_probability: Array = array_of(np.float32, DIRECTIONS, LANES)
    off_target: Array = array_of(np.float32, LANES)  # 0 on the target, else 1


LANE_EDGE = np.zeros((DIRECTIONS, LANES), np.uint8)
LANE_EDGE[:, :CELLS] = np.maximum(EDGE_TOWARD.T, 0)
ON_BOARD = np.zeros((DIRECTIONS, LANES), np.float32)
ON_BOARD[:, :CELLS] = NEIGHBOUR.T != OFF_BOARD
_OFF_BOARD_COST = _INFINITE_COST * (1 - ON_BOARD) * (np.arange(LANES) < CELLS)


@compiled
def fast_min(one: np.float32, other: np.float32) -> np.float32:
    """Give the minimum, without the NaN handling that keeps a loop from being vectorised."""
    return one if one < other else other


@compiled
def set_target(iteration: ValueIteration, target: int, cost: np.float32) -> None:
    """Start from terminal costs: 0 on the target, and `cost` on every other cell."""
    for cell in range(LANES):
        iteration.off_target[cell] = (cell != target) & (cell < CELLS)
        iteration.cost[0, MARGIN + cell] = cost * iteration.off_target[cell]


@compiled
def step_cost(
    iteration: ValueIteration, left: int, cell: int, direction: int, shift: int, home: float
) -> np.float32:
    """Give the cost of a step to the cell `shift` further on, where a bump costs `home`."""
    onward = iteration.cost[left - 1, MARGIN + cell + shift]
    cost: np.float32 = (
        onward
        + iteration.bump_probability[direction, cell] * (home - onward)
        + _OFF_BOARD_COST[direction, cell]
    )
    return cost


@compiled
def _fill_row(iteration: ValueIteration, left: int, home: float, stop_cost: np.float32) -> None:
    for cell in range(LANES):
        up = step_cost(iteration, left, cell, 0, -SIDE, home)
        right = step_cost(iteration, left, cell, 1, 1, home)
        down = step_cost(iteration, left, cell, 2, SIDE, home)
        back = step_cost(iteration, left, cell, 3, -1, home)
        best = fast_min(fast_min(up, right), fast_min(down, back))
        stop = iteration.cost[0, MARGIN + cell] + stop_cost
        iteration.cost[left, MARGIN + cell] = fast_min(best, stop) * iteration.off_target[cell]


@compiled
def fill_rows(iteration: ValueIteration, rules: Rules, home: float) -> None:
    """Work out each cell's cost with 1 to 4 steps left, from the costs of ending a turn."""
    stop_cost = np.float32(0) if rules.stop_early else _INFINITE_COST
    _fill_row(iteration, 1, home, stop_cost)
    _fill_row(iteration, 2, home, stop_cost)
    _fill_row(iteration, 3, home, stop_cost)
    _fill_row(iteration, 4, home, stop_cost)


@compiled
def back_up_turn(iteration: ValueIteration, rules: Rules, seat: int, turn_cost: np.float32) -> bool:
    """Back up one more turn, and tell whether that raised any cost."""
    fill_rows(iteration, rules, iteration.cost[0, MARGIN + rules.homes[seat]])
    raised = False
    for cell in range(LANES):
        cost = turn_cost * iteration.off_target[cell]
        for roll in range(1, LONGEST_ROLL + 1):
            cost += ROLL_PROBABILITY[roll] * iteration.cost[roll, MARGIN + cell]
        raised |= cost - iteration.cost[0, MARGIN + cell] > _TOLERANCE
        iteration.cost[0, MARGIN + cell] = cost
    return raised
