"""Plugins: users' modules that register games, agents and the like when they are imported."""

import inspect
from collections.abc import Callable, Hashable, Iterable

from mazemage.common.user_code import FILE_MODULE_PREFIX, import_user_module, located

_plugins: dict[str, None] = {}
_registrations: dict[Hashable, Callable[[], object]] = {}
"""How to repeat each registration that no importable module made, as in a script or a notebook."""


def load_plugins(modules: Iterable[str]) -> None:
    """Import each plugin: a `.py` file, a module in the current folder, or an installed one."""
    for module in modules:
        import_user_module(module)
        _plugins[located(module)] = None


def loaded_plugins() -> list[str]:
    """Give what `load_plugins` needs to repeat this process's registrations in a worker."""
    return list(_plugins)


def own_registrations() -> list[Callable[[], object]]:
    """Give the calls that repeat in a worker what a script or a notebook registered."""
    return list(_registrations.values())


def has_registrations() -> bool:
    """Tell whether a user's code may have changed what a name means."""
    return bool(_plugins or _registrations)


def note_registration(key: Hashable = None, repeat: Callable[[], object] | None = None) -> None:
    """Count the user's module that is being imported as a plugin. Without one, keep `repeat`."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    name = frame.f_globals.get("__name__", "__main__") if frame else "__main__"
    _registrations.pop(key, None)
    if name.startswith("__") and repeat:
        _registrations[key] = repeat
    # A file's made-up name cannot be imported.
    elif not name.startswith(("__", "mazemage.", FILE_MODULE_PREFIX)):
        _plugins.setdefault(name)
