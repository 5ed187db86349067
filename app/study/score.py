"""`mazemage.score`."""

from typing import Any

from mazemage.common.console import progress_bar
from mazemage.common.errors import known_name
from mazemage.common.threads import apply_threads
from mazemage.eval.report.score_result import ScoreResult
from mazemage.eval.score import games_of, mean_row, method_row, run_row
from mazemage.eval.tasks import ALL_TASKS, TASKS
from mazemage.study.methods import load_methods


def score(agent: Any, task: str, *, games: int | None = None) -> ScoreResult:
    """Score agents on a benchmark task, or on `"all"`: 0 is `random`, and 1 the task's reference.

    `agent` is anything that `load_agent` takes, a sweep, or a list of those. Seeds of one method
    give their interquartile mean: they are the runs of one config, networks that share a name, or
    a list within the list. A dict gives methods their names or, if its keys are tasks, gives each
    task its own agents. `games` replaces the task's own number of games.
    """
    apply_threads()
    name = known_name(task, [*TASKS, ALL_TASKS], "task")
    tasks = list(TASKS.values()) if name == ALL_TASKS else [TASKS[name]]
    counts = {each: games_of(each, games) for each in tasks}
    methods, rows = load_methods(agent, tasks), []
    total = sum(counts[each] * len(method[each].runs) for method in methods for each in method)
    with progress_bar(total) as advance:
        for method in methods:
            own = []
            for each, condition in method.items():
                runs = [run_row(each, run, counts[each], advance) for run in condition.runs]
                own.append(method_row(runs, condition.name))
            rows += [*own, mean_row(own)] if name == ALL_TASKS else own
    reference = "each task's reference" if name == ALL_TASKS else tasks[0].reference
    return ScoreResult(rows, f"On the same games, random scores 0 and {reference} scores 1.")
