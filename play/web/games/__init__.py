"""What the page needs to know of each game. A game is offered once it has a module here."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mazemage.envs.core.game import View

Way = dict[str, Any]
"""One thing that a player can choose: its `actions`, and what the page needs to draw it."""
Event = dict[str, Any]


@dataclass(frozen=True)
class MemoryMode:
    """Removes what the players must remember for themselves."""

    state: Callable[[dict[str, Any]], dict[str, Any]]
    past_events: Callable[[list[Event]], list[Event]]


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
    turns_after: Callable[[View], dict[int, float]] | None = None
    """The expected turns left after each legal action, for reviews: infinite if the game may then
    be lost for good. With a `win_chance`, only their differences are used."""
    win_chance: Callable[[View], float] | None = None
    """The chance that the player to move wins."""
    turns_left: Callable[[View], float] | None = None
    """The expected turns to the end of a solitaire, where they take the place of `win_chance`."""
    reviews_whole_turns: bool = False
    """Whether a review adds up the decisions of a turn."""
    bumps_known_wall: Callable[[View, list[Event]], bool] | None = None
    """Whether the events that followed a position hold a bump into a wall already found."""
    memory_mode: MemoryMode | None = None
    presets_by_size: Mapping[int, Mapping[str, Mapping[str, Any]]] | None = None
    """For a game with the option `size`, which other options and the bots depend on."""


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
