"""What `score` found, as a table and a figure."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mazemage.eval.entrants import label
from mazemage.eval.report.formatting import OBSERVES, observes, span
from mazemage.eval.report.result import Result
from mazemage.eval.report.tables import INTERVAL, Block, Table
from mazemage.eval.rows import ResultRow
from mazemage.eval.tasks import TASKS

if TYPE_CHECKING:
    from mazemage.eval.report.figures import Plot

_COUNTS = ("games", "wins", "unfinished")


class ScoreResult(Result):
    """A row for each method and task, and perhaps one for its mean over tasks."""

    def tidy_tables(self) -> dict[str, list[ResultRow]]:
        """Give each run on each task, and the rows that pool them."""
        on_tasks = [row for row in self.rows if "tasks" not in row]
        runs = [{"method": r["agent"]} | run for r in on_tasks for run in r.get("runs", [r])]
        return {"runs": runs, "methods": self.rows}

    def plot(self) -> "Plot":
        """Draw the scores, with a panel for each task."""
        from mazemage.eval.report import plots

        return plots.scores(self.rows)

    def blocks(self) -> Iterator[Block]:
        """Give the scores."""
        cells = []
        for row in self.rows:
            cells += [_cells(row["task"], row), *(_cells("", run) for run in row.get("runs", []))]
        heads = ["task", "agent", OBSERVES, "score", INTERVAL, *_COUNTS, "own turns"]
        yield Table(heads, cells, words=range(3))


def _cells(task: str, row: ResultRow) -> list[str]:
    score, name = [f"{row['score']:z.3f}", span(row["ci95"])], row["agent"]
    if "tasks" in row:
        mean = f"mean of {len(row['tasks'])} of the {len(TASKS)} tasks"
        return [task, label(mean, row["fair"]), "", *score, *[""] * (len(_COUNTS) + 1)]
    if runs := row.get("runs"):
        is_named = name != ", ".join(run["agent"] for run in runs)
        name = f"{name}: " * is_named + f"interquartile mean of {len(runs)} runs"
    counts = [*(f"{row[key]:,}" for key in _COUNTS), f"{row['mean_turns']:.1f}"]
    return [task, label(name, row["fair"]), observes(row), *score, *counts]
