"""Plots by condition: each run's figure with the interval over runs, and mean learning curves."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.ticker import EngFormatter, MaxNLocator

from mazemage.eval.conditions import condition_name, runs_of
from mazemage.eval.entrants import label
from mazemage.eval.report.figures import MUTED, WIDE, Plot, line_style, short, styled
from mazemage.eval.report.summary import Summary
from mazemage.eval.rows import ResultRow

_COLUMNS = 3
_CURVES_HEIGHT, _LEGEND_ROW = 2.7, 0.22
_LONGEST_NAME = 60
Styles = Mapping[str, dict[str, Any]]


class _Panel(NamedTuple):
    """The conditions' rows against one opponent."""

    title: str
    rows: Sequence[ResultRow]
    measure: str
    key: str
    """Of the interquartile mean in a row."""


def _styles(rows: Sequence[ResultRow]) -> Styles:
    names = dict.fromkeys(row["condition"] for row in rows)
    return {name: line_style(number) for number, name in enumerate(names)}


def _grid_of(figure: FigureBase, count: int) -> list[Axes]:
    columns = min(count, _COLUMNS)
    return [figure.add_subplot(math.ceil(count / columns), columns, at + 1) for at in range(count)]


def _draw_runs(figure: FigureBase, panels: Sequence[_Panel], styles: Styles) -> None:
    place = {name: at for at, name in enumerate(styles)}
    fair = {row["condition"]: row["fair"] for panel in panels for row in panel.rows}
    names = [short(label(name, fair[name]), _LONGEST_NAME) for name in place]
    for number, (axes, panel) in enumerate(zip(_grid_of(figure, len(panels)), panels, strict=True)):
        for row in panel.rows:
            at, colour = place[row["condition"]], styles[row["condition"]]["color"]
            values = runs_of(row["runs"], panel.measure).values
            axes.plot(values, [at + 0.25] * len(values), ".", color=MUTED, markersize=5)
            if ci95 := row[f"{panel.key}_ci95"]:
                axes.plot(ci95, [at, at], "|-", color=colour, markersize=9, markeredgewidth=1.4)
            axes.plot(row[panel.key], at, "o", color=colour, markersize=5)
        axes.set_yticks(range(len(names)), [""] * len(names) if number % _COLUMNS else names)
        axes.set(title=panel.title, ylim=(len(names) - 0.4, -0.6))
        axes.set_xlabel(panel.measure.replace("_", " "))
        axes.xaxis.set_major_locator(MaxNLocator(5))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    figure.suptitle("Interquartile mean with its 95% interval; grey, each run", fontsize=10)


def _draw_curves(figure: FigureBase, curves: Sequence[ResultRow], styles: Styles) -> None:
    series: dict[str | None, dict[str, list[ResultRow]]] = defaultdict(lambda: defaultdict(list))
    for point in curves:
        series[point["opponent"]][point["condition"]].append(point)
    lines = {}
    for axes, opponent in zip(_grid_of(figure, len(series)), series, strict=True):
        for name, points in series[opponent].items():
            steps, style = [point["steps"] for point in points], styles[name]
            (lines[name],) = axes.plot(steps, [point["mean"] for point in points], **style)
            if points[0]["ci95"]:
                low, high = np.transpose([point["ci95"] for point in points])
                axes.fill_between(steps, low, high, color=style["color"], alpha=0.15, linewidth=0)
        axes.set(xlabel="training steps", ylabel="win rate" if opponent else "turns")
        axes.set_title(f"against {short(opponent)}" if opponent else "solitaire")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid()
    has_band = any(point["ci95"] for point in curves)
    figure.suptitle("In training" + ": mean over runs, with its 95% band" * has_band, fontsize=10)
    if any(lines):
        names = [short(name, _LONGEST_NAME) for name in lines]
        figure.legend(lines.values(), names, loc="outside lower center", ncols=2)


def _curves_height(curves: Sequence[ResultRow]) -> float:
    panels, names = ({point[key] for point in curves} for key in ("opponent", "condition"))
    return _CURVES_HEIGHT * math.ceil(len(panels) / _COLUMNS) + _LEGEND_ROW * (len(names) / 2 + 1)


def _runs_and_curves(panels: Sequence[_Panel], curves: Sequence[ResultRow]) -> Plot:
    styles = _styles([row for panel in panels for row in panel.rows])
    heights = [0.3 + (0.9 + 0.36 * len(styles)) * math.ceil(len(panels) / _COLUMNS)]
    heights += [_curves_height(curves)] if curves else []
    figure = Plot((WIDE, sum(heights)))
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    _draw_runs(parts[0], panels, styles)
    if curves:
        _draw_curves(parts[1], curves, styles)
    return figure


@styled
def evaluation(rows: Sequence[ResultRow], curves: Sequence[ResultRow]) -> Plot:
    """Draw the conditions' results, a panel for each opponent, and under them their curves."""
    by_title = defaultdict(list)
    for row in rows:
        against = row["opponent"] and short(label(row["opponent"], row["opponent_fair"]))
        words = f"against {against}" if against else "solitaire"
        by_title[f"{words} {condition_name(row.get('grid', {}))}".strip()].append(row)
    panels = [
        _Panel(title, own, *(("win_rate", "iqm") if own[0]["opponent"] else ("turns", "iqm_turns")))
        for title, own in by_title.items()
    ]
    return _runs_and_curves(panels, curves)


@styled
def arena(summary: Summary) -> Plot:
    """Draw the conditions' ratings, and under them their curves."""
    panel = _Panel("", summary["conditions"], "rating", "iqm")
    return _runs_and_curves([panel], summary["mean_curves"])


@styled
def curves(points: Sequence[ResultRow]) -> Plot:
    """Draw each condition's mean learning curve, a panel for each opponent."""
    figure = Plot((WIDE, _curves_height(points) + 0.5))
    _draw_curves(figure, points, _styles(points))
    return figure
