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
from mazemage.train.agent_names import agent_named
from mazemage.train.checkpoint import save_checkpoint
from mazemage.train.folder import CHECKPOINT, write_curve
from mazemage.train.trainer import Trainer

_EVALUATIONS = 10
Listener = Callable[[int, float | None, dict[str, Any] | None], bool | None]
"""Called with the steps, the win rate in training and any new point of the curve.

Returning False stops the run."""


class TrainingCallback(BaseCallback):
    """Acts only between an update and the next rollout, where a run can be resumed exactly."""

    def __init__(
        self, trainer: Trainer, folder: Path, listener: Listener | None, *, may_be_cut_short: bool
    ) -> None:
        super().__init__()
        self.trainer, self.folder, self.listener = trainer, folder, listener
        self.may_be_cut_short = may_be_cut_short
        """Whether another callback may stop training in the middle of a rollout."""
        config = trainer.config
        names = config.evaluation.against or baselines(config.game)
        if trainer.game_config.players == 1:
            names = names[:1]
        self.evaluation_opponents = {
            name: agent_named(name, config.game, trainer.given_agents) for name in names
        }
        for opponent in self.evaluation_opponents.values():
            opponent.check(trainer.game_config.public)
        self.stop_asked = self.stopping = False
        self.previous_steps, self.previous_time = 0, 0.0
        self._undo_rollout: Callable[[], None] | None = None

    def _on_training_start(self) -> None:
        self.previous_steps, self.previous_time = self.trainer.steps, time.perf_counter()

    def _on_rollout_start(self) -> None:
        self._between_updates()
        if self.may_be_cut_short or self.stopping:
            self._undo_rollout = self.trainer.rollout_undoer()

    def _on_step(self) -> bool:
        return not self.stopping

    def _on_rollout_end(self) -> None:
        self._undo_rollout = None

    def _on_training_end(self) -> None:
        if self._undo_rollout is None:
            self._between_updates()
            return
        # Nothing was learnt from this part of a rollout, so a resumed run plays it again.
        self._undo_rollout()
        if not self.stopping:
            self._add_elapsed_time()
            self._save(is_best=False)

    def _passed(self, interval: int) -> bool:
        return self.trainer.steps // interval > self.previous_steps // interval

    def _between_updates(self) -> None:
        trainer, config = self.trainer, self.trainer.config
        if trainer.steps == self.previous_steps:
            return
        win_rate, episode_means = self._record_results(), self._record_episode_means()
        if config.league and self._passed(config.league.every):
            trainer.opponents.add_snapshot(trainer.network)
        trainer.assign_opponents()
        elapsed = time.perf_counter() - self.previous_time
        self.logger.record("time/steps_per_second", (trainer.steps - self.previous_steps) / elapsed)
        self._add_elapsed_time()

        point = None
        interval = config.evaluation.every or max(config.steps // _EVALUATIONS, 1)
        if trainer.steps >= config.steps or self._passed(interval):
            point = self._evaluate() | episode_means
            trainer.curve.append(point)
        self.logger.dump(trainer.steps)
        if self.listener and self.listener(trainer.steps, win_rate, point) is False:
            self.stop_asked = True
        self.stopping = self.stop_asked
        if point or self.stopping or self._passed(config.checkpoint_every):
            # Of equal scores, the latest is the best.
            best = max(reversed(trainer.curve), key=selection_score, default=None)
            self._save(is_best=point is not None and point is best)
        self.previous_steps = trainer.steps
        self._add_elapsed_time()

    def _add_elapsed_time(self) -> None:
        now = time.perf_counter()
        self.trainer.seconds += now - self.previous_time
        self.previous_time = now

    def _record_results(self) -> float | None:
        """Log the rollout's finished episodes, count them by opponent, and give their win rate."""
        results, opponents = (
            np.concatenate(self.trainer.model.final_results),
            self.trainer.opponents,
        )
        if len(results):
            self.logger.record("rollout/turns", float(results["turns"].mean()))
            self.logger.record("rollout/unfinished", float(results["truncated"].mean()))
        results = results[results["opponent"] != CALLER]
        opponents.record(results["opponent"], results["outcome"] == 1)
        if opponents.config.curriculum:
            self.logger.record("opponents/stage", opponents.stage)
        if opponents.snapshots:
            share = opponents.probabilities()[len(opponents.names) :].sum()
            self.logger.record("opponents/self_play_share", float(share))
        if not len(results):
            return None
        win_rate = float((results["outcome"] == 1).mean())
        self.logger.record("rollout/win_rate", win_rate)
        return win_rate

    def _record_episode_means(self) -> dict[str, Any]:
        model = self.trainer.model
        means = model.monitor.means(model.ep_info_buffer)
        for name, mean in (means | means.get("counters", {})).items():
            if name != "counters":
                self.logger.record(f"rollout/{name}", mean)
        return means

    def _evaluate(self) -> dict[str, Any]:
        trainer, config, bot = self.trainer, self.trainer.config, self.trainer.bot()
        results = {
            name: duel(
                trainer.game_config,
                bot,
                agent,
                config.evaluation.games,
                config.seed,
                Purpose.SELECTION,
                stop_if_winless=True,  # Such games run to the turn limit, which takes seconds.
            )
            for name, agent in self.evaluation_opponents.items()
        }
        point: dict[str, Any] = {"steps": trainer.steps, "seconds": round(trainer.seconds, 2)}
        if trainer.game_config.players == 1:
            point |= {"win_rate": {}, "turns": next(iter(results.values())).mean_turns}
            self.logger.record("eval/turns", point["turns"])
        else:
            point["win_rate"] = {name: result.win_rate for name, result in results.items()}
        for name, rate in point["win_rate"].items():
            self.logger.record(f"eval/win_rate/{name}", rate)
        return point

    def _save(self, *, is_best: bool) -> None:
        """Write the checkpoint last: if the run is killed first, it makes the others again."""
        self.trainer.model.check_finite()
        bot = self.trainer.bot()
        for name in (BEST, LAST) if is_best else (LAST,):
            bot.save(self.folder / name)
        write_curve(self.folder, self.trainer.curve)
        save_checkpoint(self.trainer, self.folder / CHECKPOINT)


def selection_score(point: dict[str, Any]) -> float:
    """Give what the best bot is picked by: the mean win rate, or minus the turns in solitaire."""
    rates = list(point["win_rate"].values())
    return float(np.mean(rates) if rates else -point["turns"])
