"""Estimates whose unit is the training run. With a single run, each interval is None.

The intervals are parametric, since a bootstrap over a handful of runs is far too narrow.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazemage.eval.estimates import Interval, Z, t_quantile

RATES, UNBOUNDED = (0.0, 1.0), (-math.inf, math.inf)


class Runs(NamedTuple):
    """One figure for each run of a method."""

    values: Sequence[float]
    margins: Sequence[float] = ()
    """Half the width of each figure's own 95% interval, which its games leave."""

    @property
    def game_margin(self) -> float:
        """The margin of the runs' mean, if they differed by nothing but their games."""
        return math.hypot(*self.margins) / len(self.values)


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    ci95: Interval | None

    @classmethod
    def around(cls, value: float, margin: float, within: Interval = UNBOUNDED) -> "Estimate":
        """Make an interval that reaches equally far either way. An infinite margin gives none."""
        ends = max(value - margin, within[0]), min(value + margin, within[1])
        return cls(value, ends if math.isfinite(margin) else None)


def _trimmed(values: Sequence[float], cut: int) -> tuple[float, float, int]:
    """Give a trimmed mean, its variance by Yuen's formula, and its degrees of freedom."""
    ranked = np.sort(values)
    middle = ranked[cut : len(ranked) - cut]
    freedom, winsorised = len(middle) - 1, ranked.clip(middle[0], middle[-1])
    variance = winsorised.var() * len(ranked) / (len(middle) * freedom) if freedom else math.inf
    return float(middle.mean()), float(variance), freedom


def _middle_half(runs: Runs) -> tuple[float, float, int]:
    return _trimmed(runs.values, len(runs.values) // 4)


def mean(values: Sequence[float], within: Interval = UNBOUNDED) -> Estimate:
    """Give the mean, with Student's interval."""
    value, variance, freedom = _trimmed(values, 0)
    return Estimate.around(value, t_quantile(freedom) * math.sqrt(variance), within)


def interquartile_mean(runs: Runs, within: Interval = UNBOUNDED) -> Estimate:
    """Give the mean of the middle half, with Yuen's interval, or else the games' if it is wider."""
    value, variance, freedom = _middle_half(runs)
    margin = t_quantile(freedom) * math.sqrt(variance)
    return Estimate.around(value, max(margin, runs.game_margin), within)


def difference(runs: Runs, others: Runs) -> Estimate:
    """Give one interquartile mean less another, with Yuen's interval for unequal variances."""
    (first, a, a_freedom), (second, b, b_freedom) = _middle_half(runs), _middle_half(others)
    if not (a_freedom and b_freedom):
        return Estimate(first - second, None)
    freedom = (a + b) ** 2 / (a**2 / a_freedom + b**2 / b_freedom) if a + b else 1
    least = math.hypot(runs.game_margin, others.game_margin)
    return Estimate.around(first - second, max(t_quantile(freedom) * math.sqrt(a + b), least))


def probability_of_improvement(values: Sequence[float], others: Sequence[float]) -> Estimate:
    """Give the share of pairs of runs in which the first is higher. A tie counts as half.

    The interval inverts a normal test with Hanley and McNeil's variance and a continuity
    correction. Like Wilson's, it keeps a width when all runs of one method beat all of the other.
    """
    from scipy.optimize import brentq

    share = float(np.sign(np.subtract.outer(values, others)).mean() + 1) / 2
    if min(len(values), len(others)) < 2:
        return Estimate(share, None)
    pairs, rest = len(values) * len(others), (len(values) + len(others)) / 2 - 1

    def lower_end(observed: float) -> float:
        found = observed - 0.5 / pairs

        def excess(p: float) -> float:
            variance = p * (1 - p) * (1 + rest * ((1 - p) / (2 - p) + p / (1 + p))) / pairs
            return found - p - Z * math.sqrt(variance)

        return float(brentq(excess, 0, found * (1 - 1e-9))) if found > 1e-9 else 0.0

    return Estimate(share, (lower_end(share), 1 - lower_end(1 - share)))
