"""Pig as an image."""

from collections.abc import Mapping
from typing import Any

from mazemage.common.drawing.canvas import PAPER, Canvas, Picture

from . import text
from .spec import PigOptions


def draw(state: Mapping[str, Any], options: PigOptions, setup: Mapping[str, Any] | None) -> Picture:
    """Draw the lines of the text."""
    lines = text.draw(state, options, setup).splitlines()
    canvas = Canvas(12, len(lines) + 1, pixels=32)
    for row, line in enumerate(lines, 1):
        canvas.text((0.5, row), line, 0.7, PAPER, "lm")
    return canvas.picture()
