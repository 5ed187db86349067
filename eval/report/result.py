"""What the public functions return."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mazemage.common.errors import known_name
from mazemage.eval.report.columns import flattened
from mazemage.eval.report.tables import Block, as_html
from mazemage.eval.rows import ResultRow

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Result(ABC):
    """Figures that print as tables, also in a notebook."""

    rows: list[ResultRow]
    """What the command prints with `--json`."""

    def __init__(self, rows: Sequence[ResultRow], title: str) -> None:
        self.rows = json.loads(json.dumps(rows, allow_nan=False))
        self.title = title
        """The game and its options."""

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Give the lines and tables to show under the title."""

    @abstractmethod
    def tidy_tables(self) -> dict[str, list[ResultRow]]:
        """Give the tables that `to_pandas` offers, its default first."""

    @abstractmethod
    def plot(self) -> "Figure":
        """Draw a Matplotlib figure, which a notebook shows and `savefig` saves."""

    def to_pandas(self, table: str | None = None) -> "DataFrame":
        """Give a DataFrame with a row for each run and opponent, or another table by its name."""
        from pandas import DataFrame

        tables = self.tidy_tables()
        name = next(iter(tables)) if table is None else known_name(table, tables, "table")
        return DataFrame(list(map(flattened, tables[name])))

    def text(self, *, styled: bool = False) -> str:
        """Lay out the blocks. `styled` is for a terminal."""
        blocks = self.blocks()
        return "\n".join(b if isinstance(b, str) else b.text(styled=styled) for b in blocks)

    def __repr__(self) -> str:
        return f"{self.title}\n{self.text()}"

    def _repr_html_(self) -> str:
        return as_html([self.title, *self.blocks()])
