"""The rows of `eval`: one run against one opponent, and one method's runs together."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean

from mazemage.eval.matches import Duel, Match, OnProgress
from mazemage.eval.results import Results
from mazemage.eval.statistics import RATES, Estimate, interquartile_mean, mean_margin
from mazemage.eval.stopping import StoppingRule, verdict
from mazemage.eval.table import ResultRow, estimate, pooled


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
