"""A grid of values, as `--grid` spells it or as a mapping of keys to lists."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

from mazemage.common.errors import InputError, plain_name, printable, quoted
from mazemage.common.io.documents import assigned_text
from mazemage.common.io.text import comma_doubt

MAX_CELLS = 1000
MAX_CONDITIONS = 100
"""Every pair of them is compared."""
_RANGE = re.compile(r"(\d{1,9})\s*\.\.\s*(\d{1,9})")
Grid = Mapping[str, Any]
"""For each key, its values as a list, or as the text that follows `=` in `--grid`."""


def _twice(key: str) -> InputError:
    return InputError(f"--grid names {quoted(key)} twice. Give all its values at once.")


def _parts(text: str) -> Iterator[str]:
    """Split at commas, but not at those inside brackets, as in hidden=[64,64],[128]."""
    depth = start = 0
    for at, char in enumerate(text):
        depth += (char in "[{(") - (char in "]})")
        if char == "," and depth <= 0:
            yield text[start:at]
            start = at + 1
    yield text[start:]


def range_in(value: Any) -> range:
    """Read text such as `5..24`, both ends included. Any other value gives an empty range."""
    if not (isinstance(value, str) and (ends := _RANGE.fullmatch(value))):
        return range(0)
    first, last = sorted(map(int, ends.groups()))
    return range(first, last + 1)


def _typed_values(text: str) -> Iterator[str]:
    if doubt := comma_doubt(" ".join(text.split())):
        raise InputError(f"--grid: {doubt}")
    for part in filter(None, map(str.strip, _parts(text))):
        yield from map(str, range_in(part) or [part])


def grid_from_flags(flags: Sequence[str] | None) -> dict[str, str]:
    """Read the text of each `--grid`."""
    grid: dict[str, str] = {}
    for key, _, values in (flag.partition("=") for flag in flags or ()):
        if key in grid:
            raise _twice(key)
        grid[key] = values
    return grid


def grid_cells(grid: Grid, most: int = MAX_CELLS) -> list[dict[str, str]]:
    """List each combination of values, as `--set` would spell them. No keys give one empty one."""
    if not isinstance(grid, Mapping):
        raise InputError(f'grid must be a dict, such as {{"players": [2, 3]}}, not {quoted(grid)}.')
    axes: dict[str, list[str]] = {}
    for given, values in grid.items():
        if isinstance(values, str):
            values = _typed_values(values)
        elif isinstance(values, Mapping) or not isinstance(values, Iterable):
            raise InputError(f"the grid's {quoted(given)} must be a list, not {quoted(values)}.")
        key, texts = plain_name(given), list(map(assigned_text, islice(values, most + 1)))
        if not key or not texts:
            example = "such as players=2,3,4 or max_turns=20..30"
            raise InputError(f"--grid takes KEY=VALUES, {example}, not {quoted(given)} alone.")
        if key in axes:
            raise _twice(key)
        axes[key] = list(dict.fromkeys(texts))
        if max(len(texts), math.prod(map(len, axes.values()))) > most:
            raise InputError(f"--grid gives more than {most:,} combinations. Use fewer values.")
    return [dict(zip(axes, cell, strict=True)) for cell in product(*axes.values())]


def cell_name(values: Mapping[str, Any]) -> str:
    """Name one combination of a grid's values."""
    return " ".join(printable(f"{key}={assigned_text(values[key])}", 1000) for key in values)
