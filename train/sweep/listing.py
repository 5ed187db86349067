"""The format of `sweep.json`, and the names and folders of its runs. This loads no torch."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown
from mazemage.common.io.documents import assigned_text
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.eval.conditions import condition_name

STATE_FILE = "sweep.json"
_LONGEST_FOLDER = 40
TrialStatus = Literal["unfinished", "finished", "pruned", "failed"]
Axes = Sequence[tuple[str, Sequence[Any]]]
"""Each key of a grid, with its values."""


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


class StoredSweep(Schema):
    """The whole file."""

    format: Format = FORMAT
    plan: dict[str, Any]
    trials: list[Trial]


class ListedRun(NamedTuple):
    """A run as a reader of the sweep needs it."""

    folder: Path
    state: TrialStatus
    condition: str
    """Empty in a sweep over seeds alone. In a search, each trial is its own condition."""
    values: dict[str, Any]
    """The condition's."""


def _safe(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", text)[-_LONGEST_FOLDER:].strip("._")


def _folder_of(key: str, choices: Sequence[Any], value: Any) -> str:
    texts, at = [_safe(assigned_text(each)) for each in choices], choices.index(value)
    is_distinct = len({text.casefold() for text in texts}) == len(texts)
    return f"{_safe(key)}={texts[at] if is_distinct else f'{at}-{texts[at]}'}"


def run_name(number: int, values: Mapping[str, Any], grid: Axes, *, is_search: bool) -> str:
    """Name a run, and so its folder within the sweep's."""
    if is_search:
        return f"trial-{number}"
    parents = [_folder_of(key, choices, values[key]) for key, choices in grid]
    return "/".join([*parents, f"seed-{int(values['seed'])}"])


def is_sweep(folder: Path) -> bool:
    """Tell whether a folder is a sweep's."""
    return os.path.isfile(folder / STATE_FILE)  # noqa: PTH113 - this never raises


def read_sweep(folder: Path) -> StoredSweep:
    """Read a sweep's file."""
    return StoredSweep.read_stored(folder / STATE_FILE)


def listed_runs(folder: Path) -> list[ListedRun]:
    """List a sweep's runs in the order in which they started."""
    stored, runs = read_sweep(folder), []
    grid, is_search = stored.plan.get("grid", []), bool(stored.plan.get("search"))
    for number, trial in enumerate(stored.trials):
        try:
            name = run_name(number, trial.values, grid, is_search=is_search)
        except (KeyError, TypeError, ValueError, AttributeError):
            cause = f"run {number} does not fit the plan, so the file is damaged."
            raise InputError(f"{shown(folder / STATE_FILE)}: {cause}") from None
        values = {key: value for key, value in trial.values.items() if key != "seed"}
        condition = name if is_search else condition_name(values)
        runs.append(ListedRun(folder / name, trial.state, condition, values))
    return runs
