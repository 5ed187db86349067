"""From rows of results to the points of a chart. Matplotlib loads only when one is drawn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mazemage.eval.statistics import Estimate
from mazemage.eval.table import ResultRow, estimate, run_values


class Point(NamedTuple):
    """An estimate, and where it is drawn."""

    panel: str
    name: str
    measure: str
    estimate: Estimate
    runs: Sequence[float] = ()
    fair: bool = True
    marks: Sequence[float] = ()
    """Values to compare it with, such as an even share. They are drawn dashed."""
    x: Any = None
    """On a line: its place, as a number or a name."""
    faint: bool = False
    """Whether its line lies under the others, with no band."""


class Chart(NamedTuple):
    """Estimates with their intervals, and under them lines along the axis `across`."""

    dots: Sequence[Point]
    lines: Sequence[Point] = ()
    across: str = "training steps"


def point(row: ResultRow, measure: str, name: str, panel: str = "", **rest: Any) -> Point:
    """Place a row's estimate."""
    rest.setdefault("fair", row.get("fair", True))
    return Point(panel, name, measure, estimate(row, measure), run_values(row, measure), **rest)


def curve_points(curves: Sequence[ResultRow]) -> list[Point]:
    """Place what `mean_curves` gave, with a panel for each opponent."""
    points = []
    for row in curves:
        opponent, mean = row["opponent"], Estimate(row["mean"], row["ci95"])
        panel, measure = (f"against {opponent}", "win_rate") if opponent else ("solitaire", "turns")
        points.append(Point(panel, row["condition"], measure, mean, x=row["steps"]))
    return points
