"""Distances and arrival times under one set of known edges. Each is computed when first needed."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled, compiled_separately
from mazemage.envs.engine.rows import Row, array_of
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.labyrinth.analysis.value_iteration import (
    LANE_EDGE,
    LANES,
    MARGIN,
    ON_BOARD,
    ValueIteration,
    back_up_turns,
    fast_min,
    set_target,
)
from mazemage.envs.labyrinth.analysis.wall_priors import (
    Circuit,
    add_known_edges,
    copy_circuit,
    estimate_walls,
)
from mazemage.envs.labyrinth.grid import CELLS, DIRECTIONS, EDGES, LONGEST_ROLL, MAX_PLAYERS, SIDE
from mazemage.envs.labyrinth.state import Rules

TURNS = 6
"""How many turns of a race are followed."""
_STEP_DISCOUNT = np.float32(0.85)


class DistanceMap(Row):
    """Wall probabilities, arrival times and nearness, for one set of known edges."""

    circuit: Circuit
    wall_probabilities: Array = array_of(np.float32, EDGES)
    iteration: ValueIteration
    decay: Array = array_of(np.float32, DIRECTIONS, LANES)  # the factor on nearness for each step
    uncertainty: Array = array_of(np.float32, LANES)  # how much is unknown round each cell
    target: int
    arrivals_made: int  # the seats whose `not_arrived` is made for that target
    not_arrived: Array = array_of(
        np.float32, MAX_PLAYERS, TURNS, LANES
    )  # P(not there after a turn)
    spread: int  # the cells whose `nearness` is made
    nearness: Array = array_of(np.float32, CELLS, LANES)
    values_made: int  # the cells whose `values` is made
    values: Array = array_of(np.float64, CELLS)  # of ending the turn on each cell


@compiled_separately
def start_distance_map(
    distance_map: DistanceMap, basis: Circuit, rules: Rules, walls: int, crossed: int
) -> None:
    """Start a map of these known edges, from a circuit of a subset of them, perhaps its own."""
    copy_circuit(distance_map.circuit, basis)
    add_known_edges(distance_map.circuit, walls, crossed)
    estimate_walls(distance_map.circuit, rules, distance_map.wall_probabilities)
    (
        distance_map.target,
        distance_map.arrivals_made,
        distance_map.spread,
        distance_map.values_made,
    ) = (
        NOTHING,
        0,
        0,
        0,
    )
    for row in range(LONGEST_ROLL + 1):
        for at in range(LANES + 2 * MARGIN):
            distance_map.iteration.cost[row, at] = 0
    for cell in range(LANES):
        distance_map.uncertainty[cell] = 0
    for direction in range(DIRECTIONS):
        for cell in range(LANES):
            distance_map.iteration.bump_probability[direction, cell] = (
                distance_map.wall_probabilities[LANE_EDGE[direction, cell]]
            )
        for cell in range(LANES):
            bump_probability = distance_map.iteration.bump_probability[direction, cell]
            passes = (np.float32(1) - bump_probability) * ON_BOARD[direction, cell]
            distance_map.decay[direction, cell] = _STEP_DISCOUNT * passes
            distance_map.uncertainty[cell] += bump_probability * passes


@compiled
def time_arrival(distance_map: DistanceMap, rules: Rules, seat: int, target: int) -> None:
    """Compute a seat's `not_arrived` from each cell, for the fastest play with no opponent."""
    if distance_map.target != target:
        distance_map.target, distance_map.arrivals_made = target, 0
    if not has(distance_map.arrivals_made, seat):
        distance_map.arrivals_made |= 1 << seat
        set_target(distance_map.iteration, target, np.float32(1))
        for turn in range(TURNS):
            back_up_turns(distance_map.iteration, rules, seat, 0, 1)
            for cell in range(LANES):
                distance_map.not_arrived[seat, turn, cell] = distance_map.iteration.cost[
                    0, MARGIN + cell
                ]


@compiled
def _spread_one_step(distance_map: DistanceMap, old: int, new: int) -> bool:
    """Spread by one step, between two rows of `iteration.cost`, which hold minus the nearness."""
    rows, decay, changed = distance_map.iteration.cost, distance_map.decay, False
    for cell in range(LANES):
        at = MARGIN + cell
        upright = fast_min(
            decay[0, cell] * rows[old, at - SIDE], decay[2, cell] * rows[old, at + SIDE]
        )
        sideways = fast_min(decay[1, cell] * rows[old, at + 1], decay[3, cell] * rows[old, at - 1])
        best = fast_min(upright, sideways)
        changed |= best < rows[old, at]
        rows[new, at] = fast_min(best, rows[old, at])
    return changed


@compiled
def spread_from(distance_map: DistanceMap, source: int) -> None:
    """Compute a cell's `nearness`: the most, over paths, of P(open) x _STEP_DISCOUNT ** length."""
    if not has(distance_map.spread, source):
        distance_map.spread |= 1 << source
        for cell in range(LANES):
            distance_map.iteration.cost[0, MARGIN + cell] = -np.float32(cell == source)
        while _spread_one_step(distance_map, 0, 1) and _spread_one_step(distance_map, 1, 0):
            pass
        for cell in range(LANES):
            distance_map.nearness[source, cell] = -distance_map.iteration.cost[0, MARGIN + cell]
