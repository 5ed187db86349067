"""`mazemage.reference_results`, and the stored results that `score` takes in place of agents."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import InputError, known_name, plain_name, quoted
from mazemage.common.io.disk import expanded, shown
from mazemage.eval.report.result import as_cell
from mazemage.eval.score import point_at_a_tenth
from mazemage.eval.scored_runs import read_runs, reference_runs
from mazemage.eval.table import ResultRow, grouped, picked
from mazemage.eval.tasks import TASKS, TEST, VALIDATION, Task
from mazemage.study.runs import Run

if TYPE_CHECKING:
    from pandas import DataFrame

REFERENCE = "reference"


def _points(task: Task, run: ResultRow) -> Iterator[ResultRow]:
    tenth, steps = point_at_a_tenth(task, run), run["steps"] or 0
    for point in run["curve"]:
        if point["steps"] < steps:
            yield point | {"split": VALIDATION, "at": "tenth" if point is tenth else None}
    last = {"steps": steps, "seconds": run["seconds"] or 0.0, "score": run["score"]}
    yield last | {"score_margin": run["ci95"][1] - run["score"], "split": TEST, "at": "budget"}


def reference_results() -> "DataFrame":
    """Give the [reference results](tasks.md#reference-results), as a DataFrame.

    It has a row for each `task`, `method`, `seed` and number of `steps`. The row whose `at` is
    `budget` has the `score` on the test games. Those before it, one of which is at a `tenth`, are
    the learning curve on the validation games. `seconds` is CPU time, and `config` is JSON.
    """
    from pandas import DataFrame

    rows = [
        picked(run, ("task", "method", "seed"))
        | point
        | picked(run, ("built_in", "observation", "fair", "version"))
        | {"config": as_cell(run["config"])}
        for task in TASKS.values()
        for run in reference_runs(task.name)
        for point in _points(task, run)
    ]
    return DataFrame(rows).astype({"seed": "Int64"})


def named_references(task: str) -> list[ResultRow]:
    """Give a task's reference runs, under the names that `score` takes."""
    return [run | {"method": f"{REFERENCE}/{run['method']}"} for run in reference_runs(task)]


def is_stored(given: Any) -> bool:
    """Tell whether this names a result file or reference results, rather than an agent."""
    if not isinstance(given, str | os.PathLike):
        return False
    if os.path.exists(path := expanded(given)):  # noqa: PTH110 - this never raises
        return path.suffix.lower() == ".json" and path.is_file()
    return isinstance(given, str) and plain_name(given.partition("/")[0]) == REFERENCE


def _read(given: Any, tasks: Sequence[Task]) -> list[ResultRow]:
    if expanded(given).exists():
        runs = read_runs(expanded(given))
    else:
        runs = [run for task in tasks for run in named_references(task.name)]
        if method := given.partition("/")[2]:
            names = dict.fromkeys(run["method"].partition("/")[2] for run in runs)
            name = f"{REFERENCE}/{known_name(method, names, 'reference method')}"
            runs = [run for run in runs if run["method"] == name]
    if not (found := [run for task in tasks for run in runs if run["task"] == task.name]):
        held = ", ".join(map(quoted, grouped(runs, lambda run: run["task"])))
        raise InputError(f"{shown(given)} has no result on this task, only on {held}.")
    return found


def stored_methods(runs: Sequence[Run], games: dict[Task, int]) -> list[list[ResultRow]]:
    """Read the runs of each method, and refuse those that played other games than are asked for."""
    wanted, methods = {task.name: (count, task.split) for task, count in games.items()}, []
    for together in grouped(runs, lambda run: run.method).values():
        rows = []
        for run in together:
            for row in (read := _read(run.given, list(games))):
                if (played := (row["games"], row["split"])) != wanted[row["task"]]:
                    cause = "was scored on {:,} {} games, not on {:,} {} games."
                    fix = 'Give the same "games" and "split", so that all play the same games.'
                    cause = cause.format(*played, *wanted[row["task"]])
                    raise InputError(f"{shown(run.given)} {cause} {fix}")
            rows += read
        by_name = grouped(rows, lambda row: row["method"])
        for name, own in by_name.items():
            if len({(row["task"], row["identity"], row["agent"]) for row in own}) < len(own):
                raise InputError(f"a run of {quoted(name)} is given twice. Give each one once.")
            if label := together[0].shared.get("condition"):
                name = label if len(by_name) == 1 else f"{label} {name}"
            methods.append([row | {"method": name} for row in own])
    return methods
