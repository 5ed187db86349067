"""One hero's solution, and the value of every action in any game of Magia."""

import json
import math
import sys
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from mazemage.agents.magia.solver.choices import turns_on_tracks
from mazemage.agents.magia.solver.iteration import TOLERANCE
from mazemage.agents.magia.solver.opening import Opening
from mazemage.agents.magia.solver.probe import probe_of
from mazemage.agents.magia.solver.space import Space
from mazemage.agents.magia.solver.table_cache import OnLayerSolved, TableCache
from mazemage.agents.magia.solver.value_table import ValueTable
from mazemage.common.arrays import Array
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.magia.constants import ACTION_NAMES, HEROES, Decision

GIVE_UP = 10_000.0
"""The most turns that a position may cost, and so the cost of one that cannot be won."""
_SAME_OPTIMUM = 0.01
_POSITIONS_WORTH_A_NOTICE = 5_000_000


def solitaire_options(game_config: GameConfig, seat: int) -> dict[str, Any]:
    """Give the options under which one seat's hero would play alone."""
    options: dict[str, Any] = game_config.options.in_full()
    if game_config.players > 1:
        del options["max_turns"]
    return options | {"players": 1, "heroes": [options["heroes"][seat]], "end": "first"}


class Solution:
    """The best play of one solitaire. It is read or solved when it is first asked for."""

    def __init__(
        self,
        solitaire: GameConfig,
        cap: int | None = None,
        progress: OnLayerSolved | None = None,
        give_up: float = GIVE_UP,
    ) -> None:
        self.solitaire = solitaire
        self.space = Space(solitaire, cap)
        self.table_cache = TableCache(self.space, give_up)
        self._progress = progress

    def _explain_the_wait(self, solved: int, layers: int) -> None:
        if not solved and self.space.positions > _POSITIONS_WORTH_A_NOTICE:
            hero = self.solitaire.options.heroes[0]
            print(f"mazemage: solving Magia for the {hero}; later runs reuse it.", file=sys.stderr)

    def is_ready(self) -> bool:
        """Tell whether the table is in memory or on disk."""
        return self.table_cache.key in _OWNERS or self.table_cache.is_filled()

    @cached_property
    def table(self) -> ValueTable:
        """The values of the tracks, shared with solutions that differ only in their opening."""
        if owner := _OWNERS.get(self.table_cache.key):
            return owner.table
        self.space.check_memory()
        table = self.table_cache.table(self._progress or self._explain_the_wait)
        _OWNERS[self.table_cache.key] = self
        return table

    @cached_property
    def opening(self) -> Opening:
        """The plan for the labyrinth."""
        return Opening(self.solitaire, self.table)

    def _turns_from_start(self) -> float:
        return self.opening.turns_from_start(self.solitaire.options.triangles)

    @cached_property
    def _costlier(self) -> "Solution | None":
        """The solution in which a lost position costs twice as much, if there is such a position.

        If doubling their cost leaves the optimum as it is, the best play reaches no lost position.
        """
        give_up = self.table_cache.give_up
        if self.table.bounds.max() < give_up:
            return None
        return Solution(self.solitaire, self.space.cap, self._progress, 2 * give_up)

    @cached_property
    def expected_turns(self) -> float:
        """The optimum; infinity if even the best play may reach a position that cannot be won."""
        turns = self._turns_from_start()
        if self._costlier and self._costlier._turns_from_start() - turns >= _SAME_OPTIMUM:
            return math.inf
        return turns

    @property
    def stopping_error(self) -> float:
        """How far above the true optimum the iteration may have stopped: so much for each roll."""
        return TOLERANCE * self.expected_turns

    def turns_after(self, game_config: GameConfig, games: Array) -> Array:
        """Give the expected turns after each action, in games where this hero is to move."""
        probe, turns = probe_of(game_config), np.empty((len(games), len(ACTION_NAMES)))
        opening = games["decision"] == Decision.LABYRINTH.value
        if opening.any():
            turns[opening] = self.opening.turns_after(probe, games.compress(opening))
        if not opening.all():
            turns[~opening] = turns_on_tracks(probe, self.table, games.compress(~opening))
        return turns

    def safe_turns_after(self, game_config: GameConfig, games: Array) -> Array:
        """Like `turns_after`, with infinity for an action that may lead to a lost position."""
        turns = self.turns_after(game_config, games)
        if self._costlier:
            turns[self._costlier.turns_after(game_config, games) >= turns + _SAME_OPTIMUM] = np.inf
        return turns


_OWNERS: WeakValueDictionary[str, Solution] = WeakValueDictionary()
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
        turns[own] = solution.turns_after(views.game_config, views.public.compress(own))
    return turns
