"""Figures as short text."""

from collections.abc import Mapping, Sequence
from typing import Any

from mazemage.common.errors import printable


def span(interval: Sequence[float], digits: int = 3) -> str:
    """Write an interval."""
    low, high = interval
    return f"{low:z.{digits}f} to {high:z.{digits}f}"


def plus_minus(count: Mapping[str, Any], digits: int = 1) -> str:
    """Write a mean whose interval reaches equally far either way."""
    low, high = count["ci95"]
    return f"{count['mean']:z.{digits}f} ± {(high - low) / 2:.{digits}f}"


def in_words(name: str) -> str:
    """Turn a key into a heading."""
    return name.replace("_", " ")


def observes(row: Mapping[str, Any], prefix: str = "") -> str:
    """Write what a bot observes and whom it imitated. For any other agent, that is nothing."""
    observation, imitated = row[f"{prefix}observation"] or "", row[f"{prefix}imitated"]
    return printable(
        f"{observation}, imitated {' and '.join(imitated)}" if imitated else observation
    )
