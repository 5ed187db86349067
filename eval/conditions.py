"""Conditions: methods or settings, each with one run for each seed, and their differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mazemage.common.errors import printable
from mazemage.common.io.documents import assigned_text
from mazemage.eval.entrants import Entrant
from mazemage.eval.estimates import half_width
from mazemage.eval.over_runs import Runs, difference, probability_of_improvement
from mazemage.eval.rows import ResultRow

MAX_CONDITIONS = 100
"""Every pair of them is compared."""


@dataclass(frozen=True)
class Condition:
    """The runs of one method."""

    name: str
    """Empty where there is no other method to tell it from."""
    values: Mapping[str, Any]
    """Its value for each key of a sweep's grid."""
    runs: Sequence[Entrant]

    def facts(self) -> ResultRow:
        """Give the keys that mark a row as this condition's."""
        return {"condition": self.name, "values": dict(self.values)} if self.name else {}


def condition_name(values: Mapping[str, Any]) -> str:
    """Name a cell of a grid."""
    return " ".join(printable(f"{key}={assigned_text(values[key])}", 1000) for key in values)


def runs_of(rows: Sequence[ResultRow], measure: str) -> Runs:
    """Take a measure from each run's row: `win_rate`, `rating` or `turns`."""
    if measure == "turns":
        counts = [row["behaviour"]["turns"] for row in rows]
        return Runs([each["mean"] for each in counts], [half_width(c["ci95"]) for c in counts])
    return Runs([row[measure] for row in rows], [half_width(row["ci95"]) for row in rows])


def add_differences(rows: Sequence[ResultRow], measure: str) -> None:
    """Compare the `runs` of each condition's row with those of every row before it."""
    measured = [runs_of(row["runs"], measure) for row in rows]
    for at, (row, runs) in enumerate(zip(rows, measured, strict=True)):
        row["differences"] = []
        for other, others in zip(rows[:at], measured, strict=False):
            pair = (others, runs) if measure == "turns" else (runs, others)
            gap = difference(runs, others)
            improvement = probability_of_improvement(*(each.values for each in pair))
            row["differences"].append(
                {
                    "other": other["condition"],
                    "measure": measure,
                    "difference": gap.value,
                    "difference_ci95": gap.ci95,
                    "probability_of_improvement": improvement.value,
                    "probability_of_improvement_ci95": improvement.ci95,
                }
            )
