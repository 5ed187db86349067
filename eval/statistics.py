"""Estimates and their 95% intervals: first over games, then over training runs.

The games of one seed, one for each rotation of the seats, share their maze and dice. So the
independent samples are the seeds. Over runs the intervals are parametric, since a bootstrap over
a handful of runs is far too narrow.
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
RATES, UNBOUNDED = (0.0, 1.0), (-math.inf, math.inf)


def t_margin(variance: float, freedom: float) -> float:
    """Give half the width of Student's interval, which is infinite for a single sample."""
    from scipy.special import stdtrit

    if not freedom:
        return math.inf
    return float(stdtrit(freedom, 1 - ERROR_RATE / 2)) * math.sqrt(variance)


class Estimate(NamedTuple):
    """A figure and its 95% interval, which is None for a single sample."""

    value: float
    ci95: Interval | None

    @classmethod
    def around(cls, value: float, margin: float, within: Interval = UNBOUNDED) -> Self:
        """Make an interval that reaches equally far either way. An infinite margin gives none."""
        ends = max(value - margin, within[0]), min(value + margin, within[1])
        return cls(value, ends if math.isfinite(margin) else None)

    @property
    def margin(self) -> float:
        """How far the interval reaches, on its longer side."""
        return max(abs(end - self.value) for end in self.ci95) if self.ci95 else math.inf

    def named(self, value: str, ci95: str = "ci95") -> dict[str, Any]:
        """Give both under the keys that they have in a row."""
        return {value: self.value, ci95: self.ci95}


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

    def as_count(self) -> dict[str, Any]:
        """Give the `mean` of a count, such as turns, with Student's interval."""
        residuals = self._squared_residuals(self.value) * self.seeds / max(self.seeds - 1, 1)
        margin = t_margin(residuals, self.seeds - 1) / self.games
        return Estimate.around(self.value, margin).named("mean")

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
            return RATES
        rate, shrinkage = self.value, Z**2 / self.effective_games
        centre = (rate + shrinkage / 2) / (1 + shrinkage)
        half = math.sqrt(shrinkage * rate * (1 - rate) + shrinkage**2 / 4) / (1 + shrinkage)
        return max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0)


def trimmed_mean(values: Sequence[float] | Array, cut: int = 0) -> Estimate:
    """Give the mean without `cut` runs at each end, with Yuen's interval: Student's for no cut."""
    ranked = np.sort(values)
    middle = ranked[cut : len(ranked) - cut]
    freedom, winsorised = len(middle) - 1, ranked.clip(middle[0], middle[-1])
    variance = winsorised.var() * len(ranked) / (len(middle) * max(freedom, 1))
    return Estimate.around(float(middle.mean()), t_margin(variance, freedom))


def mean_margin(runs: Sequence[Estimate]) -> float:
    """Give the margin of a mean over runs. Runs that agree are no more certain than their games."""
    of_games = math.hypot(*(run.margin for run in runs if run.ci95)) / len(runs)
    return max(trimmed_mean([run.value for run in runs]).margin, of_games)


def interquartile_mean(runs: Sequence[Estimate], within: Interval = UNBOUNDED) -> Estimate:
    """Give the mean of the middle half of the runs.

    Yuen's interval alone covers only 92% at four or eight runs, so the mean's is its minimum.
    """
    middle = trimmed_mean([run.value for run in runs], len(runs) // 4)
    return Estimate.around(middle.value, max(middle.margin, mean_margin(runs)), within)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Give one independent estimate less another, with Banerjee's interval.

    Welch's is narrower, but covers too little when a few runs spread more widely than many.
    """
    return Estimate.around(first.value - second.value, math.hypot(first.margin, second.margin))


def probability_of_improvement(values: Sequence[float], others: Sequence[float]) -> Estimate:
    """Give the share of pairs of runs in which the first is higher. A tie counts as half.

    The share varies most when the larger group does not spread at all. It is then binomial in the
    size of the smaller group, so this gives Clopper and Pearson's interval for that size.
    """
    from scipy.special import betaincinv

    share = float(np.sign(np.subtract.outer(values, others)).mean() + 1) / 2
    runs = min(len(values), len(others))

    def lower_end(wins: float) -> float:
        return float(betaincinv(wins, runs - wins + 1, ERROR_RATE / 2)) if wins else 0.0

    ends = lower_end(share * runs), 1 - lower_end((1 - share) * runs)
    return Estimate(share, ends if runs > 1 else None)
