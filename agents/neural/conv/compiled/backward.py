"""The backward pass. It runs each game's layers anew, which is quicker than storing them."""

from typing import Any

import numpy as np

from mazemage.agents.neural.conv.compiled.distances import through_distances
from mazemage.agents.neural.conv.compiled.forward import run_game
from mazemage.agents.neural.conv.compiled.matrices import (
    LANES,
    add,
    add_transposed_product,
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
    spread_count,
)
from mazemage.common.arrays import Array
from mazemage.envs.engine.borrowing import borrowed
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.simd import inverse_root, load, store, where


@compiled
def _clear(matrix: Array, start: int, stop: int) -> None:
    for at in range(start * matrix.shape[1], stop * matrix.shape[1], LANES):
        store(matrix, at, zero())


@compiled
def _through_features(tables: Tables, field: Field, d_features: Array, d_last: Array) -> None:
    width, by_side = tables.channels, 2 * tables.channels + fact_count(tables)
    _clear(d_last, 0, field.counts[-1])
    for side in range(4):
        own, there = d_features[side * by_side :], field.places[tables.marks + side]
        for channel in range(width):
            d_there = field.present[0] * number(own, width + channel)
            d_last[0, channel] += field.present[0] * own[channel] - d_there
            d_last[there, channel] += d_there
    for mark in range(tables.marks):
        own, row = d_features[4 * by_side + mark * width :], field.places[mark]
        for channel in range(width):
            d_last[row, channel] += field.present[mark] * own[channel]


@compiled
def _through_relu(d_outputs: Array, outputs: Array, rows: int, width: int) -> None:
    for at in range(0, width, LANES):
        for row in range(rows):
            write(d_outputs, row, at, where(read(outputs, row, at), read(d_outputs, row, at), 0))


@compiled
def _through_layers(
    width: int, transposed: Matrices, field: Field, d: Field, d_weights: Matrices
) -> None:
    _clear(d.gates, 0, 4 * field.counts[1])
    for layer in range(len(transposed.layers) - 1, -1, -1):
        stack, count = field.stack[layer], field.counts[layer + 1]
        d_stack, d_outputs = d.stack[layer], d.stack[layer + 1]
        _through_relu(d_outputs, field.stack[layer + 1], count, width)
        add_transposed_product(d_weights.layers[layer], stack, d_outputs, count)
        # Its columns are the channels, then the neighbours' sum, each padded apart.
        multiply(d_stack, d_outputs, transposed.layers[layer], count, False)
        _clear(d_stack, count, field.counts[layer])
        for at in range(0, width, LANES):
            for row in range(count):
                d_around = read(d_stack, row, d.gates.shape[1] + at)
                for side in range(4 * row, 4 * row + 4):
                    other = number(field.beside, side)
                    add(d.gates, side, at, d_around, read(stack, other, at))
                    add(d_stack, other, at, d_around, read(field.gates, side, at))
    _through_relu(d.stack[0], field.stack[0], field.counts[0], width)
    add_transposed_product(d_weights.embed, field.inputs, d.stack[0], field.counts[0])
    multiply(d.inputs, d.stack[0], transposed.embed, field.counts[0], False)
    for at in range(0, 4 * field.counts[1] * d.gates.shape[1], LANES):
        gates = load(field.gates, at, LANES)
        spread = gates * (1 - gates)
        slope = where(spread > 0, 4 * spread * spread * inverse_root(spread), 0)
        store(d.gates, at, load(d.gates, at, LANES) * slope)
    add_transposed_product(d_weights.gate, field.facts, d.gates, 4 * field.counts[1])


@compiled
def _through_spread(tables: Tables, grid: Grid, field: Field, d: Field, d_spread: Array) -> None:
    cells = len(tables.beside)
    for at in range(0, spread_count(tables), LANES):
        for row in range(field.counts[0]):
            d_planes, first = read(d.inputs, row, at), field.cells[row] * cells
            for other in range(cells):
                offset = number(tables.offsets, first + other)
                add(d_spread, offset, at, d_planes, read(grid.shares, other, at))


@compiled
def _through_inputs(
    tables: Tables, gate: Array, field: Field, d_features: Array, d: Field, d_sides: Array
) -> None:
    """Write the gradient of the sides' facts, from that of their sums, gates and features."""
    facts, spreads, width = fact_count(tables), spread_count(tables), tables.channels
    multiply(d.facts, d.gates, gate, 4 * field.counts[1], False)
    _clear(d.facts, 4 * field.counts[1], 4 * field.counts[0])
    _clear(d_sides, 0, 4 * facts)
    for side in range(4):
        crossed = d_features[side * (2 * width + facts) + 2 * width :]
        for fact in range(facts):
            d.facts[side, fact] += field.present[0] * crossed[fact]
    for row in range(field.counts[0]):
        cell = np.uint64(field.cells[row])
        for fact in range(facts):
            d_sum = d.inputs[row, np.uint64(spreads + fact)]
            for side in range(4):
                d_sides[4 * fact + side, cell] = d.facts[4 * row + side, fact] + d_sum


@compiled
def _through_means(tables: Tables, grid: Grid, d_features: Array, d_sides: Array) -> None:
    facts = fact_count(tables)
    for row in range(4 * facts):
        d_each = d_features[row // 4 - facts] / inner_sides(tables)
        for at in range(0, d_sides.shape[1], LANES):
            add(d_sides, row, at, read(grid.inside, row % 4, at), d_each)


@compiled
def _run_games(operands: tuple[Any, ...]) -> None:
    tables, (weights, transposed, d_weights), by_game, grids, fields = borrowed(operands)
    observations, memory, distances, d_features, d_memory = by_game
    (grid, d_grid), (field, d), cells = grids, fields, len(tables.beside)
    for game in range(len(observations)):
        observation = observations[game]
        run_game(tables, weights, observation, memory[game], distances[game], True, grid, field)
        _through_features(tables, field, d_features[game], d.stack[-1])
        _through_layers(tables.channels, transposed, field, d, d_weights)
        _through_spread(tables, grid, field, d, d_weights.spread)
        if memory.shape[1] or len(tables.goals):
            _through_inputs(tables, transposed.gate, field, d_features[game], d, d_grid.sides)
        if len(tables.goals):
            _through_means(tables, grid, d_features[game], d_grid.sides)
            through_distances(tables, grid, weights.cost, d_grid, d_weights.cost)
        for row in range(memory.shape[1] // cells):
            for cell in range(cells):
                d_memory[game, np.uint64(row * cells + cell)] = d_grid.sides[row, cell]


@kernel
def backward(tables: Tables, matrices: tuple[Matrices, ...], by_game: tuple[Array, ...]) -> None:
    """Add to the gradients of the weights, and write those of the memories.

    `matrices` are the weights, their transposes and their gradients. `by_game` has observations,
    memories, distances, and the gradients of features and memories.
    """
    layers = len(matrices[0].layers)
    fields = new_field(tables, layers), new_field(tables, layers)
    _run_games((tables, matrices, by_game, (new_grid(tables), new_grid(tables)), fields))
