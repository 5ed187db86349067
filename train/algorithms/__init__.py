"""The algorithms that a config's `algorithm` can name. Importing this loads no torch."""

import importlib
from typing import TYPE_CHECKING

from mazemage.common.errors import InputError, plain_name, quoted, suggestion

if TYPE_CHECKING:
    from mazemage.train.algorithms.base import Algorithm

DEFAULT_ALGORITHM = "ppo"
_BUILT_IN = {"ppo": "PPO", "pqn": "PQN"}
_registered: dict[str, type["Algorithm"]] = {}


def algorithm_names() -> list[str]:
    """Give every algorithm's name."""
    return [*_BUILT_IN, *_registered]


def is_registered(name: str) -> bool:
    """Tell whether an algorithm is a user's."""
    return name in _registered


def algorithm_class(name: object) -> type["Algorithm"]:
    """Give the algorithm of this name, or refuse the name."""
    plain = plain_name(name)
    if plain in _BUILT_IN:
        module = importlib.import_module(f"{__name__}.{plain}")
        cls: type[Algorithm] = getattr(module, _BUILT_IN[plain])
        return cls
    if plain not in _registered:
        raise InputError(
            f"unknown algorithm {quoted(name)}. {suggestion(name, algorithm_names())} "
            "For one of your own, add --plugin and the module that registers it."
        )
    return _registered[plain]


def add_algorithm(name: str, cls: type["Algorithm"]) -> None:
    """Add a user's algorithm, or replace it."""
    if name in _BUILT_IN:
        raise InputError(f"{quoted(name)} is a built-in algorithm. Choose another name.")
    _registered[name] = cls
