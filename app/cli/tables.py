"""Tables of results in the terminal."""

from collections.abc import Sequence

from mazemage.eval.report.formatting import OBSERVES as OBSERVES


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]], words: Sequence[int]) -> None:
    """Print a `Table`."""
    from mazemage.eval.report.tables import Table

    print(Table(heads, rows, words).text(styled=True))
