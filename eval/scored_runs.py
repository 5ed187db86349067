"""Result files, which `score --out` writes. The reference results are such files."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from mazemage.common.errors import FaultError, known_name, printable
from mazemage.common.io.disk import PathLike, write_file
from mazemage.common.io.schema import FORMAT, Format, Schema, Unchecked
from mazemage.eval.score import BLOCKS
from mazemage.eval.table import ResultRow
from mazemage.eval.tasks import SPLITS, TASKS

REFERENCE_FOLDER = Path(__file__).with_name("shipped")
_Figure = Annotated[float, Field(ge=-1e12, le=1e12)]
_Count = Annotated[int, Field(ge=0, le=10**15)]
_Text = Annotated[str, AfterValidator(lambda text: printable(text, 1000))]


class ScorePoint(Schema):
    """A run's score on the validation games after so many steps."""

    steps: _Count
    seconds: _Figure
    score: _Figure
    score_margin: _Figure


class _Run(Schema):
    task: Annotated[str, AfterValidator(lambda name: known_name(name, TASKS, "task"))]
    method: _Text
    agent: _Text
    seed: int | None
    split: Annotated[str, AfterValidator(lambda name: known_name(name, SPLITS, "split"))]
    score: _Figure
    ci95: list[_Figure] = Field(min_length=2, max_length=2)
    games: int = Field(ge=1, le=10**9)
    wins: _Count
    unfinished: _Count
    mean_turns: _Figure
    identity: str
    fair: bool
    observation: _Text | None
    imitated: list[_Text]
    built_in: _Text | None
    steps: _Count | None
    inherited_steps: _Count | None
    within_budget: bool | None
    other_size: bool | None
    seconds: _Figure | None
    version: _Text
    config: dict[str, Unchecked]
    curve: list[ScorePoint]
    blocks: list[_Figure] = Field(max_length=BLOCKS)

    @model_validator(mode="after")
    def _count_blocks(self) -> Self:
        wanted = max(min(BLOCKS, self.games // TASKS[self.task].options["players"]), 2)
        if len(self.blocks) != wanted:
            raise FaultError(f"{self.games:,} games have {wanted} of these.", "blocks")
        return self


class _File(Schema):
    format: Format = FORMAT
    runs: list[_Run] = Field(min_length=1)


def read_runs(path: PathLike) -> list[ResultRow]:
    """Give a row for each run and task in a result file."""
    return [run.model_dump() for run in _File.read_stored(path).runs]


def write_runs(path: PathLike, runs: Iterable[ResultRow]) -> None:
    """Write a result file, with a line for each run."""
    lines = (json.dumps({key: run[key] for key in _Run.model_fields}) for run in runs)
    write_file(path, f'{{"format": {FORMAT}, "runs": [\n' + ",\n".join(lines) + "\n]}\n")


@cache
def reference_runs(task: str) -> list[ResultRow]:
    """Give the runs that are shipped for a task. There are none while they are made anew."""
    file = REFERENCE_FOLDER / f"{task}.json"
    return read_runs(file) if file.exists() else []
