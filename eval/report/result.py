"""What the public functions return, and how it shows as text, HTML and flat columns."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import InputError, known_name
from mazemage.eval.report.points import Chart
from mazemage.eval.table import ResultRow

if TYPE_CHECKING:
    from pandas import DataFrame

    from mazemage.eval.report.plots import Plot

Cells = dict[str, str]
"""A line of a table: its text under each heading."""
Block = str | list[Cells]
"""A line of text, or a table."""
_FIGURE = re.compile(r"([-+]?[\d,.]+( (to|±) \S+)?|needs two runs)?")


@dataclass(repr=False, eq=False)
class Result:
    """Figures that print as tables, also in a notebook."""

    title: str
    rows: list[ResultRow]
    """What the command prints with `--json`."""
    tables: dict[str, list[ResultRow]]
    """Those that `to_pandas` offers, its default first."""
    blocks: list[Block]
    chart: Chart
    folder: Path | None = None
    """A sweep's, which its result can stand for."""

    def __post_init__(self) -> None:
        self.rows = json.loads(json.dumps(self.rows, allow_nan=False))

    def plot(self) -> "Plot":
        """Draw a Matplotlib figure, which a notebook shows and `savefig` saves."""
        from mazemage.eval.report.plots import draw

        return draw(self.chart)

    def to_pandas(self, table: str | None = None) -> "DataFrame":
        """Give a DataFrame with a row for each run and opponent, or another table by its name."""
        from pandas import DataFrame

        name = next(iter(self.tables)) if table is None else known_name(table, self.tables, "table")
        return DataFrame([dict(columns(row)) for row in self.tables[name]])

    def __fspath__(self) -> str:
        if self.folder is None:
            raise InputError("only the result of a sweep can stand for agents or a folder.")
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        return as_text([self.title, *self.blocks])

    def _repr_html_(self) -> str:
        return as_html([self.title, *self.blocks])


def as_cell(value: Any) -> Any:
    """Write a list or a mapping as JSON text, so that rows can be grouped by it."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def columns(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Flatten a row. An interval becomes two columns, and lists of rows are left out."""
    for key, value in row.items():
        name = prefix.removesuffix("_") if key == "mean" else f"{prefix}{key}"
        if name == "values":
            # The observation that a grid chose is the one that the run observes.
            for own, each in value.items():
                yield "values_" * (own in row and own != "observation") + own, as_cell(each)
        elif name == "options":
            for own, each in value.items():
                yield f"options_{own}", each.get("name") if type(each) is dict else as_cell(each)
        elif isinstance(value, Mapping):
            yield from columns(value, f"{name}_")
        elif key.endswith("ci95"):
            yield from zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True)
        elif key == "tasks" or key.endswith("imitated"):
            yield name, ", ".join(value)
        elif not isinstance(value, list):
            yield name, value


def _layout(table: Sequence[Cells]) -> tuple[dict[str, Any], list[list[str]]]:
    """Give each column that has any text with its alignment, and the lines' cells."""
    sides = {}
    for head in dict.fromkeys(head for line in table for head in line):
        if any(cells := [line.get(head, "") for line in table]):
            sides[head] = "right" if all(map(_FIGURE.fullmatch, cells)) else "left"
    return sides, [[line.get(head, "") for head in sides] for line in table]


def as_text(blocks: Iterable[Block], *, styled: bool = False) -> str:
    """Lay out lines and tables, with no cell truncated. `styled` is for a terminal."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def drawn(block: list[Cells]) -> str:
        sides, lines = _layout(block)
        table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for head, side in sides.items():
            table.add_column(Text(head), justify=side, no_wrap=True)
        for line in lines:
            table.add_row(*map(Text, line))
        with console.capture() as captured:
            console.print(table)
        return "\n".join(["", *map(str.rstrip, captured.get().splitlines()), ""])

    console = Console(width=10_000, force_jupyter=False, color_system="auto" if styled else None)
    return "\n".join(block if isinstance(block, str) else drawn(block) for block in blocks)


def as_html(blocks: Iterable[Block]) -> str:
    """Give paragraphs and tables that need no style sheet, and in which users' text stays text."""

    def drawn(block: list[Cells]) -> str:
        def line(tag: str, cells: Iterable[str]) -> str:
            pairs = zip(sides.values(), map(escape, cells), strict=True)
            parts = (f'<{tag} style="text-align: {side}">{text}</{tag}>' for side, text in pairs)
            return f"<tr>{''.join(parts)}</tr>\n"

        sides, lines = _layout(block)
        head, body = line("th", sides), "".join(line("td", cells) for cells in lines)
        return f'<div class="scroll spaced"><table><thead>{head}</thead>{body}</table></div>'

    return "\n".join(f"<p>{escape(b)}</p>" if isinstance(b, str) else drawn(b) for b in blocks)
