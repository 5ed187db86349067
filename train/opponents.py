"""Whom the learner meets: a mix, a curriculum, and a league of its past selves."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mazemage.agents.loading import load_agent
from mazemage.agents.neural.bot import Bot
from mazemage.agents.neural.networks import Network
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import expanded
from mazemage.envs.core.agent import Agent
from mazemage.train.config import Config

_GAMES_REMEMBERED = 2000
"""Win rates are means over about so many of the latest games against each opponent."""
_GAMES_TO_PASS = 1000
_LEAST_FOCUS = 0.02


def agent_named(name: str, game: str, given: Mapping[str, Any]) -> Agent:
    """Give the agent that a config names: one of those `given`, a built-in one, or a bot."""
    if name in given:
        return load_agent(given[name], game)
    text = name.strip()
    if re.search(r":[\w.]+$", text) and not os.path.exists(expanded(text)):  # noqa: PTH110
        fix = "From Python, pass it as train(config, out, agents={NAME: agent})."
        raise InputError(f"{quoted(name)}: a config cannot import code. {fix}")
    return load_agent(text, game)


class Opponents:
    """The agents that can be dealt into training games, and how often each is."""

    def __init__(
        self, config: Config, new_self: Callable[[], Bot], given: Mapping[str, Any]
    ) -> None:
        self.config = config
        self.mixes = [*(stage.opponents for stage in config.curriculum), config.opponents]
        self.names = list(dict.fromkeys(name for mix in self.mixes for name in mix))
        self.selves = [new_self() for _ in range(config.league.size if config.league else 0)]
        self.agents = [agent_named(name, config.game, given) for name in self.names]
        self.agents += self.selves
        self.stage = 0
        self.selves_added = 0
        self.wins, self.games = np.zeros((2, len(self.agents)))
        self.stage_wins = self.stage_games = 0.0

    def win_rates(self) -> Array:
        """Give the learner's recent win rate against each agent, one half before any game."""
        return (self.wins + 1) / (self.games + 2)

    def weights(self) -> Array:
        """Give each agent's chance of being dealt."""
        mix, league = self.mixes[self.stage], self.config.league
        weights = np.array([mix.get(name, 0.0) for name in self.names] + [0.0] * len(self.selves))
        weights /= weights.sum()
        if league:
            if present := min(self.selves_added, league.size):
                weights *= 1 - league.share
                weights[len(self.names) :][:present] = league.share / present
            weights *= (1 - self.win_rates()) ** league.focus + _LEAST_FOCUS
        chances: Array = weights / weights.sum()
        return chances

    def note(self, opponents: Array, won: Array) -> None:
        """Take in the results of finished games, and move the curriculum on if they earn it."""
        games = np.bincount(opponents, minlength=len(self.agents))
        wins = np.bincount(opponents, won, minlength=len(self.agents))
        kept = np.exp(-games / _GAMES_REMEMBERED)
        self.wins, self.games = self.wins * kept + wins, self.games * kept + games
        if self.stage == len(self.config.curriculum):
            return
        in_stage = [self.names.index(name) for name in self.mixes[self.stage]]
        self.stage_wins += float(wins[in_stage].sum())
        self.stage_games += float(games[in_stage].sum())
        if self.stage_games >= _GAMES_TO_PASS:
            passed = self.stage_wins / self.stage_games >= self.config.curriculum[self.stage].until
            self.stage += passed
            self.stage_wins = self.stage_games = 0.0

    def add_self(self, network: Network) -> None:
        """Freeze a copy of the learner: in a free place, or over the self it beats most."""
        first, place = len(self.names), self.selves_added
        if place >= len(self.selves):
            place = int(self.win_rates()[first:].argmax())
        self.selves[place].network.load_state_dict(network.state_dict())
        self.wins[first + place] = self.games[first + place] = 0
        self.selves_added += 1

    def state(self) -> dict[str, Any]:
        """Give all but the selves' weights, JSON-ready."""
        names = ("stage", "selves_added", "stage_wins", "stage_games")
        counts = {"wins": self.wins.tolist(), "games": self.games.tolist()}
        return {name: getattr(self, name) for name in names} | counts

    def restore(self, state: dict[str, Any]) -> None:
        """Take up what `state` gave."""
        self.stage, self.selves_added = int(state["stage"]), int(state["selves_added"])
        self.stage_wins, self.stage_games = float(state["stage_wins"]), float(state["stage_games"])
        self.wins[:], self.games[:] = state["wins"], state["games"]
