"""Writing what `arena` and `eval` found into a folder."""

import base64
import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_hex
from PIL import Image

from mazemage.common.io.schema import FORMAT
from mazemage.envs.core.game import Game
from mazemage.eval.curves import mean_curves
from mazemage.eval.report import formatting, plots
from mazemage.eval.report.folder import ARENA_OUTPUTS, EVALUATION_OUTPUTS, write_results
from mazemage.eval.report.points import Chart, curve_points, point
from mazemage.eval.report.result import Result, as_html, columns
from mazemage.eval.report.tables import condition_blocks, left_out_blocks
from mazemage.eval.summary import Summary
from mazemage.eval.table import ResultRow

_PICTURE_SIDE = 720
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_WIN_COLOURS = LinearSegmentedColormap.from_list("wins", ["#eba35c", "#f7f7f5", "#6fa8dc"])


def _as_text(value: Any) -> Any:
    """Keep a spreadsheet from running a name as a formula."""
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def to_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """Give the flattened rows as the text of a CSV file."""
    flat = [{_as_text(name): _as_text(value) for name, value in columns(row)} for row in rows]
    names = list(dict.fromkeys(name for row in flat for name in row))
    writer = csv.DictWriter(text := io.StringIO(), names, lineterminator="\n")
    writer.writeheader()
    writer.writerows(flat)
    return text.getvalue()


def _to_json(value: Any) -> str:
    return json.dumps(value, indent=2, allow_nan=False) + "\n"


def _data_url(content: bytes | str, kind: str) -> str:
    raw = content.encode() if isinstance(content, str) else content
    return f"data:{kind};base64,{base64.b64encode(raw).decode()}"


def _last_position(game: Game) -> bytes:
    picture = Image.fromarray(game.render("rgb_array", reveal=True))
    picture.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    picture.save(packed := io.BytesIO(), "PNG")
    return packed.getvalue()


def _shade(pair: ResultRow, seats: int) -> str:
    """Colour a cell of the win matrix: white for an even share. Games cut off are split."""
    share = pair["win_rate"] + pair["unfinished"] / pair["games"] / seats
    return to_hex(_WIN_COLOURS(float(np.interp(share, [0, 1 / seats, 1], [0, 0.5, 1]))))


def _page(name: str, **values: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "span": formatting.span,
        "plus_minus": formatting.plus_minus,
        "observes": formatting.observes,
        "in_words": formatting.in_words,
        "label": formatting.name_of,
        "shade": _shade,
        "whole": "{:,.0f}".format,
        "last_position": _last_position,
        "data_url": _data_url,
    }
    return templates.get_template(name).render(values)


def _arena_plots(summary: Summary, result: Result) -> dict[str, str]:
    ladder, even = summary["ladder"], [1 / summary["seats"]]
    seats = [
        point(row, "win_rate", name.format(at + first), "in the finished games", marks=even)
        for key, name, first in (("by_order", "no. {} to move", 1), ("by_seat", "seat {}", 0))
        for at, row in enumerate(summary[key])
    ]
    ratings = [point(row, "rating", formatting.name_of(row)) for row in ladder]
    drawn = {
        "ladder": plots.draw(Chart(ratings)),
        "seats": plots.draw(Chart(seats)),
        "lengths": plots.lengths(summary["lengths"]),
    }
    if summary["conditions"]:
        drawn["conditions"] = result.plot()
    elif curves := mean_curves((run["agent"], run["points"]) for run in summary["curves"]):
        drawn["curves"] = plots.draw(Chart([], curve_points(curves)))
    if with_regret := [row for row in ladder if "regret" in row]:
        drawn["regret"] = plots.regret(with_regret)
    return {name: plot.svg() for name, plot in drawn.items()}


def write_report(folder: Path, summary: Summary, result: Result, games: list[ResultRow]) -> None:
    """Write an arena's page, and beside it the data, the plots and the sample games."""
    drawn, conditions = _arena_plots(summary, result), summary["conditions"]
    files = {"results.json": _to_json(summary)}
    files |= {f"{name}.csv": to_csv(summary[name]) for name in ("ladder", "pairs")}
    files |= {f"plots/{name}.svg": svg for name, svg in drawn.items()}
    files |= {f"games/{game['file']}": game["record"] for game in games}
    files["report.html"] = _page(
        "report.html",
        **summary,
        condition_tables=as_html(condition_blocks(conditions, "rating")) if conditions else "",
        left_out=as_html(left_out_blocks(summary["ladder"])),
        options_line=result.title,
        sample_games=games,
        pair_of={(pair["agent"], pair["opponent"]): pair for pair in summary["pairs"]},
        plots=drawn,
    )
    write_results(folder, files, ARENA_OUTPUTS)


def write_evaluation(folder: Path, result: Result, command: str) -> None:
    """Write the rows of `eval` as JSON and CSV, their plot, and a page of the tables and plot."""
    rows, svg, tables = result.rows, result.plot().svg(), as_html(result.blocks)
    files = {
        "eval.json": _to_json({"format": FORMAT, "command": command, "rows": rows}),
        "eval.csv": to_csv([row | {"options": {}} for row in rows]),
        "eval.svg": svg,
        "eval.html": _page("eval.html", title=result.title, tables=tables, svg=svg, call=command),
    }
    write_results(folder, files, EVALUATION_OUTPUTS)
