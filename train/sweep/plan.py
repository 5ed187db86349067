"""What a sweep is to train, and how a search file is read."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import Field, ValidationInfo, model_validator

from mazemage.common.errors import (
    FaultError,
    InputError,
    plain_name,
    prefixed,
    printable,
    quoted,
    whole_number,
)
from mazemage.common.io.disk import PathLike
from mazemage.common.io.documents import Source, parse_assignments, read_document
from mazemage.common.io.schema import FORMAT, MAX_SEED, Format, Schema, Seed
from mazemage.common.io.text import untyped
from mazemage.configs import config_path
from mazemage.eval.grid import MAX_CONDITIONS, Grid, cell_name, grid_cells
from mazemage.train.config import Config, key_reader, read_config

MAX_RUNS = 10_000
_NOT_IN_A_GRID = {
    "game": "conditions must play one game to be compared.",
    "seed": "use --seeds.",
    "threads": "each run of a sweep has one thread.",
}
_NOT_SEARCHED = {
    "game": "trials must play one game to be compared.",
    "options": 'trials are scored under the options. To train under others, search "variants".',
    "evaluation": "trials must be scored alike to be compared.",
    "seed": "the best seed is noise, not a better setting. To vary it, use --seeds.",
    "threads": _NOT_IN_A_GRID["threads"],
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
        if isinstance(prunes := untyped(data.get("pruning")), bool):
            data["pruning"] = {} if prunes else None
        if isinstance(data.get("search"), dict):
            data["search"] = {
                plain_name(key): values if isinstance(values, dict) else {"choices": values}
                for key, values in data["search"].items()
            }
        return data


class Cell(NamedTuple):
    """One combination of a grid's values, and the config that it gives."""

    values: dict[str, Any]
    config: Config


@dataclass(frozen=True)
class Plan:
    """A base config, how many runs to make, and the search or the grid that varies it."""

    base: Config
    """With a grid, that of its first cell."""
    count: int
    search: Search | None = None
    cells: Sequence[Cell] = ()

    @cached_property
    def grid(self) -> list[tuple[str, list[Any]]]:
        """Each key of the grid, with its values."""
        axes: dict[str, dict[str, Any]] = {}
        for cell in self.cells:
            for key, value in cell.values.items():
                axes.setdefault(key, {})[json.dumps(value)] = value
        return [(key, list(values.values())) for key, values in axes.items()]

    def values_of(self, number: int) -> dict[str, Any]:
        """Give a run's cell and seed. The seed changes last, so that more can be added."""
        seed, cell = divmod(number, max(len(self.cells), 1))
        return (self.cells[cell].values if self.cells else {}) | {"seed": self.base.seed + seed}

    def base_of(self, values: Mapping[str, Any]) -> Config:
        """Give the config of a run's cell, or else the base config."""
        own = (cell.config for cell in self.cells if cell.values.items() <= values.items())
        return next(own, self.base)

    def config(self, values: Mapping[str, Any]) -> Config:
        """Give one run's config. With one thread, it trains the same wherever it is run."""
        changes = {key: value for key, value in values.items() if key not in dict(self.grid)}
        base = self.base_of(values).stored(all_sections=True)
        return read_config(base, {**changes, "threads": 1})

    def configs(self) -> list[Config]:
        """Give the base config, each cell's, and one for each extreme of a search."""
        searched = [self.config({key: value}) for key, value in self.extremes()]
        return [self.base, *(cell.config for cell in self.cells), *searched]

    def extremes(self) -> Iterator[tuple[str, Any]]:
        """Give each searched key with each of its choices, or with both ends of its range."""
        for key, dimension in self.search.search.items() if self.search else ():
            for value in dimension.choices or (dimension.low, dimension.high):
                yield key, value

    def takes_whole_numbers(self, key: str, example: float) -> bool:
        """Tell whether a key counts something. `low: 0, high: 1` does not say."""
        stored = self.config({key: example}).stored(all_sections=True)
        return isinstance(_value_at(stored, key), int)

    def stored(self) -> dict[str, Any]:
        """Give all that must stay the same for a sweep to continue, JSON-ready."""
        search = self.search and self.search.model_dump(mode="json", exclude={"base", "trials"})
        stored: dict[str, Any] = {"config": self.config({}).stored(), "search": search}
        if self.cells:
            stored["grid"] = [list(axis) for axis in self.grid]
            stored["configs"] = {
                str(at): self.config(cell.values).stored() for at, cell in enumerate(self.cells)
            }
        return stored


def _check_space(plan: Plan, source: Source) -> None:
    """Try every extreme in the base config, so that a mistake shows before any training."""
    for key, value in plan.extremes():
        top = key_reader(plan.base.stored(), source).place_of(key)[0]
        try:
            if top in _NOT_SEARCHED:
                raise InputError(f"{quoted(key)} cannot be searched: {_NOT_SEARCHED[top]}")
            changed = plan.config({key: value}).stored(all_sections=True)
            is_range = plan.search and plan.search.search[key].choices is None
            if is_range and type(_value_at(changed, key)) not in (int, float):
                raise InputError(f"{quoted(key)} is not a number. List its choices, not a range.")
        except InputError as error:
            raise source.error(("search", key), str(error).removeprefix("config: ")) from None


