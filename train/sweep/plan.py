"""What a sweep is to train, and how a search file is read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationInfo, model_validator

from mazemage.common.errors import FaultError, InputError, plain_name, quoted, whole_number
from mazemage.common.io.disk import expanded
from mazemage.common.io.documents import Source, read_document
from mazemage.common.io.schema import FORMAT, MAX_SEED, Format, Schema, Seed
from mazemage.train.config import Config, key_reader, read_config

MAX_RUNS = 10_000
_NOT_SEARCHED = {
    "game": "trials must play one game to be compared.",
    "options": 'trials are scored under the options. To train under others, search "variants".',
    "evaluation": "trials must be scored alike to be compared.",
    "seed": "the best seed is noise, not a better setting. To vary it, use --seeds.",
    "threads": "each run of a sweep has one thread.",
}


class Dimension(Schema):
    """The values that one key may take: some choices, or a range."""

    choices: list[Any] | None = Field(None, min_length=1, max_length=100)
    """A plain list stands for this."""
    low: float | None = None
    high: float | None = None
    log: bool = False
    """Whether to search the range evenly in its logarithm."""

    @model_validator(mode="after")
    def _is_one_or_other(self) -> Self:
        if self.choices is not None and (self.low, self.high, self.log) == (None, None, False):
            return self
        if self.choices is not None or self.low is None or self.high is None:
            raise FaultError('give either a list of choices, or "low" and "high".')
        if self.low >= self.high:
            raise FaultError('it must be above "low".', "high")
        if self.log and self.low <= 0:
            raise FaultError('with "log", it must be above 0.', "low")
        return self


class Pruning(Schema):
    """When a trial that is behind the median of the finished ones is stopped."""

    after_trials: int = Field(5, ge=1, le=MAX_RUNS)
    """Nothing is pruned until so many trials have run to their end."""
    after_evaluations: int = Field(3, ge=1, le=1_000_000)
    """No trial is pruned before it has had so many evaluations."""


class Search(Schema):
    """A search file."""

    format: Format = FORMAT
    """The version of this file format."""
    base: str
    """The config to start from: a shipped one's name, or a path from this file's folder."""
    search: dict[str, Dimension] = Field(min_length=1, max_length=64)
    """The dotted keys of the config to vary."""
    trials: int = Field(20, ge=1, le=MAX_RUNS)
    """How many trials to start."""
    seed: Seed = 0
    """Seeds the sampler. Every trial trains from the base config's own seed."""
    pruning: Pruning | None = Field(default_factory=Pruning)
    """`null` runs every trial to its end."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Let a list stand for choices, and `true` or `false` for the usual pruning or none."""
        if isinstance(data.get("pruning"), bool):
            data["pruning"] = {} if data["pruning"] else None
        if isinstance(data.get("search"), dict):
            data["search"] = {
                plain_name(key): values if isinstance(values, dict) else {"choices": values}
                for key, values in data["search"].items()
            }
        return data


@dataclass(frozen=True)
class Plan:
    """A base config, how many runs to make of it, and in a search what to vary."""

    base: Config
    count: int
    search: Search | None = None

    def config(self, values: Mapping[str, Any]) -> Config:
        """Give one run's config. With one thread, it trains the same wherever it is run."""
        return read_config(self.base.stored(), {**values, "threads": 1})

    def extremes(self) -> Iterator[tuple[str, Any]]:
        """Give each searched key with each of its choices, or with both ends of its range."""
        for key, dimension in self.search.search.items() if self.search else ():
            for value in dimension.choices or (dimension.low, dimension.high):
                yield key, value

    def takes_whole_numbers(self, key: str, example: float) -> bool:
        """Tell whether a key counts something. `low: 0, high: 1` does not say."""
        return isinstance(_value_at(self.config({key: example}).stored(), key), int)

    def stored(self) -> dict[str, Any]:
        """Give all that must stay the same for a sweep to continue, JSON-ready."""
        search = self.search and self.search.model_dump(mode="json", exclude={"base", "trials"})
        return {"config": self.config({}).stored(), "search": search}


def _check_space(plan: Plan, source: Source) -> None:
    """Try every extreme in the base config, so that a mistake shows before any training."""
    for key, value in plan.extremes():
        top = key_reader(plan.base.game, source).place_of(key)[0]
        try:
            if top in _NOT_SEARCHED:
                raise InputError(f"{quoted(key)} cannot be searched: {_NOT_SEARCHED[top]}")
            changed = plan.config({key: value}).stored()
            if plan.search and plan.search.search[key].choices is None:
                _check_numeric(changed, key)
        except InputError as error:
            raise source.error(("search", key), str(error).removeprefix("config: ")) from None


def _check_numeric(config: Any, key: str) -> None:
    if type(_value_at(config, key)) not in (int, float):
        raise InputError(f"{quoted(key)} is not a number, so it has no range. List its choices.")


def _value_at(config: Any, key: str) -> Any:
    return reduce(getitem, key_reader(config["game"], Source()).place_of(key), config)


def read_plan(
    path: Path,
    overrides: Mapping[str, Any],
    locate: Callable[[str], Path],
    *,
    seeds: int | None = None,
    trials: int | None = None,
) -> Plan:
    """Read a config with `seeds`, or a search file. `locate` finds a shipped config by name."""
    data, source = read_document(path)
    if not isinstance(data, dict) or not {"base", "search"} & set(map(plain_name, data)):
        base = read_config(path, overrides)
        if seeds is None or trials is not None:
            fix = 'Add --seeds N, or give a search file, which has "base" and "search".'
            raise source.error((), f"this is a config, with nothing to search. {fix}")
        most = min(MAX_RUNS, MAX_SEED - base.seed + 1)
        return Plan(base, whole_number(seeds, "--seeds", 1, most))
    search = Search.check(data, source)
    if seeds is not None:
        raise source.error((), "this is a search. Use --trials, or give --seeds a plain config.")
    if both := [key for key in overrides if key in search.search]:
        raise InputError(f"{quoted(both[0])} is searched, so --set cannot fix it. Leave one out.")
    try:
        base_path = expanded(path).parent / expanded(locate(search.base))
    except InputError as error:
        raise source.error(("base",), str(error)) from None
    count = search.trials if trials is None else whole_number(trials, "--trials", 1, MAX_RUNS)
    plan = Plan(read_config(base_path, overrides), count, search)
    _check_space(plan, source)
    return plan
