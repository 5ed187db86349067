"""`mazemage.reference_results`, and the stored results that `score` takes in place of agents."""

import json
import os
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from mazemage.agents.neural.architecture import FREE_AMONG_SEEDS
from mazemage.common.errors import InputError, known_name, plain_name, quoted
from mazemage.common.io.disk import expanded, shown
from mazemage.eval.report.result import as_cell
from mazemage.eval.score import point_at_a_tenth
from mazemage.eval.scored_runs import read_runs, reference_runs
from mazemage.eval.table import ResultRow, grouped, joined, picked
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


def _read_on(run: Run, games: dict[Task, int]) -> list[ResultRow]:
    """Read results, and refuse those that played other games than are asked for."""
    if not is_stored(run.given):
        raise InputError(
            "one method mixes stored results with agents. Give each kind its own name."
        )
    if run.shared.get("condition") in TASKS:
        raise InputError(f"{shown(run.given)} names its own tasks. Give it under a method's name.")
    wanted = {task.name: (count, task.split) for task, count in games.items()}
    for row in (rows := _read(run.given, list(games))):
        if (played := (row["games"], row["split"])) != wanted[row["task"]]:
            cause = "was scored on {:,} {} games, not on {:,} {} games."
            fix = 'Set "games" and "split" to match it, or leave it out.'
            raise InputError(
                f"{shown(run.given)} {cause.format(*played, *wanted[row['task']])} {fix}"
            )
    return rows


def _training_of(row: ResultRow) -> str:
    config = {key: value for key, value in row["config"].items() if key not in FREE_AMONG_SEEDS}
    script = None if row["observation"] else row["method"]
    return json.dumps([config, row["observation"], row["steps"], script], sort_keys=True)


def _run_of(row: ResultRow) -> Hashable:
    """Two bots of one run, such as its best and its last, are not two seeds."""
    return (row["identity"], row["agent"]) if row["seed"] is None else row["seed"]


def stored_methods(runs: Sequence[Run], games: dict[Task, int]) -> list[list[ResultRow]]:
    """Read files that were given together. If each holds one method, they are its seeds."""
    files = [grouped(_read_on(run, games), lambda row: row["method"]) for run in runs]
    label, methods = runs[0].shared.get("condition", ""), dict[str, list[ResultRow]]()
    shared = all(len(each) == 1 for each in files) and (label or joined(chain(*files)))
    for each in files:
        for own, rows in each.items():
            methods.setdefault(shared or f"{label} {own}".strip(), []).extend(rows)
    for name, rows in methods.items():
        for seeds in grouped(rows, lambda row: row["task"]).values():
            if len(set(map(_training_of, seeds))) > 1:
                cause = f"the runs of {quoted(name)} differ in more than their seed."
                raise InputError(f"{cause} Give each method its own name.")
            if len(set(map(_run_of, seeds))) < len(seeds):
                raise InputError(f"a run of {quoted(name)} is given twice. Give each one once.")
    return [[row | {"method": name} for row in rows] for name, rows in methods.items()]
