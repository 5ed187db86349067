"""Counter-based random generators (SplitMix64). Each is eight bytes inside a game's state."""

import secrets
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import whole_number
from mazemage.common.io.schema import MAX_SEED
from mazemage.envs.engine.bits import count_bits, lowest_bit
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.rows import JIT_ENABLED, Row, UInt64

# Numba turns arithmetic on a signed and an unsigned 64-bit integer into floats, so both convert.
_unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]
_signed: Callable[[Any], int] = np.int64 if JIT_ENABLED else int  # type: ignore[assignment]

_INCREMENT = _unsigned(0x9E3779B97F4A7C15)
_JSON_SAFE_BITS = 53
_UNIFORM_STEPS = 1 << 30


class Rng(Row):
    """A random generator's whole state."""

    counter: UInt64


class Purpose(IntEnum):
    """What a generator or seed that is derived from a seed is for. No two share numbers."""

    SETUP = 1
    DICE = 2
    AGENT = 3
    EPISODE = 4
    NEXT_GAME = 5
    TRAINING = 6
    SELECTION = 7
    EVALUATION = 8


def checked_seed(seed: object) -> int:
    """Check a seed, or draw one from the system for None."""
    return secrets.randbits(48) if seed is None else whole_number(seed, "seed", 0, MAX_SEED)


@compiled
def _mix(value: int) -> int:
    value = (value ^ (value >> _unsigned(30))) * _unsigned(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> _unsigned(27))) * _unsigned(0x94D049BB133111EB)
    return value ^ (value >> _unsigned(31))


@compiled
def _derive(seed: int, purpose: int, index: int) -> int:
    base = _mix(_unsigned(seed) + _INCREMENT)
    return _mix(_mix(base + _unsigned(purpose) * _INCREMENT) + _unsigned(index) * _INCREMENT)


@compiled
def seed_rng(rng: Rng, seed: int, purpose: int, index: int) -> None:
    """Start a generator for one purpose of a seed."""
    rng.counter = _derive(seed, purpose, index)


@compiled
def derive_seed(seed: int, purpose: int, index: int) -> int:
    """Give another seed, small enough to pass through JSON in any language."""
    return _signed(_derive(seed, purpose, index) >> _unsigned(64 - _JSON_SAFE_BITS))


@compiled
def random_below(rng: Rng, bound: int) -> int:
    """Draw a whole number from 0 to `bound - 1`."""
    rng.counter += _INCREMENT
    top = _mix(rng.counter) >> _unsigned(32)
    return _signed((top * _unsigned(bound)) >> _unsigned(32))


@compiled
def uniform(rng: Rng) -> float:
    """Draw a number in [0, 1)."""
    return random_below(rng, _UNIFORM_STEPS) / _UNIFORM_STEPS


@compiled
def random_member(rng: Rng, bits: int) -> int:
    """Draw one member of a bit set that is not empty."""
    for _ in range(random_below(rng, count_bits(bits))):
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
