"""All that an arena found, as plain data. The page, the plots and the CSV files show this."""

import platform
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from importlib.metadata import version
from itertools import permutations, zip_longest
from typing import Any, NamedTuple

import numpy as np

from mazemage.common.io.schema import FORMAT
from mazemage.common.migrations import counted_in_all_games
from mazemage.eval.arena import Arena, members
from mazemage.eval.curves import curve_of, mean_curves
from mazemage.eval.entrants import as_opponent
from mazemage.eval.ratings import rate
from mazemage.eval.results import Results, Wins
from mazemage.eval.statistics import Estimate, Mean, interquartile_mean
from mazemage.eval.table import ResultRow, add_differences, estimate, grouped, pooled

Summary = dict[str, Any]
_LIBRARIES = ("mazemage", "numpy", "numba", "choix", "torch")
_LENGTH_BINS = 60


class _Side(NamedTuple):
    """One agent's part in one pairing, counted once for each seat that it holds."""

    agent: int
    pairing: Sequence[int]
    wins: Mean
    unfinished: int
    counts: dict[str, Mean]


def _totals(sides: Sequence[_Side]) -> ResultRow:
    wins, unfinished = reduce(Mean.plus, (s.wins for s in sides)), sum(s.unfinished for s in sides)
    counts = {"games": wins.games, "wins": int(wins.total), "unfinished": unfinished}
    return counts | Estimate(wins.value, wins.rate_ci95).named("win_rate")


def _ladder_and_pairs(arena: Arena, played: Sequence[Results]) -> Summary:
    """Sum each agent's sides: all of them for the ladder, and those shared with each other."""
    sides = []
    for pairing, results in zip(arena.pairings, played, strict=True):
        for side, agent in enumerate(members(pairing)):
            seats, wins = pairing.count(agent), results.by_agent
            own = wins.rate(side, seats), wins.unfinished * seats, results.counts_of(side)
            sides.append(_Side(agent, pairing, *own))
    by_agent = grouped(sides, lambda side: side.agent)
    counted = counted_in_all_games(arena.game_config.spec.counters, [s.counts for s in sides])
    facts = [entrant.facts(arena.game_config) for entrant in arena.entrants]
    ratings = rate(arena.pairings, [results.by_agent for results in played], arena.seed)
    order, ladder = np.argsort(-ratings.values, kind="stable").tolist(), []
    for agent, below in zip_longest(order, order[1:]):
        row = facts[agent] | _totals(by_agent[agent]) | ratings.of(agent).named("rating")
        row["lead"] = None if below is None else ratings.of(agent, below).named("mean")
        row["behaviour"] = {
            name: reduce(Mean.plus, (side.counts[name] for side in by_agent[agent])).as_count()
            for name in counted
        }
        ladder.append(row)
    pairs = [
        {key: value for key, value in facts[agent].items() if key != "left_out"}
        | as_opponent(facts[other])
        | _totals([side for side in by_agent[agent] if other in side.pairing])
        for agent, other in permutations(order, 2)
    ]
    return {"ladder": ladder, "pairs": pairs}


def _advantage(pairings: Sequence[Wins], seats: int) -> list[ResultRow]:
    """Give each side's share of the finished games of all pairings."""
    _, won, seeds = Wins(sum(pairings, Counter[tuple[int, ...]]())).as_arrays()
    shares = (Mean.of(won[:, seat], won.sum(axis=1), seeds) for seat in range(seats))
    return [{"win_rate": share.value, "ci95": share.rate_ci95} for share in shares]


def _lengths(lengths: Counter[int]) -> ResultRow:
    turns, games = np.array(sorted(lengths.items())).T
    p5, median, p95, p99 = np.quantile(
        turns, [0.05, 0.5, 0.95, 0.99], weights=games, method="inverted_cdf"
    ).tolist()
    width = p99 // _LENGTH_BINS + 1
    # The long tail would flatten the rest, so the last bin holds it all.
    bins = np.bincount(np.minimum(turns // width, p99 // width + 1), games)
    return {
        "mean": float(np.average(turns, weights=games)),
        **{"p5": p5, "median": median, "p95": p95, "longest": int(turns[-1])},
        **{"bin_turns": width, "bins": bins.astype(int).tolist()},
    }


def summarise(arena: Arena, played: Sequence[Results], command: str) -> Summary:
    """Compute the ladder and the other figures from the results of each pairing."""
    summary, seats = _ladder_and_pairs(arena, played), len(arena.pairings[0])
    rows = {row["agent"]: row for row in summary["ladder"]}
    named, conditions = [each for each in arena.entrants if each.condition], []
    for seeds in grouped(named, lambda each: each.condition).values():
        runs = [rows[each.name] for each in seeds]
        iqm = interquartile_mean([estimate(run, "rating") for run in runs])
        conditions.append(pooled(runs) | iqm.named("iqm", "iqm_ci95"))
    add_differences(conditions, "rating")
    curves = {each.name: curve_of(each) for each in arena.entrants}
    # Two bots of one run have one curve.
    distinct = grouped(filter(curves.get, curves), lambda name: repr(curves[name])).values()
    return {
        "format": FORMAT,
        **arena.plan(),
        "title": arena.game_config.spec.title,
        "command": command,
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        "tables": len(arena.pairings),
        "seats": seats,
        "races": arena.matches[0].is_race,
        "unfinished": sum(results.by_agent.unfinished for results in played),
        **summary,
        "by_order": _advantage([results.by_order for results in played], seats),
        "by_seat": _advantage([results.by_seat for results in played], seats),
        "lengths": _lengths(sum((results.lengths for results in played), Counter())),
        "curves": [{"agent": names[0], "points": curves[names[0]]} for names in distinct],
        "conditions": conditions,
        "mean_curves": mean_curves((each.condition, curves[each.name]) for each in named),
    }
