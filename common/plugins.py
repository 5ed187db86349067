"""Plugins: users' modules that register games, agents and the like when they are imported."""

import inspect
from collections.abc import Iterable

from mazemage.common.user_code import FILE_MODULE_PREFIX, import_user_module, located

_plugins: dict[str, None] = {}


def load_plugins(modules: Iterable[str]) -> None:
    """Import each plugin: a `.py` file, a module in the current folder, or an installed one."""
    for module in modules:
        import_user_module(module)
        _plugins[located(module)] = None


def loaded_plugins() -> list[str]:
    """Give what `load_plugins` needs to repeat this process's registrations in a worker."""
    return list(_plugins)


def note_registration() -> None:
    """Count the module that is being imported as a plugin, if it is a user's own."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    name = frame.f_globals.get("__name__", "__main__") if frame else "__main__"
    # A spawned worker runs the main script by itself, and a file's made-up name cannot be imported.
    if not name.startswith(("__", "mazemage.", FILE_MODULE_PREFIX)):
        _plugins.setdefault(name)
