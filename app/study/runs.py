"""From the agents of a call to its runs: lists are seeds, and dicts and sweeps name conditions."""

import json
import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mazemage.common.console import notify
from mazemage.common.errors import InputError, printable, quoted
from mazemage.common.io.disk import expanded, shown
from mazemage.eval.entrants import Entrant, built_in_entry, load_entrants
from mazemage.eval.grid import MAX_CONDITIONS
from mazemage.eval.table import ResultRow, grouped, picked
from mazemage.train.sweep.listing import is_sweep, listed_runs

_FREE_AMONG_SEEDS = ("seed", "threads", "device", "checkpoint_every")


class Run(NamedTuple):
    """One agent of a call, before it is loaded."""

    given: Any
    method: Hashable
    """Runs are pooled, as the seeds of one method, if and only if they share this key."""
    shared: ResultRow
    """What becomes `Entrant.shared`."""


def as_list(given: Any) -> list[Any]:
    """Let one agent stand for a list of them."""
    return list(given) if isinstance(given, list | tuple) else [given]


def is_group(given: Any) -> bool:
    """Tell whether this stands for several agents."""
    if isinstance(given, str | os.PathLike):
        return is_sweep(expanded(given))
    return isinstance(given, list | tuple | Mapping)


def _sweep_runs(given: Any) -> list[Run]:
    listed = listed_runs(expanded(given))
    if not (finished := [row for row in listed if row["state"] == "finished"]):
        fix = "Repeat its command with --resume."
        raise InputError(f"{shown(os.fspath(given))}: no run of this sweep has finished. {fix}")
    conditions, runs = grouped(finished, lambda row: row.get("condition")), list[Run]()
    others = [row for row in listed if row["state"] != "finished"]
    for row in others:
        notify(f"{shown(row['folder'])} is left out: its state is {row['state']}.")
    for name, seeds in conditions.items():
        values = {key: value for key, value in seeds[0]["values"].items() if key != "seed"}
        shared: ResultRow = {"condition": name, "values": values} if name else {}
        if others:
            own = [row for row in others if row.get("condition") == name]
            shared["failed"] = sum(row["state"] == "failed" for row in own)
            # A condition with no finished run has no row, so the first row lists its runs.
            own += [row for row in others if not runs and row.get("condition") not in conditions]
            shared["left_out"] = [picked(row, ("folder", "state", "error")) for row in own]
        runs += [Run(row["folder"], name, shared) for row in seeds]
    return runs


def within(place: int, runs: Sequence[Run], prefix: str = "") -> list[Run]:
    """Keep runs apart from those given at other places, and put a prefix on their condition."""
    kept = []
    for given, method, shared in runs:
        if name := f"{prefix} {shared.get('condition', '')}".strip():
            shared = shared | {"condition": name, "values": shared.get("values", {})}
        kept.append(Run(given, (place, method), shared))
    return kept


def read_runs(given: Any) -> list[Run]:
    """Read an agent, a list of one method's seeds, a sweep, or a dict or a list of those."""
    if isinstance(given, str | os.PathLike) and is_group(given):
        return _sweep_runs(given)
    if is_group(given) and not given:
        raise InputError(f"{quoted(given)} holds no agent.")
    if isinstance(given, Mapping):
        parts = [within(at, read_runs(given[key]), printable(key)) for at, key in enumerate(given)]
        return [run for part in parts for run in part]
    if not any(map(is_group, listed := as_list(given))):
        return [Run(each, None, {}) for each in listed]
    sweeps = [each for each in listed if isinstance(each, str | os.PathLike) and is_group(each)]
    runs = []
    for at, each in enumerate(listed):
        own = read_runs(each)
        is_unclear = len(sweeps) > 1 or (len(listed) > 1 and "condition" not in own[0].shared)
        runs += within(at, own, printable(os.fspath(each)) if is_unclear and each in sweeps else "")
    return runs


def seed_key(run: Entrant) -> Hashable:
    """Give what a network shares with its other seeds, for where the caller has not listed them."""
    config = {key: value for key, value in run.config.items() if key not in _FREE_AMONG_SEEDS}
    return json.dumps(config, sort_keys=True) if config else (run.name, run.agent.observation)


def _check_seeds(runs: Sequence[Entrant], game: str) -> None:
    """Refuse a run that is given twice. Notify if the runs seem not to be seeds of one method."""
    for _, *again in grouped(runs, lambda run: run.source).values():
        if again:
            name = quoted(again[0].name)
            raise InputError(f"{name} is given twice, so the interval would be too narrow.")
    if len(runs) > 1 and (built_in := [r.name for r in runs if built_in_entry(r.source, game)]):
        notice = f"{', '.join(built_in)}: counted among the seeds of one method."
        notify(f"{notice} To compare agents, use --against or: mazemage arena")
    configs = [run.config for run in runs if run.config]
    keys = sorted({key for config in configs for key in config} - {"seed"})
    if varied := [key for key in keys if any(c.get(key) != configs[0].get(key) for c in configs)]:
        notify(f"These runs differ in more than their seed: {', '.join(varied)}.")


def entered(runs: Sequence[Run], game: str) -> list[Entrant]:
    """Load runs. Among several methods, one with no name takes that of its first run."""
    methods = grouped(range(len(runs)), lambda at: runs[at].method)
    if len(methods) > MAX_CONDITIONS:
        cause = f"{len(methods):,} conditions or agents are over the limit of {MAX_CONDITIONS}."
        raise InputError(f"{cause} Name fewer, such as the best trials of a search.")
    loaded, entrants = load_entrants([run.given for run in runs], game), list[Entrant]()
    for places in methods.values():
        seeds, shared = [loaded[at] for at in places], runs[places[0]].shared
        _check_seeds(seeds, game)
        if len(methods) > 1:
            shared = {"condition": seeds[0].name, "values": {}} | shared
            if any(each.condition == shared["condition"] for each in entrants):
                name = quoted(shared["condition"])
                raise InputError(f"two conditions are named {name}. Give each one once.")
        entrants += [replace(each, shared=shared) for each in seeds]
    return entrants
