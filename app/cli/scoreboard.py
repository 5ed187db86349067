"""What `eval` and `arena` share: their flags, progress bar and tables."""

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

Row = dict[str, Any]
GameName = Annotated[
    str | None, typer.Option("--game", help="The game. A trained bot knows its own.")
]
Seed = Annotated[int, typer.Option(help="The same seed deals the same games.")]
Regret = Annotated[
    bool,
    typer.Option(help="In a solved game, measure turns lost to best play. It solves it once."),
]


def tell(remark: str) -> None:
    """Make a remark beside the results."""
    print(remark, file=sys.stderr)


def command_line(words: Sequence[object], **flags: Any) -> str:
    """Spell a command for a shell. A flag with a list is repeated, and one with None left out."""
    spelt = ["mazemage", *map(str, words)]
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            flag = f"--{name.replace('_', '-')}"
            if value is not None and value is not False:
                spelt += [flag] if value is True else [flag, str(value)]
    return shlex.join(spelt)


@contextmanager
def progress_bar(total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Show on a terminal how many games are left. Give the function that counts them off."""
    from rich.console import Console
    from rich.progress import Progress

    hidden = not sys.stderr.isatty()
    with Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=False, disable=hidden
    ) as bar:
        task = bar.add_task("Playing", total=total, completed=done)
        yield lambda games: bar.advance(task, games)


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]], words: Sequence[int]) -> None:
    """Print columns of figures, and of words where `words` says. No cell is ever cut short."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, head in enumerate(heads):
        table.add_column(Text(head), justify="left" if at in words else "right", no_wrap=True)
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console(width=10_000)
    with console.capture() as drawn:
        console.print(table)
    print("", *map(str.rstrip, drawn.get().splitlines()), "", sep="\n")


def print_regret(rows: Sequence[Row]) -> None:
    """Print the regret of those agents that have one."""
    from mazemage.eval.entrants import label
    from mazemage.eval.report.sheets import in_words, plus_minus

    judged = {label(row["agent"], row["fair"]): row["regret"] for row in rows if "regret" in row}
    if not judged:
        return
    first = next(iter(judged.values()))
    print(f"Turns lost to best play, in {first['games']:,} solitaire games with nothing hidden:")
    table = [
        [name, plus_minus(regret["turns"]), f"{regret['optimum']:.1f}", plus_minus(regret["lost"])]
        + [f"{lost['mean']:z.1f}" for lost in regret["by_decision"].values()]
        for name, regret in judged.items()
    ]
    heads = ["agent", "turns", "optimum", "lost", *map(in_words, first["by_decision"])]
    print_table(heads, table, words=[0])
    for name, regret in judged.items():
        if regret["unfinished"]:
            print(f"{name} was cut off in {regret['unfinished']:,}, so its figures are too low.")
