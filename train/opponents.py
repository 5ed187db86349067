"""The learner's opponents: a mix, a curriculum, and a league of snapshots of itself."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from mazemage.agents.neural.bot import Bot
from mazemage.agents.neural.networks import Network
from mazemage.common.arrays import Array
from mazemage.train.agent_names import agent_named
from mazemage.train.config import Config

_WIN_RATE_WINDOW = 2000
"""Win rates are means over about so many of the latest games against each opponent."""
_GAMES_PER_STAGE_TEST = 1000
_MIN_PRIORITY = 0.02


class Opponents:
    """The agents that play against the learner, and how often each is drawn."""

    def __init__(
        self, config: Config, new_snapshot: Callable[[], Bot], given: Mapping[str, Any]
    ) -> None:
        self.config = config
        self.mixes = [*(stage.opponents for stage in config.curriculum), config.opponents]
        self.names = list(dict.fromkeys(name for mix in self.mixes for name in mix))
        self.snapshots = [new_snapshot() for _ in range(config.league.size if config.league else 0)]
        self.agents = [agent_named(name, config.game, given) for name in self.names]
        self.agents += self.snapshots
        self.stage = 0
        self.snapshots_added = 0
        self.wins, self.games = np.zeros((2, len(self.agents)))
        self.stage_wins = self.stage_games = 0.0

    def win_rates(self) -> Array:
        """Give the learner's recent win rate against each agent, one half before any game."""
        return (self.wins + 1) / (self.games + 2)

    def probabilities(self) -> Array:
        """Give each agent's probability of being drawn."""
        mix, league = self.mixes[self.stage], self.config.league
        weights = np.array(
            [mix.get(name, 0.0) for name in self.names] + [0.0] * len(self.snapshots)
        )
        weights /= weights.sum()
        if league:
            if present := min(self.snapshots_added, league.size):
                weights *= 1 - league.share
                weights[len(self.names) :][:present] = league.share / present
            weights *= (1 - self.win_rates()) ** league.focus + _MIN_PRIORITY
        probabilities: Array = weights / weights.sum()
        return probabilities

    def record(self, opponents: Array, won: Array) -> None:
        """Count finished games, and move to the next stage once its win rate is reached."""
        games = np.bincount(opponents, minlength=len(self.agents))
        wins = np.bincount(opponents, won, minlength=len(self.agents))
        kept = np.exp(-games / _WIN_RATE_WINDOW)
        self.wins, self.games = self.wins * kept + wins, self.games * kept + games
        if self.stage == len(self.config.curriculum):
            return
        in_stage = [self.names.index(name) for name in self.mixes[self.stage]]
        self.stage_wins += float(wins[in_stage].sum())
        self.stage_games += float(games[in_stage].sum())
        if self.stage_games >= _GAMES_PER_STAGE_TEST:
            passed = self.stage_wins / self.stage_games >= self.config.curriculum[self.stage].until
            self.stage += passed
            self.stage_wins = self.stage_games = 0.0

    def add_snapshot(self, network: Network) -> None:
        """Freeze a copy of the learner: in a free place, or over the snapshot it beats most."""
        first, place = len(self.names), self.snapshots_added
        if place >= len(self.snapshots):
            place = int(self.win_rates()[first:].argmax())
        self.snapshots[place].network.load_state_dict(deepcopy(network.state_dict()))
        self.wins[first + place] = self.games[first + place] = 0
        self.snapshots_added += 1

    def metrics(self) -> dict[str, float]:
        """Give the curriculum's stage and the league's share, if the run has them."""
        metrics: dict[str, float] = {"stage": self.stage} if self.config.curriculum else {}
        if self.snapshots:
            metrics["self_play_share"] = self.probabilities()[len(self.names) :].sum()
        return metrics

    def state(self) -> dict[str, Any]:
        """Give all but the snapshots' weights, JSON-ready."""
        names = ("stage", "stage_wins", "stage_games", "snapshots_added")
        counts = {"wins": self.wins.tolist(), "games": self.games.tolist()}
        return {name: getattr(self, name) for name in names} | counts

    def restore(self, state: dict[str, Any]) -> None:
        """Load what `state` gave."""
        self.stage, self.snapshots_added = int(state["stage"]), int(state["snapshots_added"])
        self.stage_wins, self.stage_games = float(state["stage_wins"]), float(state["stage_games"])
        self.wins[:], self.games[:] = state["wins"], state["games"]
