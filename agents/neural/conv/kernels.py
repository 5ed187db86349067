"""`trunk.plain_trunk` and its gradient, compiled for the CPU.

A few games at a time pass through all the layers, so that their planes never leave the cache.
Their cells lie end to end, channel after channel, which puts each neighbour at a fixed offset.
The gates on the rim are 0, so what lies at that offset beyond a board does not count.
"""

from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401 - Numba multiplies with its BLAS, which `set_threads` must find

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled, kernel

_BLOCK_CELLS = 288
_ZERO, _HALF, _ONE, _FOUR = (np.float32(each) for each in (0, 0.5, 1, 4))


class Operands(NamedTuple):
    """What `plain_trunk` takes."""

    planes: Array
    places: Array
    inside: Array
    sides: Array
    spread: Array
    embed: Array
    gate: Array
    layers: Array


class Gradients(NamedTuple):
    """Those of the operands that have one. `sides` is empty if its gradient is not wanted."""

    sides: Array
    spread: Array
    embed: Array
    gate: Array
    layers: Array


class _Block(NamedTuple):
    """Room for a few games. A first and a last entry of `gates` and `stack` are margins."""

    inputs: Array
    sides: Array
    inside: Array
    gates: Array
    stack: Array
    """Each layer's input: the channels, a row of ones, then the gated sum of the neighbours."""


