"""Train, evaluate and play agents for two dice games with hidden walls.

Importing this registers the Gymnasium ids. The engine itself loads on first use.
"""

import importlib
import multiprocessing
from typing import TYPE_CHECKING, Any

import gymnasium

from mazemage.envs import game_ids
from mazemage.envs.files.errors import InputError

if TYPE_CHECKING:
    from mazemage.api import (
        Game,
        View,
        aec_env,
        load_agent,
        new_game,
        replay,
        sb3_vec_env,
        self_play_env,
        set_threads,
    )

__version__ = "0.1.0"
__all__ = [
    "Game",
    "InputError",
    "View",
    "aec_env",
    "load_agent",
    "new_game",
    "replay",
    "sb3_vec_env",
    "self_play_env",
    "set_threads",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(importlib.import_module("mazemage.api"), name)
    raise AttributeError(f"module 'mazemage' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


for _game, _id in game_ids().items():
    gymnasium.register(
        _id,
        entry_point="mazemage.api:make_env",
        vector_entry_point="mazemage.api:make_vector_env",
        kwargs={"game": _game},
    )

# A spawned worker unpickles its parent's `_config`. Finding our class there makes it import this
# package, so it knows the ids even when its main module does not, as in a notebook.
getattr(multiprocessing.current_process(), "_config", {})["mazemage"] = InputError
