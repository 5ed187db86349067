"""One hero's solution, and the value of every action in any game of Magia."""

import json
import math
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from mazemage.agents.magia.solver.choices import turns_on_tracks
from mazemage.agents.magia.solver.iteration import TOLERANCE
from mazemage.agents.magia.solver.opening import Opening
from mazemage.agents.magia.solver.probe import probe_of
from mazemage.agents.magia.solver.space import Space
from mazemage.agents.magia.solver.table_cache import TableCache
from mazemage.agents.magia.solver.value_table import ValueTable
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.magia.board import standard_board
from mazemage.envs.magia.constants import ACTION_NAMES, HEROES, Decision
from mazemage.envs.magia.options import PRESETS, MagiaOptions

GIVE_UP = 10_000.0
"""The most turns that a position may cost, and so the cost of one that cannot be won."""
_SAME_OPTIMUM = 0.01
_CAP_TOLERANCE = 1e-4
"""The share of a long game's optimum that doubling the cap may change."""


def solitaire_options(game_config: GameConfig, seat: int) -> dict[str, Any]:
    """Give the options under which one seat's hero would play alone."""
    options: dict[str, Any] = game_config.options.in_full()
    if game_config.players > 1:
        del options["max_turns"]
    return options | {"players": 1, "heroes": [options["heroes"][seat]], "end": "first"}


def _is_standard(options: MagiaOptions) -> bool:
    """Tell whether this is a preset on the standard board, where the usual cap does not bind."""
    in_full = options.in_full().items()
    is_preset = any(all(item in in_full for item in each.items()) for each in PRESETS.values())
    return is_preset and options.board == standard_board()


class Values:
    """The expected turns under one cap and one cost of a lost position, solved when needed."""

    def __init__(self, space: Space, give_up: float = GIVE_UP) -> None:
        self.space, self.table_cache = space, TableCache(space, give_up)

    def is_ready(self) -> bool:
        """Tell whether the table is in memory or on disk."""
        return self.table_cache.key in _OWNERS or self.table_cache.is_filled()

    @cached_property
    def table(self) -> ValueTable:
        """The values of the tracks, shared with solutions that differ only in their opening."""
        if owner := _OWNERS.get(self.table_cache.key):
            return owner.table
        table = self.table_cache.table()
        _OWNERS[self.table_cache.key] = self
        return table

    @cached_property
    def _opening(self) -> Opening:
        return Opening(self.space.solitaire, self.table)

    def from_start(self) -> float:
        """Give the expected turns of the whole game."""
        return self._opening.turns_from_start(self.space.solitaire.options.triangles)

    def after(self, game_config: GameConfig, games: Array) -> Array:
        """Give the expected turns after each action, in games where this hero is to move."""
        probe, turns = probe_of(game_config), np.empty((len(games), len(ACTION_NAMES)))
        opening = games["decision"] == Decision.LABYRINTH.value
        if opening.any():
            turns[opening] = self._opening.turns_after(probe, games.compress(opening))
        if not opening.all():
            turns[~opening] = turns_on_tracks(probe, self.table, games.compress(~opening))
        return turns


class Solution:
    """The best play of one solitaire. It is read or solved when it is first asked for.

    Unless a cap is given, the usual one is doubled until that no longer changes the optimum.
    """

    def __init__(self, solitaire: GameConfig, cap: int | None = None) -> None:
        self.space = Space(solitaire, cap)
        """The positions under the first cap that is tried."""
        self._is_final = cap is not None or not self.space.cap or _is_standard(solitaire.options)

    def is_ready(self) -> bool:
        """Tell whether the first tables that are needed are in memory or on disk."""
        spaces = [self.space, None if self._is_final else self.space.doubled()]
        return all(Values(space).is_ready() for space in spaces if space)

    @cached_property
    def _search(self) -> tuple[Values, bool]:
        """The values under the first cap that does not bind, and True; or the last, and False."""
        values = Values(self.space)
        while not self._is_final and (space := values.space.doubled()):
            turns, doubled = values.from_start(), Values(space)
            change = abs(doubled.from_start() - turns)
            if change <= max(_SAME_OPTIMUM, _CAP_TOLERANCE * turns):
                return values, True
            values = doubled
        return values, self._is_final

    @property
    def values(self) -> Values:
        """The values that are played by."""
        return self._search[0]

    def _check_cap(self) -> None:
        values, is_enough = self._search
        if not is_enough:
            raise InputError(
                "this game's optimum is unknown: it may depend on triangles beyond the "
                f"{values.space.cap} that can be counted here. Use a board on which heroes hold "
                "fewer, or solve the capped game with --cap."
            )

    @cached_property
    def _costlier(self) -> Values | None:
        """The values if a lost position costs twice as much, where there is such a position.

        If doubling their cost leaves the optimum as it is, the best play reaches no lost position.
        """
        can_be_lost = self.values.table.bounds.max() >= GIVE_UP
        return Values(self.values.space, 2 * GIVE_UP) if can_be_lost else None

    @cached_property
    def expected_turns(self) -> float:
        """The optimum; infinity if even the best play may reach a position that cannot be won."""
        self._check_cap()
        turns = self.values.from_start()
        if self._costlier and self._costlier.from_start() - turns >= _SAME_OPTIMUM:
            return math.inf
        return turns

    @property
    def stopping_error(self) -> float:
        """How far above the true optimum the iteration may have stopped: so much for each roll."""
        return TOLERANCE * self.expected_turns

    def safe_turns_after(self, game_config: GameConfig, games: Array) -> Array:
        """Give the expected turns after each action; infinity if it may lead to a lost position."""
        self._check_cap()
        turns = self.values.after(game_config, games)
        if self._costlier:
            turns[self._costlier.after(game_config, games) >= turns + _SAME_OPTIMUM] = np.inf
        return turns


_OWNERS: WeakValueDictionary[str, Values] = WeakValueDictionary()
_BY_SEAT: WeakKeyDictionary[GameConfig, dict[int, Solution]] = WeakKeyDictionary()


@lru_cache(maxsize=len(HEROES))
def _recent_solution(options: str) -> Solution:
    return Solution(GameConfig("magia", json.loads(options)))


def solution_of(game_config: GameConfig, seat: int) -> Solution:
    """Give the solution for the hero in one seat."""
    seats = _BY_SEAT.setdefault(game_config, {})
    if seat not in seats:
        seats[seat] = _recent_solution(json.dumps(solitaire_options(game_config, seat)))
    return seats[seat]


def turns_after(views: Views) -> Array:
    """Give the mover's expected turns after each action, this one included, with the best play.

    An illegal action has infinity. Only what is public is used.
    """
    turns, players = np.empty((len(views), len(ACTION_NAMES))), views.to_move
    for seat in np.unique(players).tolist():
        own = players == seat
        solution = solution_of(views.game_config, seat)
        turns[own] = solution.values.after(views.game_config, views.public.compress(own))
    return turns
