"""Operations on addresses, which Numba cannot spell in Python.

Each has a Python form too, which `NUMBA_DISABLE_JIT=1` selects.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.extending import intrinsic

from mazemage.common.arrays import Array
from mazemage.envs.engine.rows import JIT_ENABLED, RowT, RowView, record_of

_python_functions: list[tuple[Callable[..., Any], tuple[Any, ...]]] = []
"""Without the JIT, a function's address is its place in this list, counted from 1."""


def address_of(array: Array) -> int:
    """Give the address of an array's first element. The caller must keep the array alive."""
    return array.ctypes.data


def addresses_of(array: Array) -> Array:
    """Give the address of each row."""
    return address_of(array) + np.arange(len(array), dtype=np.int64) * array.strides[0]


def python_address(function: Callable[..., Any], arguments: tuple[Any, ...]) -> int:
    """Give a number by which the Python form of `call` finds an uncompiled function."""
    _python_functions.append((function, arguments))
    return len(_python_functions)


def _python_row(address: int, dtype: np.dtype[Any]) -> Any:
    memory = (ctypes.c_char * dtype.itemsize).from_address(int(address))
    return RowView(np.frombuffer(memoryview(memory), dtype)[0])


def _python_argument(value: Any, kind: Any) -> Any:
    if kind is int:
        return int(value)
    if isinstance(value, RowView):
        value = address_of(np.frombuffer(record_of(value), np.uint8))
    return _python_row(value, kind)


def _python_call(address: int, arguments: tuple[Any, ...]) -> Any:
    function, kinds = _python_functions[address - 1]
    return function(*map(_python_argument, arguments, kinds))


def _emit_call(
    context: Any, builder: Any, address: Any, kinds: Any, values: Any, result: Any
) -> Any:
    passed = [
        value if isinstance(kind, types.Record) else context.cast(builder, value, kind, types.int64)
        for kind, value in zip(kinds, cgutils.unpack_tuple(builder, values), strict=True)
    ]
    shape = ir.FunctionType(context.get_value_type(result), [value.type for value in passed])
    return builder.call(builder.inttoptr(address, shape.as_pointer()), passed)


def _caller(result: Any) -> Any:
    def call(typing: Any, address: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return _emit_call(context, builder, values[0], signature.args[1], values[1], result)

        return result(types.int64, arguments), emit

    return intrinsic(call) if JIT_ENABLED else _python_call


call: Callable[[int, tuple[Any, ...]], int] = _caller(types.int64)
"""Call the function at an address, with a tuple of rows and integers."""
call_for_float: Callable[[int, tuple[Any, ...]], float] = _caller(types.float64)


def symbol_caller(symbol: str, declared: tuple[Any, ...], result: Any) -> Any:
    """Make an intrinsic that calls the function whose address is stored at a named symbol."""

    def call_symbol(typing: Any, *given: Any) -> Any:
        plain = tuple(each if isinstance(each, types.Record) else types.int64 for each in given)
        if plain != declared:
            raise TypingError(f"{symbol} is called with other types than it is annotated with.")

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address_cell = builder.module.globals.get(symbol)
            if address_cell is None:
                address_cell = ir.GlobalVariable(builder.module, ir.IntType(64), symbol)
            address = builder.load(address_cell)
            return _emit_call(context, builder, address, signature.args[0], values[0], result)

        return result(types.StarArgTuple.from_types(given)), emit

    return intrinsic(call_symbol)


def row_reader(row: type[RowT]) -> Callable[[int], RowT]:
    """Make a compiled function that gives the row at an address."""
    if not JIT_ENABLED:
        return lambda address: _python_row(address, row.dtype)
    record = numba.from_dtype(row.dtype)

    def row_at(typing: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(record))

        return record(types.int64), emit

    reader: Callable[[int], RowT] = intrinsic(row_at)
    return reader


def stack_allocator(row: type[RowT]) -> Callable[[], RowT]:
    """Make a compiled function that gives a zeroed row on its caller's stack."""
    if not JIT_ENABLED:
        return lambda: row.at(row.zeros())
    record = numba.from_dtype(row.dtype)

    def new_row(typing: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            # `alloca_once` would store a zero for each byte, which LLVM takes seconds to optimise.
            with builder.goto_entry_block():
                space = builder.alloca(context.get_data_type(record))
            space.align = 64
            cgutils.memset(builder, space, context.get_constant(types.int64, record.size), 0)
            return space

        return record(), emit

    allocator: Callable[[], RowT] = intrinsic(new_row)
    return allocator


def _zero_bytes(typing: Any, address: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.inttoptr(values[0], ir.IntType(8).as_pointer())
        cgutils.memset(builder, start, values[1], 0)
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), emit


def _python_zero_bytes(address: int, size: int) -> None:
    ctypes.memset(int(address), 0, int(size))


zero_bytes: Callable[[int, int], None] = (
    intrinsic(_zero_bytes) if JIT_ENABLED else _python_zero_bytes
)
"""Zero so many bytes at an address."""
