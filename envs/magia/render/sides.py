"""The opening labyrinth's sides, as both the text and the picture show them."""

from collections.abc import Mapping
from typing import Any

from mazemage.common.drawing.ansi import OPEN, UNFOUND, UNKNOWN, WALL


def sides_of(
    state: Mapping[str, Any], setup: Mapping[str, Any] | None, row: int, column: int
) -> tuple[str, str]:
    """Give the kind of a cell's right side, and of its floor. A set-up reveals the unseen."""
    seen = state["columns"][column]
    right = floor = UNKNOWN
    if setup:
        truth = setup["columns"][column]
        right = OPEN if row in truth["open"] else UNFOUND
        floor = UNFOUND if row == truth.get("wall_below") else OPEN
    return (
        OPEN if row in seen["open"] else WALL if row in seen["shut"] else right,
        OPEN if row in seen["clear_below"] else WALL if row in seen["wall_below"] else floor,
    )
