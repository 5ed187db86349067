"""The return and length of each episode, as SB3's `VecMonitor` keeps them."""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mazemage.common.arrays import Array

EpisodeSummary = dict[str, float]
"""SB3's `info["episode"]`: return `r`, length `l` and time `t`, and the game's counters."""


class EpisodeMonitor:
    """Sums each env's rewards and steps, and keeps the latest `window` episodes."""

    def __init__(self, envs: int, counters: Sequence[str], window: int) -> None:
        self.counters, self.window = counters, window
        self.returns = np.zeros(envs)
        """NaN where an episode's return is not known, which leaves that episode out."""
        self.lengths = np.zeros(envs, np.int64)
        self.episodes: deque[EpisodeSummary] = deque(maxlen=window)
        self.successes: deque[bool] = deque(maxlen=window)
        self._start_time = time.perf_counter()

    def add_step(self, rewards: Array) -> None:
        """Count one step of every env."""
        self.returns += rewards
        self.lengths += 1

    def summaries(self, results: Array, envs: Array) -> dict[int, EpisodeSummary]:
        """Describe, by env, the episodes that have just ended in these envs."""
        envs = envs[~np.isnan(self.returns[envs])]
        seconds = round(time.perf_counter() - self._start_time, 6)
        columns = envs, self.returns[envs], self.lengths[envs], results["counters"][envs]
        return {
            env: dict(zip(self.counters, counts, strict=False), r=total, l=length, t=seconds)
            for env, total, length, counts in zip(*(each.tolist() for each in columns), strict=True)
        }

    def end_episodes(self, results: Array, envs: Array) -> None:
        """Keep the episodes that have just ended in these envs, and start counting new ones."""
        latest = envs[-self.window :]
        self.episodes.extend(self.summaries(results, latest).values())
        self.successes.extend((results["outcome"][latest] == 1).tolist())
        self.returns[envs] = self.lengths[envs] = 0

    def means(self) -> dict[str, Any]:
        """Give `ep_rew_mean`, `ep_len_mean` and the mean `counters`; nothing for no episodes."""

        def mean(key: str) -> float:
            return float(np.mean([episode[key] for episode in self.episodes]))

        if not self.episodes:
            return {}
        counters = {name: mean(name) for name in self.counters}
        return {"ep_rew_mean": mean("r"), "ep_len_mean": mean("l"), "counters": counters}

    def state(self) -> dict[str, Array]:
        """Give all that it holds but the times, in which runs differ."""
        keys = ("r", "l", *self.counters)
        rows = [[episode[key] for key in keys] for episode in self.episodes]
        return {
            "monitor.returns": self.returns,
            "monitor.lengths": self.lengths,
            "monitor.episodes": np.array(rows, np.float64),
            "monitor.successes": np.array(self.successes, np.bool_),
        }

    def restore(self, state: Mapping[str, Array]) -> None:
        """Load what `state` gave."""
        self.returns[:], self.lengths[:] = state["monitor.returns"], state["monitor.lengths"]
        self.episodes.clear()
        self.episodes.extend(
            dict(zip(self.counters, map(int, counts), strict=True), r=total, l=int(length), t=0.0)
            for total, length, *counts in state["monitor.episodes"].tolist()
        )
        self.successes.clear()
        self.successes.extend(state["monitor.successes"].tolist())
