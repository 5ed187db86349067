"""A run, from its config to its saved bot. It knows no algorithm."""

import json
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from mazemage.agents.neural.bot import Bot, Manifest, bot_from, weights_of
from mazemage.agents.neural.networks import Network
from mazemage.agents.neural.parallel import dividing_batches
from mazemage.common.errors import InputError
from mazemage.envs.engine.episodes import CALLER
from mazemage.train.algorithms.base import Collect
from mazemage.train.checks import check_finite, check_fits, check_same_outputs
from mazemage.train.collector import Collector
from mazemage.train.config import Config
from mazemage.train.devices import device_of, uses_bfloat16
from mazemage.train.env import TrainingEnv
from mazemage.train.logs import Logger, record_metrics, tensorboard_logger
from mazemage.train.opponents import Opponents
from mazemage.train.rollout import Compute
from mazemage.train.selection import Selection, best_point
from mazemage.train.warm_start import ancestry, teacher_of

_EVALUATIONS = 10
Listener = Callable[[int, float | None, dict[str, Any] | None], bool | None]
"""Called with the steps, the win rate in training and any new point of the curve.

Returning False stops the run."""
Save = Callable[[Bot, bool], None]
"""Stores the run as it stands, given its bot and whether that is the best so far."""


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed the global generators of Python, NumPy and torch for a while, then put them back."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    on_cpu = device.type == "cpu"
    with torch.random.fork_rng([] if on_cpu else [device], device_type=device.type):
        random.seed(seed)
        np.random.seed(seed % 2**32)
        torch.default_generator.manual_seed(seed)
        if not on_cpu:
            with torch.accelerator.device_index(device.index):
                torch.get_device_module(device).manual_seed(seed)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


