"""Tables of results in the terminal."""

from collections.abc import Sequence

from mazemage.eval.rows import ResultRow


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]], words: Sequence[int]) -> None:
    """Print a table. The columns in `words` are left-aligned, and no cell is truncated."""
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


def print_regret(rows: Sequence[ResultRow]) -> None:
    """Print the regret of those agents that have one."""
    from mazemage.eval.entrants import label
    from mazemage.eval.report.formatting import in_words, plus_minus

    by_agent = {label(row["agent"], row["fair"]): row["regret"] for row in rows if "regret" in row}
    if not by_agent:
        return
    first = next(iter(by_agent.values()))
    print(f"Turns lost to best play, in {first['games']:,} solitaire games with nothing hidden:")
    table = [
        [name, plus_minus(regret["turns"]), f"{regret['optimum']:.1f}", plus_minus(regret["lost"])]
        + [f"{lost['mean']:z.1f}" for lost in regret["by_decision"].values()]
        for name, regret in by_agent.items()
    ]
    heads = ["agent", "turns", "optimum", "lost", *map(in_words, first["by_decision"])]
    print_table(heads, table, words=[0])
    for name, regret in by_agent.items():
        if regret["unfinished"]:
            print(f"{name} was cut off in {regret['unfinished']:,}, so its figures are too low.")
