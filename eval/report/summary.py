"""All that an arena found, as plain data. The page, the plots and the CSV files show this."""

import platform
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from mazemage.common.io.schema import FORMAT
from mazemage.eval.arena import Arena, members
from mazemage.eval.conditions import Condition, add_differences, runs_of
from mazemage.eval.curves import curve_of, mean_curves
from mazemage.eval.entrants import Notify
from mazemage.eval.estimates import Mean
from mazemage.eval.over_runs import interquartile_mean
from mazemage.eval.ratings import rate
from mazemage.eval.results import Results, Wins
from mazemage.eval.rows import ResultRow, picked

Summary = dict[str, Any]
_LIBRARIES = ("mazemage", "numpy", "numba", "choix", "torch")
_LENGTH_BINS = 60


def _ladder(arena: Arena, played: Sequence[Results]) -> dict[int, ResultRow]:
    """Give each entrant's row under its number, best first."""
    ratings = rate(arena.pairings, [results.by_agent for results in played], arena.seed)
    order = np.argsort(-ratings.values, kind="stable").tolist()
    rates: dict[int, Mean] = defaultdict(Mean)
    unfinished: Counter[int] = Counter()
    behaviour: dict[int, dict[str, Mean]] = defaultdict(lambda: defaultdict(Mean))
    # An arena that was stored before a game gained a counter has no values for it.
    counted = [
        name
        for name in ("turns", *arena.game_config.spec.counters)
        if all(results.covers_all_games(name) for results in played)
    ]
    for pairing, results in zip(arena.pairings, played, strict=True):
        for side, agent in enumerate(members(pairing)):
            rates[agent] = rates[agent].plus(results.by_agent.rate(side, pairing.count(agent)))
            unfinished[agent] += results.by_agent.unfinished * pairing.count(agent)
            for name in counted:
                behaviour[agent][name] = behaviour[agent][name].plus(results.behaviour[side, name])
    rows: dict[int, ResultRow] = {
        agent: {
            "agent": arena.entrants[agent].name,
            "fair": arena.entrants[agent].agent.fair,
            "rating": float(ratings.values[agent]),
            "ci95": ratings.ci95(agent),
            "lead": None,
            "games": rates[agent].games,
            "wins": int(rates[agent].total),
            "unfinished": unfinished[agent],
            "win_rate": rates[agent].value,
            "behaviour": {name: mean.as_count() for name, mean in behaviour[agent].items()},
            **arena.entrants[agent].facts(arena.game_config),
        }
        for agent in order
    }
    for agent, below in pairwise(order):
        lead, ci95 = ratings.lead(agent, below)
        rows[agent]["lead"] = {"mean": lead, "ci95": ci95}
    return rows


def _pairs(
    arena: Arena, played: Sequence[Results], ladder: dict[int, ResultRow]
) -> list[ResultRow]:
    """Give each agent's wins in the pairings that it shared with each other."""
    rates: dict[tuple[int, int], Mean] = defaultdict(Mean)
    unfinished: Counter[tuple[int, int]] = Counter()
    for pairing, results in zip(arena.pairings, played, strict=True):
        for (side, agent), (_, other) in permutations(enumerate(members(pairing)), 2):
            seats, pair = pairing.count(agent), (agent, other)
            rates[pair] = rates[pair].plus(results.by_agent.rate(side, seats))
            unfinished[pair] += results.by_agent.unfinished * seats
    return [
        {
            "agent": ladder[pair[0]]["agent"],
            "fair": ladder[pair[0]]["fair"],
            "opponent": ladder[pair[1]]["agent"],
            "opponent_fair": ladder[pair[1]]["fair"],
            "games": rates[pair].games,
            "wins": int(rates[pair].total),
            "unfinished": unfinished[pair],
            **rates[pair].as_rate(),
            **arena.entrants[pair[0]].facts(arena.game_config),
            **arena.entrants[pair[1]].facts(arena.game_config, "opponent_"),
        }
        for pair in permutations(ladder, 2)
    ]


def _advantage(pairings: Sequence[Wins], seats: int) -> list[ResultRow]:
    """Give each side's share of the finished games of all pairings."""
    pooled = Wins()
    for wins in pairings:
        pooled.update(wins)
    _, won, seeds = pooled.as_arrays()
    return [Mean.of(won[:, seat], won.sum(axis=1), seeds).as_rate() for seat in range(seats)]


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


def _conditions(conditions: Sequence[Condition], ladder: Sequence[ResultRow]) -> list[ResultRow]:
    """Mark each agent's row with its condition, and give the ratings by condition."""
    by_name, rows = {row["agent"]: row for row in ladder}, []
    for condition in conditions:
        runs = [by_name[run.name] for run in condition.runs]
        for run in runs:
            run |= condition.facts()
        iqm, ci95 = interquartile_mean(runs_of(runs, "rating"))
        rows.append(
            condition.facts()
            | {"fair": all(run["fair"] for run in runs), "iqm": iqm, "iqm_ci95": ci95}
            | {"runs": [picked(run, ("agent", "rating", "ci95")) for run in runs]}
        )
    add_differences(rows, "rating")
    return rows


def _versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            found[library] = version(library)
        except PackageNotFoundError:
            continue
    return found


def summarise(
    arena: Arena,
    played: Sequence[Results],
    conditions: Sequence[Condition],
    command: str,
    notify: Notify,
) -> Summary:
    """Compute the ladder and the other figures from the results of each pairing."""
    ladder, seats = _ladder(arena, played), len(arena.pairings[0])
    curve_by_name = {entrant.name: curve_of(entrant, notify) for entrant in arena.entrants}
    curves: list[ResultRow] = []
    for name, points in curve_by_name.items():
        # Two bots of one run have one curve.
        if points and all(points != run["points"] for run in curves):
            curves.append({"agent": name, "points": points})
    lengths: Counter[int] = sum((results.lengths for results in played), Counter())
    return {
        "format": FORMAT,
        **arena.plan(),
        "title": arena.game_config.spec.title,
        "command": command,
        "versions": _versions(),
        "tables": len(arena.pairings),
        "seats": seats,
        "races": arena.matches[0].is_race,
        "unfinished": sum(results.by_agent.unfinished for results in played),
        "ladder": list(ladder.values()),
        "pairs": _pairs(arena, played, ladder),
        "by_order": _advantage([results.by_order for results in played], seats),
        "by_seat": _advantage([results.by_seat for results in played], seats),
        "lengths": _lengths(lengths),
        "curves": curves,
        "conditions": _conditions(conditions, list(ladder.values())),
        "mean_curves": mean_curves(
            {each.name: [curve_by_name[run.name] for run in each.runs] for each in conditions}
        ),
    }
