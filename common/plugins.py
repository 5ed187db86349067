"""Users' modules: importing them, and keeping what a worker needs to register what they did."""

import hashlib
import importlib
import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from mazemage.common.errors import InputError, printable, quoted, suggestion
from mazemage.common.io.disk import expanded, missing

_CALLERS = ("contextlib", "mazemage", "torch")
_importing: list[str] = []
_plugins: dict[str, None] = {}
_registrations: dict[Hashable, Callable[[], object]] = {}
"""How to repeat each registration that was made outside a module that we imported."""


def _search_also(folder: Path) -> None:
    """Add a folder last, so that it hides no library. Spawned workers inherit the search path."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    importlib.invalidate_caches()


def _import_file(file: Path) -> ModuleType:
    place = file.parent if file.name == "__init__.py" else file.with_suffix("")
    _search_also(place.parent)
    loaded = sys.modules.get(place.name)
    own = None if loaded or "." in place.name else importlib.util.find_spec(place.name)
    origin = own.origin if own else getattr(loaded, "__file__", None)
    if origin and Path(origin).resolve() == file:
        return importlib.import_module(place.name)
    # The name is taken, as by a library or by another folder's agent.py.
    name = f"user_file_{hashlib.sha256(bytes(file)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec: Any = importlib.util.spec_from_file_location(name, file)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _failure(module: str, error: Exception) -> InputError:
    """Say what stopped an import, and where."""
    absent = error.name if isinstance(error, ModuleNotFoundError) else None
    if absent and f"{module}.".startswith(f"{absent}."):
        hint = suggestion(module, sorted(file.stem for file in Path.cwd().glob("*.py")))
        cause = f"no module {quoted(module)} is in the current folder or installed."
        return InputError(f"{cause} {hint or 'Check the name, or give the path of its .py file.'}")
    if isinstance(error, SyntaxError):
        return InputError(f"{error.filename}, line {error.lineno}: {error.msg}.")
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((each for each in frames if each.name == "<module>"), frames[-1])
    cause = f"{type(error).__name__}: {error}"
    return InputError(f"{frame.filename}, line {frame.lineno}: the import failed with {cause}")


@contextmanager
def running_users_code(label: str) -> Iterator[None]:
    """Turn an exception into an error that starts with `label`, and names the user's own line."""
    try:
        yield
    except Exception as error:
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__", "").partition(".")[0] not in _CALLERS
        ]
        own = [f" at {file}, line {line}" for file, line in places if file == places[0][0]]
        cause = f"{type(error).__name__}{''.join(own[-1:])}: {printable(error, 1000)}"
        raise InputError(f"{label} raised {cause}") from error


def located(module: str) -> str:
    """Give the full path of a file, package or local module; else the name as it is."""
    if os.path.isfile(package := expanded(module) / "__init__.py"):  # noqa: PTH113
        return str(package.absolute())
    is_path = module.endswith(".py")
    file = expanded(module if is_path else f"{module}.py")
    if os.path.isfile(file):  # noqa: PTH113 - this never raises
        return str(file.absolute())
    if is_path:
        raise missing(file)
    return module


def _import(module: str) -> ModuleType:
    """Import a `.py` file, a package's folder, or a local or installed module."""
    _importing.append(source := located(module))
    try:
        if source.endswith(".py"):
            return _import_file(Path(source).resolve())
        if Path(module.partition(".")[0]).is_dir():
            _search_also(Path.cwd())
        return importlib.import_module(module)
    except Exception as error:
        raise _failure(module, error) from error
    finally:
        _importing.pop()


def find_attribute(module: str, name: str) -> Any:
    """Import a module, and give what a name in it, perhaps dotted, stands for."""
    found: Any = _import(module)
    for part in name.split("."):
        if not hasattr(found, part):
            hint = suggestion(part, (each for each in dir(found) if not each.startswith("_")))
            raise InputError(f"{quoted(module)} has no {quoted(name)}. {hint}")
        found = getattr(found, part)
    return found


def load_plugins(modules: Iterable[str]) -> None:
    """Import each plugin: a `.py` file, a module in the current folder, or an installed one."""
    for module in modules:
        _import(module)
        _plugins[located(module)] = None


def loaded_plugins() -> list[str]:
    """Give what `load_plugins` needs to repeat this process's registrations in a worker."""
    return list(_plugins)


def own_registrations() -> list[Callable[[], object]]:
    """Give the calls that repeat in a worker what no plugin registered."""
    return list(_registrations.values())


def has_registrations() -> bool:
    """Tell whether a user's code may have changed what a name means."""
    return bool(_plugins or _registrations)


def _own_module(defined: object) -> str | None:
    """Name the module of a function or class, if importing it may register that."""
    module = inspect.getmodule(defined)
    if not module or "<locals>" in getattr(defined, "__qualname__", ""):
        return None
    used = (getattr(inspect.getmodule(each), "__name__", "") for each in vars(module).values())
    uses_us = any(name.partition(".")[0] == "mazemage" for name in used)
    return module.__name__ if uses_us and not module.__name__.startswith("__") else None


def plugin_name(defined: object) -> str:
    """Name, as `--plugin` takes it but with no folder, what is registering a function or class."""
    if not _importing:
        script = getattr(sys.modules["__main__"], "__file__", "__main__")
        return _own_module(defined) or Path(script).name
    return Path(_importing[-1].removesuffix("__init__.py")).name.removesuffix(".py")


def note_registration(key: Hashable, repeat: Callable[[], object], defined: object = None) -> None:
    """Have workers repeat a registration, which replaces any earlier one with this key.

    They import the plugin that made it, or else call `repeat`. `defined` is the function or class
    that was registered: its module then counts as a plugin, for commands and pickled envs.
    """
    _registrations.pop(key, None)
    if _importing:
        _plugins.setdefault(_importing[-1])
        return
    _registrations[key] = repeat
    if module := _own_module(defined):
        _plugins.setdefault(located(module))
