"""The plots of `eval` and `arena` that show single agents."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from mazemage.common.io.text import plain_number
from mazemage.eval.entrants import label
from mazemage.eval.report.figures import MUTED, WIDE, Plot, line_style, short, styled
from mazemage.eval.report.formatting import in_words
from mazemage.eval.report.summary import Summary
from mazemage.eval.rows import ResultRow

_BLUE, _ORANGE = "#2a6fb5", "#d9822b"
_SCALE = LinearSegmentedColormap.from_list("wins", ["#eba35c", "#f7f7f5", "#6fa8dc"])


def _agent_title(row: ResultRow) -> str:
    return f"{len(row['runs'])} runs (interquartile mean)" if "runs" in row else _names([row])[0]


def _names(rows: Iterable[ResultRow]) -> list[str]:
    return [short(label(row["agent"], row["fair"])) for row in rows]


def _panels(count: int, height: float) -> tuple[Plot, list[Axes]]:
    columns = min(count, 3)
    rows = math.ceil(count / columns)
    figure = Plot((WIDE, height * rows))
    panels = [figure.add_subplot(rows, columns, at + 1) for at in range(count)]
    for axes in panels:
        axes.grid()
    for axes in panels[::columns]:
        axes.set_ylabel("win rate")
    return figure, panels


def _dots(
    axes: Axes,
    names: Sequence[str],
    rows: Sequence[ResultRow],
    key: str,
    digits: int,
    fair: str = "fair",
) -> None:
    """Draw a dot and its interval for each row, from the top down."""
    for at, row in enumerate(rows):
        colour = _ORANGE if row.get(fair) is False else _BLUE
        axes.plot(row["ci95"], [at, at], "|-", color=colour, markersize=9, markeredgewidth=1.4)
        axes.plot(row[key], at, "o", color=colour, markersize=4)
        place: dict[str, Any] = {"xytext": (7, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(f"{row[key]:.{digits}f}", (row["ci95"][1], at), **place)
    axes.set_yticks(range(len(rows)), names)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.12)
    axes.grid(axis="x")


def _colour_position(pair: ResultRow, seats: int) -> float:
    """Map a pair's result onto 0 to 1, with an even one at 0.5. Games cut off are split."""
    share = pair["win_rate"] + pair["unfinished"] / pair["games"] / seats
    return float(np.interp(share, [0, 1 / seats, 1], [0, 0.5, 1]))


def shade(pair: ResultRow, seats: int) -> str:
    """Return the colour of a pair's cell in the win matrix."""
    return to_hex(_SCALE(_colour_position(pair, seats)))


@styled
def ladder(summary: Summary) -> Plot:
    """Draw the ratings with their intervals."""
    rows = summary["ladder"]
    figure = Plot((WIDE, 0.7 + 0.36 * len(rows)))
    axes = figure.add_subplot(xlabel="rating (Elo scale), with its 95% interval")
    _dots(axes, _names(rows), rows, "rating", 0)
    return figure


def _mean_title(tasks: Sequence[str]) -> str:
    """Name the tasks, so that only means over the same ones share a panel."""
    return textwrap.fill(f"mean over {', '.join(tasks)}", 90)


@styled
def scores(rows: Sequence[ResultRow]) -> Plot:
    """Draw each task's scores with their intervals."""
    by_task = defaultdict(list)
    for row in sorted(rows, key=lambda row: "tasks" in row):
        by_task[_mean_title(row["tasks"]) if "tasks" in row else row["task"]].append(row)
    heights = [0.7 + 0.3 * len(own) for own in by_task.values()]
    figure = Plot((WIDE, 0.3 + sum(heights)))
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (task, own) in zip(panels, by_task.items(), strict=True):
        _dots(axes, _names(own), own, "score", 3)
        axes.set_title(task)
        for score in (0, 1):
            axes.axvline(score, color=MUTED, linestyle="--", linewidth=1)
    panels[-1].set_xlabel("score, with its 95% interval; dashed, random and the reference")
    return figure


