"""How engine code is compiled and cached.

`compiled` marks a function that other compiled code calls. `kernel` marks one that Python calls.
`Hook` makes one callable by address, so that a shared loop can serve any game and any agent.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from mazemage.envs.files.disk import cache_folder

Row: TypeAlias = Any
"""One element of a structured array. Compiled code reads its fields as attributes."""
Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(r"^from ([\w.]+) import (\w+)?", re.MULTILINE)
_NO_RULES = "mazemage.envs.files"
"""No compiled code reads this package."""


def layout(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    """Make a structured dtype whose fields are aligned as a C struct's."""
    return np.dtype(list(fields), align=True)


@cache
def _source(module: str) -> str:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).read_text(encoding="utf-8") if file else ""


@cache
def source_digest(module: str) -> str:
    """Hash a module's source with that of every engine module it imports, at any remove."""
    packages = ("mazemage", module.partition(".")[0])
    found, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        if name not in found and name.startswith(packages) and not name.startswith(_NO_RULES):
            found.add(name)
            for origin, first in _IMPORT.findall(_source(name)):
                waiting += [origin, f"{origin}.{first}"]
    sources = [_source(name) for name in sorted(found)]
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:16]


@contextmanager
def _own_cache(function: Callable[..., Any]) -> Iterator[bool]:
    """Point Numba at a folder named for the sources: alone, it watches one file only."""
    checked = "-checked" if numba.config.BOUNDSCHECK else ""
    folder = cache_folder(f"compiled/{source_digest(function.__module__)}{checked}")
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")
    try:
        yield folder is not None
    finally:
        numba.config.CACHE_DIR = usual


def compiled(function: Function) -> Function:
    """Compile a function for other compiled code. Python cannot call it: see `kernel`."""
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast("Function", numba.njit(forceinline=True, **options)(function))


def kernel(function: Function) -> Function:
    """Compile and cache a function that Python calls. It runs without the GIL.

    Always call it with the same types: Numba's cache is not safe when two processes store
    different signatures of one function at once.
    """
    with _own_cache(function) as cached:
        options = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
        return cast("Function", numba.njit(cache=cached, **options)(function))


@dataclass(frozen=True)
class Hook:
    """A plain function that is compiled on first use and called by address.

    Each argument is a structured dtype, passed by reference, or `int`.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    result: type | None = None

    @property
    def address(self) -> int:
        """Where the machine code is, in this process."""
        return int(_compile_hook(self).address)


@cache
def _compile_hook(hook: Hook) -> Any:
    simple: dict[Any, Any] = {int: numba.int64, float: numba.float64, None: numba.void}
    arguments = [numba.int64 if kind is int else numba.from_dtype(kind) for kind in hook.arguments]
    signature = simple[hook.result](*arguments)
    with _own_cache(hook.function) as cached:
        return numba.cfunc(signature, cache=cached, error_model="numpy")(hook.function)


class _FirstCompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once a process."""

    told = False

    def on_start(self, started: Any) -> None:
        if not self.told and started.data["dispatcher"].__module__.startswith("mazemage"):
            self.told = True
            print(
                "mazemage: compiling for this machine; later runs start at once.", file=sys.stderr
            )

    def on_end(self, ended: Any) -> None:
        """Say nothing more."""


event.register("numba:compile", _FirstCompileNotice())
