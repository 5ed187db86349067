"""The evaluations during a run, which draw its curve and pick its best bot."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mazemage.agents.registry import baselines
from mazemage.envs.core.agent import Agent
from mazemage.envs.engine.rng import Purpose
from mazemage.eval.matches import duel
from mazemage.train.config import Config
from mazemage.train.logs import Logger

Point = dict[str, Any]


class Selection:
    """Plays the games of `evaluation`, which neither training nor `mazemage eval` uses."""

    def __init__(self, config: Config, load: Callable[[str], Agent]) -> None:
        self.config, self.game_config = config, config.game_config
        names = config.evaluation.against or baselines(config.game)
        self.is_solitaire = self.game_config.players == 1
        self.opponents = {name: load(name) for name in (names[:1] if self.is_solitaire else names)}
        for opponent in self.opponents.values():
            opponent.check(self.game_config.public)

    def evaluate(self, bot: Agent, logger: Logger) -> Point:
        """Log and give the win rates or, in solitaire, the mean turns."""
        games, seed = self.config.evaluation.games, self.config.seed
        # Games with no winner run to the turn limit, which takes seconds.
        results = {
            name: duel(
                self.game_config, bot, agent, games, seed, Purpose.SELECTION, stop_if_winless=True
            )
            for name, agent in self.opponents.items()
        }
        if self.is_solitaire:
            logger.record("eval/turns", turns := next(iter(results.values())).mean_turns)
            return {"win_rate": {}, "turns": turns}
        for name, result in results.items():
            logger.record(f"eval/win_rate/{name}", result.win_rate)
        return {"win_rate": {name: result.win_rate for name, result in results.items()}}


def selection_score(point: Point) -> float:
    """Give what the best bot is picked by: the mean win rate, or minus the turns in solitaire."""
    rates = list(point["win_rate"].values())
    return float(np.mean(rates) if rates else -point["turns"])


def best_point(curve: Sequence[Point]) -> Point | None:
    """Give the evaluation of the best bot. Of equal scores, the latest is the best."""
    return max(reversed(curve), key=selection_score, default=None)
