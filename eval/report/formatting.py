"""Figures as short text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import printable

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig

OBSERVES = "observes"


def span(interval: Sequence[float], digits: int = 3) -> str:
    """Write an interval."""
    low, high = interval
    return f"{low:z.{digits}f} to {high:z.{digits}f}"


def plus_minus(count: Mapping[str, Any], digits: int = 1) -> str:
    """Write a mean whose interval reaches equally far either way, or is unknown."""
    if count["ci95"] is None:
        return f"{count['mean']:z.{digits}f} ± ?"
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


def options_in_words(game_config: "GameConfig") -> str:
    """Put the options in force on one line. A user's board or maze goes by its name."""
    shown = []
    for key, value in game_config.options.in_full().items():
        text = value.get("name") if isinstance(value, dict) else value
        shown.append(f"{key}={','.join(text) if isinstance(text, list) else text}")
    return f"{game_config.spec.title}: {' '.join(shown)}"
