"""Bit sets: sets of the numbers 0 to 63, held as the bits of one integer."""

from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import JIT_ENABLED


def members(bits: int) -> list[int]:
    """List a bit set, in Python."""
    return [member for member in range(64) if int(bits) >> member & 1]


def _count_bits(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), emit


def _lowest_bit(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), emit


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
