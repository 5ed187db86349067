"""Leads a sweep: hands out legs, gathers what comes back, and keeps the ledger."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import InputError
from mazemage.common.threads import get_threads
from mazemage.envs.core.agent import Agent
from mazemage.eval.workers import run_jobs
from mazemage.train.folder import claimed
from mazemage.train.opponents import agent_named
from mazemage.train.sweep.ledger import LEDGER, Ledger, Trial
from mazemage.train.sweep.legs import Leg, Outcome, files_to_send, run_leg, store
from mazemage.train.sweep.plan import Plan

if TYPE_CHECKING:
    from mazemage.train.sweep.advisor import Advisor

_SCRATCH = ".legs"
Listener = Callable[[Ledger, int], None]
"""Told the ledger, and the number of the run that has just moved on."""


def _agents_named(plan: Plan) -> dict[str, Agent]:
    """Load every agent that a run may meet: a worker need not have the files that they are in."""
    names = []
    for config in (plan.base, *(plan.config({key: value}) for key, value in plan.extremes())):
        stages = (name for stage in config.curriculum for name in stage.opponents)
        names += [*config.opponents, *stages, *config.evaluation.against]
    return {name: agent_named(name, plan.base.game, {}) for name in dict.fromkeys(names)}


def _advisor_for(plan: Plan) -> "Advisor | None":
    if plan.search is None:
        return None
    from mazemage.train.sweep.advisor import Advisor

    return Advisor(plan, plan.search)


class Sweep:
    """Making one checks the plan and the folder, and writes nothing."""

    def __init__(self, plan: Plan, folder: Path, *, resume: bool = False) -> None:
        self._open_ledger = partial(Ledger, folder, plan, resume=resume)
        self.plan, self.folder, self.ledger = plan, folder, self._open_ledger()
        self._advisor, self._agents = _advisor_for(plan), _agents_named(plan)
        self._away: set[int] = set()

    def run(
        self, listener: Listener, *, workers: int | None = None, ray: str | None = None
    ) -> None:
        """Train all that is left: `workers` runs at once, here or on the Ray cluster `ray`."""
        with claimed(self.folder), self._scratch() as scratch:
            self.ledger = self._open_ledger()
            left = self.plan.count - sum(each.state != "unfinished" for each in self.ledger.trials)
            if not left:
                return
            if ray is None:
                workers = min(workers or get_threads(), left)
            work = partial(run_leg, agents=self._agents, scratch=None if ray else scratch)
            with closing(run_jobs(work, self, workers=workers, ray=ray)) as results:
                for leg, outcome in results:
                    self._take_in(leg, outcome)
                    listener(self.ledger, leg.number)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        """Give local workers a folder, and clear whatever killed ones left."""
        scratch = self.folder / _SCRATCH
        runs = (self.ledger.name(number) for number in range(len(self.ledger.trials)))
        for pattern in (f".{LEDGER}.*.part", *(f"{run}/**/.*.part" for run in runs)):
            for draft in self.folder.glob(pattern):
                draft.unlink()
        scratch.mkdir(exist_ok=True)
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def __iter__(self) -> Iterator[Leg]:
        return self

    def __next__(self) -> Leg:
        """Give a leg for a free worker. With none to give now, there may be after a result."""
        while (number := self._next_run()) is not None:
            trial, folder = self.ledger.trials[number], self.folder / self.ledger.name(number)
            try:
                config = self.plan.config(trial.values)
            except InputError as error:
                self.ledger.update(number, state="failed", error=str(error))
                self.ledger.save()
                continue
            self._away.add(number)
            return Leg(number, config, folder, trial.steps, files_to_send(folder))
        raise StopIteration

    def _next_run(self) -> int | None:
        """Seeds take turns, to keep all workers busy to the end. Trials go on one by one."""
        trials = self.ledger.trials
        idle = [
            number
            for number, trial in enumerate(trials)
            if trial.state == "unfinished" and number not in self._away
        ]
        if len(trials) < self.plan.count and not (idle and self._advisor):
            trials.append(Trial(values=self._next_values()))
            return len(trials) - 1
        return min(idle, key=lambda number: trials[number].steps, default=None)

    def _next_values(self) -> dict[str, Any]:
        if self._advisor:
            return self._advisor.propose(self.ledger.trials)
        return {"seed": self.plan.base.seed + len(self.ledger.trials)}

    def _take_in(self, leg: Leg, outcome: Outcome) -> None:
        ledger = self.ledger
        self._away.remove(leg.number)
        if outcome.refused and not self._advisor:
            raise InputError(outcome.standing["error"])
        if not ledger.file.exists():
            ledger.save()
        store(leg.folder, outcome.files)
        evaluations = len(ledger.trials[leg.number].scores)
        trial = ledger.update(leg.number, **outcome.standing)
        judged = trial.state == "unfinished" and len(trial.scores) > evaluations
        if judged and self._advisor and self._advisor.gives_up(trial, ledger.trials):
            ledger.update(leg.number, state="pruned")
        ledger.save()
