"""Means and their 95% intervals, clustered by game seed.

Each game seed is played once for each rotation of the seats. Those games share their maze and
dice, so the independent samples are the seeds, not the games.
"""

import math
from collections.abc import Sequence
from operator import add
from typing import Any, NamedTuple, Self

import numpy as np

from mazemage.common.arrays import Array

ERROR_RATE = 0.05
Z = 1.959963984540054
"""95% of a normal distribution lies within so many standard deviations."""
Interval = tuple[float, float]


def t_quantile(freedom: float) -> float:
    """Give Student's counterpart of `Z`, which is infinite for a single sample."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - ERROR_RATE / 2)) if freedom > 0 else math.inf


def half_width(interval: Sequence[float] | None) -> float:
    """Give an interval's margin, which is infinite where there is no interval."""
    return (interval[1] - interval[0]) / 2 if interval else math.inf


class Mean(NamedTuple):
    """A mean per game, kept as sums over seeds, which take constant space and merge exactly."""

    seeds: int = 0
    games: int = 0
    games_squared: int = 0
    total: float = 0
    total_squared: float = 0
    total_by_games: float = 0

    @classmethod
    def of(cls, totals: Array, games: Array, seeds: Array | None = None) -> Self:
        """Build from each seed's total and game count. `seeds` is how often each entry occurred."""
        seeds = np.ones(len(totals), np.int64) if seeds is None else seeds
        terms = (1, games, games * games, totals, totals * totals, totals * games)
        return cls(*((seeds * term).sum().item() for term in terms))

    def plus(self, other: Self) -> Self:
        """Return the mean over the samples of both."""
        return type(self)(*map(add, self, other))

    @property
    def value(self) -> float:
        """The mean itself."""
        return self.total / self.games if self.games else 0.0

    def _squared_residuals(self, centre: float) -> float:
        """Return the sum over seeds of (total - centre * games) ** 2."""
        cross = 2 * centre * self.total_by_games
        return max(self.total_squared - cross + centre**2 * self.games_squared, 0.0)

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% interval. One seed says nothing of the variance."""
        if self.seeds < 2:
            return math.inf
        residuals = self._squared_residuals(self.value) * self.seeds / (self.seeds - 1)
        return t_quantile(self.seeds - 1) * math.sqrt(residuals) / self.games

    @property
    def ci95(self) -> Interval | None:
        """The 95% interval of a count, such as turns, from two seeds or more."""
        margin = self.margin
        return (self.value - margin, self.value + margin) if math.isfinite(margin) else None

    @property
    def effective_games(self) -> float:
        """For a rate: the number of independent games that would give the same variance."""
        # Half a seed of wins and half of losses keep the variance above 0 when all seeds agree.
        size = self.games / self.seeds
        rate = (self.total + size / 2) / (self.games + size)
        residuals = self._squared_residuals(rate) + size**2 * (rate**2 + (1 - rate) ** 2) / 2
        return rate * (1 - rate) * self.games * (self.games + size) / residuals

    @property
    def rate_ci95(self) -> Interval:
        """The 95% interval of a rate: Wilson's, at the effective number of games."""
        if not self.games:
            return 0.0, 1.0
        rate, shrinkage = self.value, Z**2 / self.effective_games
        centre = (rate + shrinkage / 2) / (1 + shrinkage)
        half = math.sqrt(shrinkage * rate * (1 - rate) + shrinkage**2 / 4) / (1 + shrinkage)
        return max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0)

    def as_count(self) -> dict[str, Any]:
        """Give the mean and its interval, JSON-ready."""
        return {"mean": self.value, "ci95": self.ci95}

    def as_rate(self) -> dict[str, Any]:
        """Give a win rate and its interval, JSON-ready."""
        return {"win_rate": self.value, "ci95": self.rate_ci95}
