"""Means and their 95% intervals, with the deal as the unit.

The games of one deal share their luck, so they are not independent of each other. Deals are.
"""

import math
from operator import add
from typing import Any, NamedTuple, Self

import numpy as np

from mazemage.common.arrays import Array

ERROR_RATE = 0.05
Z = 1.959963984540054
"""95% of a normal distribution lies within so many standard deviations."""
Interval = tuple[float, float]


class Mean(NamedTuple):
    """A mean a game, kept as sums over deals so that it takes no room and adds up exactly."""

    deals: int = 0
    games: int = 0
    games_squared: int = 0
    total: float = 0
    total_squared: float = 0
    total_by_games: float = 0

    @classmethod
    def of(cls, totals: Array, games: Array, deals: Array | None = None) -> Self:
        """Sum up each deal's total over its games. `deals` says how many deals were like it."""
        deals = np.ones(len(totals), np.int64) if deals is None else deals
        terms = (1, games, games * games, totals, totals * totals, totals * games)
        return cls(*((deals * term).sum().item() for term in terms))

    def plus(self, other: Self) -> Self:
        """Take in the deals of another mean."""
        return type(self)(*map(add, self, other))

    @property
    def value(self) -> float:
        """The mean itself."""
        return self.total / self.games if self.games else 0.0

    def _scatter(self, centre: float) -> float:
        """Sum the squares of how far each deal's total is from what `centre` predicts."""
        cross = 2 * centre * self.total_by_games
        return max(self.total_squared - cross + centre**2 * self.games_squared, 0.0)

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% interval."""
        if self.deals < 2:
            return 0.0
        scatter = self._scatter(self.value) * self.deals / (self.deals - 1)
        return Z * math.sqrt(scatter) / self.games

    @property
    def ci95(self) -> Interval:
        """The 95% interval of a count, such as turns."""
        return self.value - self.margin, self.value + self.margin

    @property
    def worth(self) -> float:
        """For a rate: how many independent games would measure it as closely as these deals."""
        # Half a deal of wins and half a deal of losses keep a few like deals from seeming certain.
        size = self.games / self.deals
        rate = (self.total + size / 2) / (self.games + size)
        scatter = self._scatter(rate) + size**2 * (rate**2 + (1 - rate) ** 2) / 2
        return rate * (1 - rate) * self.games * (self.games + size) / scatter

    @property
    def rate_ci95(self) -> Interval:
        """The 95% interval of a rate: Wilson's, for as many games as the deals are worth."""
        if not self.games:
            return 0.0, 1.0
        rate, pull = self.value, Z**2 / self.worth
        centre = (rate + pull / 2) / (1 + pull)
        half = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
        return max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0)

    def as_count(self) -> dict[str, Any]:
        """Give the mean and its interval, JSON-ready."""
        return {"mean": self.value, "ci95": self.ci95}

    def as_rate(self) -> dict[str, Any]:
        """Give a win rate and its interval, JSON-ready."""
        return {"win_rate": self.value, "ci95": self.rate_ci95}
