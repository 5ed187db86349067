"""Pig as text."""

from collections.abc import Mapping
from typing import Any

from mazemage.common.drawing.ansi import USUAL_WIDTH
from mazemage.common.drawing.words import status

from .narration import seat_names
from .spec import PigOptions

LEGEND = ("Trap: the faces that may still be the trap",)


def draw(
    state: Mapping[str, Any],
    options: PigOptions,
    setup: Mapping[str, Any] | None,
    width: int = USUAL_WIDTH,
    *,
    brief: bool = False,
) -> str:
    """Draw what is known, and with a set-up the trap too."""
    names = seat_names(options)
    banks = [f"{name}: {points}" for name, points in zip(names, state["banked"], strict=True)]
    trap = " ".join(map(str, [setup["trap"]] if setup else state["suspects"]))
    return "\n".join([status(state, names), *banks, f"Pot: {state['pot']}", f"Trap: {trap}"])
