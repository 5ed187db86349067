"""One turn of dynamic programming over a pawn's cell and steps left."""

import numpy as np

from mazemage.envs.core.compiler import Row, compiled, layout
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

ROLL_CHANCE = (np.bincount(DIE) / len(DIE)).astype(np.float32)
_SETTLED = np.float32(1e-3)
_NEVER = np.float32(1e6)

# Rows are whole vectors long, with margins, so that a sweep has no branch and no remainder.
LANES = 40
MARGIN = 8
SWEEP = layout(
    ("cost", np.float32, (LONGEST_ROLL + 1, LANES + 2 * MARGIN)),  # by steps left, then cell
    ("risk", np.float32, (DIRECTIONS, LANES)),  # the chance that a step is a bump
    ("going", np.float32, (LANES,)),  # 0 on the target, else 1
)
LANE_EDGE = np.zeros((DIRECTIONS, LANES), np.uint8)
LANE_EDGE[:, :CELLS] = np.maximum(EDGE_TOWARD.T, 0)
ON_BOARD = np.zeros((DIRECTIONS, LANES), np.float32)
ON_BOARD[:, :CELLS] = NEIGHBOUR.T != OFF_BOARD
_BARRED = _NEVER * (1 - ON_BOARD) * (np.arange(LANES) < CELLS)


@compiled
def lesser(one: np.float32, other: np.float32) -> np.float32:
    """Be `min`, without the care for NaNs that keeps a loop from being vectorised."""
    return one if one < other else other


@compiled
def aim(sweep: Row, target: int, cost: np.float32) -> None:
    """Start afresh, from a last turn after which it costs so much not to be on the target."""
    for cell in range(LANES):
        sweep.going[cell] = (cell != target) & (cell < CELLS)
        sweep.cost[0, MARGIN + cell] = cost * sweep.going[cell]


@compiled
def step_cost(sweep: Row, left: int, cell: int, direction: int, shift: int, home: float) -> Row:
    """Give the cost of a step to the cell `shift` further on, where a bump costs `home`."""
    onward = sweep.cost[left - 1, MARGIN + cell + shift]
    return onward + sweep.risk[direction, cell] * (home - onward) + _BARRED[direction, cell]


@compiled
def _fill_row(sweep: Row, left: int, home: float, stop_cost: np.float32) -> None:
    for cell in range(LANES):
        up = step_cost(sweep, left, cell, 0, -SIDE, home)
        right = step_cost(sweep, left, cell, 1, 1, home)
        down = step_cost(sweep, left, cell, 2, SIDE, home)
        back = step_cost(sweep, left, cell, 3, -1, home)
        best = lesser(lesser(up, right), lesser(down, back))
        stop = sweep.cost[0, MARGIN + cell] + stop_cost
        sweep.cost[left, MARGIN + cell] = lesser(best, stop) * sweep.going[cell]


@compiled
def fill_rows(sweep: Row, rules: Row, home: float) -> None:
    """Work out each cell's cost with 1 to 4 steps left, from the costs of ending a turn."""
    stop_cost = np.float32(0) if rules.stop_early else _NEVER
    _fill_row(sweep, 1, home, stop_cost)
    _fill_row(sweep, 2, home, stop_cost)
    _fill_row(sweep, 3, home, stop_cost)
    _fill_row(sweep, 4, home, stop_cost)


@compiled
def sweep_turn(sweep: Row, rules: Row, seat: int, turn_cost: np.float32) -> bool:
    """Look one turn further, and tell whether that raised any cost."""
    fill_rows(sweep, rules, sweep.cost[0, MARGIN + rules.homes[seat]])
    raised = False
    for cell in range(LANES):
        cost = turn_cost * sweep.going[cell]
        for roll in range(1, LONGEST_ROLL + 1):
            cost += ROLL_CHANCE[roll] * sweep.cost[roll, MARGIN + cell]
        raised |= cost - sweep.cost[0, MARGIN + cell] > _SETTLED
        sweep.cost[0, MARGIN + cell] = cost
    return raised
