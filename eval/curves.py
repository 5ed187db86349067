"""Learning curves: a run's `curve.json`, and the mean over the runs of a condition."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.eval.entrants import Entrant, Notify
from mazemage.eval.over_runs import RATES, UNBOUNDED, mean
from mazemage.eval.rows import ResultRow

CONFIG, CURVE = "config.yaml", "curve.json"
Curve = list[ResultRow]


class _Stored(Schema):
    format: Format = FORMAT
    points: list[dict[str, Any]]


class _Point(Schema):
    """What every reader needs of a point."""

    steps: int
    win_rate: dict[str, float]
    turns: float | None = None


def read_curve(run: Path) -> Curve:
    """Read the evaluations in a run's folder, if it has had any."""
    file = run / CURVE
    points = _Stored.read_stored(file).points if file.exists() else []
    for point in points:
        needed = {key: point.get(key) for key in _Point.model_fields}
        point |= _Point.check(needed, Source(str(file))).model_dump(exclude_none=True)
    return points


def curve_of(entrant: Entrant, notify: Notify) -> Curve:
    """Give the steps and results of the run whose folder holds this bot."""
    if entrant.file is None or not hasattr(entrant.agent, "manifest"):
        return []
    try:
        points = read_curve(entrant.file.parent)
    except InputError as error:
        notify(f"The learning curve of {entrant.name} is left out: {error}")
        return []
    return [{key: point[key] for key in _Point.model_fields if key in point} for point in points]


def by_opponent(point: ResultRow) -> list[ResultRow]:
    """Split a point into a row for each opponent. In solitaire, it is one row with `turns`."""
    rest = {key: value for key, value in point.items() if key != "win_rate"}
    rates = point["win_rate"].items()
    return [rest | {"opponent": name, "win_rate": rate} for name, rate in rates] or [
        rest | {"opponent": None}
    ]


def mean_curves(conditions: Mapping[str, Sequence[Curve]]) -> list[ResultRow]:
    """Give each condition's mean win rate or turns, wherever all its runs were evaluated."""
    rows = []
    for name, curves in conditions.items():
        found: dict[tuple[str | None, int], list[float]] = defaultdict(list)
        for row in (row for curve in curves for point in curve for row in by_opponent(point)):
            if (value := row.get("win_rate", row.get("turns"))) is not None:
                found[row["opponent"], row["steps"]].append(value)
        for (opponent, steps), values in found.items():
            if len(values) == len(curves):
                value, ci95 = mean(values, RATES if opponent else UNBOUNDED)
                place = {"condition": name, "opponent": opponent, "steps": steps}
                rows.append(place | {"mean": value, "ci95": ci95})
    return rows
