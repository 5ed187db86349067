"""Counter-based random streams (SplitMix64). A stream is eight bytes of a game's state."""

from enum import IntEnum

import numpy as np

from mazemage.envs.core.compiler import Array, Row, compiled, kernel, layout
from mazemage.envs.core.machine import count_bits, lowest_bit

STREAM = layout(("counter", np.uint64))
_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_JSON_SAFE_BITS = 53


class Purpose(IntEnum):
    """What a stream derived from a seed is for. No two purposes share numbers."""

    SETUP = 1
    DICE = 2
    AGENT = 3
    TABLE = 4
    NEXT_GAME = 5
    TRAINING = 6
    SELECTION = 7
    EVALUATION = 8


@compiled
def scramble(value: np.uint64) -> np.uint64:
    """Map a counter to 64 well-mixed bits."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@compiled
def derive(seed: int, purpose: int, index: int) -> np.uint64:
    """Give the start of the stream for one purpose of a seed."""
    base = scramble(np.uint64(seed) + _STRIDE)
    return scramble(scramble(base + np.uint64(purpose) * _STRIDE) + np.uint64(index) * _STRIDE)


@compiled
def derive_seed(seed: int, purpose: int, index: int) -> int:
    """Give another seed, small enough to pass through JSON in any language."""
    return np.int64(derive(seed, purpose, index) >> np.uint64(64 - _JSON_SAFE_BITS))  # type: ignore[return-value]


@compiled
def _scaled(counter: np.uint64, bound: int) -> int:
    top = scramble(counter) >> np.uint64(32)
    return np.int64((top * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]


@compiled
def below(stream: Row, bound: int) -> int:
    """Draw a whole number from 0 to `bound - 1`."""
    stream.counter += _STRIDE
    return _scaled(stream.counter, bound)


@compiled
def uniform(stream: Row) -> float:
    """Draw a number that is at least 0 and below 1."""
    return below(stream, 1 << 30) / (1 << 30)


@compiled
def die_side(luck: Row, seat: int, sides: int) -> int:
    """Draw from a seat's own dice stream."""
    luck.dice[seat] += _STRIDE
    return _scaled(luck.dice[seat], sides)


@compiled
def any_member(stream: Row, bits: int) -> int:
    """Draw one member of a bit set that is not empty."""
    for _ in range(below(stream, count_bits(bits))):
        bits &= bits - 1
    return lowest_bit(bits)


@kernel
def _fill_seeds(seed: int, purpose: int, first: int, seeds: Array) -> None:
    for index in range(len(seeds)):
        seeds[index] = derive_seed(seed, purpose, first + index)


def derived_seeds(seed: int, purpose: Purpose, count: int, first: int = 0) -> Array:
    """Give seeds number `first` onward of one purpose, so that purposes never share games."""
    seeds = np.empty(count, np.int64)
    _fill_seeds(int(seed), int(purpose), int(first), seeds)
    return seeds
