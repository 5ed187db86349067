"""What the estimated walls mean for a pawn: each step's risk, and how near two cells are."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row, array_of
from mazemage.envs.labyrinth.analysis.value_iteration import (
    LANE_EDGE,
    LANES,
    MARGIN,
    ON_BOARD,
    ValueIteration,
    fast_min,
)
from mazemage.envs.labyrinth.analysis.wall_priors import Circuit, estimate_walls
from mazemage.envs.labyrinth.grid import DIRECTIONS
from mazemage.envs.labyrinth.standard import EDGES, SIDE
from mazemage.envs.labyrinth.state import Rules


class WallModel(Row):
    """The wall probabilities for one set of known edges."""

    iteration: ValueIteration
    circuit: Circuit
    wall_probabilities: Array = array_of(np.float32, EDGES)
    decay: Array = array_of(np.float32, DIRECTIONS, LANES)  # the factor on nearness for each step
    uncertainty: Array = array_of(np.float32, LANES)  # how much is unknown round each cell


@compiled
def weigh_steps(model: WallModel, rules: Rules, step_discount: np.float32) -> None:
    """Fill in the model from its circuit."""
    estimate_walls(model.circuit, rules, model.wall_probabilities)
    bump = model.iteration.bump_probability
    for cell in range(LANES):
        model.uncertainty[cell] = 0
    for direction in range(DIRECTIONS):
        for cell in range(LANES):
            bump[direction, cell] = model.wall_probabilities[LANE_EDGE[direction, cell]]
        for cell in range(LANES):
            passes = (np.float32(1) - bump[direction, cell]) * ON_BOARD[direction, cell]
            model.decay[direction, cell] = step_discount * passes
            model.uncertainty[cell] += bump[direction, cell] * passes


@compiled
def spread_one_step(model: WallModel, old: int, new: int) -> bool:
    """Spread minus the nearness between two rows of `iteration.cost`. Tell whether it changed."""
    rows, decay, changed = model.iteration.cost, model.decay, False
    for cell in range(LANES):
        at = MARGIN + cell
        up, down = decay[0, cell] * rows[old, at - SIDE], decay[2, cell] * rows[old, at + SIDE]
        right, left = decay[1, cell] * rows[old, at + 1], decay[3, cell] * rows[old, at - 1]
        best = fast_min(fast_min(up, down), fast_min(right, left))
        changed |= best < rows[old, at]
        rows[new, at] = fast_min(best, rows[old, at])
    return changed
