"""A digest of a user's code and of all that it reaches: constants, helpers and weights.

Loaded objects are hashed, not files, so it serves a notebook too, and a comment changes nothing.
A library's code counts by its name alone.
"""

import dis
import hashlib
import importlib.util
import inspect
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

_PLAIN = (str, Number, bytes, bytearray, range, type(None), np.generic, Enum, PurePath)
_INSTALLED = {Path(sysconfig.get_path(name)).name for name in ("purelib", "platlib")}
_LIBRARIES = {"torch", "numpy", "numba", "stable_baselines3", "sb3_contrib"}
_DIGITS = 12
_PADDING = ("NOP", "EXTENDED_ARG", "PUSH_NULL")


def _package_of(value: Any) -> str:
    if isinstance(value, partial | MethodType):
        return _package_of(value.func if isinstance(value, partial) else value.__func__)
    defined = value if isinstance(value, type | FunctionType) else type(value)
    name = value.__name__ if isinstance(value, ModuleType) else defined.__module__
    return (name or "").partition(".")[0]


def _codes_in(code: CodeType) -> list[CodeType]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [code, *(found for each in inner for found in _codes_in(each))]


def _instructions(code: CodeType) -> Iterator[tuple[str, Any]]:
    """Give what code does. Its bytes differ in a notebook, where imports are compiled apart."""
    steps = [each for each in dis.get_instructions(code) if each.opname not in _PADDING]
    for step in steps:
        argument: Any = step.arg
        if step.opcode in dis.hasjrel:
            argument = sum(each.offset < step.argval for each in steps)
        elif step.opcode in dis.hasname:
            argument = step.argval
        elif step.opcode in dis.hasconst:
            argument = None if isinstance(step.argval, CodeType) else code.co_consts[argument]
        yield step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), argument


def _tensor_parts(tensor: Any, torch: Any) -> Any:
    if tensor.is_meta:
        return None
    if tensor.layout != torch.strided:
        return (sparse := tensor.detach().to_sparse().coalesce()).indices(), sparse.values()
    flat = (tensor.dequantize() if tensor.is_quantized else tensor).detach().cpu().flatten()
    return flat.clone(memory_format=torch.contiguous_format).view(torch.uint8).numpy()


class Contents:
    """Walks over some values. `digest` changes with any of them, and `shapes` with a network's."""

    def __init__(self, *values: Any) -> None:
        self._hash, self._seen = hashlib.sha256(), dict[Any, Any]()
        # A plugin may be installed like a library.
        self._own = {"__main__", *map(_package_of, values)} - _LIBRARIES
        self.shapes: list[tuple[int, ...]] = []
        self.code: list[tuple[str, Any]] = []
        """The instructions of the user's functions, without the data that they reach."""
        self._left: list[tuple[Any, tuple[str, ...]]] = [(values, ())]
        while self._left:
            self._add(*self._left.pop())
        self.digest = self._hash.hexdigest()[:_DIGITS]

    def _is_users(self, package: str, file: str | None = None) -> bool:
        if package in sys.stdlib_module_names or package == "mazemage":
            return False
        file = file or getattr(sys.modules.get(package), "__file__", None) or ""
        return package in self._own or not _INSTALLED.intersection(Path(file).parts)

    def _add(self, value: Any, names: tuple[str, ...]) -> None:
        """`names` are the attributes that the code in hand may look up on a module."""
        key = id(value), names if isinstance(value, ModuleType) else ()
        if isinstance(value, _PLAIN):
            self._hash.update(f"{value!r},".encode())
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._hash.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        elif isinstance(value, tuple):
            self._hash.update(f"({len(value)},".encode())
            self._left += [(each, names) for each in reversed(value)]
        elif key in self._seen:
            self._add(self._seen[key][0], ())
        else:
            self._seen[key] = len(self._seen), value  # kept alive, so that its id stays its own
            self._left.append((self._parts(value, names), names))

    def _parts(self, value: Any, names: tuple[str, ...]) -> Any:
        torch, is_users = sys.modules.get("torch"), self._is_users(_package_of(value))
        if torch and isinstance(value, torch.Tensor):
            if torch.nn.parameter.is_lazy(value):
                return None
            self.shapes += [tuple(value.shape)] if isinstance(value, torch.nn.Parameter) else []
            return tuple(value.shape), _tensor_parts(value, torch)
        if torch and isinstance(value, torch.nn.Module):
            of_torch = vars(torch.nn.Module())
            plain = {k: v for k, v in vars(value).items() if k not in of_torch}
            own = [*value.parameters(recurse=False), *value.buffers(recurse=False)]
            return (
                type(value),
                own,
                list(value.children()),
                plain if is_users else value.extra_repr(),
            )
        if hasattr(type(value), "made_of"):
            return value.made_of()
        if isinstance(value, dict | list | set | frozenset | deque):
            items = value.items() if isinstance(value, dict) else value
            return tuple(sorted(items, key=repr) if isinstance(value, set | frozenset) else items)
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, staticmethod | classmethod):
            return value.__func__
        if isinstance(value, property | cached_property):
            return value.fget if isinstance(value, property) else value.func
        if is_users or isinstance(value, SimpleNamespace):
            return self._users_parts(value, names)
        if isinstance(value, type | ModuleType):
            return value.__name__
        if hasattr(type(value), "__array__"):
            return array.tolist() if (array := np.asarray(value)).dtype.hasobject else array
        # A library's object may hold a user's function, as a decorator does, or a network.
        members = _attributes(value)
        networks = [v for v in members.values() if torch and isinstance(v, torch.nn.Module)]
        name = getattr(value, "__name__", None) if callable(value) else None
        return name or type(value).__name__, members.get("__wrapped__"), networks

    def _users_parts(self, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        members = _attributes(value)
        if isinstance(value, ModuleType):
            return tuple(members[name] for name in names if name in members)
        kept = [
            (name, member)
            for name, member in sorted(members.items())
            if member is not None and (not name.startswith("__") or inspect.isfunction(member))
        ]
        return value.__bases__ if isinstance(value, type) else type(value), kept

    def _function_parts(self, function: FunctionType) -> Any:
        steps = [step for code in _codes_in(function.__code__) for step in _instructions(code)]
        self.code += steps
        parts = [function.__globals__.get(name) for kind, name in steps if kind == "LOAD_GLOBAL"]
        parts += [self._source_of(name) for kind, name in steps if kind == "IMPORT_NAME"]
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # Its variable has not been set.
                parts.append(cell.cell_contents)
        names = tuple(name for kind, name in steps if kind == "LOAD_ATTR")
        self._left.append(((steps, parts, function.__defaults__, function.__kwdefaults__), names))
        return None

    def _source_of(self, module: str) -> bytes | None:
        """Read a user's module that a function imports when it is called."""
        package = module.partition(".")[0]
        with suppress(ImportError, OSError, TypeError, ValueError, AttributeError):
            if self._is_users(package, importlib.util.find_spec(package).origin):  # type: ignore[union-attr]
                return Path(importlib.util.find_spec(module).origin).read_bytes()  # type: ignore[union-attr, arg-type]
        return None


def _attributes(value: Any) -> dict[str, Any]:
    """Give what an object holds, in its slots too."""
    state: Any = dict(vars(value)) if isinstance(value, type) else object.__getstate__(value)
    return (state[0] or {}) | state[1] if isinstance(state, tuple) else dict(state or {})
