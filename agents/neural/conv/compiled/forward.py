"""The forward pass, a game at a time, on just those cells that reach the heads."""

import numpy as np

from mazemage.agents.neural.conv.compiled.distances import add_distance_facts
from mazemage.agents.neural.conv.compiled.matrices import (
    LANES,
    TILE,
    multiply,
    number,
    read,
    write,
    zero,
)
from mazemage.agents.neural.conv.compiled.operands import (
    Field,
    Grid,
    Matrices,
    Tables,
    fact_count,
    inner_sides,
    new_field,
    new_grid,
    plane_count,
    spread_count,
)
from mazemage.common.arrays import Array
from mazemage.envs.engine.borrowing import borrowed
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.simd import inverse_root, load, multiply_add, store


@compiled
def side_fact(tables: Tables, observation: Array, at: int) -> np.float32:
    """Give one value of `Board.sides`."""
    value = number(observation, number(tables.side_indexes, at)) * number(tables.signs, at)
    return max(value, np.float32(0))


@compiled
def _load_grid(tables: Tables, observation: Array, memory: Array, grid: Grid) -> None:
    cells, planes = len(tables.beside), plane_count(tables)
    for plane in range(planes):
        for cell in range(cells):
            index = number(tables.plane_indexes, plane * cells + cell)
            grid.planes[plane, cell] = number(observation, index)
    for plane in range(spread_count(tables)):
        for cell in range(cells):
            grid.shares[cell, plane] = grid.planes[plane, cell]
    for at in range(0, spread_count(tables), LANES):
        total = zero()
        for cell in range(cells):
            total = total + read(grid.shares, cell, at)
        root = inverse_root(multiply_add(total < 1, 1 - total, total))
        for cell in range(cells):
            write(grid.shares, cell, at, read(grid.shares, cell, at) * (root * root))
    for row in range(4 * tables.given):
        if len(memory):
            for cell in range(cells):
                grid.sides[row, cell] = number(memory, row * cells + cell)
        else:
            for cell in range(cells):
                grid.sides[row, cell] = side_fact(tables, observation, row * cells + cell)


@compiled
def _include(field: Field, cell: int, count: int) -> int:
    """Give a cell the next row unless it has one, and count the rows."""
    row = number(field.rows, cell)
    field.cells[np.uint64(count)] = cell
    field.rows[np.uint64(cell)] = count if row < 0 else row
    return count + int(row < 0)


@compiled
def _find_field(tables: Tables, grid: Grid, field: Field) -> None:
    """Search breadth first from the places that the heads read, one step for each layer."""
    cells, count, done = len(tables.beside), 0, 0
    field.rows.fill(-1)
    for place in range(len(field.places)):
        if place < tables.marks:
            cell = 0
            for other in range(cells):
                cell = other if grid.planes[place, other] > grid.planes[place, cell] else cell
            field.present[place] = grid.planes[place, cell]
        else:
            cell = tables.beside[field.cells[0], place - tables.marks]
            field.present[place] = field.present[0]
        if field.present[place] or not place:
            count = _include(field, cell, count)
        field.places[place] = max(field.rows[cell], 0)
    for layer in range(len(field.counts) - 1, 0, -1):
        field.counts[layer] = count
        for at in range(4 * done, 4 * count):
            cell = number(field.cells, at >> 2)
            other = number(tables.beside, 4 * cell + (at & 3))
            count = _include(field, other, count)
            field.beside[at] = cells + TILE - 1 if other == cell else number(field.rows, other)
        done = field.counts[layer]
    field.counts[0] = count


@compiled
def _write_inputs(tables: Tables, grid: Grid, spread: Array, field: Field) -> None:
    cells, planes, facts = len(tables.beside), plane_count(tables), fact_count(tables)
    count, width, spreads = field.counts[0], grid.sides.shape[1], spread_count(tables)
    for row in range(count):
        cell = field.cells[row]
        for plane in range(planes):
            field.inputs[row, plane] = number(grid.planes, plane * width + cell)
        for at in range(0, spreads, LANES):
            even = odd = zero()
            for other in range(0, cells, 2):
                place, last = cell * cells + other, min(other + 1, cells - 1) - other
                first = read(spread, number(tables.offsets, place), at)
                second = read(spread, number(tables.offsets, place + last), at)
                even = multiply_add(first, read(grid.shares, other, at), even)
                odd = multiply_add(second, read(grid.shares, other + 1, at), odd)
            write(field.inputs, row, planes + at, even + odd)
        for fact in range(facts):
            total = np.float32(0)
            for side in range(4):
                value = number(grid.sides, (4 * fact + side) * width + cell)
                field.facts[4 * row + side, fact] = value
                total += value
            field.inputs[row, np.uint64(planes + spreads + fact)] = total
        field.inputs[row, planes + spreads + facts] = 1
        for side in range(4):
            field.facts[4 * row + side, facts] = 1


