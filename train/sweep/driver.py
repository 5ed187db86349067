"""Runs a sweep: sends segments to workers, stores their results, and updates `sweep.json`."""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from mazemage.common.errors import InputError, prefixed, quoted
from mazemage.common.io.disk import claimed, shown, write_file, writing
from mazemage.common.io.documents import Source
from mazemage.common.threads import get_threads
from mazemage.envs.core.agent import Agent
from mazemage.eval.grid import cell_name
from mazemage.eval.table import ResultRow
from mazemage.eval.workers import run_jobs
from mazemage.train.agent_names import agent_named
from mazemage.train.checks import check_fits
from mazemage.train.config import Config
from mazemage.train.identity import check_unchanged, digests_of, parts_of
from mazemage.train.sweep.listing import STATE_FILE, StoredSweep, Trial, is_sweep, read_sweep
from mazemage.train.sweep.plan import Plan
from mazemage.train.sweep.segments import Segment, SegmentResult, files_to_send, run_segment, store
from mazemage.train.warm_start import initial_bot, teacher_of

_SCRATCH = ".legs"
"""Killed sweeps leave a folder of this name, which the next one clears."""
Listener = Callable[[ResultRow, int], None]
"""Called after each segment with its run's row, and the steps that it has taken off the plan."""


def _agents_named(plan: Plan, given: Mapping[str, Any], has_begun: bool) -> dict[str, Agent]:
    """Load every agent that a run may meet: a worker need not have the files that they are in."""
    configs = plan.configs()
    names = dict.fromkeys(name for config in configs for name in config.agent_names())
    if unused := [name for name in given if name not in names]:
        raise InputError(f"agents has {quoted(unused[0])}, which no config of the sweep names.")
    agents, inits = {}, {config.init for config in configs}
    inits |= {config.imitate.agent for config in configs if config.imitate}
    for name in names:
        # A run that has begun does without its `init`, and later without its teacher.
        with suppress(InputError) if has_begun and name in inits else nullcontext():
            agents[name] = agent_named(name, plan.base.game, given)
    return agents


def _check_cells(plan: Plan, agents: Mapping[str, Agent]) -> None:
    """Refuse a cell that cannot train, before the others take the folder."""
    for values, config in plan.cells:
        with prefixed(f"with {cell_name(values)}"):
            check_fits(config)
            initial_bot(config, agents)
            teacher_of(config, agents)
            for name in config.agent_names():
                agents[name].check(config.game_config.public)


def _differences(then: Any, now: Any, key: str = "") -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for each in then | now:
            yield from _differences(then.get(each), now.get(each), f"{key}.{each}")
    elif then != now:
        yield key[1:]


def _state_in(folder: Path, plan: Plan, resume: bool) -> StoredSweep:
    """Read the runs that a folder holds of this plan, and refuse one that holds anything else."""
    now, elsewhere = plan.stored(), "choose another --out."
    if not is_sweep(folder):
        for run in (each for name in ("seed-*", "trial-*", "*=*") for each in folder.glob(name)):
            raise InputError(f"{shown(run)} exists, but no sweep: {elsewhere}")
        return StoredSweep(plan=now, trials=[])
    if not resume:
        raise InputError(f"{shown(folder)} already holds a sweep. Add --resume, or {elsewhere}")
    stored, source = read_sweep(folder), Source(str(folder / STATE_FILE))
    # Checking a stored config migrates it, and fills in the keys that were added since.
    then = stored.plan | {"config": Config.check(stored.plan.get("config"), source).stored()}
    if isinstance(configs := then.get("configs"), dict):
        then["configs"] = {name: Config.check(c, source).stored() for name, c in configs.items()}
    changed = list(_differences(then, now))
    # A change to the grid or to the first config shows in the other configs too.
    if changed := [key for key in changed if not key.startswith("configs")] or changed:
        cause = f"{shown(folder)} holds another sweep. These differ: {shown(', '.join(changed))}."
        raise InputError(f"{cause} Only --seeds or --trials may change; or {elsewhere}")
    if plan.count < len(stored.trials):
        cause = f"already holds {len(stored.trials)} runs."
        raise InputError(f"{shown(folder)} {cause} Ask for that many or more.")
    return StoredSweep(plan=now, trials=stored.trials, digests=stored.digests)


