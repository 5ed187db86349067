"""Ratings on an Elo scale: Bradley-Terry for two seats, Plackett-Luce on the winner for more."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import choix
import numpy as np

from mazemage.common.arrays import Array
from mazemage.eval.results import Wins
from mazemage.eval.statistics import ERROR_RATE, Estimate

MEAN_RATING = 1500
RESAMPLES = 1000
_ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5
"""Added to each agent's wins, so that one that never wins has a finite rating."""
_WINS_TO_ANCHOR = 10
"""A rating from fewer wins is too noisy to take part in centring the scale."""
_TOLERANCE, _MOST_STEPS = 1e-4, 200


@dataclass(frozen=True)
class Ratings:
    """Each agent's rating, and its value in each bootstrap resample of the game seeds."""

    values: Array
    resampled: Array

    def of(self, agent: int, less: int | None = None) -> Estimate:
        """Give a rating, or its lead over another, with the percentile interval."""
        value, resampled = self.values[agent], self.resampled[:, agent]
        if less is not None:
            value, resampled = value - self.values[less], resampled - self.resampled[:, less]
        low, high = np.quantile(resampled, [ERROR_RATE / 2, 1 - ERROR_RATE / 2], method="weibull")
        return Estimate(float(value), (float(min(low, value)), float(max(high, value))))


def strengths(seats: Array, wins: Array, start: Array | None = None) -> Array:
    """Give the maximum-likelihood log strengths, from each agent's seats and wins in each pairing.

    choix takes games of more than two only one by one. Each win is passed instead as the weighted
    pairwise wins that make the same step of its algorithm, so the cost does not grow with games.
    """
    fitted: Array = np.zeros(seats.shape[1]) if start is None else start
    for _ in range(_MOST_STEPS):
        weights = np.exp(fitted)
        beaten = (wins / (seats @ weights)[:, None]).T @ seats * np.add.outer(weights, weights)
        np.fill_diagonal(beaten, 0)
        last, fitted = fitted, choix.lsr_pairwise_dense(beaten, initial_params=fitted)
        if np.abs(fitted - last).max() < _TOLERANCE:
            break
    return fitted


def rate(
    pairings: Sequence[Sequence[int]],
    outcomes: Sequence[Wins],
    seed: int,
    resamples: int = RESAMPLES,
) -> Ratings:
    """Rate agents from the wins of each pairing, which lists the agent in each seat.

    The sides of a pairing's `Wins` are its different agents, in rising order.
    """
    count = max(map(max, pairings)) + 1
    seats = np.array([np.bincount(pairing, minlength=count) for pairing in pairings])
    prior = _PRIOR_WINS * seats / seats.sum(axis=0)
    counted = [outcome.as_arrays()[1:] for outcome in outcomes]

    def wins_of(seeds_by_pairing: Sequence[Array]) -> Array:
        wins = np.zeros(seats.shape)
        pairs = zip(seeds_by_pairing, counted, strict=True)
        wins[seats > 0] = np.concatenate([seeds @ won for seeds, (won, _) in pairs])
        return wins

    wins = wins_of([seeds for _, seeds in counted])
    fitted = strengths(seats, wins + prior)
    rng = np.random.default_rng(seed)
    resampled = []
    for _ in range(resamples):
        drawn = [rng.multinomial(seeds.sum(), seeds / seeds.sum()) for _, seeds in counted]
        # The prior is resampled too, or an agent with no wins would get an interval of width 0.
        drawn_prior = prior * np.maximum(rng.exponential(size=count), 0.01)
        resampled.append(strengths(seats, wins_of(drawn) + drawn_prior, fitted))
    anchors = wins.sum(axis=0) >= _WINS_TO_ANCHOR
    points = _ELO * np.array([fitted, *resampled])
    anchored = points[:, anchors] if anchors.sum() > 1 else points
    points += MEAN_RATING - anchored.mean(axis=1, keepdims=True)
    return Ratings(points[0], points[1:])
