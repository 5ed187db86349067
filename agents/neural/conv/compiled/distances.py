"""The distances and their gradient. Each sweep relaxes a vector of cells at a time."""

import numpy as np

from mazemage.agents.neural.conv.compiled.matrices import LANES, add, read, write, zero
from mazemage.agents.neural.conv.compiled.operands import Grid, Tables
from mazemage.agents.neural.conv.plain import FAR, HALF_AS_NEAR, LOG_COSTS
from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.simd import Vector, any_set, inverse_root, minimum, multiply_add, where

_LOWEST, _HIGHEST = LOG_COSTS


@compiled
def _exp(logs: Vector) -> Vector:
    """Take the 16th power of Taylor's series at a 16th, which is exact enough in `LOG_COSTS`."""
    small = where(logs < _LOWEST, _LOWEST, where(logs > _HIGHEST, _HIGHEST, logs)) * (1 / 16)
    total = zero() + 1 / 5040
    for coefficient in (1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        total = multiply_add(total, small, coefficient)
    for _ in range(4):
        total = total * total
    return total


@compiled
def _inverse(positive: Vector) -> Vector:
    return inverse_root(positive * positive)


@compiled
def _write_costs(tables: Tables, grid: Grid, weights: Array) -> None:
    count = len(tables.goals)
    for distance in range(count):
        for side in range(4):
            for at in range(0, grid.sides.shape[1], LANES):
                logs, row = zero() + weights[tables.given, distance], side * (count + 1) + distance
                for fact in range(tables.given):
                    facts = read(grid.sides, 4 * fact + side, at)
                    logs = multiply_add(facts, weights[fact, distance], logs)
                costs = _exp(logs)
                write(grid.logs, row, at, logs)
                write(grid.costs, row, at, costs)
                write(grid.barred, row, at, where(read(grid.inside, side, at), costs, 2 * FAR))


@compiled
def _sweep(grid: Grid, count: int, columns: int, old: Array, new: Array) -> Vector:
    """Relax every side once. Give 0 in each lane in which no distance has fallen."""
    fallen = zero()
    for at in range(0, count * old.shape[1], LANES):
        up = read(grid.barred, 0, at) + read(old, 1, at - columns)
        right = read(grid.barred, count + 1, at) + read(old, 1, at + 1)
        down = read(grid.barred, 2 * (count + 1), at) + read(old, 1, at + columns)
        left = read(grid.barred, 3 * (count + 1), at) + read(old, 1, at - 1)
        before = read(old, 1, at)
        best = minimum(minimum(minimum(up, down), minimum(right, left)), before)
        write(new, 1, at, best)
        fallen = fallen + (before - best)
    return fallen


@compiled
def add_distance_facts(
    tables: Tables, grid: Grid, weights: Array, kept: Array, is_known: bool
) -> None:
    """Write each distance's two facts. The distances are read from `kept`, or found and kept."""
    count, width, here = len(tables.goals), grid.sides.shape[1], grid.sweeps[0]
    _write_costs(tables, grid, weights)
    for distance in range(count):
        for at in range(0, width, LANES):
            start = FAR * (1 - read(grid.planes, tables.goals[distance], at))
            write(here, distance + 1, at, read(kept, distance, at) if is_known else start)
    while not is_known:
        _sweep(grid, count, tables.columns, here, grid.sweeps[1])
        is_known = not any_set(_sweep(grid, count, tables.columns, grid.sweeps[1], here))
    for distance in range(count):
        for at in range(0, width, LANES):
            own, row = read(here, distance + 1, at), 4 * (tables.given + 2 * distance)
            write(kept, distance, at, own)
            for side in range(4):
                beside = read(here, distance + 1, at + grid.shifts[side])
                there = where(read(grid.inside, side, at), beside, own)
                detour = there + read(grid.costs, side * (count + 1) + distance, at) - own
                write(grid.sides, row + side, at, _inverse(1 + detour))
                write(grid.sides, row + 4 + side, at, HALF_AS_NEAR * _inverse(HALF_AS_NEAR + there))


@compiled
def _through_facts(tables: Tables, grid: Grid, d: Grid) -> None:
    """Write the gradients of the distances and the costs. `d.barred` marks each cell's way."""
    count, here, d_here = len(tables.goals), grid.sweeps[0], d.sweeps[0]
    for at in range(0, count * here.shape[1], LANES):
        write(d_here, 1, at, zero())
    for side in range(4):
        for distance in range(count):
            first, row = 4 * (tables.given + 2 * distance) + side, side * (count + 1) + distance
            for at in range(0, here.shape[1], LANES):
                on_way, near = read(grid.sides, first, at), read(grid.sides, first + 4, at)
                d_detour = -1 * read(d.sides, first, at) * on_way * on_way
                d_there = d_detour - read(d.sides, first + 4, at) * near * near * (1 / HALF_AS_NEAR)
                passed = d_there * read(grid.inside, side, at)
                write(d.costs, row, at, d_detour)
                write(d.logs, row, at, passed)
                add(d_here, distance + 1, at, d_there - passed - d_detour, 1)
    for at in range(0, count * here.shape[1], LANES):
        undecided = zero() + 1
        for side in range(4):
            shift, row = grid.shifts[side], side * (count + 1)
            through = read(grid.barred, row, at) + read(here, 1, at + shift)
            way = where(through > read(here, 1, at), 0, undecided)
            undecided = undecided - way
            write(d.barred, row, at, way)
            add(d_here, 1, at, read(d.logs, row, at - shift), 1)


@compiled
def _pass_on(d: Grid, count: int, columns: int, old: Array, new: Array, total: Array) -> Vector:
    """Move each cell's gradient one step along its way. Give 0 in each lane where none is left."""
    left = zero()
    for at in range(0, count * old.shape[1], LANES):
        arrived = read(d.barred, 0, at + columns) * read(old, 1, at + columns)
        for side, shift in ((1, 1), (2, columns), (3, -1)):
            way = read(d.barred, side * (count + 1), at - shift)
            arrived = multiply_add(way, read(old, 1, at - shift), arrived)
        write(new, 1, at, arrived)
        add(total, 0, at, read(old, 1, at), 1)
        left = left + (arrived != 0)
    return left


@compiled
def through_distances(
    tables: Tables, grid: Grid, weights: Array, d: Grid, d_weights: Array
) -> None:
    """From the gradient of the distances' facts, add to those of the costs' weights and inputs.

    `d_weights` has a vector for each weight, which is still to be summed.
    """
    count, width, total = len(tables.goals), grid.sides.shape[1], d.logs
    _through_facts(tables, grid, d)
    for at in range(0, count * width, LANES):
        write(total, 0, at, zero())
    for _ in range(len(tables.beside)):
        _pass_on(d, count, tables.columns, d.sweeps[0], d.sweeps[1], total)
        if not any_set(_pass_on(d, count, tables.columns, d.sweeps[1], d.sweeps[0], total)):
            break
    for side in range(4):
        for at in range(0, width, LANES):
            for distance in range(count):
                row, column = side * (count + 1) + distance, distance * LANES
                d_costs = read(d.costs, row, at) + read(d.barred, row, at) * read(
                    total, distance, at
                )
                logs = read(grid.logs, row, at)
                slope = (logs > _LOWEST) * (logs < _HIGHEST) * read(grid.costs, row, at)
                d_logs = d_costs * slope
                add(d_weights, tables.given, column, d_logs, np.float32(1))
                for fact in range(tables.given):
                    add(d_weights, fact, column, d_logs, read(grid.sides, 4 * fact + side, at))
                    add(d.sides, 4 * fact + side, at, d_logs, weights[fact, distance])
