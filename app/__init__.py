"""Train, evaluate and play agents for two dice games with hidden walls.

Importing this registers the Gymnasium ids. The engine itself loads on first use.
"""

import importlib.util
from typing import TYPE_CHECKING, Any

from mazemage.common import migrations as _migrations  # noqa: F401 - lets SB3 open older zips
from mazemage.common.errors import InputError
from mazemage.envs import ids as _ids  # noqa: F401 - registers the games' ids
from mazemage.eval import tasks as _tasks  # noqa: F401 - registers the tasks' ids

if TYPE_CHECKING:
    from mazemage.api import (
        Game,
        Transitions,
        View,
        aec_env,
        load_agent,
        new_game,
        policy_agent,
        register_network,
        register_reward,
        replay,
        sb3_vec_env,
        self_play_env,
        set_threads,
    )
    from mazemage.study.arena import arena
    from mazemage.study.evaluate import evaluate
    from mazemage.study.load_runs import load_runs
    from mazemage.study.reference import reference_results
    from mazemage.study.score import score
    from mazemage.study.sweep import sweep
    from mazemage.train.algorithms.base import Algorithm
    from mazemage.train.registration import register_algorithm

__version__ = "0.1.0"
__all__ = [
    "Algorithm",
    "Game",
    "InputError",
    "Transitions",
    "View",
    "aec_env",
    "arena",
    "evaluate",
    "load_agent",
    "load_runs",
    "new_game",
    "policy_agent",
    "reference_results",
    "register_algorithm",
    "register_network",
    "register_reward",
    "replay",
    "sb3_vec_env",
    "score",
    "self_play_env",
    "set_threads",
    "sweep",
]
# Making an env should not load the statistics or the trainer.
_OWN_MODULES = {
    name: f"study.{name}" for name in ("arena", "evaluate", "load_runs", "score", "sweep")
} | {"Algorithm": "train.algorithms.base", "register_algorithm": "train.registration"}
_OWN_MODULES["reference_results"] = "study.reference"


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(importlib.import_module(f"mazemage.{_OWN_MODULES.get(name, 'api')}"), name)
    # A subpackage, as in `mazemage.train.train`.
    if (
        name.isidentifier()
        and not name.startswith("_")
        and importlib.util.find_spec(f"mazemage.{name}")
    ):
        return importlib.import_module(f"mazemage.{name}")
    raise AttributeError(f"module 'mazemage' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
