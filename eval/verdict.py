"""Better, worse, or not told apart: after a set number of games, as they come, or over seeds."""

import math
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from mazemage.common.arrays import Array
from mazemage.eval.estimates import ERROR_RATE, Interval, Mean
from mazemage.eval.results import Wins

_STAKES = 0.9 / 2.0 ** np.arange(11)
"""The parts of their wealth that the sequential test's bettors stake on each deal."""
_HALVINGS = 24


class Verdict(StrEnum):
    """How an agent compares with its opponent."""

    BETTER = "better"
    WORSE = "worse"
    NOT_TOLD_APART = "not told apart"

    @classmethod
    def of(cls, share: Interval, seats: int) -> "Verdict":
        """Hold the interval of an agent's share of the games against an even share."""
        low, high = share
        return (
            cls.BETTER if low > 1 / seats else cls.WORSE if high < 1 / seats else cls.NOT_TOLD_APART
        )


def _points(wins: Wins, seats: int, *, share_unfinished: bool) -> tuple[Array, Array, Array]:
    """Score each way that a deal went for side 0, at `seats` points a win."""
    games, won, deals = wins.table()
    unfinished = games - won.sum(axis=1)
    return won[:, 0] * seats + unfinished * share_unfinished, games * seats, deals


def share(wins: Wins, seats: int) -> Mean:
    """Give side 0's share of the games. One that was cut off is shared by all at the table."""
    return Mean.of(*_points(wins, seats, share_unfinished=True))


def anytime_interval(wins: Wins, seats: int, *, share_unfinished: bool = False) -> Interval:
    """Give an interval for side 0's rate that holds, 95% of the time, at every look at once."""
    points, most, deals = _points(wins, seats, share_unfinished=share_unfinished)
    whole = most == seats * seats
    rates, deals = (points / most)[whole], deals[whole]
    return _highest_refuted(rates, deals), 1 - _highest_refuted(1 - rates, deals)


def _highest_refuted(rates: Array, deals: Array) -> float:
    """Find the highest mean that these deals show to be too low.

    Bettors stake on each deal's rate, at odds that are fair if that mean is true. Then their
    wealth is a martingale, and by Ville's inequality it ever grows k-fold with chance 1/k at most.
    """
    needed = math.log(2 / ERROR_RATE * len(_STAKES))
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        mean = (low + high) / 2
        growth = np.log1p(_STAKES[:, None] * (rates / mean - 1)) @ deals
        low, high = (mean, high) if np.logaddexp.reduce(growth) >= needed else (low, mean)
    return low


def interquartile_mean(rates: Sequence[float]) -> tuple[float, Interval]:
    """Give the mean of the middle half of two or more runs' rates, with Yuen's 95% interval.

    A bootstrap over a handful of runs would give an interval that is far too narrow.
    """
    from scipy.special import stdtrit

    ranked, cut = np.sort(rates), len(rates) // 4
    middle = ranked[cut : len(ranked) - cut]
    clipped = ranked.clip(middle[0], middle[-1])
    variance = clipped.var() * len(clipped) / (len(middle) * (len(middle) - 1))
    margin = float(stdtrit(len(middle) - 1, 1 - ERROR_RATE / 2)) * math.sqrt(variance)
    mean = float(middle.mean())
    return mean, (max(mean - margin, 0.0), min(mean + margin, 1.0))
