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
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

_PLAIN = (int, float, complex, str, bytes, range, type(None), np.generic, Enum, PurePath)
_INSTALLED = {Path(sysconfig.get_path(name)).name for name in ("purelib", "platlib")}
_LIBRARIES = {"torch", "numpy", "numba", "stable_baselines3", "sb3_contrib"}
_DIGITS = 12


def _package_of(value: Any) -> str:
    if isinstance(value, partial | MethodType):
        return _package_of(value.func if isinstance(value, partial) else value.__func__)
    defined = value if isinstance(value, type | FunctionType) else type(value)
    name = value.__name__ if isinstance(value, ModuleType) else defined.__module__
    return (name or "").partition(".")[0]


def _codes_in(code: CodeType) -> list[CodeType]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [code, *(found for each in inner for found in _codes_in(each))]


class Contents:
    """Walks over some values. `digest` changes with any of them, and `shapes` with a network's."""

    def __init__(self, *values: Any) -> None:
        self._hash, self._seen = hashlib.sha256(), dict[Any, Any]()
        # A plugin may be installed like a library.
        self._own = {"__main__", *map(_package_of, values)} - _LIBRARIES
        self.shapes: list[tuple[int, ...]] = []
        self._add(values, ())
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
            self._hash.update(repr(value).encode())
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._hash.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        elif isinstance(value, tuple):
            self._hash.update(f"({len(value)}".encode())
            for each in value:
                self._add(each, names)
        elif key in self._seen:
            self._add(self._seen[key][0], ())
        else:
            self._seen[key] = len(self._seen), value  # kept alive, so that its id stays its own
            self._add(self._parts(value, names), names)

    def _parts(self, value: Any, names: tuple[str, ...]) -> Any:
        torch, is_users = sys.modules.get("torch"), self._is_users(_package_of(value))
        if torch and isinstance(value, torch.Tensor):
            self.shapes += [tuple(value.shape)] if isinstance(value, torch.nn.Parameter) else []
            return value.detach().cpu().contiguous().reshape(-1).view(torch.uint8).numpy()
        if torch and isinstance(value, torch.nn.Module):
            plain = {k: v for k, v in vars(value).items() if k[0] != "_" and k != "training"}
            own = [*value.parameters(recurse=False), *value.buffers(recurse=False)]
            return (
                type(value),
                own,
                list(value.children()),
                plain if is_users else value.extra_repr(),
            )
        if hasattr(type(value), "made_of"):
            return value.made_of()
        if isinstance(value, dict | list | set | frozenset | np.ndarray):
            items = value.items() if isinstance(value, dict) else value
            return tuple(sorted(items, key=repr) if isinstance(value, set | frozenset) else items)
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property):
            return value.fget
        if is_users or isinstance(value, SimpleNamespace):
            return self._users_parts(value, names)
        named = value if isinstance(value, type | ModuleType) or callable(value) else type(value)
        return getattr(named, "__name__", type(value).__name__), _wrapped_by(value)

    def _users_parts(self, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        members = dict(getattr(value, "__dict__", {}))
        if isinstance(value, ModuleType):
            return tuple(members[name] for name in names if name in members)
        if not isinstance(value, type):
            members |= {
                name: getattr(value, name, None) for name in getattr(value, "__slots__", ())
            }
        kept = [
            (name, member)
            for name, member in sorted(members.items())
            if member is not None and (not name.startswith("__") or inspect.isfunction(member))
        ]
        return value.__bases__ if isinstance(value, type) else type(value), kept

    def _function_parts(self, function: FunctionType) -> Any:
        codes, parts = _codes_in(function.__code__), list[Any]()
        for code in codes:
            constants = [c for c in code.co_consts if not isinstance(c, CodeType)]
            parts += [code.co_code, code.co_names, [c for c in constants if c != function.__doc__]]
            for step in dis.get_instructions(code):
                if step.opname == "LOAD_GLOBAL":
                    parts.append(function.__globals__.get(step.argval))
                elif step.opname == "IMPORT_NAME":
                    parts.append(self._source_of(step.argval))
        captured = inspect.getclosurevars(function).nonlocals
        names = tuple(name for code in codes for name in code.co_names)
        self._add((parts, captured, function.__defaults__, function.__kwdefaults__), names)
        return None

    def _source_of(self, module: str) -> bytes | None:
        """Read a user's module that a function imports when it is called."""
        package = module.partition(".")[0]
        with suppress(ImportError, OSError, TypeError, ValueError, AttributeError):
            if self._is_users(package, importlib.util.find_spec(package).origin):  # type: ignore[union-attr]
                return Path(importlib.util.find_spec(module).origin).read_bytes()  # type: ignore[union-attr, arg-type]
        return None


def _wrapped_by(value: Any) -> Any:
    """Give the function within a library's decorator, such as `staticmethod`, `cache` or `njit`."""
    return None if isinstance(value, type | ModuleType) else getattr(value, "__wrapped__", None)
