"""Bit sets: sets of small numbers, held as the bits of one integer of 64 bits, or a wide one."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import JIT_ENABLED
from mazemage.envs.engine.wide import bits_type


def members(bits: int) -> list[int]:
    """List a bit set, in Python."""
    return [member for member in range(max(int(bits).bit_length(), 64)) if int(bits) >> member & 1]


def unpacked(sets: Array) -> Array:
    """Turn an array of bit sets into one of ones and zeros, with a column for each member."""
    as_bytes = sets.copy().view(np.uint8).reshape(len(sets), sets.itemsize)
    return np.unpackbits(as_bytes, axis=1, bitorder="little")


def _count_bits(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.trunc(builder.ctpop(values[0]), cgutils.intp_t)

    return types.int64(bits_type(bits)), emit


def _lowest_bit(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.trunc(builder.cttz(values[0], cgutils.false_bit), cgutils.intp_t)

    return types.int64(bits_type(bits)), emit


count_bits: Callable[[int], int] = (
    intrinsic(_count_bits) if JIT_ENABLED else lambda bits: len(members(bits))
)
"""The size of a bit set."""
lowest_bit: Callable[[int], int] = (
    intrinsic(_lowest_bit) if JIT_ENABLED else lambda bits: min(members(bits), default=64)
)
"""The least member of a bit set."""


@compiled
def has(bits: int, member: int) -> bool:
    """Tell whether a bit set holds `member`."""
    return (bits >> member) & 1 != 0
