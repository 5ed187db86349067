"""`sweep.json`: the plan of a sweep, and the state of each of its runs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown, write_file
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.train.config import Config
from mazemage.train.sweep.plan import Plan

STATE_FILE = "sweep.json"
_MAX_BYTES = 2**28
TrialStatus = Literal["unfinished", "finished", "pruned", "failed"]


class Trial(Schema):
    """One run of a sweep."""

    values: dict[str, Any]
    """What it changes in the base config."""
    state: TrialStatus = "unfinished"
    steps: int = 0
    seconds: float = 0
    scores: list[float] = Field(default_factory=list)
    """The score of each evaluation so far: higher is better."""
    error: str | None = None

    @property
    def score(self) -> float | None:
        """The score of its best bot, which is the one that its folder loads as."""
        return max(self.scores, default=None)


class _Stored(Schema):
    format: Format = FORMAT
    plan: dict[str, Any]
    trials: list[Trial]


def _differences(then: Any, now: Any, key: str = "") -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for each in then | now:
            yield from _differences(then.get(each), now.get(each), f"{key}.{each}")
    elif then != now:
        yield key[1:]


class SweepState:
    """A sweep's plan and trials. Only the driver's process writes in its folder."""

    def __init__(self, folder: Path, plan: Plan, *, resume: bool) -> None:
        self.folder, self.plan, self.file = folder, plan, folder / STATE_FILE
        self.trials: list[Trial] = []
        self._stored_plan = plan.stored()
        if not self.file.exists():
            for run in [*folder.glob("seed-*"), *folder.glob("trial-*")]:
                raise InputError(f"{shown(run)} exists, but no sweep. Choose another --out.")
        elif resume:
            self._load()
        else:
            fix = "Add --resume, or choose another --out."
            raise InputError(f"{shown(folder)} already holds a sweep. {fix}")

    def _load(self) -> None:
        stored = _Stored.read(self.file, _MAX_BYTES)
        # Checking the stored config fills in the keys that were added since it was written.
        config = Config.check(stored.plan.get("config"), Source(str(self.file))).stored()
        if changed := list(_differences(stored.plan | {"config": config}, self._stored_plan)):
            cause = f"holds another sweep. These differ: {shown(', '.join(changed))}."
            fix = "Only --seeds or --trials may change; or choose another --out."
            raise InputError(f"{shown(self.folder)} {cause} {fix}")
        if self.plan.count < len(stored.trials):
            cause = f"already holds {len(stored.trials)} runs."
            raise InputError(f"{shown(self.folder)} {cause} Ask for that many or more.")
        self.trials = list(stored.trials)

    def name(self, number: int) -> str:
        """Name a run, and so its folder."""
        return f"trial-{number}" if self.plan.search else f"seed-{self.plan.base.seed + number}"

    def update(self, number: int, **changes: Any) -> Trial:
        """Change one run's entry, in memory."""
        self.trials[number] = self.trials[number].model_copy(update=changes)
        return self.trials[number]

    def ranking(self) -> list[int]:
        """Give the numbers of the runs: the finished ones first, and the best first."""

        def rank_key(number: int) -> tuple[bool, float]:
            trial = self.trials[number]
            return trial.state != "finished", -max(trial.scores, default=-float("inf"))

        return sorted(range(len(self.trials)), key=rank_key)

    def save(self) -> None:
        """Write the file."""
        trials = [trial.model_dump(mode="json") for trial in self.trials]
        stored = {"format": FORMAT, "plan": self._stored_plan, "trials": trials}
        write_file(self.file, json.dumps(stored, indent=1) + "\n")
