"""The table of a study: a row of plain data for each run and match, and functions over it.

A row begins with `Entrant.facts`, and goes on with its counts and estimates. `pooled` makes one
row of a method's runs, and `add_differences` compares such rows.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import fmean
from typing import Any, TypeVar

from mazemage.eval.statistics import Estimate, difference, probability_of_improvement

ResultRow = dict[str, Any]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
_SHARED_BY_RUNS = (
    *("condition", "values", "failed", "left_out", "grid", "options", "deterministic", "even"),
    *("opponent", "opponent_fair", "opponent_observation", "opponent_imitated"),
    *("opponent_identity", "opponent_inherited_steps"),
)


def picked(row: ResultRow, keys: Iterable[str]) -> ResultRow:
    """Give those of the keys that a row has, in their order."""
    return {key: row[key] for key in keys if key in row}


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Group items by a key, in the order in which they come."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def joined(names: Iterable[str | None]) -> str:
    """List the different names, with commas between them."""
    return ", ".join(dict.fromkeys(filter(None, names)))


def estimate(row: ResultRow, measure: str) -> Estimate:
    """Read `win_rate`, `rating`, `score` or a count. Of runs, read their interquartile mean."""
    if (key := "iqm_turns" if measure == "turns" else "iqm") in row:
        return Estimate(row[key], row[f"{key}_ci95"])
    if count := row.get("behaviour", {}).get(measure):
        return Estimate(count["mean"], count["ci95"])
    return Estimate(row[measure], row["ci95"])


def run_values(row: ResultRow, measure: str) -> list[float]:
    """Give the figure of each run that a row pools."""
    return [estimate(run, measure).value for run in row.get("runs", [])]


def pooled(runs: Sequence[ResultRow]) -> ResultRow:
    """Merge the facts and counts of one method's runs. Their estimates are left to the caller."""
    row = picked(runs[0], _SHARED_BY_RUNS) | {
        "agent": joined(run["agent"] for run in runs),
        "fair": all(run["fair"] for run in runs),
        "observation": joined(run["observation"] for run in runs) or None,
        "imitated": list(dict.fromkeys(name for run in runs for name in run["imitated"])),
    }
    for key in ("steps", "inherited_steps"):
        row[key] = None if any(run[key] is None for run in runs) else max(run[key] for run in runs)
    for key in picked(runs[0], ("games", "wins", "losses", "unfinished")):
        row[key] = sum(run[key] for run in runs)
    if "mean_turns" in runs[0]:
        row["mean_turns"] = fmean([r["mean_turns"] for r in runs], [r["games"] for r in runs])
    own = [key for key in runs[0] if key not in _SHARED_BY_RUNS]
    return row | {"runs": [picked(run, [*own, "regret"]) for run in runs]}


def add_differences(rows: Sequence[ResultRow], measure: str) -> None:
    """Compare each condition's row with every row before it."""
    sign = -1 if measure == "turns" else 1
    values = [[sign * value for value in run_values(row, measure)] for row in rows]
    for at, row in enumerate(rows):
        row["differences"] = []
        for other, others in zip(rows[:at], values, strict=False):
            gap = difference(estimate(row, measure), estimate(other, measure))
            better = probability_of_improvement(values[at], others)
            row["differences"].append(
                {"other": other["condition"], "measure": measure}
                | gap.named("difference", "difference_ci95")
                | better.named("probability_of_improvement", "probability_of_improvement_ci95")
            )


def difference_rows(rows: Sequence[ResultRow]) -> list[ResultRow]:
    """Give a row for each pair of conditions that was compared."""
    place = "condition", "values", "grid", "opponent"
    return [picked(row, place) | each for row in rows for each in row.get("differences", [])]
