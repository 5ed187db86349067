"""Writing what `arena` and `eval` found into a folder."""

import base64
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from mazemage.common.io.disk import write_file
from mazemage.common.io.schema import FORMAT
from mazemage.envs.core.records import write_record
from mazemage.eval.entrants import label
from mazemage.eval.report import condition_plots, formatting, plots
from mazemage.eval.report.arena_result import condition_blocks
from mazemage.eval.report.columns import to_csv
from mazemage.eval.report.evaluation_result import EvaluationResult
from mazemage.eval.report.sample_games import SampleGame
from mazemage.eval.report.summary import Summary
from mazemage.eval.report.tables import Table

PAGE, EVALUATION_PAGE = "report.html", "eval.html"
ARENA_OUTPUTS = (PAGE, "results.json", "ladder.csv", "pairs.csv", "plots", "games")
_PICTURE_SIDE = 720


def _data_url(kind: str, content: bytes | str) -> str:
    raw = content.encode() if isinstance(content, str) else content
    return f"data:{kind};base64,{base64.b64encode(raw).decode()}"


def _last_position(sample: SampleGame) -> str:
    picture, packed = Image.fromarray(sample.game.render("rgb_array", reveal=True)), io.BytesIO()
    picture.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    picture.save(packed, "PNG")
    return _data_url("image/png", packed.getvalue())


def _template(name: str) -> jinja2.Template:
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
        "shade": plots.shade,
        "label": lambda row: label(row["agent"], row["fair"]),
        "whole": "{:,.0f}".format,
        "last_position": _last_position,
        "download": lambda each: _data_url("application/json", json.dumps(each.record())),
    }
    templates.tests["table"] = lambda block: isinstance(block, Table)
    return templates.get_template(name)


def _page(
    summary: Summary, drawn: dict[str, str], games: Sequence[SampleGame], options: str
) -> str:
    return _template(PAGE).render(
        summary,
        condition_blocks=list(condition_blocks(summary["conditions"])),
        options_line=options,
        sample_games=games,
        pair_of={(pair["agent"], pair["opponent"]): pair for pair in summary["pairs"]},
        plots={name: _data_url("image/svg+xml", svg) for name, svg in drawn.items()},
    )


def _write_json(file: Path, value: Any) -> None:
    write_file(file, json.dumps(value, indent=2, allow_nan=False) + "\n")


def write_report(folder: Path, summary: Summary, games: Sequence[SampleGame], options: str) -> None:
    """Write an arena's page, and beside it the data, the plots and the sample games."""
    wanted = [plots.ladder, plots.matrix, plots.seats, plots.lengths]
    wanted += [plots.curves] if summary["curves"] and not summary["conditions"] else []
    wanted += [plots.regret] if any(row.get("regret") for row in summary["ladder"]) else []
    drawn = {draw.__name__: draw(summary).svg() for draw in wanted}
    if summary["conditions"]:
        drawn["conditions"] = condition_plots.arena(summary).svg()
    _write_json(folder / "results.json", summary)
    for name in ("ladder", "pairs"):
        write_file(folder / f"{name}.csv", to_csv(summary[name]))
    for name, svg in drawn.items():
        write_file(folder / "plots" / f"{name}.svg", svg)
    for each in games:
        write_record(folder / "games" / each.file, each.record())
    write_file(folder / PAGE, _page(summary, drawn, games, options))


def write_evaluation(folder: Path, result: EvaluationResult, command: str) -> None:
    """Write the rows of `eval` as JSON and CSV, their plot, and a page of the tables and plot."""
    rows, svg = result.rows, result.plot().svg()
    _write_json(folder / "eval.json", {"format": FORMAT, "command": command, "rows": rows})
    brief = [{key: value for key, value in row.items() if key != "options"} for row in rows]
    write_file(folder / "eval.csv", to_csv(brief))
    write_file(folder / "eval.svg", svg)
    page = _template(EVALUATION_PAGE).render(
        title=result.title,
        blocks=list(result.blocks()),
        plot=_data_url("image/svg+xml", svg),
        command=command,
    )
    write_file(folder / EVALUATION_PAGE, page)
