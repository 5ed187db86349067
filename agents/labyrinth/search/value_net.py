"""A small network that turns a position's features into a win probability."""

from pathlib import Path

import numpy as np

from mazemage.agents.labyrinth.search.distance_maps import DistanceMap
from mazemage.agents.labyrinth.search.value_features import (
    FEATURE_COUNT,
    FeatureBuffer,
    baseline_and_token_value,
    describe,
)
from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled, compiled_separately
from mazemage.envs.engine.rows import Row, array_of
from mazemage.envs.labyrinth.analysis.value_iteration import fast_min
from mazemage.envs.labyrinth.state import Public, Rules

WEIGHTS_FILE = Path(__file__).with_name("value_net.safetensors")
WIDE, NARROW = 96, 32


class Weights(Row):
    """The value network's three layers."""

    first: Array = array_of(np.float32, FEATURE_COUNT, WIDE)
    first_bias: Array = array_of(np.float32, WIDE)
    second: Array = array_of(np.float32, WIDE, NARROW)
    second_bias: Array = array_of(np.float32, NARROW)
    last: Array = array_of(np.float32, NARROW, 1)
    last_bias: Array = array_of(np.float32, 1)


class Activations(FeatureBuffer):
    """The value network's inputs and hidden layers."""

    wide: Array = array_of(np.float32, WIDE)
    narrow: Array = array_of(np.float32, NARROW)


@compiled
def _layer(inputs: Array, weights: Array, bias: Array, out: Array) -> None:
    for unit in range(len(out)):
        out[unit] = bias[unit]
    # Four inputs a pass, so that the sums are stored a quarter as often.
    for block in range(len(inputs) // 4):
        at = 4 * block
        a, b, c, d = inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]
        for unit in range(len(out)):
            pair = a * weights[at, unit] + b * weights[at + 1, unit]
            out[unit] += pair + (c * weights[at + 2, unit] + d * weights[at + 3, unit])
    for unit in range(len(out)):
        out[unit] -= fast_min(out[unit], np.float32(0))


@compiled_separately
def win_probability(
    scratch: Activations, weights: Weights, distance_map: DistanceMap, game: Public, rules: Rules
) -> float:
    """Give the probability that the last mover beats the next mover.

    The network gives the last mover's lead in tokens, so one network serves any score.
    """
    last_mover, next_mover = scratch.last_mover, scratch.next_mover
    baseline, token_value = baseline_and_token_value(game, rules, last_mover, next_mover)
    if token_value == 0:
        return baseline
    describe(scratch, distance_map, game, rules)
    _layer(scratch.features, weights.first, weights.first_bias, scratch.wide)
    _layer(scratch.wide, weights.second, weights.second_bias, scratch.narrow)
    lead: float = weights.last_bias[0]
    for unit in range(NARROW):
        lead += scratch.narrow[unit] * weights.last[unit, 0]
    return min(max(baseline + token_value * lead, 1e-9), 1 - 1e-9)
