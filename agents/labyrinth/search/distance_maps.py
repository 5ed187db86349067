"""Distances and arrival times under one set of known edges. Each is computed when first needed."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled, compiled_separately
from mazemage.envs.engine.rows import array_of
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.labyrinth.analysis.value_iteration import (
    LANES,
    MARGIN,
    back_up_turns,
    set_target,
)
from mazemage.envs.labyrinth.analysis.wall_model import WallModel, spread_one_step, weigh_steps
from mazemage.envs.labyrinth.analysis.wall_priors import Circuit, add_known_edges, copy_circuit
from mazemage.envs.labyrinth.grid import LONGEST_ROLL, MAX_PLAYERS
from mazemage.envs.labyrinth.standard import CELLS
from mazemage.envs.labyrinth.state import Rules

TURNS = 6
"""How many turns of a race are followed."""
_STEP_DISCOUNT = np.float32(0.85)


class DistanceMap(WallModel):
    """Arrival times and nearness, for one set of known edges."""

    target: int
    arrivals_made: int  # the seats whose `not_arrived` is made for that target
    not_arrived: Array = array_of(np.float32, MAX_PLAYERS, TURNS, LANES)  # its probability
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
    weigh_steps(distance_map, rules, _STEP_DISCOUNT)
    distance_map.target = NOTHING
    distance_map.arrivals_made = distance_map.spread = distance_map.values_made = 0
    for row in range(LONGEST_ROLL + 1):
        for at in range(LANES + 2 * MARGIN):
            distance_map.iteration.cost[row, at] = 0


@compiled
def time_arrival(distance_map: DistanceMap, rules: Rules, seat: int, target: int) -> None:
    """Compute a seat's `not_arrived` from each cell, for the fastest play with no opponent."""
    if distance_map.target != target:
        distance_map.target, distance_map.arrivals_made = target, 0
    if not has(distance_map.arrivals_made, seat):
        distance_map.arrivals_made |= 1 << seat
        iteration = distance_map.iteration
        set_target(iteration, target, np.float32(1))
        for turn in range(TURNS):
            back_up_turns(iteration, rules, seat, 0, 1)
            for cell in range(LANES):
                distance_map.not_arrived[seat, turn, cell] = iteration.cost[0, MARGIN + cell]


@compiled
def spread_from(distance_map: DistanceMap, source: int) -> None:
    """Compute a cell's `nearness`: the most, over paths, of P(open) x _STEP_DISCOUNT ** length."""
    if not has(distance_map.spread, source):
        distance_map.spread |= 1 << source
        for cell in range(LANES):
            distance_map.iteration.cost[0, MARGIN + cell] = -np.float32(cell == source)
        while spread_one_step(distance_map, 0, 1) and spread_one_step(distance_map, 1, 0):
            pass
        for cell in range(LANES):
            distance_map.nearness[source, cell] = -distance_map.iteration.cost[0, MARGIN + cell]
