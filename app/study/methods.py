"""From the agents of a call to `score` to its methods: who plays which task, with which seeds."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from mazemage.common.console import notify
from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.conditions import Condition
from mazemage.eval.entrants import Entrant, check_runs, load_entrants
from mazemage.eval.tasks import TASKS, Task
from mazemage.study.groups import Group, as_list, groups_of

Method = dict[Task, Condition]
"""One way to play, with its runs on each task that it is scored on."""
_FREE_AMONG_SEEDS = ("seed", "threads", "device", "checkpoint_every")


def _config(run: Entrant) -> dict[str, Any]:
    manifest = getattr(run.agent, "manifest", None)
    return manifest.config if manifest else {}


def _check(task: Task, run: Entrant) -> None:
    run.agent.check(GameConfig(task.game, task.options))
    observation = run.agent.observation
    if run.agent.fair and observation not in (None, task.observation):
        raise InputError(
            f'{quoted(run.name)} observes "{observation}", but {task.name} hands a learnt agent '
            f'"{task.observation}" alone. To train one: mazemage train {task.name} --out DIR'
        )


def _own_task(group: Group) -> Task | None:
    """Give the task that a dict's key names."""
    return next((t for t in TASKS.values() if plain_name(t.name) == plain_name(group.name)), None)


def _method(group: Group, tasks: Sequence[Task]) -> Method:
    """Put a group on each of the tasks that it can play."""
    loaded, method = {}, {}
    cannot_load, cannot_play = [], []
    for game in dict.fromkeys(task.game for task in tasks):
        try:
            loaded[game] = load_entrants(group.agents, game)
        except InputError as error:
            cannot_load.append(error)
    for task in (task for task in tasks if task.game in loaded):
        try:
            for run in loaded[task.game]:
                _check(task, run)
            method[task] = Condition(group.name, group.values, loaded[task.game])
        except InputError as error:
            cannot_play.append(error)
    if not method:
        raise [*cannot_play, *cannot_load][0]
    return method


def _seed_key(method: Method) -> Hashable:
    """Give what the seeds of one method have in common, or None if this stands alone."""
    condition = next(iter(method.values()))
    run, *others = condition.runs
    if condition.name or others or not run.agent.is_network:
        return None
    config = {key: value for key, value in _config(run).items() if key not in _FREE_AMONG_SEEDS}
    return json.dumps(config, sort_keys=True) if config else (run.name, run.agent.observation)


def _with_seeds_joined(groups: Sequence[Group], tasks: Sequence[Task]) -> list[Method]:
    alike: dict[Hashable, list[tuple[Group, Method]]] = {}
    for number, group in enumerate(groups):
        method = _method(group, tasks)
        alike.setdefault(_seed_key(method) or number, []).append((group, method))
    methods = []
    for members in alike.values():
        runs = [next(iter(method.values())).runs[0] for _, method in members]
        seeds = {_config(run).get("seed", run.source) for run in runs}
        if 1 < len(members) == len(seeds):
            methods.append(_method(Group("", {}, [g.agents[0] for g, _ in members]), tasks))
        else:
            methods += [method for _, method in members]
    return methods


def _on_own_task(method: Method) -> Method:
    """Keep only the task whose options a bot was trained with, if there is one."""
    return {
        task: condition
        for task, condition in method.items()
        if _config(run := condition.runs[0])
        and run.agent.options == GameConfig(task.game, task.options).options.in_brief()
    }


def _joined(parts: Sequence[Method]) -> Method:
    """Make one method of runs that are each for one task, so that it has a mean over them."""
    method: Method = {}
    for task, condition in (item for part in parts for item in part.items()):
        if task in method:
            names = " and ".join(quoted(each.runs[0].name) for each in (method[task], condition))
            raise InputError(
                f"{names} are both for {task.name}, and are not seeds of one config. "
                "For a mean over tasks, score one method at a time."
            )
        method[task] = condition
    return {task: method[task] for task in TASKS.values() if task in method}


def _for_named_task(task: Task, group: Group, tasks: Sequence[Task]) -> Method:
    if task not in tasks:
        raise InputError(f'agents are given for {task.name}, but "task" is {tasks[0].name}.')
    return {task: replace(_method(group, [task])[task], name="")}


def load_methods(agents: Any, tasks: Sequence[Task]) -> list[Method]:
    """Load what `score` is given. Bad input is refused here, before the first game."""
    groups = [group for each in as_list(agents) or [agents] for group in groups_of(each)]
    parts = [_for_named_task(task, g, tasks) for g in groups if (task := _own_task(g))]
    methods = _with_seeds_joined([group for group in groups if not _own_task(group)], tasks)
    if len(tasks) > 1:
        parts += filter(None, map(_on_own_task, methods))
        methods = [method for method in methods if not _on_own_task(method)]
    methods += [_joined(parts)] if parts else []
    for task, condition in (item for method in methods for item in method.items()):
        check_runs(condition.runs, task.game, notify)
        for run in condition.runs:
            if (steps := _config(run).get("steps", 0)) > task.steps:
                budget = f"the {task.steps:,} that {task.name} allows"
                notify(f"{run.name} is from a run of {steps:,} steps, which is over {budget}.")
    return methods
