"""Figures. No display is needed, and no global state changes."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from mazemage.common.errors import InputError
from mazemage.eval.report.formatting import DIGITS, in_words, name_of
from mazemage.eval.report.points import Chart, Point
from mazemage.eval.table import ResultRow, grouped

WIDE, MUTED, _INK = 9.6, "#8a91a0", "#1f2430"
# Okabe and Ito's colours, which the colour-blind can tell apart.
_SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")
_MARKERS = "os^Dv"
_COLUMNS, _LONGEST_NAME = 3, 60
_DASHED: dict[str, Any] = {"color": MUTED, "linestyle": "--", "linewidth": 1}
_FAINT: dict[str, Any] = {"linestyle": ":", "markersize": 2.5, "alpha": 0.7, "zorder": 1}
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.parse_math": False,
    "text.usetex": False,
    "svg.hashsalt": "mazemage",
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "axes.edgecolor": MUTED,
    "grid.color": "#e6e8ec",
    "legend.frameon": False,
} | dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK)


@contextmanager
def styled() -> Iterator[None]:
    """Apply the common style, in which no label is read as TeX. This also decorates."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        yield


class Plot(Figure):
    """A figure that is saved in its own style, and that a notebook shows without pyplot."""

    @styled()
    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        """Save it, as `Figure.savefig` does."""
        super().savefig(*arguments, **keywords)

    def svg(self) -> str:
        """Give the text of an SVG file, which is the same for the same data."""
        self.savefig(text := io.StringIO(), format="svg", metadata={"Date": None})
        return text.getvalue()

    def _repr_png_(self) -> bytes:
        self.savefig(content := io.BytesIO(), format="png")
        return content.getvalue()


def _short(names: Iterable[str]) -> list[str]:
    """Keep the ends of long names, unless only their beginnings tell them apart."""
    whole = list(names)
    cut = [name if len(name) <= _LONGEST_NAME else f"…{name[-_LONGEST_NAME:]}" for name in whole]
    return cut if len(set(cut)) == len(set(whole)) else whole


def line_style(number: int) -> dict[str, Any]:
    """Give the colour and marker of a series."""
    marker = _MARKERS[number % len(_MARKERS)]
    return {"color": _SERIES[number % len(_SERIES)], "marker": marker, "markersize": 3.5}


def legend(figure: FigureBase, handles: Mapping[str, Any], columns: int = 2) -> None:
    """Add a legend. Its texts are set last, as Matplotlib drops a label that starts with `_`."""
    blank = [""] * len(handles)
    drawn = figure.legend(handles.values(), blank, loc="outside lower center", ncols=columns)
    for text, name in zip(drawn.get_texts(), _short(handles), strict=True):
        text.set_text(name)


def _draw_dots(figure: FigureBase, panels: Mapping[str, Sequence[Point]]) -> None:
    heights = [len(points) + 1 for points in panels.values()]
    is_shared = len({points[0].measure for points in panels.values()}) == 1
    column = figure.subplots(len(panels), sharex=is_shared, squeeze=False, height_ratios=heights)
    for (axes,), (title, points) in zip(column, panels.items(), strict=True):
        for at, point in enumerate(points):
            (value, ci95), colour = point.estimate, _SERIES[not point.fair]
            axes.plot(point.runs, [at + 0.25] * len(point.runs), ".", color=MUTED, markersize=5)
            axes.plot(ci95 or [value] * 2, [at, at], "|-", color=colour, markersize=9)
            axes.plot(value, at, "o", color=colour, markersize=4)
            text, end = f"{value:z.{DIGITS[point.measure]}f}", ci95[1] if ci95 else value
            axes.annotate(text, (end, at), (7, 0), textcoords="offset points", va="center")
        for mark in points[0].marks:
            axes.axvline(mark, **_DASHED)
        axes.set_yticks(range(len(points)), _short(point.name for point in points))
        axes.set(title=textwrap.fill(title, 90), ylim=(len(points) - 0.4, -0.6), xmargin=0.12)
        if axes is column[-1, 0] or not is_shared:
            runs = "; grey, each run" * any(point.runs for point in points)
            axes.set_xlabel(f"{in_words(points[0].measure)}, with its 95% interval{runs}")
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")


