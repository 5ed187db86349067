"""The return and length of each episode, as SB3's `VecMonitor` keeps them."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from mazemage.common.arrays import Array

EpisodeSummary = dict[str, float]
"""SB3's `info["episode"]`: return `r`, length `l` and time `t`, and the game's counters."""


class EpisodeMonitor:
    """Sums each env's rewards and steps."""

    def __init__(self, envs: int, counters: Sequence[str]) -> None:
        self.counters = counters
        self.returns = np.zeros(envs)
        """NaN for an episode that was under way in a checkpoint which did not store its return."""
        self.lengths = np.zeros(envs, np.int64)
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

    def reset(self, envs: Array) -> None:
        """Start counting new episodes in these envs."""
        self.returns[envs] = self.lengths[envs] = 0

    def to_array(self, episodes: Collection[Mapping[str, float]]) -> Array:
        """Give summaries as a checkpoint stores them: without times, in which runs differ."""
        keys = ("r", "l", *self.counters)
        return np.array([[episode[key] for key in keys] for episode in episodes], np.float64)

    def from_array(self, rows: Array) -> list[EpisodeSummary]:
        """Read what `to_array` gave."""
        return [
            dict(zip(self.counters, map(int, counts), strict=True), r=total, l=int(length), t=0.0)
            for total, length, *counts in rows.tolist()
        ]

    def means(self, episodes: Collection[Mapping[str, float]]) -> dict[str, Any]:
        """Give `ep_rew_mean`, `ep_len_mean` and the mean `counters`; nothing for no episodes."""

        def mean(key: str) -> float:
            return float(np.mean([episode[key] for episode in episodes]))

        if not episodes:
            return {}
        counters = {name: mean(name) for name in self.counters}
        return {"ep_rew_mean": mean("r"), "ep_len_mean": mean("l"), "counters": counters}
