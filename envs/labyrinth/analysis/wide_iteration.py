"""The turns to a target on a board of any size, by the backups of `value_iteration.py`."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import array_of
from mazemage.envs.engine.simd import any_set, load, minimum, store
from mazemage.envs.labyrinth.analysis.paths import cells_with_way, passages
from mazemage.envs.labyrinth.analysis.value_iteration import (
    INFINITE_COST,
    ROLL_PROBABILITY,
    TOLERANCE,
    ValueIteration,
    cost_at,
    store_cells,
)
from mazemage.envs.labyrinth.grid import DIRECTIONS, LONGEST_ROLL, MAX_CELLS, Grid, bit
from mazemage.envs.labyrinth.state import Public, Rules, grid_of

_LANES = _MARGIN = 16
_WIDTH = MAX_CELLS + 2 * _MARGIN


class WideIteration(ValueIteration):
    """`ValueIteration` with room for the largest board."""

    cost: Array = array_of(np.float32, LONGEST_ROLL + 1, _WIDTH)
    bump_probability: Array = array_of(np.float32, DIRECTIONS, MAX_CELLS)
    off_target: Array = array_of(np.float32, MAX_CELLS)
    off_board: Array = array_of(
        np.float32, DIRECTIONS, MAX_CELLS
    )  # a cost, for a step over the rim


@compiled
def _one_more_step(
    iteration: WideIteration, grid: Grid, rules: Rules, left: int, home: float
) -> None:
    """Give each cell its least `step_cost`, or the cost of stopping if that is allowed and less."""
    cost, shifts = iteration.cost, (-grid.size, 1, grid.size, -1)
    for cell in range(0, grid.cells, _LANES):
        at = _MARGIN + cell
        best = load(cost, at, _LANES) + (np.float32(0) if rules.stop_early else INFINITE_COST)
        for direction in range(DIRECTIONS):
            onward = load(cost, (left - 1) * _WIDTH + at + shifts[direction], _LANES)
            side = direction * MAX_CELLS + cell
            step = onward + load(iteration.bump_probability, side, _LANES) * (home - onward)
            best = minimum(best, step + load(iteration.off_board, side, _LANES))
        store(cost, left * _WIDTH + at, best * load(iteration.off_target, cell, _LANES))


@compiled
def count_wide_turns(iteration: WideIteration, game: Public, rules: Rules, most: int) -> None:
    """Find the player's expected turns to the target from each cell, up to `most`."""
    grid = grid_of(rules)
    iteration.cost.fill(0)
    iteration.off_target.fill(0)
    iteration.off_board.fill(INFINITE_COST)
    store_cells(iteration.off_target, grid.all_cells & ~bit(grid, game.target), np.float32(1))
    ways = passages(grid, grid.all_edges)
    for direction in range(DIRECTIONS):
        store_cells(iteration.off_board[direction], cells_with_way(ways, direction), np.float32(0))
    for _ in range(most):
        home, rises = cost_at(iteration, 0, rules.homes[game.player]), False
        for left in range(1, LONGEST_ROLL + 1):
            _one_more_step(iteration, grid, rules, left, home)
        for cell in range(0, grid.cells, _LANES):
            at, ending = _MARGIN + cell, load(iteration.off_target, cell, _LANES)
            for roll in range(1, LONGEST_ROLL + 1):
                row = load(iteration.cost, roll * _WIDTH + at, _LANES)
                ending = ending + ROLL_PROBABILITY[roll] * row
            rises |= any_set(ending - load(iteration.cost, at, _LANES) > TOLERANCE)
            store(iteration.cost, at, ending)
        if not rises:
            break
