"""What `eval` measures: when a match ends, its verdict, and the rows of runs and of methods."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from numbers import Real
from statistics import fmean

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, whole_number
from mazemage.eval.matches import MAX_GAMES, Duel, Match, OnProgress
from mazemage.eval.results import Results, Wins
from mazemage.eval.statistics import (
    ERROR_RATE,
    RATES,
    Estimate,
    Interval,
    Mean,
    interquartile_mean,
    mean_margin,
)
from mazemage.eval.table import ResultRow, estimate, pooled

BETTER, WORSE, NOT_TOLD_APART = "better", "worse", "not told apart"
_BET_FRACTIONS = 0.9 / 2.0 ** np.arange(11)
"""The bet fractions of the sequential test's mixture of betting martingales."""
_BISECTIONS = 24
_FIRST_CHECK_SEEDS = 50
"""After these, the stopping rule is checked whenever the games have grown by a fifth."""


def verdict(share: Interval, even: float) -> str:
    """Test the interval of an agent's share of the games against an even share."""
    return BETTER if share[0] > even else WORSE if share[1] < even else NOT_TOLD_APART


@dataclass(frozen=True)
class StoppingRule:
    """When to end a match."""

    games: int
    """Exactly so many games or, with either of the others, at most so many."""
    precision: float | None = None
    """Stop when the win rate's interval reaches no further than this, either way."""
    sequential: bool = False
    """Stop at a verdict, by a test that stays valid however often it is checked."""

    def __post_init__(self) -> None:
        whole_number(self.games, "--games", 1, MAX_GAMES)
        is_valid = isinstance(self.precision, Real) and 0 < float(self.precision) < 0.5
        if self.precision is not None and not is_valid:
            wanted = "above 0 and below 0.5, such as 0.01 for one point either way"
            raise InputError(f"--precision must be {wanted}, not {self.precision}.")

    def ci95(self, wins: Wins, seats: int, *, share_unfinished: bool = False) -> Interval:
        """Give side 0's interval, of the kind that this way of stopping leaves valid."""
        games, won, seeds = wins.as_arrays()
        shares = won[:, 0] + share_unfinished * (games - won.sum(axis=1)) / seats
        if not self.sequential:
            return Mean.of(shares, games, seeds).rate_ci95
        rates, seeds = (shares / games)[games == seats], seeds[games == seats]
        return _lower_bound(rates, seeds), 1 - _lower_bound(1 - rates, seeds)

    def verdict(self, wins: Wins, seats: int) -> str:
        """Compare side 0 with the others. A game that was cut off is split among all seats."""
        return verdict(self.ci95(wins, seats, share_unfinished=True), 1 / seats)

    def is_met(self, wins: Wins, seats: int) -> bool:
        """Tell whether to stop before the last game."""
        if self.sequential and self.verdict(wins, seats) != NOT_TOLD_APART:
            return True
        if self.precision is None:
            return False
        return Estimate(wins.rate(0).value, self.ci95(wins, seats)).margin <= self.precision

    def next_check(self, played: int, seats: int, chunk: int) -> int:
        """Give the number of games after which to check again."""
        if self.sequential or self.precision is not None:
            chunk = min(chunk, max(_FIRST_CHECK_SEEDS, played // seats // 5) * seats)
        return min(played + chunk, self.games)


def _lower_bound(rates: Array, seeds: Array) -> float:
    """Find the highest mean that these seeds show to be too low, at all checks at once.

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


def measure(match: Match, stopping: StoppingRule, on_progress: OnProgress) -> ResultRow:
    """Play a match until the rule stops it, and give its first agent's figures."""
    results, played, seats = Results(), 0, match.seats
    while played < stopping.games:
        check_at = stopping.next_check(played, seats, match.chunk)
        results.add(match.play(played, check_at))
        on_progress(check_at - played)
        played = check_at
        if stopping.is_met(results.by_agent, seats):
            break
    on_progress(stopping.games - played)
    return asdict(Duel.of(match, results)) | {
        "ci95": stopping.ci95(results.by_agent, seats),
        "verdict": stopping.verdict(results.by_agent, seats) if seats > 1 else None,
        "even": 1 / seats,
        "options": match.game_config.options.in_full(),
        "behaviour": {name: mean.as_count() for name, mean in results.counts_of(0).items()},
    }


def method_row(runs: Sequence[ResultRow]) -> ResultRow:
    """Pool the runs of one method against one opponent. Every interval has the run as its unit."""
    if len(runs) == 1 and "condition" not in runs[0]:
        return runs[0]
    row, rates = pooled(runs), [estimate(run, "win_rate") for run in runs]
    row |= {"verdict": None} | interquartile_mean(rates, RATES).named("iqm", "iqm_ci95")
    if row["opponent"]:
        shares = [
            Estimate.around(rate.value + row["even"] * r["unfinished"] / r["games"], rate.margin)
            for r, rate in zip(runs, rates, strict=True)
        ]
        if share := interquartile_mean(shares).ci95:
            row["verdict"] = verdict(share, row["even"])
    else:
        turns = interquartile_mean([estimate(run, "turns") for run in runs])
        row |= turns.named("iqm_turns", "iqm_turns_ci95")
    if len(runs) == 1:
        return row | rates[0].named("win_rate") | {"behaviour": runs[0]["behaviour"]}
    row |= Estimate.around(row["wins"] / row["games"], mean_margin(rates), RATES).named("win_rate")
    row["behaviour"] = {}
    for name in runs[0]["behaviour"]:
        counts = [estimate(run, name) for run in runs]
        mean = fmean([count.value for count in counts], [run["games"] for run in runs])
        row["behaviour"][name] = Estimate.around(mean, mean_margin(counts)).named("mean")
    return row
