"""What happens between updates: the league, evaluations, logs and checkpoints."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback

from mazemage.agents.neural.bot import BEST, LAST
from mazemage.agents.registry import baselines
from mazemage.envs.engine.episodes import CALLER
from mazemage.envs.engine.rng import Purpose
from mazemage.eval.matches import duel
from mazemage.train.folder import CHECKPOINT, write_curve
from mazemage.train.learner import Learner
from mazemage.train.opponents import agent_named

_EVALUATIONS = 10
Listener = Callable[[int, float | None, dict[str, Any] | None], bool | None]
"""Told the steps, the win rate in training and any new point of the curve. False stops the run."""


class TrainingCallback(BaseCallback):
    """Acts only between an update and the next rollout, where a run can be taken up exactly."""

    def __init__(self, learner: Learner, folder: Path, listener: Listener | None) -> None:
        super().__init__()
        self.learner, self.listener = learner, listener
        config = learner.config
        names = config.evaluation.against or baselines(config.game)
        if learner.game_config.players == 1:
            names = names[:1]
        self.examiners = {
            name: agent_named(name, config.game, learner.given_agents) for name in names
        }
        for examiner in self.examiners.values():
            examiner.check(learner.game_config.public)
        self.folder = folder
        self.stop_asked = self.stopping = False
        self.seen_steps, self.seen_time = 0, 0.0

    def _on_training_start(self) -> None:
        self.seen_steps, self.seen_time = self.learner.steps, time.perf_counter()

    def _on_step(self) -> bool:
        return not self.stopping

    def _on_rollout_start(self) -> None:
        self._between_updates()

    def _on_training_end(self) -> None:
        # After a stop in mid-rollout the games are ahead of the weights: keep the last checkpoint.
        if self.learner.model.rollout_buffer.full:
            self._between_updates()

    def _passed(self, interval: int) -> bool:
        return self.learner.steps // interval > self.seen_steps // interval

    def _between_updates(self) -> None:
        learner, config = self.learner, self.learner.config
        if learner.steps == self.seen_steps:
            return
        win_rate = self._note_results()
        if config.league and self._passed(config.league.every):
            learner.opponents.add_self(learner.network)
        learner.assign_opponents()
        elapsed = time.perf_counter() - self.seen_time
        self.logger.record("time/steps_per_second", (learner.steps - self.seen_steps) / elapsed)
        self._keep_time()

        done = learner.steps >= config.steps
        interval = config.evaluation.every or max(config.steps // _EVALUATIONS, 1)
        point = self._evaluate() if done or self._passed(interval) else None
        self.logger.dump(learner.steps)
        if self.listener and self.listener(learner.steps, win_rate, point) is False:
            self.stop_asked = True
        self.stopping = self.stop_asked
        if point or self.stopping or self._passed(config.checkpoint_every):
            self._save(is_best=point is not None and point is max(learner.curve, key=_merit))
        self.seen_steps = learner.steps
        self._keep_time()

    def _keep_time(self) -> None:
        now = time.perf_counter()
        self.learner.seconds += now - self.seen_time
        self.seen_time = now

    def _note_results(self) -> float | None:
        games, opponents = np.concatenate(self.learner.model.finished), self.learner.opponents
        if len(games):
            self.logger.record("rollout/turns", float(games["turns"].mean()))
            self.logger.record("rollout/unfinished", float(games["truncated"].mean()))
        games = games[games["opponent"] != CALLER]
        opponents.note(games["opponent"], games["outcome"] == 1)
        if opponents.config.curriculum:
            self.logger.record("opponents/stage", opponents.stage)
        if opponents.selves:
            share = opponents.weights()[len(opponents.names) :].sum()
            self.logger.record("opponents/self_play_share", float(share))
        if not len(games):
            return None
        win_rate = float((games["outcome"] == 1).mean())
        self.logger.record("rollout/win_rate", win_rate)
        return win_rate

    def _evaluate(self) -> dict[str, Any]:
        learner, config, bot = self.learner, self.learner.config, self.learner.bot()
        results = {
            name: duel(
                learner.game_config,
                bot,
                agent,
                config.evaluation.games,
                config.seed,
                Purpose.SELECTION,
            )
            for name, agent in self.examiners.items()
        }
        point: dict[str, Any] = {"steps": learner.steps, "seconds": round(learner.seconds, 2)}
        if learner.game_config.players == 1:
            point |= {"win_rate": {}, "turns": next(iter(results.values())).mean_turns}
            self.logger.record("eval/turns", point["turns"])
        else:
            point["win_rate"] = {name: result.win_rate for name, result in results.items()}
        for name, rate in point["win_rate"].items():
            self.logger.record(f"eval/win_rate/{name}", rate)
        learner.curve.append(point)
        return point

    def _save(self, *, is_best: bool) -> None:
        """Write the checkpoint last: if the run is killed first, it makes the others again."""
        bot = self.learner.bot()
        for name in (BEST, LAST) if is_best else (LAST,):
            bot.save(self.folder / name)
        write_curve(self.folder, self.learner.curve)
        self.learner.save(self.folder / CHECKPOINT)


def _merit(point: dict[str, Any]) -> tuple[float, int]:
    """Rank by mean win rate, or by fewest turns in solitaire; then the later the better."""
    return merit_of(point), point["steps"]


def merit_of(point: dict[str, Any]) -> float:
    """Give the figure by which the best bot is picked."""
    rates = list(point["win_rate"].values())
    return float(np.mean(rates) if rates else -point["turns"])
