"""`mazemage.score`."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import chain
from typing import Any

from mazemage.agents.neural import LAST
from mazemage.common.console import progress_bar
from mazemage.common.errors import InputError, known_name, plain_name, printable, quoted
from mazemage.common.io.disk import PathLike, expanded, shown
from mazemage.common.threads import apply_threads
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.curves import score_curve
from mazemage.eval.entrants import Entrant
from mazemage.eval.matches import OnProgress
from mazemage.eval.report.result import Result
from mazemage.eval.score import games_of, mean_row, measure, method_row
from mazemage.eval.scored_runs import write_runs
from mazemage.eval.table import ResultRow, grouped, joined, picked
from mazemage.eval.tasks import ALL_TASKS, SPLITS, TASKS, TEST, Task
from mazemage.study.reference import is_stored, stored_methods
from mazemage.study.runs import Run, as_list, entered, method_of, read_runs, within
from mazemage.study.score_result import score_result

_Entries = dict[Task, list[Entrant]]
"""One method's runs on each task that it is scored on."""
_Specialist = tuple[Task, list[Entrant]]


def score(
    agent: Any,
    task: str,
    *,
    games: int | None = None,
    split: str = TEST,
    out: PathLike | None = None,
) -> Result:
    """Score agents on a benchmark task, or on `"all"`: 0 is `random`, and 1 the task's reference.

    `agent` is anything that `load_agent` takes, a sweep, a result file, a
    [reference method](tasks.md#comparing-methods) such as `"reference/ppo"`, or a list of those.
    A sweep stands for each run's last bot. [Seeds](tasks.md#the-score) of one method give their
    interquartile mean. A dict names methods, or gives each task its own agents. `games` replaces
    the task's own number of games, `split` may be `"validation"`, and `out` is a new `.json` file
    for the results.
    """
    apply_threads()
    name = known_name(task, [*TASKS, ALL_TASKS], "task")
    tasks = list(TASKS.values()) if name == ALL_TASKS else [TASKS[name]]
    if known_name(split, SPLITS, "split") != TEST:
        tasks = [each.validation for each in tasks]
    if out is not None and (expanded(out).suffix.lower() != ".json" or expanded(out).exists()):
        raise InputError(f'{shown(out)}: "out" must name a .json file that does not exist yet.')
    counts = {each: games_of(each, games) for each in tasks}
    listed = enumerate(as_list(agent) or [agent])
    parts = (within(at, read_runs(each, LAST)) for at, each in listed)
    methods, rows = _with_own_names(_results(list(chain(*parts)), counts)), []
    for runs in methods:
        own = [method_row(seeds) for seeds in grouped(runs, lambda run: run["task"]).values()]
        rows += [*own, mean_row(own)] if name == ALL_TASKS else own
    if out is not None:
        named = (run | {"method": _name(runs)} for runs in methods for run in runs)
        write_runs(expanded(out), named)
    reference = "each task's reference" if name == ALL_TASKS else tasks[0].reference
    games_meant = "games" if tasks[0].split == TEST else "validation games"
    return score_result(f"On the same {games_meant}, random scores 0 and {reference} 1.", rows)


def _results(given: Sequence[Run], games: dict[Task, int]) -> list[list[ResultRow]]:
    """Give each method's runs, as they are stored or by playing them, in the order given."""
    live, stored = list[list[Run]](), []
    for runs in grouped(given, lambda run: run.method).values():
        if any(is_stored(run.given) for run in runs):
            stored.append((len(live), stored_methods(runs, games)))
        else:
            live.append(runs)
    playing = _methods(list(chain(*live)), list(games))
    with progress_bar(sum(games[t] * len(each[t]) for each in playing for t in each)) as advance:
        methods = [
            [run for task in each for run in _scored(task, each[task], games[task], advance)]
            for each in playing
        ]
    for at, read in reversed(stored):
        methods[at:at] = read
    return methods


def _name(runs: Sequence[ResultRow]) -> str:
    return joined(run["method"] for run in runs)


def _with_own_names(methods: Sequence[list[ResultRow]]) -> list[list[ResultRow]]:
    """Add a number to methods that share a name, which a result file would make one."""
    named = dict[str, list[ResultRow]]()
    for runs in methods:
        own, number = runs, 1
        while _name(own) in named:
            number += 1
            own = [run | {"method": f"{run['method']} #{number}"} for run in runs]
        named[_name(own)] = own
    return list(named.values())


