"""Better, worse, or not told apart: after a fixed number of games, or sequentially."""

import math
from enum import StrEnum

import numpy as np

from mazemage.common.arrays import Array
from mazemage.eval.estimates import ERROR_RATE, Interval, Mean
from mazemage.eval.results import Wins

_BET_FRACTIONS = 0.9 / 2.0 ** np.arange(11)
"""The bet fractions of the sequential test's mixture of betting martingales."""
_BISECTIONS = 24


class Verdict(StrEnum):
    """How an agent compares with its opponent."""

    BETTER = "better"
    WORSE = "worse"
    NOT_TOLD_APART = "not told apart"

    @classmethod
    def of(cls, share: Interval, seats: int) -> "Verdict":
        """Test the interval of an agent's share of the games against 1 / seats."""
        low, high = share
        return (
            cls.BETTER if low > 1 / seats else cls.WORSE if high < 1 / seats else cls.NOT_TOLD_APART
        )


def _points(wins: Wins, seats: int, *, share_unfinished: bool) -> tuple[Array, Array, Array]:
    """Score each outcome of a seed for side 0, at `seats` points a win."""
    games, won, seeds = wins.as_arrays()
    unfinished = games - won.sum(axis=1)
    return won[:, 0] * seats + unfinished * share_unfinished, games * seats, seeds


def share(wins: Wins, seats: int) -> Mean:
    """Give side 0's share of the games. One that was cut off is split among all seats."""
    return Mean.of(*_points(wins, seats, share_unfinished=True))


def anytime_interval(wins: Wins, seats: int, *, share_unfinished: bool = False) -> Interval:
    """Return a 95% confidence sequence for side 0's rate: it holds at all checks at once."""
    points, most, seeds = _points(wins, seats, share_unfinished=share_unfinished)
    whole = most == seats * seats
    rates, seeds = (points / most)[whole], seeds[whole]
    return _lower_bound(rates, seeds), 1 - _lower_bound(1 - rates, seeds)


def _lower_bound(rates: Array, seeds: Array) -> float:
    """Find the highest mean that these seeds show to be too low.

    For a bet fraction f, the product over seeds of 1 + f * (rate / mean - 1) is a martingale if
    that mean is true. By Ville's inequality, it ever reaches k with probability at most 1 / k.
    """
    needed = math.log(2 / ERROR_RATE * len(_BET_FRACTIONS))
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        mean = (low + high) / 2
        growth = np.log1p(_BET_FRACTIONS[:, None] * (rates / mean - 1)) @ seeds
        low, high = (mean, high) if np.logaddexp.reduce(growth) >= needed else (low, mean)
    return low