class Runner:
    """Alternates rollouts and updates. All else happens between the two, where it can resume."""

    def __init__(
        self,
        config: Config,
        agents: Mapping[str, Any] | None = None,
        start: Bot | None = None,
        callbacks: Sequence[Any] = (),
        digests: Mapping[str, str] | None = None,
        has_imitated: bool = False,
    ) -> None:
        check_fits(config)
        self.config, self._has_callbacks, given = config, bool(callbacks), agents or {}
        with seeded(config.seed, torch.device("cpu")):
            network = Network(config.network, config.game_config, config.observation, config.heads)
        if start:
            network.load_state_dict(start.network.state_dict())
        games = config.training_games
        network = network.for_games(game for game, _ in games)
        teacher = None
        with suppress(InputError) if has_imitated else nullcontext():  # Its file may be gone.
            teacher = teacher_of(config, given)
        self.ancestry: dict[str, Any] = ancestry(config, start, teacher) | {
            "digests": dict(digests or {})
        }
        compute = Compute(torch.device(device_of(config)), uses_bfloat16(config, network))
        self.network, network.learns_in_bfloat16 = network.to(compute.device), compute.bfloat16
        self.opponents = Opponents(config, lambda: self._loaded(deterministic=False), given)
        self.selection = Selection(config, given)
        # The teacher is one of the env's agents, so that each game has room for its state.
        players = self.opponents.agents + ([teacher] if teacher else [])
        own = config.model_dump(include={"observation", "reward", "seed"})
        env = TrainingEnv(games, config.envs, players, **own)
        self.collector = Collector(env, self.network, compute, config.settings)
        self.collector.teacher = teacher
        with self._seeded(purpose=1):
            self.algorithm = config.algorithm_class.for_run(self.collector, callbacks)
        state = self.algorithm.state_dict()
        self.first_state = {name for name, value in state.items() if value is not None}
        self.seconds, self.stop_asked = 0.0, False
        self.curve: list[dict[str, Any]] = []
        self.assign_opponents()
        env.start_episodes()

    @property
    def steps(self) -> int:
        """The learner's decisions so far, those made while it imitated included."""
        return self.collector.steps

    def _seeded(self, purpose: int = 0) -> Any:
        """Seed by the step count, so that whatever draws random numbers resumes exactly."""
        sequence = np.random.SeedSequence(self.config.seed, spawn_key=(purpose, self.steps))
        return seeded(int(sequence.generate_state(1, np.uint64)[0]), self.collector.device)

    def assign_opponents(self) -> None:
        """Draw each env's opponent for the episodes that start in the next rollout."""
        shares, collector = self.opponents.probabilities(), self.collector
        drawn = collector.rng.choice(len(shares), self.config.envs, p=shares)
        collector.env.assign_opponents(drawn)

    def manifest(self, **more: Any) -> dict[str, Any]:
        """Describe the network as it is now, as a file would."""
        names = ("game", "options", "observation", "network", "heads", "deterministic")
        facts = {name: getattr(self.config, name) for name in names}
        facts |= self.ancestry | {"config": self.config.stored()}
        return Manifest(**facts | more).model_dump(mode="json")

    def _loaded(self, **manifest: Any) -> Bot:
        data = json.loads(json.dumps(self.manifest(**manifest)))
        return bot_from(data, weights_of(self.network), "the learner", "learner")

    def bot(self) -> Bot:
        """Give the bot as it would load from its file, if that plays as the network does."""
        check_finite(self.collector)
        bot = self._loaded(steps=self.steps)
        check_same_outputs(self.collector, bot.network, self._seeded)
        return bot

    def run(self, folder: Path, save: Save, listener: Listener | None) -> None:
        """Train until the config's `steps`, or until asked to stop. The log goes in `folder`."""
        with (
            tensorboard_logger(folder, self.steps) as logger,
            dividing_batches(self.network),
            self.algorithm.collecting(self.collector, logger, self.config.steps) as collect,
        ):
            self._clock = time.perf_counter()
            while self.steps < self.config.steps:
                before = self.steps
                if not self._learn(collect, logger):
                    self._add_elapsed_time()
                    save(self.bot(), False)
                    return
                if not self._after_update(before, save, logger, listener):
                    return

    def _learn(self, collect: Collect, logger: Logger) -> bool:
        """Play a rollout and learn from it. Give False if a callback stops the run first."""
        collector, algorithm = self.collector, self.algorithm
        steps, rng_state = self.steps, collector.rng.bit_generator.state
        state = collector.state() if self._has_callbacks else {}
        if self.config.imitate and steps >= self.config.imitate.steps:
            collector.teacher = None
        with self._seeded():
            algorithm.progress = steps / self.config.steps
            if (rollout := collect()) is None:
                # Nothing was learnt from this part of a rollout, so a resumed run plays it again.
                collector.steps, collector.rng.bit_generator.state = steps, rng_state
                collector.restore(state)
                return False
            algorithm.progress = min(self.steps / self.config.steps, 1)
            self.network.train()
            record_metrics(logger, algorithm.update(rollout))
        check_finite(collector)
        return True

    def _after_update(
        self, before: int, save: Save, logger: Logger, listener: Listener | None
    ) -> bool:
        """Update the league, evaluate, log and save, each when it is due. Give False to stop."""
        config = self.config

        def passed(interval: int) -> bool:
            return self.steps // interval > before // interval

        win_rate, means = self._record_results(logger), self.collector.monitor.means()
        plain = {name: mean for name, mean in means.items() if name != "counters"}
        record_metrics(logger, plain | means.get("counters", {}), "rollout")
        if config.league and passed(config.league.every):
            self.opponents.add_snapshot(self.network)
        self.assign_opponents()
        logger.record("time/steps_per_second", (self.steps - before) / self._add_elapsed_time())

        point = bot = None
        interval = config.evaluation.every or max(config.steps // _EVALUATIONS, 1)
        if self.steps >= config.steps or passed(interval):
            point = {"steps": self.steps, "seconds": round(self.seconds, 2)}
            point |= self.selection.evaluate(bot := self.bot(), logger) | means
            self.curve.append(point)
        logger.dump(self.steps)
        stops = (listener and listener(self.steps, win_rate, point) is False) or self.stop_asked
        if point or stops or passed(config.checkpoint_every):
            is_best = point is not None and point is best_point(self.curve)
            self._add_elapsed_time()
            save(bot or self.bot(), is_best)
        self._add_elapsed_time()
        return not stops

    def _add_elapsed_time(self) -> float:
        elapsed = time.perf_counter() - self._clock
        self.seconds, self._clock = self.seconds + elapsed, self._clock + elapsed
        return elapsed

    def _record_results(self, logger: Logger) -> float | None:
        """Log the rollout's finished episodes, count them by opponent, and give their win rate."""
        results = np.concatenate(self.collector.final_results)
        if len(results):
            logger.record("rollout/turns", float(results["turns"].mean()))
            logger.record("rollout/unfinished", float(results["truncated"].mean()))
        results = results[results["opponent"] != CALLER]
        self.opponents.record(results["opponent"], results["outcome"] == 1)
        record_metrics(logger, self.opponents.metrics(), "opponents")
        if not len(results):
            return None
        logger.record("rollout/win_rate", win_rate := float((results["outcome"] == 1).mean()))
        return win_rate
