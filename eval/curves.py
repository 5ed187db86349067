"""Learning curves: a run's `curve.json`, and the mean over the runs of a condition."""

from collections.abc import Iterable
from operator import itemgetter
from pathlib import Path
from typing import Any

from mazemage.common.console import notify
from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.eval.entrants import Entrant
from mazemage.eval.scored_runs import ScorePoint
from mazemage.eval.statistics import RATES, UNBOUNDED, Estimate, trimmed_mean
from mazemage.eval.table import ResultRow, grouped, picked

CONFIG, CURVE = "config.yaml", "curve.json"
ABOUT = "run.json"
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


def _points_of(entrant: Entrant) -> Curve:
    if entrant.file is None or not hasattr(entrant.agent, "manifest"):
        return []
    try:
        return read_curve(entrant.file.parent)
    except InputError as error:
        notify(f"The learning curve of {entrant.name} is left out: {error}")
        return []


def curve_of(entrant: Entrant) -> Curve:
    """Give the steps and results of the run whose folder holds this bot."""
    return [picked(point, _Point.model_fields) for point in _points_of(entrant)]


def score_curve(entrant: Entrant, task: str) -> Curve:
    """Give that run's scores on a task's validation games."""
    points = (point for point in _points_of(entrant) if point.get("task") == task)
    source = Source(f"the curve of {entrant.name}")
    return [
        ScorePoint.check(picked(p, ScorePoint.model_fields), source).model_dump() for p in points
    ]


def stopped_at(entrant: Entrant) -> int | None:
    """Give the steps of the last evaluation of a bot's run, if that stopped early or diverged."""
    if not (entrant.file and (entrant.file.parent / CURVE).exists() and entrant.config):
        return None
    last = max([entrant.agent.manifest.steps, *(point["steps"] for point in curve_of(entrant))])  # type: ignore[attr-defined]
    return last if last < entrant.config.get("steps", 0) else None


def by_opponent(point: ResultRow) -> list[ResultRow]:
    """Split a point into a row for each opponent. In solitaire, it is one row with `turns`."""
    rest = {key: value for key, value in point.items() if key != "win_rate"}
    rows = [rest | {"opponent": name, "win_rate": rate} for name, rate in point["win_rate"].items()]
    return rows or [rest | {"opponent": None}]


def mean_curves(runs: Iterable[tuple[str, Curve]]) -> list[ResultRow]:
    """Give each condition's mean win rate or turns, wherever all its runs were evaluated."""
    rows = []
    for name, own in grouped(runs, lambda run: run[0]).items():
        points = [row for _, curve in own for point in curve for row in by_opponent(point)]
        for (opponent, steps), same in grouped(points, itemgetter("opponent", "steps")).items():
            key, within = ("win_rate", RATES) if opponent else ("turns", UNBOUNDED)
            if len(values := [row[key] for row in same if key in row]) == len(own):
                mean, place = trimmed_mean(values), {"opponent": opponent, "steps": steps}
                band = Estimate.around(mean.value, mean.margin, within)
                rows.append({"condition": name} | place | band.named("mean"))
    return rows
