"""The few processor operations that Numba does not spell in Python."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from mazemage.envs.core.compiler import compiled

_BYTE_POINTER = ir.IntType(8).as_pointer()


def _caller(result: Any) -> Callable[..., Any]:
    """Make `call(address, arguments)`, for hooks that return `result`."""

    def call(typing: Any, address: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            unpacked = cgutils.unpack_tuple(builder, values[1])
            passed = [
                value
                if isinstance(kind, types.Record)
                else context.cast(builder, value, kind, types.int64)
                for kind, value in zip(signature.args[1], unpacked, strict=True)
            ]
            returned = context.get_value_type(result)
            shape = ir.FunctionType(returned, [value.type for value in passed])
            return builder.call(builder.inttoptr(values[0], shape.as_pointer()), passed)

        return result(types.int64, arguments), emit

    caller: Callable[..., Any] = intrinsic(call)
    return caller


call = _caller(types.int64)
call_for_float = _caller(types.float64)


def row_reader(dtype: Any) -> Callable[[int], Any]:
    """Make a compiled function that gives the row of `dtype` at an address."""
    row = numba.from_dtype(dtype)

    def row_at(typing: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(row))

        return row(types.int64), emit

    reader: Callable[[int], Any] = intrinsic(row_at)
    return reader


def stack_row(dtype: Any) -> Callable[[], Any]:
    """Make a compiled function that gives a zeroed row of `dtype`, on its caller's stack."""
    row = numba.from_dtype(dtype)

    def new_row(typing: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            space = cgutils.alloca_once(builder, context.get_data_type(row))
            space.align = 64
            cgutils.memset(builder, space, context.get_constant(types.int64, dtype.itemsize), 0)
            return space

        return row(), emit

    maker: Callable[[], Any] = intrinsic(new_row)
    return maker


def _wipe(typing: Any, address: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.memset(builder, builder.inttoptr(values[0], _BYTE_POINTER), values[1], 0)
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), emit


def _count_bits(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), emit


def _lowest_bit(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), emit


wipe: Callable[[int, int], None] = intrinsic(_wipe)
"""Zero so many bytes at an address."""
count_bits: Callable[[int], int] = intrinsic(_count_bits)
"""The size of a set that is held as the bits of an integer."""
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
"""The least member of such a set."""


@compiled
def has(bits: int, member: int) -> bool:
    """Tell whether a bit set holds `member`."""
    return (bits >> member) & 1 != 0


def members(bits: int) -> list[int]:
    """List a bit set, in Python."""
    return [member for member in range(64) if int(bits) >> member & 1]
