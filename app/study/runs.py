"""From the agents of a call to its runs: lists are seeds, and dicts and sweeps name conditions."""

import os
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mazemage.common.console import notify
from mazemage.common.errors import InputError, printable, quoted
from mazemage.common.identity import Contents
from mazemage.common.io.disk import expanded, shown
from mazemage.eval.curves import stopped_at
from mazemage.eval.entrants import Entrant, built_in_entry, load_entrants
from mazemage.eval.grid import MAX_CONDITIONS
from mazemage.eval.table import ResultRow, grouped, picked
from mazemage.train.sweep.listing import is_sweep, listed_runs


class Run(NamedTuple):
    """One agent of a call, before it is loaded."""

    given: Any
    method: Hashable
    """Runs that share this key were given as the seeds of one method."""
    shared: ResultRow
    """What becomes `Entrant.shared`."""
    label: str = ""
    """Its key in the outermost dict."""


def as_list(given: Any) -> list[Any]:
    """Let one agent stand for a list of them."""
    return list(given) if isinstance(given, list | tuple) else [given]


def is_group(given: Any) -> bool:
    """Tell whether this stands for several agents."""
    if isinstance(given, str | os.PathLike):
        return is_sweep(expanded(given))
    return isinstance(given, list | tuple | Mapping)


def _sweep_runs(given: Any, bot: str) -> list[Run]:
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
        runs += [Run(str(Path(row["folder"], bot)), name, shared) for row in seeds]
    return runs


def within(place: int, runs: Sequence[Run], prefix: str = "") -> list[Run]:
    """Keep runs apart from those given at other places, and put a prefix on their condition."""
    kept = []
    for run in runs:
        shared = run.shared
        if name := f"{prefix} {shared.get('condition', '')}".strip():
            shared = shared | {"condition": name, "values": shared.get("values", {})}
        kept.append(run._replace(method=(place, run.method), shared=shared))
    return kept


def read_runs(given: Any, bot: str = "") -> list[Run]:
    """Read an agent, a list of one method's seeds, a sweep, or a dict or a list of those.

    `bot` is the file that stands for each run of a sweep, if not its best.
    """
    if isinstance(given, str | os.PathLike) and is_group(given):
        return _sweep_runs(given, bot)
    if is_group(given) and not given:
        raise InputError(f"{quoted(given)} holds no agent.")
    if isinstance(given, Mapping):
        return [
            run._replace(label=printable(key))
            for at, key in enumerate(given)
            for run in within(at, read_runs(given[key], bot), printable(key))
        ]
    if not any(map(is_group, listed := as_list(given))):
        return [Run(each, None, {}) for each in listed]
    sweeps = [each for each in listed if isinstance(each, str | os.PathLike) and is_group(each)]
    runs = []
    for at, each in enumerate(listed):
        own = read_runs(each, bot)
        is_unclear = len(sweeps) > 1 or (len(listed) > 1 and "condition" not in own[0].shared)
        runs += within(at, own, printable(os.fspath(each)) if is_unclear and each in sweeps else "")
    return runs


def method_of(run: Entrant) -> Hashable:
    """Give what an agent must have in common with others to be a seed of their method."""
    agent = run.agent
    if run.config:
        return agent.manifest.method, stopped_at(run)  # type: ignore[attr-defined]
    if agent.game and built_in_entry(run.source, agent.game):
        return run.identity
    # Nothing says how a user's own network was trained, so only what can be seen is compared.
    hyperparameters = repr(getattr(agent, "hyperparameters", None))
    contents = Contents(*agent.made_of())
    script = () if agent.is_network or contents.shapes else tuple(contents.code)
    steps = getattr(agent, "stated_steps", None)
    return agent.observation, tuple(contents.shapes), hyperparameters, script, steps


def _true_seeds(runs: Sequence[Entrant]) -> list[list[Entrant]]:
    """Divide runs that were given as seeds into those that are. Refuse one that is given twice."""
    for _, *again in grouped(runs, lambda run: run.source).values():
        if again:
            name = quoted(again[0].name)
            raise InputError(f"{name} is given twice, so the interval would be too narrow.")
    methods: dict[Hashable, list[Entrant]] = {}
    repeats = Counter[Hashable]()
    for run in runs:
        # Two bots of one run, such as its best and its last, are not two seeds.
        repeats[seed := (method := method_of(run), run.config.get("seed", run.source))] += 1
        methods.setdefault((method, repeats[seed]), []).append(run)
    return list(methods.values())


def entered(runs: Sequence[Run], game: str) -> list[Entrant]:
    """Load runs. Among several methods, one with no name takes that of its first run."""
    given = grouped(range(len(runs)), lambda at: runs[at].method)
    if len(given) > MAX_CONDITIONS:
        cause = f"{len(given):,} conditions or agents are over the limit of {MAX_CONDITIONS}."
        raise InputError(f"{cause} Name fewer, such as the best trials of a search.")
    loaded, entrants = load_entrants([run.given for run in runs], game), list[Entrant]()
    for places in given.values():
        methods = _true_seeds([loaded[at] for at in places])
        for seeds in methods:
            shared = runs[places[0]].shared
            if len(methods) > 1:
                name = f"{shared.get('condition', '')} {seeds[0].name}".strip()
                if (steps := stopped_at(seeds[0])) is not None:
                    name += f" (stopped at {steps:,} steps)"
                shared = {"values": {}} | shared | {"condition": name}
            elif len(given) > 1:
                shared = {"condition": seeds[0].name, "values": {}} | shared
            if any(each.condition == shared["condition"] for each in entrants):
                name = quoted(shared["condition"])
                raise InputError(f"two conditions are named {name}. Give each one once.")
            entrants += [replace(each, shared=shared) for each in seeds]
    return entrants
