"""From the agents of a call to its conditions: lists are seeds, and dicts and sweeps name them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from mazemage.common.console import notify
from mazemage.common.errors import InputError, printable, quoted
from mazemage.common.io.disk import expanded, shown
from mazemage.eval.conditions import MAX_CONDITIONS, Condition
from mazemage.eval.entrants import check_runs, load_entrants
from mazemage.train.sweep.listing import is_sweep, listed_runs


class Group(NamedTuple):
    """A condition whose agents are not loaded yet."""

    name: str
    values: Mapping[str, Any]
    agents: Sequence[Any]


def as_list(given: Any) -> list[Any]:
    """Let one agent stand for a list of them."""
    return list(given) if isinstance(given, list | tuple) else [given]


def is_group(given: Any) -> bool:
    """Tell whether this stands for several agents."""
    if isinstance(given, str | os.PathLike):
        return is_sweep(expanded(given))
    return isinstance(given, list | tuple | Mapping)


def _sweep_groups(given: Any) -> list[Group]:
    by_name: dict[str, list[Any]] = {}
    for run in listed_runs(expanded(given)):
        if run.state == "finished":
            by_name.setdefault(run.condition, []).append(run)
        else:
            notify(f"{shown(run.folder)} is left out: its state is {run.state}.")
    if not by_name:
        fix = "Repeat its command with --resume."
        raise InputError(f"{shown(os.fspath(given))}: no run of this sweep has finished. {fix}")
    return [Group(name, runs[0].values, [r.folder for r in runs]) for name, runs in by_name.items()]


def _prefixed(prefix: str, given: Any) -> Iterator[Group]:
    for group in groups_of(given):
        yield group._replace(name=f"{prefix} {group.name}".strip())


def groups_of(given: Any) -> list[Group]:
    """Read an agent, a list of one method's seeds, a sweep, or a dict or a list of those."""
    if not is_group(given):
        return [Group("", {}, [given])]
    if isinstance(given, str | os.PathLike):
        return _sweep_groups(given)
    if not given:
        raise InputError(f"{quoted(given)} holds no agent.")
    if isinstance(given, Mapping):
        return [group for name in given for group in _prefixed(printable(name), given[name])]
    if not any(map(is_group, given)):
        return [Group("", {}, given)]
    sweeps = [each for each in given if is_group(each) and isinstance(each, str | os.PathLike)]
    groups: list[Group] = []
    for each in given:
        own = groups_of(each)
        is_ambiguous = len(given) > 1 and each in sweeps and (len(sweeps) > 1 or not own[0].name)
        groups += _prefixed(printable(os.fspath(each)), each) if is_ambiguous else own
    return groups


def load_conditions(groups: Sequence[Group], game: str) -> list[Condition]:
    """Load every group's runs. Among several, a group with no name takes its first run's."""
    if len(groups) > MAX_CONDITIONS:
        cause = f"{len(groups):,} conditions or agents are over the limit of {MAX_CONDITIONS}."
        raise InputError(f"{cause} Name fewer, such as the best trials of a search.")
    entrants = iter(load_entrants([agent for group in groups for agent in group.agents], game))
    conditions: dict[str, Condition] = {}
    for name, values, agents in groups:
        runs = list(islice(entrants, len(agents)))
        check_runs(runs, game, notify)
        name = name or (runs[0].name if len(groups) > 1 else "")
        if name in conditions:
            raise InputError(f"two conditions are named {quoted(name)}. Give each one once.")
        conditions[name] = Condition(name, values, runs)
    return list(conditions.values())
