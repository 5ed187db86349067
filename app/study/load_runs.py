"""`mazemage.load_runs`."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import InputError
from mazemage.common.io.disk import PathLike, expanded, missing, read_bytes, shown
from mazemage.common.io.documents import Source, parse_json, read_document
from mazemage.envs.core.spec import game_spec
from mazemage.eval.curves import ABOUT, CONFIG, CURVE, by_opponent, read_curve
from mazemage.eval.report.result import as_cell
from mazemage.eval.table import picked
from mazemage.train.sweep.listing import is_sweep, listed_runs

if TYPE_CHECKING:
    from pandas import DataFrame

_FIRST_COLUMNS = (
    "run",
    "condition",
    "seed",
    "steps",
    "seconds",
    "opponent",
    "win_rate",
    "turns",
    "score",
)


def load_runs(folder: PathLike) -> "DataFrame":
    """Give the configs and learning curves of all runs in or under a folder, as a DataFrame.

    It has a row for each run, evaluation and opponent: `run`, in a sweep `condition` and `state`,
    `steps`, `inherited_steps`, `seconds`, `opponent`, `win_rate` or in solitaire `turns`, on a task
    its `score`, and the rest of `curve.json`. The config's keys are dotted columns, such as
    `network.memory`. Its `steps` is `total_steps`.
    """
    from pandas import DataFrame

    if not (top := expanded(folder)).exists():
        raise missing(top)
    rows: list[dict[str, Any]] = []
    swept: dict[str, dict[str, Any]] = {}
    for place in _folders(top):
        if is_sweep(place):
            swept |= {r["folder"]: picked(r, ("condition", "state")) for r in listed_runs(place)}
        if (place / CONFIG).is_file() and (place / CURVE).is_file():
            own = {"run": str(place)} | _config_columns(place / CONFIG)
            if (place / ABOUT).is_file():
                about = parse_json(read_bytes(place / ABOUT), Source(str(place / ABOUT)))
                own["inherited_steps"] = about.get("inherited_steps")
            own |= swept.get(str(place), {})
            points = (row for point in read_curve(place) for row in by_opponent(point))
            rows += [own | _dotted(point) for point in points]
    if not rows:
        raise InputError(f"{shown(top)} holds no run that has been evaluated yet.")
    frame = DataFrame(rows)
    return frame[list(dict.fromkeys([*filter(frame.__contains__, _FIRST_COLUMNS), *frame]))]


def _natural_order(name: str) -> list[str | int]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", name))]


def _folders(top: Path) -> Iterator[Path]:
    """Walk from the top down, past hidden folders: a sweep trains in one."""
    for place, inner, _ in os.walk(top):
        inner[:] = sorted((name for name in inner if name[0] != "."), key=_natural_order)
        yield Path(place)


def _dotted(data: Mapping[str, Any]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for key, value in data.items():
        # Every mapping is a section, but for the opponents, whose keys are users' names.
        if isinstance(value, dict) and key != "opponents":
            columns |= {f"{key}.{inner}": as_cell(each) for inner, each in value.items()}
        else:
            columns[key] = as_cell(value)
    return columns


def _config_columns(file: Path) -> dict[str, Any]:
    """Read a config without checking it, so that its plugins need not be loaded."""
    config, source = read_document(file)
    if not isinstance(config, dict):
        raise source.error((), "this is not a run's config.")
    # A config leaves out the options that have their defaults.
    with suppress(InputError):
        options = game_spec(str(config.get("game"))).options
        config["options"] = options.check(config.get("options", {}), files=False).in_full()
    config["total_steps"] = config.pop("steps", None)
    config.pop("format", None)
    return _dotted(config)
