"""The format of `sweep.json`, and the names and folders of its runs. This loads no torch."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown
from mazemage.common.io.documents import assigned_text
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.eval.grid import cell_name
from mazemage.eval.table import ResultRow

STATE_FILE = "sweep.json"
_LONGEST_FOLDER = 40


class Trial(Schema):
    """One run of a sweep."""

    values: dict[str, Any]
    """What it changes in the base config."""
    state: Literal["unfinished", "finished", "pruned", "failed"] = "unfinished"
    steps: int = 0
    inherited_steps: int | None = None
    seconds: float = 0
    scores: list[float] = Field(default_factory=list)
    """The score of each evaluation so far: higher is better."""
    error: str | None = None

    @property
    def score(self) -> float | None:
        """The score of its best bot, which is the one that its folder loads as."""
        return max(self.scores, default=None)


class StoredSweep(Schema):
    """The whole file."""

    format: Format = FORMAT
    plan: dict[str, Any]
    trials: list[Trial]
    digests: dict[str, str] = Field(default_factory=dict)
    """Of the users' code and the agents that its runs trained with."""

    def row(self, number: int, folder: Path) -> ResultRow:
        """Describe a run. In a search each is its own condition, and seeds alone have none."""
        trial = self.trials[number]
        if self.plan.get("search"):
            name = condition = f"trial-{number}"
        else:
            grid, seed = self.plan.get("grid", []), int(trial.values["seed"])
            parents = [_folder_of(key, choices, trial.values[key]) for key, choices in grid]
            name = "/".join([*parents, f"seed-{seed}"])
            condition = cell_name({key: trial.values[key] for key, _ in grid})
        row: ResultRow = {"name": name, "folder": str(folder / name), "score": trial.score}
        return row | ({"condition": condition} if condition else {}) | trial.model_dump(mode="json")


def _safe(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", text)[-_LONGEST_FOLDER:].strip("._")


def _folder_of(key: str, choices: Sequence[Any], value: Any) -> str:
    texts, at = [_safe(assigned_text(each)) for each in choices], choices.index(value)
    is_distinct = len({text.casefold() for text in texts}) == len(texts)
    return f"{_safe(key)}={texts[at] if is_distinct else f'{at}-{texts[at]}'}"


def is_sweep(folder: Path) -> bool:
    """Tell whether a folder is a sweep's."""
    return os.path.isfile(folder / STATE_FILE)  # noqa: PTH113 - this never raises


def read_sweep(folder: Path) -> StoredSweep:
    """Read a sweep's file."""
    return StoredSweep.read_stored(folder / STATE_FILE)


def listed_runs(folder: Path) -> list[ResultRow]:
    """List a sweep's runs in the order in which they started."""
    stored = read_sweep(folder)
    try:
        return [stored.row(number, folder) for number in range(len(stored.trials))]
    except (KeyError, TypeError, ValueError, AttributeError):
        cause = "a run does not fit the plan, so the file is damaged."
        raise InputError(f"{shown(folder / STATE_FILE)}: {cause}") from None
