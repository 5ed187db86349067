"""`mazemage.score`."""

from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any

from mazemage.common.console import progress_bar
from mazemage.common.errors import InputError, known_name, plain_name, quoted
from mazemage.common.threads import apply_threads
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.entrants import Entrant
from mazemage.eval.matches import OnProgress
from mazemage.eval.report import tables
from mazemage.eval.report.formatting import label, name_of
from mazemage.eval.report.points import Chart, point
from mazemage.eval.report.result import Cells, Result
from mazemage.eval.score import games_of, mean_row, measure, method_row
from mazemage.eval.table import ResultRow, grouped, joined, picked
from mazemage.eval.tasks import ALL_TASKS, TASKS, Task
from mazemage.study.runs import Run, as_list, entered, method_of, read_runs, within

_Entries = dict[Task, list[Entrant]]
"""One method's runs on each task that it is scored on."""


def score(agent: Any, task: str, *, games: int | None = None) -> Result:
    """Score agents on a benchmark task, or on `"all"`: 0 is `random`, and 1 the task's reference.

    `agent` is anything that `load_agent` takes, a sweep, or a list of those.
    [Seeds](tasks.md#the-score) of one method give their interquartile mean. A dict names methods,
    or gives each task its own agents. `games` replaces the task's own number of games.
    """
    apply_threads()
    name = known_name(task, [*TASKS, ALL_TASKS], "task")
    tasks = list(TASKS.values()) if name == ALL_TASKS else [TASKS[name]]
    counts = {each: games_of(each, games) for each in tasks}
    methods, rows = _methods(agent, tasks), []
    total = sum(counts[each] * len(method[each]) for method in methods for each in method)
    with progress_bar(total) as advance:
        for method in methods:
            own = [_row(each, runs, counts[each], advance) for each, runs in method.items()]
            rows += [*own, mean_row(own)] if name == ALL_TASKS else own
    reference = "each task's reference" if name == ALL_TASKS else tasks[0].reference
    return _result(f"On the same games, random scores 0 and {reference} scores 1.", rows)


def _row(task: Task, runs: Sequence[Entrant], games: int, advance: OnProgress) -> ResultRow:
    game_config, table = GameConfig(task.game, task.options), []
    for run in runs:
        row = run.facts(game_config) | measure(task, run.agent, games, advance)
        # The planned steps count, since a run's best bot is picked from all of them.
        within, inherited = None, row["inherited_steps"]
        if planned := run.config.get("steps"):
            fits = planned + (inherited or 0) <= task.steps
            within = None if fits and inherited is None else fits
        table.append(row | {"within_budget": within})
    return method_row(table, runs[0].condition)


def _check(task: Task, run: Entrant) -> None:
    run.agent.check(GameConfig(task.game, task.options))
    if run.agent.fair and (observation := run.agent.observation) not in (None, task.observation):
        raise InputError(
            f'{quoted(run.name)} observes "{observation}", but {task.name} hands a learnt agent '
            f'"{task.observation}" alone. To train one: mazemage train {task.name} --out DIR'
        )


def _entries(runs: Sequence[Run], tasks: Sequence[Task]) -> list[_Entries]:
    """Enter each method among some runs in each of the tasks that they can play."""
    loaded, refusals = dict[str, list[Entrant]](), []
    entries: dict[str, _Entries] = {}
    for task in tasks:
        try:
            loaded[task.game] = loaded.get(task.game) or entered(runs, task.game)
            for run in loaded[task.game]:
                _check(task, run)
            for name, seeds in grouped(loaded[task.game], lambda run: run.condition).items():
                entries.setdefault(name, {})[task] = seeds
        except InputError as error:
            refusals.append((task.game in loaded, error))
    if not entries:
        # A refusal in the agent's own game says more than one in another.
        raise max(refusals, key=lambda refusal: refusal[0])[1]
    return list(entries.values())