def _value_at(config: Any, key: str) -> Any:
    return reduce(getitem, key_reader(config).place_of(key), config)


def _as_stored(value: Any, text: str, config: Config, key: str) -> Any:
    """Give a grid's value JSON-ready. A name that looks like a number stays as it was typed."""
    with suppress(KeyError, TypeError):
        if isinstance(value, int | float) and not isinstance(value, bool):
            return text if isinstance(_value_at(config.stored(), key), str | dict) else value + 0
    return json.loads(json.dumps(value))


def _check_grid_keys(keys: Sequence[str], overrides: Mapping[str, Any], config: Config) -> None:
    reader = key_reader(config.stored())
    places = {reader.place_of(key): f"--set {key}" for key in overrides}
    for key in keys:
        if reason := _NOT_IN_A_GRID.get((place := reader.place_of(key))[0]):
            raise InputError(f"--grid cannot vary {quoted(key)}: {reason}")
        # A later key would overwrite all that lies under it.
        if other := next((places[at] for at in places if at[: len(place)] == place), None):
            raise InputError(f"--grid {printable(key)} undoes {printable(other)}. Leave one out.")
        places[place] = f"--grid {key}"


def _cells(
    read: Callable[[Mapping[str, Any]], Config], overrides: Mapping[str, Any], grid: Grid
) -> list[Cell]:
    """Read each cell's config from the user's own, since defaults may follow from its values."""
    cells: dict[str, tuple[str, Cell]] = {}
    for texts in grid_cells(grid, MAX_CONDITIONS):
        name = cell_name(texts)
        values = parse_assignments(f"{key}={text}" for key, text in texts.items())
        with prefixed(f"with {name}"):
            config = read({**overrides, **values})
        _check_grid_keys(list(texts), overrides, config)
        if same := cells.get(identity := json.dumps(config.stored(), sort_keys=True)):
            raise InputError(f"{same[0]} and {name} give the same config. Leave one out.")
        stored = {key: _as_stored(untyped(values[key]), texts[key], config, key) for key in texts}
        cells[identity] = name, Cell(stored, config)
    return [cell for _, cell in cells.values()]


def read_plan(
    given: Mapping[str, Any] | PathLike,
    overrides: Mapping[str, Any],
    *,
    seeds: int | None = None,
    trials: int | None = None,
    grid: Grid | None = None,
    agents: Mapping[str, Any] | None = None,
    resumed: Path | None = None,
) -> Plan:
    """Read a config with `seeds` or `grid`, or a search."""
    if isinstance(given, Mapping):
        data, source, folder = dict(given), Source("config"), Path()
    else:
        (data, source), folder = read_document(file := config_path(given)), file.parent
    if any(plain_name(key) == "threads" and str(v) != "1" for key, v in overrides.items()):
        raise InputError(f"--set cannot change threads: {_NOT_IN_A_GRID['threads']} Use --threads.")
    if not isinstance(data, dict) or not {"base", "search"} & set(map(plain_name, data)):
        read = partial(read_config, given, agents=agents, resumed=resumed)
        cells = _cells(read, overrides, grid) if grid else []
        base = cells[0].config if cells else read(overrides)
        if (seeds is None and not cells) or trials is not None:
            fix = 'Add --seeds N, or give a search file, which has "base" and "search".'
            raise source.error((), f"this is a config, with nothing to search. {fix}")
        each = max(len(cells), 1)
        most = min(MAX_RUNS // each, MAX_SEED - base.seed + 1)
        seeds = 1 if seeds is None else whole_number(seeds, "--seeds", 1, most)
        return Plan(base, seeds * each, cells=cells)
    search = Search.check(data, source)
    if seeds is not None or grid:
        fix = "Use --trials, or give --seeds and --grid a plain config."
        raise source.error((), f"this is a search. {fix}")
    with source.blaming("base"):
        base_path = folder / config_path(search.base)
    count = search.trials if trials is None else whole_number(trials, "--trials", 1, MAX_RUNS)
    plan = Plan(read_config(base_path, overrides, agents=agents, resumed=resumed), count, search)
    place_of = key_reader(plan.base.stored(), source).place_of
    for at, key in enumerate(keys := list(search.search)):
        for other in (*overrides, *keys[:at]):
            if place_of(other)[: len(place_of(key))] == place_of(key):
                cause = "--set cannot fix it" if other in overrides else f"{quoted(other)} is lost"
                raise InputError(f"{quoted(key)} is searched, so {cause}. Leave one out.")
    _check_space(plan, source)
    return plan