@compiled
def _run_layers(tables: Tables, weights: Matrices, field: Field) -> None:
    width = tables.channels
    multiply(field.gates, field.facts, weights.gate, 4 * field.counts[1], False)
    for at in range(0, 4 * field.counts[1] * field.gates.shape[1], LANES):
        logits = load(field.gates, at, LANES)
        scale = 0.5 * inverse_root(multiply_add(logits, logits, 1))
        store(field.gates, at, multiply_add(logits, scale, 0.5))
    multiply(field.stack[0], field.inputs, weights.embed, field.counts[0], True)
    for layer in range(len(weights.layers)):
        stack, count = field.stack[layer], field.counts[layer + 1]
        for at in range(0, width, LANES):
            for row in range(count):
                around = zero()
                for side in range(4 * row, 4 * row + 4):
                    neighbour = read(stack, number(field.beside, side), at)
                    around = multiply_add(read(field.gates, side, at), neighbour, around)
                write(stack, row, width + 1 + at, around)
                stack[row, np.uint64(width)] = 1
        multiply(field.stack[layer + 1], stack, weights.layers[layer], count, True)


@compiled
def run_game(
    tables: Tables,
    weights: Matrices,
    observation: Array,
    memory: Array,
    distances: Array,
    has_distances: bool,
    grid: Grid,
    field: Field,
) -> None:
    """Pass one game through all the layers."""
    _load_grid(tables, observation, memory, grid)
    add_distance_facts(tables, grid, weights.cost, distances, has_distances)
    _find_field(tables, grid, field)
    _write_inputs(tables, grid, weights.spread, field)
    _run_layers(tables, weights, field)


@compiled
def _write_features(tables: Tables, observation: Array, field: Field, out: Array) -> None:
    width, facts, marks = tables.channels, fact_count(tables), tables.marks
    last, by_side, present = field.stack[-1], 2 * width + facts, field.present[0]
    for side in range(4):
        own, there = out[side * by_side :], field.places[marks + side]
        for channel in range(width):
            own[channel] = present * last[0, channel]
            own[np.uint64(width + channel)] = present * (last[there, channel] - last[0, channel])
        for fact in range(facts):
            own[np.uint64(2 * width + fact)] = present * field.facts[side, fact]
    for mark in range(marks):
        own, row = out[4 * by_side + mark * width :], field.places[mark]
        for channel in range(width):
            own[channel] = field.present[mark] * last[row, channel]
    for at, index in enumerate(tables.number_indexes):
        out[4 * by_side + marks * width + at] = observation[index]


@compiled
def _write_means(tables: Tables, grid: Grid, out: Array) -> None:
    facts = fact_count(tables)
    for fact in range(facts):
        sums, total = zero(), np.float32(0)
        for side in range(4):
            for at in range(0, grid.sides.shape[1], LANES):
                inside = read(grid.inside, side, at)
                sums = multiply_add(read(grid.sides, 4 * fact + side, at), inside, sums)
        for lane in range(LANES):
            total += sums[lane]
        out[fact - facts] = total / inner_sides(tables)


@compiled
def _run_games(operands: tuple[Tables, Matrices, Array, Array, Array, Array, Grid, Field]) -> None:
    tables, weights, observations, memory, distances, features, grid, field = borrowed(operands)
    for game in range(len(observations)):
        observation = observations[game]
        run_game(tables, weights, observation, memory[game], distances[game], False, grid, field)
        _write_features(tables, observation, field, features[game])
        if len(tables.goals):
            _write_means(tables, grid, features[game])


@kernel
def forward(tables: Tables, weights: Matrices, by_game: tuple[Array, Array, Array, Array]) -> None:
    """From observations and memories, write each game's distances and features."""
    _run_games(
        (tables, weights, *by_game, new_grid(tables), new_field(tables, len(weights.layers)))
    )