class Sweep:
    """The constructor checks the plan and the folder. Only this process writes there."""

    def __init__(
        self,
        plan: Plan,
        folder: Path,
        *,
        resume: bool = False,
        agents: Mapping[str, Any] | None = None,
        assume_unchanged: bool = False,
    ) -> None:
        self._assume_unchanged = assume_unchanged
        self.plan, self.folder, self._resume = plan, folder, resume
        self.state, self._search = _state_in(folder, plan, resume), None
        if plan.search:
            from mazemage.train.sweep.optuna_search import OptunaSearch

            self._search = OptunaSearch(plan, plan.search)
        self._agents = _agents_named(plan, agents or {}, bool(self.state.trials))
        self._running: set[int] = set()
        if not self.state.trials:
            _check_cells(plan, self._agents)

    def run(self, listener: Listener, workers: int | None = None, ray: str | None = None) -> None:
        """Train all that is left: `workers` runs at once, here or on the Ray cluster `ray`."""
        with (
            claimed(self.folder),
            writing(self.folder),
            self._scratch() as scratch,
            digests_of(self.plan.configs(), self._agents) as digests,
        ):
            self.state = _state_in(self.folder, self.plan, self._resume)
            if not self._assume_unchanged:
                check_unchanged(self.state.digests, digests, self.folder)
            self.state.digests.update(digests | self.state.digests)
            left = self.plan.count - sum(each.state != "unfinished" for each in self.state.trials)
            if not left:
                return
            if ray is None:
                workers = min(workers or get_threads(), left)
            work = partial(run_segment, agents=self._agents, scratch=None if ray else scratch)
            with closing(run_jobs(work, self, workers=workers, ray=ray)) as results:
                for segment, result in results:
                    self._store_result(segment, result)
                    row = self.state.row(segment.number, self.folder)
                    reached = row["steps"] if row["state"] == "unfinished" else segment.config.steps
                    listener(row, reached - segment.steps)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        """Give local workers a folder, and clear whatever killed ones left."""
        runs = (self.state.row(at, self.folder)["name"] for at in range(len(self.state.trials)))
        for pattern in (f".{STATE_FILE}.*.part", *(f"{run}/**/.*.part" for run in runs)):
            for draft in self.folder.glob(pattern):
                draft.unlink()
        (scratch := self.folder / _SCRATCH).mkdir(exist_ok=True)
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def __iter__(self) -> Iterator[Segment]:
        return self

    def __next__(self) -> Segment:
        """Give a segment for a free worker. With none to give now, there may be after a result."""
        while (number := self._next_run()) is not None:
            trial = self.state.trials[number]
            try:
                config = self.plan.config(trial.values)
            except InputError as error:
                self._save(number, state="failed", error=str(error))
                continue
            self._running.add(number)
            folder = Path(self.state.row(number, self.folder)["folder"])
            own = {name: self.state.digests[name] for name, _ in parts_of(config, self._agents)}
            return Segment(number, config, folder, trial.steps, files_to_send(folder), own)
        raise StopIteration

    def _next_run(self) -> int | None:
        """Seeds take turns, to keep all workers busy to the end. A search finishes trials first."""
        trials, search = self.state.trials, self._search
        unfinished = (at for at, trial in enumerate(trials) if trial.state == "unfinished")
        idle = [number for number in unfinished if number not in self._running]
        if len(trials) < self.plan.count and not (idle and search):
            values = search.suggest(trials) if search else self.plan.values_of(len(trials))
            trials.append(Trial(values=values))
            return len(trials) - 1
        return min(idle, key=lambda number: trials[number].steps, default=None)

    def _store_result(self, segment: Segment, result: SegmentResult) -> None:
        trials, number, changes = self.state.trials, segment.number, result.changes
        self._running.remove(number)
        if result.refused and not self._search:
            raise InputError(changes["error"])
        if not is_sweep(self.folder):
            self._save(number)
        store(segment.folder, result.files)
        trial = trials[number].model_copy(update=changes)
        evaluated = trial.state == "unfinished" and len(trial.scores) > len(trials[number].scores)
        if evaluated and self._search and self._search.should_prune(trial, trials):
            changes = changes | {"state": "pruned"}
        self._save(number, **changes)

    def _save(self, number: int, **changes: Any) -> None:
        """Change one run's entry, and write `sweep.json`."""
        self.state.trials[number] = self.state.trials[number].model_copy(update=changes)
        text = json.dumps(self.state.model_dump(mode="json"), indent=1)
        write_file(self.folder / STATE_FILE, text + "\n")
