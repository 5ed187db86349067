"""The evaluations during a run, which draw its curve and pick its best bot."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mazemage.agents.registry import baselines
from mazemage.envs.core.agent import Agent
from mazemage.envs.engine.rng import Purpose
from mazemage.eval.matches import Duel, duel
from mazemage.eval.score import MIN_GAMES, games_of, measure, task_of
from mazemage.eval.table import estimate
from mazemage.train.agent_names import agent_named
from mazemage.train.config import Config
from mazemage.train.logs import Logger

Point = dict[str, Any]


class Selection:
    """Plays the games of `evaluation`, which neither training nor `mazemage eval` uses.

    On a task, those alone or against the task's opponent are its validation games.
    """

    def __init__(self, config: Config, given: Mapping[str, Any]) -> None:
        self.config, self.game_config, self.given = config, config.game_config, given
        self.task = task_of(self.game_config, config.observation)
        names = config.evaluation.against or baselines(config.game)
        self.is_solitaire = self.game_config.players == 1
        names = names[:1] if self.is_solitaire else names
        self.opponents = {name: agent_named(name, config.game, given) for name in names}
        for opponent in self.opponents.values():
            opponent.check(self.game_config.public)

    def evaluate(self, bot: Agent, logger: Logger) -> Point:
        """Log and give the win rates or, in solitaire, the mean turns; and on a task, the score."""
        games, task, row, point = self.config.evaluation.games, self.task, {}, {}
        if task:
            row = measure(task.validation, bot, games_of(task, max(games, MIN_GAMES)))
            logger.record("eval/score", row["score"])
            margin = estimate(row, "score").margin
            point = {"task": task.name, "score": row["score"], "score_margin": margin}

        def play(agent: Agent) -> Duel:
            # Games with no winner run to the turn limit, which takes seconds.
            seed, purpose = self.config.seed, Purpose.SELECTION
            return duel(self.game_config, bot, agent, games, seed, purpose, stop_if_winless=True)

        if self.is_solitaire:
            turns = row["mean_turns"] if task else play(*self.opponents.values()).mean_turns
            logger.record("eval/turns", turns)
            return {"win_rate": {}, "turns": turns} | point
        rates = {}
        for name, agent in self.opponents.items():
            is_played = task and name == task.opponent and name not in self.given
            rates[name] = row["wins"] / row["games"] if is_played else play(agent).win_rate
            logger.record(f"eval/win_rate/{name}", rates[name])
        return {"win_rate": rates} | point


def selection_score(point: Point) -> float:
    """Give what the best bot is picked by: the mean win rate, or minus the turns in solitaire."""
    rates = list(point["win_rate"].values())
    return float(np.mean(rates) if rates else -point["turns"])


def best_point(curve: Sequence[Point]) -> Point | None:
    """Give the evaluation of the best bot. Of equal scores, the latest is the best."""
    return max(reversed(curve), key=selection_score, default=None)
