"""What one state of knowledge says about getting around. Each table is made when first needed."""

import numpy as np

from mazemage.envs.core.compiler import Row, compiled, layout
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import has
from mazemage.envs.labyrinth.grid import CELLS, DIRECTIONS, EDGES, LONGEST_ROLL, MAX_PLAYERS, SIDE
from mazemage.envs.labyrinth.hunches import CIRCUIT, copy_circuit, guess_walls, learn
from mazemage.envs.labyrinth.sweeps import (
    LANE_EDGE,
    LANES,
    MARGIN,
    ON_BOARD,
    SWEEP,
    aim,
    lesser,
    sweep_turn,
)

TURNS = 6
"""How many turns of a race are followed."""
_STEP_WORTH = np.float32(0.85)
CHART = layout(
    ("circuit", CIRCUIT),
    ("chances", np.float32, (EDGES,)),
    ("sweep", SWEEP),
    ("carry", np.float32, (DIRECTIONS, LANES)),  # what a step leaves of nearness
    ("doubt", np.float32, (LANES,)),  # how much is unknown round each cell
    ("target", np.int64),
    ("timed", np.int64),  # the seats whose `late` is made for that target
    ("late", np.float32, (MAX_PLAYERS, TURNS, LANES)),  # the chance not to be there after a turn
    ("spread", np.int64),  # the cells whose `nearness` is made
    ("nearness", np.float32, (CELLS, LANES)),
    ("valued", np.int64),  # the cells whose `values` is made
    ("values", np.float64, (CELLS,)),  # of ending the turn on each cell
)


def draw_chart(chart: Row, basis: Row, rules: Row, walls: int, crossed: int) -> int:
    """Begin a chart of these known edges, from a circuit that knows no more. It may be its own."""
    copy_circuit(chart.circuit, basis)
    learn(chart.circuit, walls, crossed)
    guess_walls(chart.circuit, rules, chart.chances)
    chart.target, chart.timed, chart.spread, chart.valued = NOTHING, 0, 0, 0
    for row in range(LONGEST_ROLL + 1):
        for at in range(LANES + 2 * MARGIN):
            chart.sweep.cost[row, at] = 0
    for cell in range(LANES):
        chart.doubt[cell] = 0
    for direction in range(DIRECTIONS):
        for cell in range(LANES):
            chart.sweep.risk[direction, cell] = chart.chances[LANE_EDGE[direction, cell]]
        for cell in range(LANES):
            risk = chart.sweep.risk[direction, cell]
            passes = (np.float32(1) - risk) * ON_BOARD[direction, cell]
            chart.carry[direction, cell] = _STEP_WORTH * passes
            chart.doubt[cell] += risk * passes
    return 0


@compiled
def time_arrival(chart: Row, rules: Row, seat: int, target: int) -> None:
    """Make a seat's `late`: its best chances from each cell, racing alone."""
    if chart.target != target:
        chart.target, chart.timed = target, 0
    if not has(chart.timed, seat):
        chart.timed |= 1 << seat
        aim(chart.sweep, target, np.float32(1))
        for turn in range(TURNS):
            sweep_turn(chart.sweep, rules, seat, np.float32(0))
            for cell in range(LANES):
                chart.late[seat, turn, cell] = chart.sweep.cost[0, MARGIN + cell]


@compiled
def _widen(chart: Row, old: int, new: int) -> bool:
    """Spread by one step, between two rows of the sweep, which hold minus the nearness."""
    rows, carry, changed = chart.sweep.cost, chart.carry, False
    for cell in range(LANES):
        at = MARGIN + cell
        upright = lesser(
            carry[0, cell] * rows[old, at - SIDE], carry[2, cell] * rows[old, at + SIDE]
        )
        sideways = lesser(carry[1, cell] * rows[old, at + 1], carry[3, cell] * rows[old, at - 1])
        best = lesser(upright, sideways)
        changed |= best < rows[old, at]
        rows[new, at] = lesser(best, rows[old, at])
    return changed


@compiled
def spread_from(chart: Row, source: int) -> None:
    """Make a cell's `nearness`: the best path's chance to be open, less a share for each step."""
    if not has(chart.spread, source):
        chart.spread |= 1 << source
        for cell in range(LANES):
            chart.sweep.cost[0, MARGIN + cell] = -np.float32(cell == source)
        while _widen(chart, 0, 1) and _widen(chart, 1, 0):
            pass
        for cell in range(LANES):
            chart.nearness[source, cell] = -chart.sweep.cost[0, MARGIN + cell]
