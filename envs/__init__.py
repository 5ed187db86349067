"""The games, and the standard interfaces to them."""

import importlib
import pkgutil
from functools import cache


@cache
def game_ids() -> dict[str, str]:
    """Map each game's name to its Gymnasium id. A game is a folder here that has an `ENV_ID`."""
    folders = [found.name for found in pkgutil.iter_modules(__path__) if found.ispkg]
    packages = {name: importlib.import_module(f"{__name__}.{name}") for name in folders}
    return {name: each.ENV_ID for name, each in packages.items() if hasattr(each, "ENV_ID")}