def _draw_lines(figure: FigureBase, points: Sequence[Point], across: str) -> None:
    panels, names = grouped(points, lambda p: p.panel), list(grouped(points, lambda p: p.name))
    shape = math.ceil(len(panels) / _COLUMNS), min(len(panels), _COLUMNS)
    places, lines = list(grouped(points, lambda point: point.x)), {}
    is_named = isinstance(places[0], str)
    for at, (title, own) in enumerate(zip(_short(panels), panels.values(), strict=True), 1):
        axes = figure.add_subplot(*shape, at, title=title, xlabel=across)
        for name, line in grouped(own, lambda point: point.name).items():
            xs = [places.index(point.x) if is_named else point.x for point in line]
            style = line_style(names.index(name)) | (_FAINT if line[0].faint else {})
            (lines[name],) = axes.plot(xs, [point.estimate.value for point in line], **style)
            bands = [point.estimate.ci95 for point in line if point.estimate.ci95]
            if bands and not line[0].faint:
                low, high = np.transpose(bands)
                axes.fill_between(xs, low, high, color=style["color"], alpha=0.15)
            if line[0].marks:
                axes.plot(xs, [point.marks for point in line], **_DASHED)
        if is_named:
            axes.set_xticks(range(len(places)), _short(places))
        else:
            axes.xaxis.set(major_formatter=EngFormatter(sep=""))
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set_ylabel(in_words(own[0].measure))
        axes.grid()
    if any(point.estimate.ci95 for point in points):
        figure.suptitle("Each solid line with its 95% band", fontsize=10)
    if any(lines):
        legend(figure, lines)


@styled()
def draw(chart: Chart) -> Plot:
    """Draw a chart."""
    dots, lines, across = chart
    if not dots and not lines:
        raise InputError("no run has a learning curve to plot.")
    panels = grouped(dots, lambda point: point.panel)
    heights = [0.4 + 0.6 * len(panels) + 0.32 * len(dots)] if dots else []
    if lines:
        line_panels, names = {point.panel for point in lines}, {point.name for point in lines}
        heights.append(0.5 + 2.7 * math.ceil(len(line_panels) / _COLUMNS) + 0.11 * len(names))
    figure = Plot((WIDE, sum(heights)))
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    if dots:
        _draw_dots(parts[0], panels)
    if lines:
        _draw_lines(parts[-1], lines, across)
    return figure


@styled()
def lengths(found: ResultRow) -> Plot:
    """Draw how long an arena's games took."""
    bins, width = np.array(found["bins"]), found["bin_turns"]
    figure = Plot((WIDE, 2.4))
    axes = figure.add_subplot(xlabel="turns, all seats counted", ylabel="games")
    starts = np.arange(len(bins)) * width
    bars = axes.bar(starts, bins / bins.sum(), width * 0.9, align="edge", color=_SERIES[0])
    if found["longest"] >= starts[-1] + width:
        bars[-1].set_color(MUTED)
        axes.bar_label(bars, [""] * (len(bins) - 1) + ["longer"], padding=2)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    return figure


@styled()
def regret(rows: Sequence[ResultRow]) -> Plot:
    """Draw which decisions each agent's lost turns come from."""
    figure = Plot((WIDE, 1.1 + 0.36 * len(rows)))
    axes = figure.add_subplot(xlabel="share of the turns lost")
    totals = np.array([row["regret"]["lost"]["mean"] for row in rows])
    left, bars = np.zeros(len(rows)), {}
    for number, kind in enumerate(rows[0]["regret"]["by_decision"]):
        lost = np.array([row["regret"]["by_decision"][kind]["mean"] for row in rows])
        # What rounds to nothing is the solver's own error, not a share worth drawing.
        part = np.where(totals < 0.005, 0, lost / totals.clip(0.005))
        colour = line_style(number)["color"]
        bars[in_words(kind)] = axes.barh(range(len(rows)), part, 0.65, left, color=colour)
        left = left + part
    axes.set_yticks(range(len(rows)), _short(map(name_of, rows)))
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend(figure, bars, len(bars))
    return figure