@compiled
def _new_block(given: Operands) -> _Block:
    cells = given.inside[0].size
    length, width = max(_BLOCK_CELLS // cells, 1) * cells, len(given.embed)
    inside = np.empty((4, length), np.float32)
    for side in range(4):
        for at in range(length):
            inside[side, at] = given.inside[side].reshape(-1)[at % cells]
    stack = np.zeros((len(given.layers) + 2, 2 * width + 1, length), np.float32)
    stack[:, width] = 1
    return _Block(
        np.ones((given.embed.shape[1], length), np.float32),
        np.ones((4, given.gate.shape[1], length), np.float32),
        inside,
        np.zeros((6, width, length), np.float32),
        stack,
    )


@compiled
def _add_scaled(total: Array, values: Array, scale: np.float32) -> None:
    for at in range(min(len(total), len(values))):
        total[at] += scale * values[at]


@compiled
def _share_of_each(plane: Array) -> np.float32:
    total = _ZERO
    for at in range(len(plane)):
        total += plane[at]
    return _ONE / max(total, _ONE)


@compiled
def _load_block(given: Operands, block: _Block, first: int, games: int) -> None:
    """Write the inputs and the sides of so many games. The last row of each stays 1."""
    _, planes, cells = given.planes.shape
    block.inputs[:-1].fill(0)
    for game in range(games):
        start = game * cells
        for plane in range(planes):
            values, spread = given.planes[first + game, plane], block.inputs[planes + plane, start:]
            share = _share_of_each(values)
            for cell in range(cells):
                if values[cell]:
                    block.inputs[plane, start + cell] = values[cell]
                    _add_scaled(spread, given.spread[plane, cell], share * values[cell])
        for fact in range(given.sides.shape[1]):
            for side in range(4):
                values, kept = (
                    given.sides[first + game, fact, side],
                    block.sides[side, fact, start:],
                )
                for cell in range(cells):
                    kept[cell] = values[cell]
    for fact in range(given.sides.shape[1]):
        for side in range(4):
            _add_scaled(block.inputs[2 * planes + fact], block.sides[side, fact], _ONE)


@compiled
def _beside(array: Array, start: int, columns: int) -> tuple[Array, Array, Array, Array]:
    """Give the flat array from `start` on, as seen a step up, right, down and left."""
    flat = array.reshape(-1)
    return flat[start - columns :], flat[start + 1 :], flat[start + columns :], flat[start - 1 :]


@compiled
def _rectify(planes: Array) -> None:
    flat = planes.reshape(-1)
    for at in range(len(flat)):
        flat[at] = _ZERO if flat[at] < 0 else flat[at]


@compiled
def _run_block(given: Operands, block: _Block, first: int, games: int) -> None:
    """Pass so many games through all the layers."""
    width, columns, stack = len(given.embed), given.inside.shape[2], block.stack
    _load_block(given, block, first, games)
    for side in range(4):
        np.dot(given.gate, block.sides[side], block.gates[side + 1])
        for channel in range(width):
            gates, inside = block.gates[side + 1, channel], block.inside[side]
            for at in range(len(gates)):
                logit = gates[at]
                gates[at] = inside[at] * _HALF * (_ONE + logit / np.sqrt(_ONE + logit * logit))
    np.dot(given.embed, block.inputs, stack[1, :width])
    _rectify(stack[1, :width])
    gate = block.gates.reshape(6, -1)
    to_up, to_right, to_down, to_left = gate[1], gate[2], gate[3], gate[4]
    for layer in range(1, len(given.layers) + 1):
        up, right, down, left = _beside(stack, layer * stack[0].size, columns)
        around = stack[layer, width + 1 :].reshape(-1)
        for at in range(len(around)):
            vertical = to_up[at] * up[at] + to_down[at] * down[at]
            around[at] = vertical + (to_right[at] * right[at] + to_left[at] * left[at])
        np.dot(given.layers[layer - 1], stack[layer], stack[layer + 1, :width])
        _rectify(stack[layer + 1, :width])


@kernel
def forward(given: Operands, features: Array) -> None:
    """Write the last layer's channels at each game's places."""
    block, cells = _new_block(given), given.inside[0].size
    step, last = block.stack.shape[2] // cells, block.stack[-1]
    for first in range(0, len(features), step):
        games = min(step, len(features) - first)
        _run_block(given, block, first, games)
        for game in range(games):
            for place, cell in enumerate(given.places[first + game]):
                for channel in range(features.shape[2]):
                    features[first + game, place, channel] = last[channel, game * cells + cell]


@compiled
def _through_rectifier(gradient: Array, output: Array) -> None:
    flat, passed = gradient.reshape(-1), output.reshape(-1)
    for at in range(len(flat)):
        flat[at] = flat[at] if passed[at] > 0 else _ZERO


@compiled
def _add_product(total: Array, first: Array, second: Array) -> None:
    for at in range(len(total)):
        total[at] += first[at] * second[at]


@compiled
def _add_outer(d_weights: Array, d_outputs: Array, inputs: Array) -> None:
    _add_scaled(d_weights.reshape(-1), np.dot(d_outputs, inputs.T).reshape(-1), _ONE)


@compiled
def _through_neighbours(
    block: _Block, layer: int, columns: int, d_input: Array, d_gates: Array, d_channels: Array
) -> None:
    """From the gradient of a layer's input, add to that of the gates and write the channels'."""
    size, gates = d_channels.size, block.gates.reshape(-1)
    d_around_at = size + d_input.shape[1]
    d_own, d_around = d_input.reshape(-1), d_input.reshape(-1)[d_around_at:]
    for side, neighbour in enumerate(_beside(block.stack, layer * block.stack[0].size, columns)):
        _add_product(d_gates[side].reshape(-1), d_around, neighbour)
    # A cell was read by the cell above it through that cell's lower gate, and so on.
    up, right, down, left = _beside(d_input, d_around_at, columns)
    from_up, from_right = gates[3 * size - columns :], gates[4 * size + 1 :]
    from_down, from_left = gates[size + columns :], gates[2 * size - 1 :]
    flat = d_channels.reshape(-1)
    for at in range(size):
        vertical = from_up[at] * up[at] + from_down[at] * down[at]
        flat[at] = d_own[at] + vertical + (from_right[at] * right[at] + from_left[at] * left[at])


@compiled
def _through_gates(d_gates: Array, gates: Array) -> None:
    flat, gate = d_gates.reshape(-1), gates.reshape(-1)
    for at in range(len(flat)):
        spread = abs(gate[at] * (_ONE - gate[at]))
        flat[at] *= _FOUR * spread * np.sqrt(spread)


@compiled
def _through_spread(planes: Array, d_spread_planes: Array, d_spread: Array) -> None:
    cells = planes.shape[2]
    for game in range(len(planes)):
        for plane in range(planes.shape[1]):
            values, d_plane = planes[game, plane], d_spread_planes[plane, game * cells :]
            share = _share_of_each(values)
            for cell in range(cells):
                if values[cell]:
                    _add_scaled(d_spread[plane, cell], d_plane, share * values[cell])


@compiled
def _through_side(d_facts: Array, d_sums: Array, side: int, d_sides: Array) -> None:
    cells = d_sides.shape[3]
    for game in range(len(d_sides)):
        for fact in range(d_sides.shape[1]):
            _add_scaled(d_sides[game, fact, side], d_facts[fact, game * cells :], _ONE)
            _add_scaled(d_sides[game, fact, side], d_sums[fact, game * cells :], _ONE)


@kernel
def backward(given: Operands, d_features: Array, d: Gradients) -> None:
    """Add to the gradients. It runs the layers anew, which is quicker than storing them."""
    block, cells = _new_block(given), given.inside[0].size
    width, stack, length = len(given.embed), block.stack, block.stack.shape[2]
    planes, transposed = given.planes.shape[1], given.layers.transpose(0, 2, 1).copy()
    transposed[:, width] = 0  # which leaves zeros on both sides of the neighbours' gradient
    embed_transposed, gate_transposed = given.embed.T.copy(), given.gate.T.copy()
    d_input = np.zeros((2 * width + 2, length), np.float32)
    d_channels = np.empty((width, length), np.float32)
    d_gates = np.empty((4, width, length), np.float32)
    for first in range(0, len(d_features), length // cells):
        games = min(length // cells, len(d_features) - first)
        _run_block(given, block, first, games)
        d_channels.fill(0)
        d_gates.fill(0)
        for game in range(games):
            for place, cell in enumerate(given.places[first + game]):
                for channel in range(width):
                    at = game * cells + cell
                    d_channels[channel, at] += d_features[first + game, place, channel]
        for layer in range(len(given.layers), 0, -1):
            _through_rectifier(d_channels, stack[layer + 1, :width])
            _add_outer(d.layers[layer - 1], d_channels, stack[layer])
            np.dot(transposed[layer - 1], d_channels, d_input[:-1])
            _through_neighbours(block, layer, given.inside.shape[2], d_input, d_gates, d_channels)
        _through_rectifier(d_channels, stack[1, :width])
        _add_outer(d.embed, d_channels, block.inputs)
        d_derived = embed_transposed[planes:] @ d_channels
        _through_spread(given.planes[first : first + games], d_derived, d.spread)
        _through_gates(d_gates, block.gates[1:5])
        for side in range(4):
            _add_outer(d.gate, d_gates[side], block.sides[side])
            if len(d.sides):
                d_facts = gate_transposed @ d_gates[side]
                _through_side(d_facts, d_derived[planes:], side, d.sides[first : first + games])
