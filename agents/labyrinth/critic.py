"""A small network that turns a position's traits into a chance to win."""

from pathlib import Path

import numpy as np

from mazemage.agents.labyrinth.traits import SKETCH, TRAITS, describe, standing
from mazemage.envs.core.compiler import Array, Row, compiled, layout
from mazemage.envs.labyrinth.sweeps import lesser

WEIGHTS_FILE = Path(__file__).with_name("critic.safetensors")
WIDE, NARROW = 96, 32
WEIGHTS = layout(
    ("first", np.float32, (TRAITS, WIDE)),
    ("first_bias", np.float32, (WIDE,)),
    ("second", np.float32, (WIDE, NARROW)),
    ("second_bias", np.float32, (NARROW,)),
    ("last", np.float32, (NARROW, 1)),
    ("last_bias", np.float32, (1,)),
)
PAD = layout(("sketch", SKETCH), ("wide", np.float32, (WIDE,)), ("narrow", np.float32, (NARROW,)))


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
        out[unit] -= lesser(out[unit], np.float32(0))


def critic(
    pad: Row, weights: Row, chart: Row, game: Row, rules: Row, waiter: int, mover: int
) -> float:
    """Give the chance that the waiter, who has just moved, beats the mover.

    The network gives the waiter's edge in tokens, so one network serves any score.
    """
    level, stake = standing(game, rules, waiter, mover)
    if stake == 0:
        return level
    describe(pad.sketch, chart, game, rules, waiter, mover)
    _layer(pad.sketch.traits, weights.first, weights.first_bias, pad.wide)
    _layer(pad.wide, weights.second, weights.second_bias, pad.narrow)
    edge: float = weights.last_bias[0]
    for unit in range(NARROW):
        edge += pad.narrow[unit] * weights.last[unit, 0]
    return min(max(level + stake * edge, 1e-9), 1 - 1e-9)
