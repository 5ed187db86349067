"""What `arena` found, as tables and a figure."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mazemage.eval.entrants import label
from mazemage.eval.report.formatting import OBSERVES, observes, span
from mazemage.eval.report.result import Result
from mazemage.eval.report.summary import Summary
from mazemage.eval.report.tables import (
    INTERVAL,
    Block,
    Table,
    behaviour_table,
    difference_blocks,
    over_runs,
    regret_blocks,
)
from mazemage.eval.rows import ResultRow, picked

if TYPE_CHECKING:
    from mazemage.eval.report.figures import Plot


def condition_blocks(rows: Sequence[ResultRow]) -> Iterator[Block]:
    """Tabulate the ratings by condition, and their differences."""
    cells = [
        [
            label(row["condition"], row["fair"]),
            f"{len(row['runs']):,}",
            *over_runs(row["iqm"], row["iqm_ci95"], 0),
            " ".join(f"{run['rating']:.0f}" for run in row["runs"]),
        ]
        for row in rows
    ]
    yield "Each condition's interquartile mean over the ratings of its runs:"
    yield Table(["condition", "runs", "rating", INTERVAL, "each run"], cells, words=[0, 4])
    yield from difference_blocks([], [[]] * len(rows), rows, 0)


class ArenaResult(Result):
    """The ladder: a row for each agent, best first."""

    def __init__(self, summary: Summary, title: str) -> None:
        super().__init__(summary["ladder"], title)
        self._summary = summary

    def tidy_tables(self) -> dict[str, list[ResultRow]]:
        """Give the ordered pairs, the ladder, the conditions and their differences."""
        own = {row["agent"]: row for row in self.rows}
        conditions = self._summary["conditions"]
        return {
            "pairs": [
                picked(own[pair["agent"]], ("condition", "values"))
                | pair
                | picked(own[pair["agent"]], ("rating",))
                for pair in self._summary["pairs"]
            ],
            "ladder": self.rows,
            "conditions": conditions,
            "differences": [
                picked(row, ("condition", "values")) | each
                for row in conditions
                for each in row["differences"]
            ],
        }

    def plot(self) -> "Plot":
        """Draw the conditions and their curves, or else the ladder."""
        from mazemage.eval.report import condition_plots, plots

        summary = self._summary
        return condition_plots.arena(summary) if summary["conditions"] else plots.ladder(summary)

    def blocks(self) -> Iterator[Block]:
        """Give the ladder, the counters, the regret and the conditions."""
        cells = [
            [
                label(row["agent"], row["fair"]),
                observes(row),
                f"{row['rating']:.0f}",
                span(row["ci95"], 0),
                f"{row['games']:,}",
                f"{row['unfinished']:,}",
                f"{row['win_rate']:.3f}",
                "not told apart from the next" * bool(row["lead"] and row["lead"]["ci95"][0] <= 0),
            ]
            for row in self.rows
        ]
        heads = ["agent", OBSERVES, "rating", INTERVAL, "games", "unfinished", "win rate", ""]
        yield Table(heads, cells, words=[0, 1, 7])
        yield "Each agent's own counts per game, with 95% intervals:"
        yield behaviour_table(heads[:2], [row[:2] for row in cells], self.rows)
        yield from regret_blocks(self.rows)
        if conditions := self._summary["conditions"]:
            yield from condition_blocks(conditions)
