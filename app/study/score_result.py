"""The tables and the chart of `mazemage.score`."""

from collections.abc import Iterator, Sequence

from mazemage.eval.report import tables
from mazemage.eval.report.formatting import label, name_of, plus_minus, span
from mazemage.eval.report.points import Chart, Point, point
from mazemage.eval.report.result import Block, Cells, Result
from mazemage.eval.score import differences, mean_curve, runs_of
from mazemage.eval.statistics import Estimate
from mazemage.eval.table import ResultRow, grouped, joined, picked
from mazemage.eval.tasks import TASKS
from mazemage.study.reference import REFERENCE, named_references

_ONLY_IN_FILES = ("method", "config", "curve", "blocks")


def _brief(row: ResultRow) -> ResultRow:
    kept = {key: value for key, value in row.items() if key not in _ONLY_IN_FILES}
    return kept | ({"runs": list(map(_brief, row["runs"]))} if "runs" in row else {})


def _cells(row: ResultRow, task: str) -> Cells:
    marks = {
        "step budget": "over" * (row["within_budget"] is False),
        "trained on": "another size" * bool(row["other_size"]),
    }
    if "tasks" in row:
        name = label(f"mean of {len(row['tasks'])} of the {len(TASKS)} tasks", row["fair"])
        return {"task": task, "agent": name} | tables.figure(row, "score") | marks
    if runs := row.get("runs"):
        name = f"{row['agent']}: " * (row["agent"] != joined(run["agent"] for run in runs))
        row = row | {"agent": f"{name}interquartile mean of {len(runs)} runs"}
    cells = {"task": task} | tables.who(row) | tables.figure(row, "score")
    cells["at a tenth"] = plus_minus(row["tenth"], 3) if row.get("tenth") else ""
    cells |= tables.counts(row, "failed", "games", "wins", "unfinished")
    return cells | {"own turns": f"{row['mean_turns']:.1f}"} | marks


def _difference_blocks(pairs: Sequence[ResultRow], rows: Sequence[ResultRow]) -> Iterator[Block]:
    """Tabulate those differences of one task that involve the user's own seeds."""
    own = {row["agent"] for row in rows if "runs" in row}
    own = {name for name in own if not name.startswith(f"{REFERENCE}/")}
    table = [
        {"A": pair["method"], "B": pair["other"], "difference": f"{pair['difference']:+z.3f}"}
        | {"95% interval": span(pair["difference_ci95"])}
        for pair in pairs
        if own & {pair["method"], pair["other"]}
    ]
    if table and len({row["task"] for row in rows}) == 1:
        yield from ("A minus B, on the same games:", table)


def _lines(task: str, rows: Sequence[ResultRow]) -> list[Point]:
    """Place each method's curve, or the one point of its steps, and under them the references."""
    lines = []
    for row in rows:
        curve = mean_curve(runs_of(row))
        if not curve and row["steps"]:
            curve = {row["steps"]: Estimate(row["score"], row["ci95"])}
        lines += [Point(task, name_of(row), "score", curve[x], x=x) for x in curve]
    references = grouped(named_references(task) if lines else [], lambda run: run["method"])
    for name in [name for name in references if all(name != row["agent"] for row in rows)]:
        curve = mean_curve(references[name])
        lines += [Point(task, name, "score", curve[x], x=x, faint=True) for x in curve]
    return lines


def score_result(title: str, rows: list[ResultRow]) -> Result:
    """Present a row for each method and task, and perhaps for each method's mean."""
    cells, table, dots = list[Cells](), list[ResultRow](), []
    for row in rows:
        cells += [_cells(row, row["task"]), *(_cells(run, "") for run in row.get("runs", []))]
    for row in sorted(rows, key=lambda row: "tasks" in row):
        # Only means over the same tasks share a panel.
        panel = f"mean over {', '.join(row['tasks'])}" if "tasks" in row else row["task"]
        dots.append(point(row, "score", name_of(row), panel, marks=(0, 1)))
        if "tasks" not in row:
            method = {"method": row["agent"]} | picked(row, ["failed"])
            table += [method | _brief(run) for run in runs_of(row)]
    by_task = grouped((row for row in rows if "tasks" not in row), lambda row: row["task"])
    pairs = [pair for own in by_task.values() for pair in differences(own)]
    lines = [each for task, own in by_task.items() for each in _lines(task, own)]
    blocks = [cells, *_difference_blocks(pairs, rows), *tables.left_out_blocks(rows)]
    brief = list(map(_brief, rows))
    tidy = {"runs": table, "methods": brief, "differences": pairs}
    return Result(title, brief, tidy, blocks, Chart(dots, lines))
