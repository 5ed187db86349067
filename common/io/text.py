"""Values as people type them."""

import json
import re
from math import inf, nan
from typing import Any
from unicodedata import normalize

from mazemage.common.errors import FaultError, quoted

_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_HEXADECIMAL = re.compile("0x[0-9a-fA-F]{1,32}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}((,\d{3}){2,}|(\.\d{3}){2,}|( \d{3})+)")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_THOUSANDS_OR_WHOLE = re.compile(r"[-+]?[1-9]\d{0,2}\.000")
_ZERO_PADDED = re.compile(r"(?<![^, ])[-+]?(0|[1-9]\d*),0\d[\d.eE+-]*")
_SPACED_OFF = re.compile(r"(?<![^ ])[-+]?\d,\d+([eE][-+]?\d+)?(?=, |$)")
_LONGEST_NUMBER = 100
_WORDS: dict[str, Any] = {".inf": inf, "+.inf": inf, "-.inf": -inf, ".nan": nan}
_WORDS |= {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
MAX_DEPTH = 20
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels."


class Unquoted(str):
    """A value such as `007` or `no`, of which only a schema can tell whether it is text."""


def plain_number(text: str) -> int | float | None:
    """Read `7`, `1e-4` or `2_000_000`. Anything else gives None."""
    if len(text) > _LONGEST_NUMBER or not _NUMBER.fullmatch(text):
        return None
    return float(text) if set(text) & set(".eE") else int(text)


def untyped(value: Any, depth: int = 0) -> Any:
    """Give a value that no schema describes its meaning in YAML, where `no` is False."""
    if depth > MAX_DEPTH:
        raise FaultError(TOO_DEEP)
    if isinstance(value, dict):
        return {key: untyped(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [untyped(item, depth + 1) for item in value]
    if not isinstance(value, Unquoted):
        return value
    number = int(value, 16) if _HEXADECIMAL.fullmatch(value) else plain_number(value)
    return _WORDS.get(value.lower(), str(value)) if number is None else number


def scalar(text: str) -> Any:
    """Read an unquoted value. It stays `Unquoted` if its meaning would lose its spelling."""
    if text.lower() in ("", "~", "null"):
        return None
    meaning = untyped(Unquoted(text))
    return meaning if isinstance(meaning, str) or json.dumps(meaning) == text else Unquoted(text)


def typed_number(text: str, *, whole: bool = False) -> int | float | None:
    """Read a number where one is expected, so also `0,98` and `2 000 000`."""
    text = normalize("NFKC", text).strip().replace("\u2212", "-")
    if _THOUSANDS_OR_DECIMAL.fullmatch(text) or (whole and _THOUSANDS_OR_WHOLE.fullmatch(text)):
        large, small = re.sub("[,.]", "", text), float(text.replace(",", "."))
        raise FaultError(f"{quoted(text)} could mean {large} or {small:g}. Write one of these.")
    if _GROUPED.fullmatch(text):
        return plain_number(re.sub("[, .]", "", text))
    return plain_number(text.replace(",", "."))


def comma_doubt(values: str) -> str | None:
    """Find a comma in a list of values that is more likely part of a number than a separator.

    Nobody pads one value with a zero, as in `1,024`, or spaces every other comma: `0,9, 0,95`.
    """
    pair = _ZERO_PADDED.search(values) or (", " in values and _SPACED_OFF.search(values))
    fix = "Write one number with no comma, as in 0.01 or 1024, or put a space after the comma."
    return f"{quoted(pair[0])} is ambiguous: it could be one number or two. {fix}" if pair else None
