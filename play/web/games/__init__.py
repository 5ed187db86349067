"""What the page needs to know of each game. A game is offered once it has a module here."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mazemage.envs.core.game import View

Way = dict[str, Any]
"""One thing that a player can choose: its `actions`, and what the page needs to draw it."""


@dataclass(frozen=True)
class Presenter:
    """One game's part of the server. It is handed nothing hidden, and holds no rule."""

    presets: Mapping[str, Mapping[str, Any]]
    scene: Callable[[Any], dict[str, Any]]
    """`scene(options)` gives what never changes during a game, such as the board."""
    ways: Callable[[View], list[Way]]
    """What the player to move can choose."""
    beliefs: Callable[[View], list[dict[str, Any]]]
    """The chance of a wall at each place where nobody knows."""


_registered: dict[str, Presenter] = {}


def register_presenter(game: str, added: Presenter) -> None:
    """Give a plugin's game its routes."""
    _registered[game] = added


def presented_games() -> list[str]:
    """Name the games that the page can draw."""
    return sorted([*(found.name for found in pkgutil.iter_modules(__path__)), *_registered])


def presenter(game: str) -> Presenter:
    """Give the presenter of one of `presented_games`."""
    if game in _registered:
        return _registered[game]
    found: Presenter = importlib.import_module(f"{__name__}.{game}").PRESENTER
    return found
