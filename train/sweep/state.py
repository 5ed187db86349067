"""`sweep.json`: the plan of a sweep, and the state of each of its runs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown, write_file
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT
from mazemage.train.config import Config
from mazemage.train.sweep.listing import STATE_FILE, Trial, read_sweep, run_name
from mazemage.train.sweep.plan import Plan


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
            for run in [
                each for name in ("seed-*", "trial-*", "*=*") for each in folder.glob(name)
            ]:
                raise InputError(f"{shown(run)} exists, but no sweep. Choose another --out.")
        elif resume:
            self._load()
        else:
            fix = "Add --resume, or choose another --out."
            raise InputError(f"{shown(folder)} already holds a sweep. {fix}")

    def _load(self) -> None:
        stored, source = read_sweep(self.folder), Source(str(self.file))
        # Checking a stored config fills in the keys that were added since it was written.
        then = stored.plan | {"config": Config.check(stored.plan.get("config"), source).stored()}
        if isinstance(configs := then.get("configs"), dict):
            then["configs"] = {
                name: Config.check(c, source).stored() for name, c in configs.items()
            }
        changed = list(_differences(then, self._stored_plan))
        # A change to the grid or to the first config shows in the other configs too.
        if changed := [key for key in changed if not key.startswith("configs")] or changed:
            cause = f"holds another sweep. These differ: {shown(', '.join(changed))}."
            fix = "Only --seeds or --trials may change; or choose another --out."
            raise InputError(f"{shown(self.folder)} {cause} {fix}")
        if self.plan.count < len(stored.trials):
            cause = f"already holds {len(stored.trials)} runs."
            raise InputError(f"{shown(self.folder)} {cause} Ask for that many or more.")
        self.trials = list(stored.trials)

    def name(self, number: int) -> str:
        """Name a run, and so its folder."""
        plan = self.plan
        return run_name(number, self.trials[number].values, plan.grid, is_search=bool(plan.search))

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