def _training(task: Task, run: Entrant, facts: ResultRow) -> ResultRow:
    """Say how a run was trained, and whether the task allows that."""
    curve, manifest = score_curve(run, task.name), getattr(run.agent, "manifest", None)
    # The planned steps count, since a run's best bot is picked from all of them.
    within, inherited, other_size = None, facts["inherited_steps"], None
    if planned := run.config.get("steps") or facts["steps"]:
        fits = planned + (inherited or 0) <= task.steps
        within = None if fits and inherited is None else fits
    if manifest:
        size = GameConfig(task.game, task.training_options or task.options).spec.size
        other_size = size is not None and manifest.trained_sizes != [size]
    return {
        "seed": run.config.get("seed"),
        "built_in": manifest and manifest.network.built_in,
        "within_budget": within,
        "other_size": other_size,
        "seconds": curve[-1]["seconds"] if curve else None,
        "version": version("mazemage"),
        "config": run.config,
        "curve": [p | {"steps": p["steps"] + inherited} for p in curve if inherited is not None],
    }


def _scored(task: Task, runs: list[Entrant], games: int, advance: OnProgress) -> list[ResultRow]:
    names = (run.name if run.file else printable(run.agent.name) for run in runs)
    method, rows = {"method": runs[0].condition or joined(names)}, []
    for run in runs:
        facts = run.facts(GameConfig(task.game, task.options))
        played = measure(task, run.agent, games, advance)
        rows.append(facts | method | played | _training(task, run, facts))
    return rows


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


def _with_seeds_joined(
    methods: Sequence[list[Run]], tasks: Sequence[Task]
) -> list[tuple[str, _Entries]]:
    """Enter each method, with its label. Single networks that differ only in seed become one."""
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
            runs = [Run(methods[at][0].given, None, {}) for at in alike]
            found += [("", method) for method in _entries(runs, tasks)]
        else:
            found += [(methods[at][0].label, method) for at in alike for method in entries[at]]
    return found


def _methods(given: Sequence[Run], tasks: Sequence[Task]) -> list[_Entries]:
    """Load what `score` is given. Bad input is refused here, before the first game."""
    by_name = {plain_name(task.name): task for task in (*TASKS.values(), *tasks)}
    specialists, others = defaultdict[str, list[_Specialist]](list), []
    for runs in grouped(given, lambda run: run.method).values():
        if not (task := by_name.get(plain_name(runs[0].shared.get("condition", "")))):
            others.append(runs)
        elif task in tasks:
            shared = picked(runs[0].shared, ("failed", "left_out"))
            found = _entries([run._replace(shared=shared) for run in runs], [task])
            specialists[""] += [(task, method[task]) for method in found]
        else:
            raise InputError(f'agents are given for {task.name}, but "task" is {tasks[0].name}.')
    methods = []
    for label, method in _with_seeds_joined(others, tasks):
        if len(tasks) > 1 and (own := _trained_for(method)):
            specialists[label] += own.items()
        else:
            methods.append(method)
    return methods + [_as_one_method(label, own) for label, own in specialists.items()]


def _trained_for(method: _Entries) -> _Entries:
    """Keep only the task whose options a bot was trained with, if there is one."""
    options = {task: GameConfig(task.game, task.options).options.in_brief() for task in method}
    return {t: rs for t, rs in method.items() if rs[0].config and rs[0].agent.options == options[t]}


def _as_one_method(label: str, specialists: Sequence[_Specialist]) -> _Entries:
    """Make one method of runs that are each for one task, so that it has a mean over them."""
    for task, entries in grouped(specialists, lambda entry: entry[0]).items():
        if len(entries) > 1:
            names = " and ".join(quoted(runs[0].name) for _, runs in entries[:2])
            raise InputError(
                f"{names} are both for {task.name}, and are not seeds of one config. "
                "For a mean over tasks, score one method at a time, or name each in a dict."
            )
    ordered = sorted(specialists, key=lambda entry: list(TASKS).index(entry[0].name))
    name = {"condition": label} if label else {}
    return {task: [replace(r, shared=r.shared | name) for r in runs] for task, runs in ordered}
