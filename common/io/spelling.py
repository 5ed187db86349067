"""Parsed values that remember how they were typed, since a parser cannot know what is expected.

`name: 007` is text and `seed: 007` is a number. Only the schema can tell, and it asks these.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from mazemage.common.errors import quoted

_ZERO_PADDED = re.compile(r"[-+]?(0|[1-9]\d*),0\d[\d.eE+-]*", re.ASCII)
_THOUSANDS = re.compile(r"[-+]?[1-9],\d{3}", re.ASCII)
_DECIMAL = re.compile(r"[-+]?\d,\d+([eE][-+]?\d+)?", re.ASCII)


class _Spelled:
    text: str

    def __str__(self) -> str:
        return self.text


class _SpelledInt(_Spelled, int):
    pass


class _SpelledFloat(_Spelled, float):
    pass


def with_spelling(number: int | float, text: str) -> int | float:
    """Return an equal number whose `str` is the text that it was read from."""
    if str(number) == text:
        return number
    spelled = _SpelledInt(number) if isinstance(number, int) else _SpelledFloat(number)
    spelled.text = text
    return spelled


def without_spelling(value: Any) -> Any:
    """Return a number as a plain `int` or `float`, and any other value as it is."""
    if isinstance(value, _SpelledInt):
        return int(value)
    return float(value) if isinstance(value, _SpelledFloat) else value


class SpelledMapping(dict[str, Any]):
    """A mapping with the text of its Boolean values, since `bool` cannot be subclassed."""

    booleans: dict[str, str]


class AmbiguousList(list[Any]):
    """A list such as `[0,9, 0,95]`, which is clear only where whole numbers are expected."""

    pair: str


def comma_message(pair: str) -> str:
    """Explain that the comma in two adjacent numbers could be read in two ways."""
    fix = "Write one number with no comma, as in 0.01 or 1024, or put a space after the comma."
    return f"{quoted(pair)} is ambiguous: it could be one number or two. {fix}"


def is_decimal(pair: str) -> bool:
    """Tell whether two values with a comma between them could be one small decimal number."""
    return bool(_DECIMAL.fullmatch(pair))


def ambiguous_pair(groups: Sequence[Sequence[str]]) -> str | None:
    """Find a comma that is more likely part of a number than a separator.

    A group is a run of values with no space after their commas. Nobody pads one value of a list
    with a zero, as in `1,024`, or spaces every other comma, as in `1,536, 1,536`.
    """
    for group in groups:
        for pair in map(",".join, pairwise(group)):
            if _ZERO_PADDED.fullmatch(pair):
                return pair
        if len(groups) > 1 and _THOUSANDS.fullmatch(pair := ",".join(group)):
            return pair
    return None
