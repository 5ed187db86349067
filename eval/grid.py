"""A grid of options, as `--grid` spells it."""

import math
import re
from collections.abc import Sequence
from itertools import product

from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.common.io.spelling import ambiguous_pair, comma_message

MAX_CELLS = 1000
_RANGE = re.compile(r"(\d{1,9})\s*\.\.\s*(\d{1,9})")


def _too_many() -> InputError:
    return InputError(f"--grid gives more than {MAX_CELLS:,} combinations. Use fewer values.")


def _values(text: str) -> list[str]:
    if pair := ambiguous_pair([group.split(",") for group in re.split(r",\s+", text.strip())]):
        raise InputError(f"--grid: {comma_message(pair)}")
    values: list[str] = []
    # A comma inside brackets belongs to a list, as in heroes=[monk,knight],[knight,monk].
    for part in filter(None, map(str.strip, re.split(r",(?![^\[]*\])", text))):
        if ends := _RANGE.fullmatch(part):
            first, last = sorted(map(int, ends.groups()))
            if last - first >= MAX_CELLS:
                raise _too_many()
            values += map(str, range(first, last + 1))
        else:
            values.append(part)
    return list(dict.fromkeys(values))


def grid_cells(axes: Sequence[str]) -> list[dict[str, str]]:
    """Give each way to choose a value for every key. With no axes, that is one empty choice."""
    choices: dict[str, list[str]] = {}
    for axis in axes:
        key, _, text = axis.partition("=")
        key, values = plain_name(key), _values(text)
        if not key or not values:
            example = "such as players=2,3,4 or max_turns=20..30"
            raise InputError(f"--grid takes KEY=VALUES, {example}, not {quoted(axis)}.")
        if key in choices:
            raise InputError(f"--grid names {quoted(key)} twice. Give all its values at once.")
        choices[key] = values
    if math.prod(map(len, choices.values())) > MAX_CELLS:
        raise _too_many()
    return [dict(zip(choices, cell, strict=True)) for cell in product(*choices.values())]
