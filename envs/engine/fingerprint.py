"""A hash of all that Numba builds into a function: its code, and every global that it reaches.

Values are hashed, not files, so it does not matter how a constant was imported or computed.
"""

import dis
import hashlib
import inspect
import sys
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.types import Type
from numba.extending import is_jitted

_LIBRARIES = {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}
_PLAIN = (bool, int, float, complex, str, bytes, type(None), type(...), np.generic, Enum, slice)


@dataclass(frozen=True)
class Fingerprint:
    """What a function depends on."""

    digest: str | None
    """None if it depends on something that cannot be hashed. Then it must not be cached."""
    reached: list[Any]
    """The functions, intrinsics and other objects that it uses, at any depth."""


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


@cache
def _names_in(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Give the globals that some code reads, and all its names, which include attributes."""
    read = [each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"]
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            read += _names_in(constant)[0]
            names += _names_in(constant)[1]
    return tuple(read), tuple(names)


class _Walk:
    def __init__(self) -> None:
        self.parts: list[Any] = []
        self.reached: list[Any] = []
        self.order: dict[tuple[Any, ...], int] = {}
        self.hashable = True

    def value(self, value: Any, names: tuple[str, ...]) -> None:
        """Add a value. `names` are the attributes that the code in hand may look up on it."""
        if isinstance(value, _PLAIN):
            self.parts.append(value)
        elif isinstance(value, np.ndarray):
            self.parts += [str(value.dtype), value.shape, value.tobytes()]
        elif isinstance(value, np.dtype):
            self.parts.append(str(value))
        elif isinstance(value, tuple | frozenset):
            self.parts += [type(value).__name__, getattr(value, "_fields", len(value))]
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self.value(item, names)
        elif isinstance(value, CodeType):
            self.parts += [value.co_code, value.co_names, value.co_exceptiontable]
            self.value(value.co_consts, names)
        elif self.is_new(value, names if isinstance(value, ModuleType) else ()):
            self.other(value, names)

    def is_new(self, value: Any, names: tuple[str, ...]) -> bool:
        known = len(self.order)
        self.parts.append(self.order.setdefault((id(value), names), known))
        self.reached.append(value)
        return len(self.order) > known

    def other(self, value: Any, names: tuple[str, ...]) -> None:
        if isinstance(value, ModuleType):
            self.parts.append(value.__name__)
            if not _is_library(value.__name__):
                self.members(vars(value), names, names)
        elif is_jitted(value):
            self.parts.append(sorted(value.targetoptions.items()))
            if not _is_library(type(value).__module__) and self.is_new(type(value), ()):
                self.source_file(type(value))
            self.function(value.py_func)
        elif isinstance(value, FunctionType) and not _is_library(value.__module__):
            # An overload's or an intrinsic's code is not in its body, but usually in its file.
            self.source_file(value)
            self.function(value)
        elif hasattr(value, "__wrapped__") and not _is_library(value.__module__):
            self.value(value.__wrapped__, names)
        elif (
            isinstance(value, type)
            and issubclass(value, Type)
            and not _is_library(value.__module__)
        ):
            self.source_file(value)
        elif isinstance(value, Type) and not _is_library(type(value).__module__):
            self.value((value.name, type(value)), names)
        elif isinstance(value, type) and issubclass(value, Enum):
            self.parts.append(list(value.__members__.items()))
        elif isinstance(value, type) and issubclass(value, tuple):
            self.parts += [value.__name__, getattr(value, "_fields", None)]
        else:
            self.parts.append(text := getattr(value, "__qualname__", None) or repr(value))
            module = getattr(value, "__module__", None) or type(value).__module__
            self.hashable &= _is_library(module) and " at 0x" not in text

    def function(self, function: FunctionType) -> None:
        read, names = _names_in(function.__code__)
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        self.value((function.__code__, function.__defaults__, cells), names)
        self.members(function.__globals__, read, names)

    def members(
        self, namespace: dict[str, Any], read: tuple[str, ...], names: tuple[str, ...]
    ) -> None:
        for name in dict.fromkeys(read):
            if name in namespace:
                self.value(namespace[name], names)

    def source_file(self, defined: FunctionType | type) -> None:
        try:
            self.parts.append(Path(inspect.getfile(defined)).read_bytes())
        except OSError:
            self.hashable = False


def fingerprint(function: Any) -> Fingerprint:
    """Find what a plain function would be compiled from."""
    walk = _Walk()
    walk.function(function)
    digest = hashlib.sha256(repr(walk.parts).encode()).hexdigest()
    return Fingerprint(digest if walk.hashable else None, walk.reached)