def _with_seeds_joined(methods: Sequence[list[Run]], tasks: Sequence[Task]) -> list[_Entries]:
    """Enter each method. Single networks that differ only in their seed become one."""
    entries = [_entries(runs, tasks) for runs in methods]
    firsts, found = [next(iter(each[0].values()))[0] for each in entries], []

    def key(at: int) -> Hashable:
        run = firsts[at]
        may_join = run.agent.is_network and getattr(run.agent, "is_named", True)
        if len(methods[at]) > 1 or run.shared or not may_join:
            return at
        return method_of(run), None if run.config else run.name

    for alike in grouped(range(len(methods)), key).values():
        seeds = {firsts[at].config.get("seed", firsts[at].source) for at in alike}
        if 1 < len(alike) == len(seeds):
            found += _entries([Run(methods[at][0].given, None, {}) for at in alike], tasks)
        else:
            found += [method for at in alike for method in entries[at]]
    return found


def _methods(agents: Any, tasks: Sequence[Task]) -> list[_Entries]:
    """Load what `score` is given. Bad input is refused here, before the first game."""
    parts = [within(at, read_runs(each)) for at, each in enumerate(as_list(agents) or [agents])]
    by_name = {plain_name(name): task for name, task in TASKS.items()}
    specialists, others = list[tuple[Task, list[Entrant]]](), []
    for runs in grouped(chain(*parts), lambda run: run.method).values():
        if not (task := by_name.get(plain_name(runs[0].shared.get("condition", "")))):
            others.append(runs)
        elif task in tasks:
            shared = picked(runs[0].shared, ("failed", "left_out"))
            found = _entries([run._replace(shared=shared) for run in runs], [task])
            specialists += [(task, method[task]) for method in found]
        else:
            raise InputError(f'agents are given for {task.name}, but "task" is {tasks[0].name}.')
    methods = _with_seeds_joined(others, tasks)
    if len(tasks) > 1:
        specialists += [entry for method in methods for entry in _trained_for(method).items()]
        methods = [method for method in methods if not _trained_for(method)]
    return [*methods, _as_one_method(specialists)] if specialists else methods


def _trained_for(method: _Entries) -> _Entries:
    """Keep only the task whose options a bot was trained with, if there is one."""
    options = {task: GameConfig(task.game, task.options).options.in_brief() for task in method}
    return {t: rs for t, rs in method.items() if rs[0].config and rs[0].agent.options == options[t]}


def _as_one_method(specialists: Sequence[tuple[Task, list[Entrant]]]) -> _Entries:
    """Make one method of runs that are each for one task, so that it has a mean over them."""
    for task, entries in grouped(specialists, lambda entry: entry[0]).items():
        if len(entries) > 1:
            names = " and ".join(quoted(runs[0].name) for _, runs in entries[:2])
            raise InputError(
                f"{names} are both for {task.name}, and are not seeds of one config. "
                "For a mean over tasks, score one method at a time."
            )
    return dict(sorted(specialists, key=lambda entry: list(TASKS).index(entry[0].name)))


def _cells(row: ResultRow, task: str) -> Cells:
    if "tasks" in row:
        name = label(f"mean of {len(row['tasks'])} of the {len(TASKS)} tasks", row["fair"])
        return {"task": task, "agent": name} | tables.figure(row, "score")
    if runs := row.get("runs"):
        name = f"{row['agent']}: " * (row["agent"] != joined(run["agent"] for run in runs))
        row = row | {"agent": f"{name}interquartile mean of {len(runs)} runs"}
    cells = {"task": task} | tables.who(row) | tables.figure(row, "score")
    cells |= tables.counts(row, "failed", "games", "wins", "unfinished")
    budget = "over" * (row["within_budget"] is False)
    return cells | {"own turns": f"{row['mean_turns']:.1f}", "step budget": budget}


def _result(title: str, rows: list[ResultRow]) -> Result:
    cells, table, dots = list[Cells](), list[ResultRow](), []
    for row in rows:
        cells += [_cells(row, row["task"]), *(_cells(run, "") for run in row.get("runs", []))]
    for row in sorted(rows, key=lambda row: "tasks" in row):
        # Only means over the same tasks share a panel.
        panel = f"mean over {', '.join(row['tasks'])}" if "tasks" in row else row["task"]
        dots.append(point(row, "score", name_of(row), panel, marks=(0, 1)))
        if "tasks" not in row:
            method = {"method": row["agent"]} | picked(row, ["failed"])
            table += [method | run for run in row.get("runs", [row])]
    blocks = [cells, *tables.left_out_blocks(rows)]
    return Result(title, rows, {"runs": table, "methods": rows}, blocks, Chart(dots))
