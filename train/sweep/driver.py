"""Runs a sweep: sends segments to workers, stores their results, and updates `sweep.json`."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import InputError, quoted
from mazemage.common.threads import get_threads
from mazemage.envs.core.agent import Agent
from mazemage.eval.conditions import condition_name
from mazemage.eval.workers import run_jobs
from mazemage.train.agent_names import agent_named
from mazemage.train.folder import claimed
from mazemage.train.sweep.listing import STATE_FILE, Trial
from mazemage.train.sweep.plan import Plan
from mazemage.train.sweep.segments import Segment, SegmentResult, files_to_send, run_segment, store
from mazemage.train.sweep.state import SweepState
from mazemage.train.trainer import check_fits
from mazemage.train.warm_start import initial_bot, teacher_of

if TYPE_CHECKING:
    from mazemage.train.sweep.optuna_search import OptunaSearch

_SCRATCH = ".legs"
"""Killed sweeps leave a folder of this name, which the next one clears."""
Listener = Callable[[SweepState, int], None]
"""Called with the sweep's state, and the number of the run that has just finished a segment."""


def _agents_named(plan: Plan, given: Mapping[str, Any]) -> dict[str, Agent]:
    """Load every agent that a run may meet: a worker need not have the files that they are in."""
    configs = [plan.base, *(cell.config for cell in plan.cells)]
    configs += [plan.config({key: value}) for key, value in plan.extremes()]
    names = dict.fromkeys(name for config in configs for name in config.agent_names())
    if unused := [name for name in given if name not in names]:
        raise InputError(f"agents has {quoted(unused[0])}, which no config of the sweep names.")
    return {name: agent_named(name, plan.base.game, given) for name in names}


def _check_cells(plan: Plan, agents: Mapping[str, Agent]) -> None:
    """Refuse a cell that cannot train, before the others take the folder."""
    for values, config in plan.cells:
        try:
            check_fits(config)
            initial_bot(config, agents)
            teacher_of(config, agents)
            for name in config.agent_names():
                agents[name].check(config.game_config.public)
        except InputError as error:
            raise InputError(f"with {condition_name(values)}: {error}") from None


def _search_for(plan: Plan) -> "OptunaSearch | None":
    if plan.search is None:
        return None
    from mazemage.train.sweep.optuna_search import OptunaSearch

    return OptunaSearch(plan, plan.search)


class Sweep:
    """The constructor checks the plan and the folder, and writes nothing."""

    def __init__(
        self,
        plan: Plan,
        folder: Path,
        *,
        resume: bool = False,
        agents: Mapping[str, Any] | None = None,
    ) -> None:
        self._read_state = partial(SweepState, folder, plan, resume=resume)
        self.plan, self.folder, self.state = plan, folder, self._read_state()
        self._search, self._agents = _search_for(plan), _agents_named(plan, agents or {})
        _check_cells(plan, self._agents)
        self._running: set[int] = set()

    def run(
        self, listener: Listener, *, workers: int | None = None, ray: str | None = None
    ) -> None:
        """Train all that is left: `workers` runs at once, here or on the Ray cluster `ray`."""
        with claimed(self.folder), self._scratch() as scratch:
            self.state = self._read_state()
            left = self.plan.count - sum(each.state != "unfinished" for each in self.state.trials)
            if not left:
                return
            if ray is None:
                workers = min(workers or get_threads(), left)
            work = partial(run_segment, agents=self._agents, scratch=None if ray else scratch)
            with closing(run_jobs(work, self, workers=workers, ray=ray)) as results:
                for segment, result in results:
                    self._store_result(segment, result)
                    listener(self.state, segment.number)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        """Give local workers a folder, and clear whatever killed ones left."""
        scratch = self.folder / _SCRATCH
        runs = (self.state.name(number) for number in range(len(self.state.trials)))
        for pattern in (f".{STATE_FILE}.*.part", *(f"{run}/**/.*.part" for run in runs)):
            for draft in self.folder.glob(pattern):
                draft.unlink()
        scratch.mkdir(exist_ok=True)
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def __iter__(self) -> Iterator[Segment]:
        return self

    def __next__(self) -> Segment:
        """Give a segment for a free worker. With none to give now, there may be after a result."""
        while (number := self._next_run()) is not None:
            trial, folder = self.state.trials[number], self.folder / self.state.name(number)
            try:
                config = self.plan.config(trial.values)
            except InputError as error:
                self.state.update(number, state="failed", error=str(error))
                self.state.save()
                continue
            self._running.add(number)
            return Segment(number, config, folder, trial.steps, files_to_send(folder))
        raise StopIteration

    def _next_run(self) -> int | None:
        """Seeds take turns, to keep all workers busy to the end. A search finishes trials first."""
        trials = self.state.trials
        idle = [
            number
            for number, trial in enumerate(trials)
            if trial.state == "unfinished" and number not in self._running
        ]
        if len(trials) < self.plan.count and not (idle and self._search):
            trials.append(Trial(values=self._next_values()))
            return len(trials) - 1
        return min(idle, key=lambda number: trials[number].steps, default=None)

    def _next_values(self) -> dict[str, Any]:
        if self._search:
            return self._search.suggest(self.state.trials)
        return self.plan.values_of(len(self.state.trials))

    def _store_result(self, segment: Segment, result: SegmentResult) -> None:
        state = self.state
        self._running.remove(segment.number)
        if result.refused and not self._search:
            raise InputError(result.changes["error"])
        if not state.file.exists():
            state.save()
        store(segment.folder, result.files)
        evaluations = len(state.trials[segment.number].scores)
        trial = state.update(segment.number, **result.changes)
        evaluated = trial.state == "unfinished" and len(trial.scores) > evaluations
        if evaluated and self._search and self._search.should_prune(trial, state.trials):
            state.update(segment.number, state="pruned")
        state.save()
