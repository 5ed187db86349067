"""The ways to compile a function.

| mark | who calls it |
|---|---|
| `@compiled` | other compiled code, into which it is inlined |
| `@compiled_separately` | other compiled code, without inlining: for large functions |
| `@kernel` | Python |
| `CompiledFunction` | the shared loops, by address, so that they serve any game and any agent |

With `NUMBA_DISABLE_JIT=1` all of them stay Python functions, which a debugger can step through.

To keep compiled code fast:

- Use signed integers for arithmetic. Numba converts a mix of signed and unsigned 64 bits to float.
- Pass rows instead of arrays. Rows are not reference-counted.
- Replace branches that depend on the die with arithmetic.
- For a short, hot loop, use the vectors of `simd.py`.
"""

import gc
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from llvmlite.binding import add_symbol
from numba.core.errors import NumbaExperimentalFeatureWarning

from mazemage.common.arrays import Array
from mazemage.envs.engine.cache import compile_cached
from mazemage.envs.engine.fingerprint import fingerprint
from mazemage.envs.engine.inlining import InlinedFunction
from mazemage.envs.engine.intrinsics import (
    address_of,
    python_address,
    row_reader,
    stack_allocator,
    symbol_caller,
)
from mazemage.envs.engine.rows import JIT_ENABLED, Rows, RowT, as_python
from mazemage.envs.engine.wide import row_type

Function = TypeVar("Function", bound=Callable[..., Any])

_SCALAR_TYPES: dict[Any, Any] = {int: numba.int64, float: numba.float64, None: numba.void}
_NO_CODE_FOR_TYPES = "No matching definition"
"""How Numba's error begins, when a function is not compiled for the types that it is given."""
_compiling = threading.RLock()
_kept_alive: list[Any] = []
_separate_functions: dict[int, tuple["CompiledFunction", Array]] = {}
"""By the id of the intrinsic that calls it: a function, and where callers look its address up."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes many lasting objects, and each collection would walk the whole heap again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _compile(function: Callable[..., Any], signature: Any, compile_: Callable[[bool], Any]) -> Any:
    """Compile a function, or read it from the cache, with the separate functions that it calls."""
    with _compiling, _collector_paused(), warnings.catch_warnings():
        # Numba remarks that a row's subclass would also fit code compiled for its base.
        warnings.simplefilter("ignore", NumbaExperimentalFeatureWarning)
        found = fingerprint(function)
        for value in found.reached:
            if id(value) in _separate_functions:
                callee, address_cell = _separate_functions[id(value)]
                address_cell[0] = callee.address
        return compile_cached(function, found.digest and f"{found.digest} {signature}", compile_)


def compiled(function: Function) -> Function:
    """Compile a function for other compiled code. Python cannot call it: see `kernel`."""
    return cast("Function", InlinedFunction(function)) if JIT_ENABLED else function


@cache
def _compile_kernel(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    def compile_(use_cache: bool) -> Any:
        options = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
        return numba.njit([signature], cache=use_cache, **options)(function)

    return _compile(function, signature, compile_)


def _with_python_rows(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_with_python_rows, value))
    return as_python(value) if isinstance(value, np.ndarray) and value.dtype.names else value


def _not_compiled_yet(*arguments: Any) -> Any:
    raise TypeError(_NO_CODE_FOR_TYPES)


def kernel(function: Function) -> Function:
    """Compile and cache a function that Python calls, by position. It runs without the GIL."""
    dispatcher: Callable[..., Any] = _not_compiled_yet

    @wraps(function)
    def run_compiled(*arguments: Any) -> Any:
        nonlocal dispatcher
        try:
            return dispatcher(*arguments)
        except TypeError as error:
            if not str(error).startswith(_NO_CODE_FOR_TYPES):
                raise
        dispatcher = fitting = _compile_kernel(function, tuple(map(numba.typeof, arguments)))
        return fitting(*arguments)

    @wraps(function)
    def run_in_python(*arguments: Any) -> Any:
        with np.errstate(over="ignore"):
            return function(*_with_python_rows(arguments))

    return cast("Function", run_compiled if JIT_ENABLED else run_in_python)


@dataclass(frozen=True)
class CompiledFunction:
    """A plain function that is compiled on first use, and called by address."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    """For each argument, `int`, or the dtype of a row that is passed by reference."""
    result: type | None = None

    @property
    def signature(self) -> Any:
        """Its Numba type."""
        types = [numba.int64 if kind is int else row_type(kind) for kind in self.arguments]
        return _SCALAR_TYPES[self.result](*types)

    @property
    def address(self) -> int:
        """Where the machine code is, in this process."""
        return _address_of_function(self)


@cache
def _address_of_function(target: CompiledFunction) -> int:
    if not JIT_ENABLED:
        return python_address(target.function, target.arguments)

    def compile_(use_cache: bool) -> Any:
        return numba.cfunc(target.signature, cache=use_cache, error_model="numpy")(target.function)

    machine_code = _compile(target.function, target.signature, compile_)
    _kept_alive.append(machine_code)
    return int(machine_code.address)


def compiled_separately(function: Function) -> Function:
    """Compile a function of rows and integers once, with the types that it is annotated with.

    Numba compiles a `@compiled` function again into each caller, and each caller's caller: that
    takes minutes for large ones.
    """
    if not JIT_ENABLED:
        return function
    *arguments, result = get_type_hints(function).values()
    callee = CompiledFunction(
        function,
        tuple(kind if kind is int else kind.dtype for kind in arguments),
        None if result is type(None) else result,
    )
    symbol, address_cell = (
        f"{function.__module__}.{function.__name__}.address",
        np.zeros(1, np.int64),
    )
    add_symbol(symbol, address_of(address_cell))
    returned = numba.int64 if callee.result is None else callee.signature.return_type
    caller = symbol_caller(symbol, callee.signature.args, returned)
    _separate_functions[id(caller)] = callee, address_cell
    _kept_alive.append(caller)
    return cast("Function", caller)


def scratch_row(row: type[RowT]) -> Callable[[], RowT]:
    """Make a compiled function that gives a small zeroed row, valid until its caller returns."""
    return stack_allocator(row)


def row_viewer(row: type[RowT]) -> Callable[[Array], RowT]:
    """Make a compiled function that gives the start of a contiguous array as a row."""
    row_at = row_reader(row)
    return compiled(lambda array: row_at(np.int64(array.ctypes.data)))  # type: ignore[arg-type]


def row_allocator(row: type[RowT]) -> Callable[[int], Rows[RowT]]:
    """Make a compiled function that gives an array of so many rows, not initialised."""
    dtype = row.dtype

    def allocate(count: int) -> Any:
        return np.empty(count, dtype)

    return compiled(allocate) if JIT_ENABLED else lambda count: as_python(allocate(count))