@styled
def matrix(summary: Summary) -> Plot:
    """Draw each agent's win rate against each other."""
    place = {row["agent"]: at for at, row in enumerate(summary["ladder"])}
    names, rates = _names(summary["ladder"]), np.full((len(place), len(place)), np.nan)
    room = 0.8 + 0.08 * max(map(len, names))
    figure = Plot((room + 0.7 * len(place), room + 0.45 * len(place)))
    axes = figure.add_subplot(title="win rate of the row against the column")
    for pair in summary["pairs"]:
        row, column = place[pair["agent"]], place[pair["opponent"]]
        rates[row, column] = _colour_position(pair, summary["seats"])
        axes.text(column + 0.5, row + 0.5, f"{pair['win_rate']:.3f}", ha="center", va="center")
    axes.pcolormesh(rates, cmap=_SCALE, vmin=0, vmax=1, ec="white")
    centres = np.arange(len(place)) + 0.5
    axes.set_xticks(centres, names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(centres, names)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure


@styled
def seats(summary: Summary) -> Plot:
    """Draw the win rate by the order of moving, and by seat."""
    count = summary["seats"]
    figure = Plot((WIDE, 1.0 + 0.36 * count))
    by_order, by_seat = figure.subplots(1, 2, sharex=True)
    orders = ["first", "second", "third", "fourth", "fifth", "sixth"][:count]
    _dots(by_order, [f"moves {order}" for order in orders], summary["by_order"], "win_rate", 3)
    _dots(by_seat, [f"seat {seat}" for seat in range(count)], summary["by_seat"], "win_rate", 3)
    for axes in (by_order, by_seat):
        axes.axvline(1 / count, color=MUTED, linestyle="--", linewidth=1)
        axes.set_xlabel("share of the finished games; dashed, no advantage")
        axes.margins(x=0.25)
        axes.xaxis.set_major_locator(MaxNLocator(5))
    return figure


@styled
def lengths(summary: Summary) -> Plot:
    """Draw how long the games took."""
    found = summary["lengths"]
    bins, width = np.array(found["bins"]), found["bin_turns"]
    figure = Plot((WIDE, 2.4))
    axes = figure.add_subplot(xlabel="turns, all seats counted", ylabel="games")
    starts = np.arange(len(bins)) * width
    bars = axes.bar(starts, bins / bins.sum(), width * 0.9, align="edge", color=_BLUE)
    if found["longest"] >= starts[-1] + width:
        bars[-1].set_color(MUTED)
        axes.bar_label(bars, [""] * (len(bins) - 1) + ["longer"], padding=2)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    return figure


@styled
def curves(summary: Summary) -> Plot:
    """Draw each run's win rates as it trained, a panel for each opponent."""
    runs = summary["curves"]
    opponents = {name: 0 for run in runs for point in run["points"] for name in point["win_rate"]}
    figure, panels = _panels(max(len(opponents), 1), 2.6)
    lines = {}
    for axes, opponent in zip(panels, opponents, strict=False):
        for number, run in enumerate(runs):
            points = [point for point in run["points"] if opponent in point["win_rate"]]
            steps, rates = [p["steps"] for p in points], [p["win_rate"][opponent] for p in points]
            (lines[short(run["agent"])],) = axes.plot(steps, rates, **line_style(number))
        axes.set(title=f"against {short(opponent)}", xlabel="training steps")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    figure.legend(lines.values(), lines, loc="outside upper left", ncols=3)
    return figure


@styled
def regret(summary: Summary) -> Plot:
    """Draw which decisions each agent's lost turns come from."""
    rows = [row for row in summary["ladder"] if row.get("regret")]
    figure = Plot((WIDE, 1.1 + 0.36 * len(rows)))
    axes = figure.add_subplot(xlabel="share of the turns lost; on the right, turns lost a game")
    totals = np.array([row["regret"]["lost"]["mean"] for row in rows])
    left, bars = np.zeros(len(rows)), dict[str, Any]()
    for number, kind in enumerate(rows[0]["regret"]["by_decision"]):
        lost = np.array([row["regret"]["by_decision"][kind]["mean"] for row in rows])
        # What rounds to nothing is the solver's own error, not a share worth drawing.
        part = np.where(totals < 0.005, 0, lost / totals.clip(0.005))
        colour = line_style(number)["color"]
        bars[in_words(kind)] = axes.barh(range(len(rows)), part, 0.65, left, color=colour)
        left = left + part
    for at, total in enumerate(totals):
        axes.text(1.01, at, f"{total:z.1f}", va="center")
    axes.set_yticks(range(len(rows)), _names(rows))
    axes.set(xlim=(0, 1.08), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(bars.values(), bars, loc="outside upper right", ncols=len(bars))
    return figure


def _opponent(row: ResultRow) -> str:
    return short(label(row["opponent"], row["opponent_fair"])) if row["opponent"] else "solitaire"


def _with_iqm(row: ResultRow) -> ResultRow:
    """Let the interquartile mean stand for several runs."""
    return row | {"win_rate": row["iqm"], "ci95": row["iqm_ci95"]} if "iqm" in row else row


@styled
def win_rates(rows: Sequence[ResultRow]) -> Plot:
    """Draw one agent's win rate against each opponent."""
    figure = Plot((WIDE, 1.0 + 0.36 * len(rows)))
    axes = figure.add_subplot(xlabel="win rate, with its 95% interval", xlim=(0, 1.08))
    shown = list(map(_with_iqm, rows))
    _dots(axes, list(map(_opponent, rows)), shown, "win_rate", 3, "opponent_fair")
    axes.axvline(rows[0]["even"], color=MUTED, linestyle="--", linewidth=1)
    axes.set_title(f"{_agent_title(rows[0])} against", loc="left")
    return figure


@styled
def grid(rows: Sequence[ResultRow]) -> Plot:
    """Draw win rates along a grid's first key, a panel for each choice of its other keys."""
    key, *others = rows[0]["grid"]
    values = list(dict.fromkeys(row["grid"][key] for row in rows))
    # A file may be named like a number, as in board=007.
    takes_numbers = isinstance(rows[0]["options"].get(key.removeprefix("options.")), int | float)
    numeric = takes_numbers and all(plain_number(value) is not None for value in values)
    place = {value: float(value) if numeric else at for at, value in enumerate(values)}
    series: dict[str, dict[str, list[ResultRow]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(map(_with_iqm, rows), key=lambda row: place[row["grid"][key]]):
        title = " ".join(f"{other}={short(row['grid'][other])}" for other in others)
        series[title][_opponent(row)].append(row)
    opponents = list(dict.fromkeys(map(_opponent, rows)))
    figure, panels = _panels(len(series), 3.6)
    for axes in panels[1:]:
        axes.sharey(panels[0])
    lines = {}
    for axes, (title, by_opponent) in zip(panels, series.items(), strict=True):
        for opponent, own in by_opponent.items():
            across, style = (
                [place[row["grid"][key]] for row in own],
                line_style(opponents.index(opponent)),
            )
            rates = [row["win_rate"] for row in own]
            (lines[opponent],) = axes.plot(across, rates, **style)
            low, high = np.transpose([row["ci95"] for row in own])
            axes.vlines(across, low, high, color=style["color"], linewidth=1)
            axes.plot(across, [row["even"] for row in own], "--", color=MUTED, linewidth=1)
        axes.set(title=title, xlabel=in_words(key))
        if numeric:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        else:
            axes.set_xticks(range(len(values)), list(map(short, values)))
    figure.suptitle(f"{_agent_title(rows[0])}: 95% intervals; dashed, an even share", fontsize=10)
    figure.legend(lines.values(), lines, loc="outside right center", title="against")
    return figure
