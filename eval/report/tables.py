"""Tables of results, as text or as HTML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from mazemage.eval.entrants import label
from mazemage.eval.report.formatting import OBSERVES, in_words, observes, plus_minus, span
from mazemage.eval.rows import ResultRow

INTERVAL = "95% interval"
NO_INTERVAL = "needs two runs"


@dataclass(frozen=True)
class Table:
    """Cells of text. The column `OBSERVES` is left out where it is empty."""

    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int]
    """The columns that are left-aligned."""

    def _columns(self) -> list[int]:
        heads = enumerate(self.heads)
        return [at for at, head in heads if head != OBSERVES or any(row[at] for row in self.rows)]

    def text(self, *, styled: bool = False) -> str:
        """Lay it out between blank lines, with no cell truncated. `styled` is for a terminal."""
        from rich import box, table
        from rich.console import Console
        from rich.text import Text

        drawn = table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        columns = self._columns()
        for at in columns:
            is_words = at in self.words
            drawn.add_column(
                Text(self.heads[at]), justify="left" if is_words else "right", no_wrap=True
            )
        for row in self.rows:
            drawn.add_row(*(Text(row[at]) for at in columns))
        console = Console(
            width=10_000, force_jupyter=False, color_system="auto" if styled else None
        )
        with console.capture() as captured:
            console.print(drawn)
        return "\n".join(["", *map(str.rstrip, captured.get().splitlines()), ""])

    def html(self) -> str:
        """Give a `<table>` that needs no style sheet."""
        sides = {at: "left" if at in self.words else "right" for at in self._columns()}

        def line(tag: str, cells: Sequence[str]) -> str:
            opening = f'<{tag} style="text-align: {{}}">'.format
            parts = (f"{opening(side)}{escape(cells[at])}</{tag}>" for at, side in sides.items())
            return f"<tr>{''.join(parts)}</tr>"

        head, body = line("th", self.heads), "\n".join(line("td", row) for row in self.rows)
        return f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"


Block = str | Table
"""A line of text, or a table."""


def as_html(blocks: Sequence[Block]) -> str:
    """Give paragraphs and tables, in which users' text stays text."""
    parts = (f"<p>{escape(each)}</p>" if isinstance(each, str) else each.html() for each in blocks)
    return "\n".join(parts)


def behaviour_table(
    heads: Sequence[str], leads: Sequence[Sequence[str]], rows: Sequence[ResultRow]
) -> Table:
    """Tabulate each row's turns and counters, after its leading cells."""
    cells = [
        [*lead, *(plus_minus(count, 2) for count in row["behaviour"].values())]
        for lead, row in zip(leads, rows, strict=True)
    ]
    return Table([*heads, *map(in_words, rows[0]["behaviour"])], cells, range(len(heads)))


def regret_blocks(rows: Sequence[ResultRow]) -> Iterator[Block]:
    """Tabulate the regret of those agents that have one."""
    by_agent = {label(row["agent"], row["fair"]): row["regret"] for row in rows if "regret" in row}
    if not by_agent:
        return
    observed = {label(row["agent"], row["fair"]): observes(row) for row in rows}
    first = next(iter(by_agent.values()))
    yield f"Turns lost to best play, in {first['games']:,} solitaire games with nothing hidden:"
    cells = [
        [name, observed[name]]
        + [plus_minus(regret["turns"]), f"{regret['optimum']:.1f}", plus_minus(regret["lost"])]
        + [f"{lost['mean']:z.1f}" for lost in regret["by_decision"].values()]
        for name, regret in by_agent.items()
    ]
    heads = ["agent", OBSERVES, "turns", "optimum", "lost", *map(in_words, first["by_decision"])]
    yield Table(heads, cells, words=[0, 1])
    for name, regret in by_agent.items():
        if regret["unfinished"]:
            yield f"{name} was cut off in {regret['unfinished']:,}, so its figures are too low."


def over_runs(value: float, ci95: Sequence[float] | None, digits: int, sign: str = "") -> list[str]:
    """Give the cells of an estimate over runs and of its interval."""
    return [f"{value:{sign}z.{digits}f}", span(ci95, digits) if ci95 else NO_INTERVAL]


def difference_blocks(
    heads: Sequence[str], leads: Sequence[Sequence[str]], rows: Sequence[ResultRow], digits: int
) -> Iterator[Block]:
    """Tabulate the differences between conditions, but not over several keys or two single runs."""
    single = {row["condition"] for row in rows if len(row["runs"]) == 1}
    values = {row["condition"]: row["values"] for row in rows}

    def keys_apart(first: str, second: str) -> int:
        return sum(values[second].get(key, own) != own for key, own in values[first].items())

    cells = [
        [
            row["condition"],
            each["other"],
            *lead,
            *over_runs(each["difference"], each["difference_ci95"], digits, "+"),
            *over_runs(
                each["probability_of_improvement"], each["probability_of_improvement_ci95"], 2
            ),
        ]
        for lead, row in zip(leads, rows, strict=True)
        for each in row["differences"]
        if keys_apart(row["condition"], each["other"]) <= 1
        and not {row["condition"], each["other"]} <= single
    ]
    if cells:
        yield "A minus B, and the probability that a run of A is better than a run of B:"
        figures = ["difference", INTERVAL, "probability of improvement", INTERVAL]
        yield Table(["A", "B", *heads, *figures], cells, range(2 + len(heads)))
