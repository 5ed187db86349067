"""Tables of results in the terminal."""

from collections.abc import Sequence

from mazemage.eval.rows import ResultRow

OBSERVES = "observes"


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]], words: Sequence[int]) -> None:
    """Print a table. The columns in `words` are left-aligned, and no cell is truncated.

    The column `OBSERVES` is left out where it is empty, as it is without a trained bot.
    """
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    columns = [at for at, head in enumerate(heads) if head != OBSERVES or any(r[at] for r in rows)]
    for at in columns:
        table.add_column(Text(heads[at]), justify="left" if at in words else "right", no_wrap=True)
    for row in rows:
        table.add_row(*(Text(row[at]) for at in columns))
    console = Console(width=10_000)
    with console.capture() as drawn:
        console.print(table)
    print("", *map(str.rstrip, drawn.get().splitlines()), "", sep="\n")


def print_behaviour(
    heads: Sequence[str], leads: Sequence[Sequence[str]], rows: Sequence[ResultRow]
) -> None:
    """Print each row's turns and counters, after its leading cells."""
    from mazemage.eval.report.formatting import in_words, plus_minus

    table = [
        [*lead, *(plus_minus(count, 2) for count in row["behaviour"].values())]
        for lead, row in zip(leads, rows, strict=True)
    ]
    print_table([*heads, *map(in_words, rows[0]["behaviour"])], table, range(len(heads)))


def print_regret(rows: Sequence[ResultRow]) -> None:
    """Print the regret of those agents that have one."""
    from mazemage.eval.entrants import label
    from mazemage.eval.report.formatting import in_words, observes, plus_minus

    by_agent = {label(row["agent"], row["fair"]): row["regret"] for row in rows if "regret" in row}
    if not by_agent:
        return
    observed = {label(row["agent"], row["fair"]): observes(row) for row in rows}
    first = next(iter(by_agent.values()))
    print(f"Turns lost to best play, in {first['games']:,} solitaire games with nothing hidden:")
    table = [
        [name, observed[name]]
        + [plus_minus(regret["turns"]), f"{regret['optimum']:.1f}", plus_minus(regret["lost"])]
        + [f"{lost['mean']:z.1f}" for lost in regret["by_decision"].values()]
        for name, regret in by_agent.items()
    ]
    heads = ["agent", OBSERVES, "turns", "optimum", "lost", *map(in_words, first["by_decision"])]
    print_table(heads, table, words=[0, 1])
    for name, regret in by_agent.items():
        if regret["unfinished"]:
            print(f"{name} was cut off in {regret['unfinished']:,}, so its figures are too low.")
