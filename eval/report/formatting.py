"""Figures and names as short text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import printable

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig

DIGITS = {"win_rate": 3, "score": 3, "turns": 1, "rating": 0}


def label(name: str, fair: bool) -> str:
    """Return an agent's name for display. One that sees the hidden state is marked as unfair."""
    return name if fair else f"{name} (unfair)"


def name_of(row: Mapping[str, Any], key: str = "agent") -> str:
    """Label a row's `agent`, `condition` or `opponent`."""
    fair = row["opponent_fair" if key == "opponent" else "fair"]
    return label(row[key], fair) if row[key] else "solitaire"


def span(interval: Sequence[float] | None, digits: int = 3) -> str:
    """Write an interval."""
    return " to ".join(f"{end:z.{digits}f}" for end in interval) if interval else "needs two runs"


def plus_minus(count: Mapping[str, Any], digits: int = 1) -> str:
    """Write a mean whose interval reaches equally far either way, or is unknown."""
    margin = f"{count['ci95'][1] - count['mean']:.{digits}f}" if count["ci95"] else "?"
    return f"{count['mean']:z.{digits}f} ± {margin}"


def in_words(name: str) -> str:
    """Turn a key into a heading."""
    return name.replace("_", " ")


def observes(row: Mapping[str, Any], prefix: str = "") -> str:
    """Write what a bot observes and what it learnt from. Of any other agent, that is nothing."""
    observation, imitated = row[f"{prefix}observation"] or "", row[f"{prefix}imitated"]
    observation += f", imitated {' and '.join(imitated)}" * bool(imitated)
    if inherited := row.get(f"{prefix}inherited_steps"):
        observation += f", inherited {inherited:,} steps"
    return printable(observation)


def options_in_words(game_config: "GameConfig") -> str:
    """Put the options in force on one line. A user's board or maze goes by its name."""
    shown = []
    for key, value in game_config.options.in_full().items():
        text = value.get("name") if isinstance(value, dict) else value
        shown.append(f"{key}={','.join(text) if isinstance(text, list) else text}")
    return f"{game_config.spec.title}: {' '.join(shown)}"
