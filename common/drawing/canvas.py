"""Smooth shapes and text on an image, measured in cells rather than pixels."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from math import ceil
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mazemage.common.drawing.icons import ICON_RADIUS, strokes

Point = tuple[float, float]
Picture = NDArray[np.uint8]

NIGHT, PANEL, INK, PAPER = "#171a33", "#23284a", "#20213a", "#f3ecd9"
MUTED, GOLD, WALL, UNFOUND = "#9aa1cc", "#ffd45c", "#ff8a3d", "#c9a7ff"
SEAT_COLOURS = ("#e5484d", "#3b82f6", "#e0a800", "#2fa866", "#b65cd6", "#14a8b8")

# Pillow's shapes have hard edges, so all is drawn larger, then shrunk.
_OVERSIZE = 3
_PIPS = ((-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0))


@lru_cache(maxsize=64)
def _font(pixels: int) -> Any:
    """Give the font that is built into Pillow."""
    return ImageFont.load_default(max(pixels, 1))


class Canvas:
    """An image with so many pixels to a cell. Its sides are even, as video codecs need."""

    def __init__(self, width: float, height: float, pixels: float) -> None:
        self._scale = pixels * _OVERSIZE
        across, down = (2 * ceil(side * pixels / 2) * _OVERSIZE for side in (width, height))
        self._image = Image.new("RGB", (across, down), NIGHT)
        self._pen = ImageDraw.Draw(self._image)

    def copy(self) -> Self:
        """Give a canvas to draw on while this one stays as it is."""
        twin = copy(self)
        twin._image = self._image.copy()
        twin._pen = ImageDraw.Draw(twin._image)
        return twin

    def picture(self) -> Picture:
        """Give the pixels, as height x width x 3."""
        return np.array(self._image.reduce(_OVERSIZE))

    def _pixels(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]

    def box(self, bounds: Sequence[float], colour: str, corner: float = 0.12) -> None:
        """Fill a rounded rectangle, given by its left, top, right and bottom."""
        pixels = [round(side * self._scale) for side in bounds]
        self._pen.rounded_rectangle(pixels, round(corner * self._scale), colour)

    def tile(self, centre: Point, side: float, colour: str) -> None:
        """Fill a rounded square."""
        (x, y), half = centre, side / 2
        self.box((x - half, y - half, x + half, y + half), colour, side / 6)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        """Fill a circle."""
        x, y = centre
        corners = [(x - radius, y - radius), (x + radius, y + radius)]
        self._pen.ellipse(self._pixels(corners), colour)

    def polygon(self, points: Sequence[Point], colour: str) -> None:
        """Fill a polygon."""
        self._pen.polygon(self._pixels(points), colour)

    def line(self, points: Sequence[Point], width: float, colour: str) -> None:
        """Draw a line with round ends and bends."""
        self._pen.line(self._pixels(points), colour, max(1, round(width * self._scale)))
        for point in points:
            self.disc(point, max(0, width / 2 - 0.5 / self._scale), colour)

    def text(self, at: Point, text: str, size: float, colour: str, anchor: str = "mm") -> None:
        """Write centred on a point; with `lm`, starting there; with `rm`, ending there."""
        font = _font(round(size * self._scale))
        weight = int(size * self._scale / 40)
        self._pen.text(self._pixels([at])[0], text, colour, font, anchor, stroke_width=weight)

    def text_width(self, text: str, size: float) -> float:
        """Measure a text."""
        return float(_font(round(size * self._scale)).getlength(text)) / self._scale

    def icon(self, name: str, centre: Point, radius: float, colour: str, ground: str) -> None:
        """Draw one of the icons on a ground of the given colour."""
        unit = radius / ICON_RADIUS
        for shape, is_cut, size, offsets in strokes(name):
            points = [(centre[0] + x * unit, centre[1] + y * unit) for x, y in offsets]
            ink = ground if is_cut else colour
            if shape == "fill":
                self.polygon(points, ink)
            elif shape == "line":
                self.line(points, size * unit, ink)
            else:
                for point in points:
                    self.disc(point, size * unit, ink)

    def pawn(self, centre: Point, radius: float, seat: int, label: str, *, moving: bool) -> None:
        """Draw a seat's piece, with a halo if it is to move."""
        if moving:
            self.disc(centre, radius * 1.32, GOLD)
        self.disc(centre, radius * 1.16, NIGHT)
        self.disc(centre, radius, "white")
        self.disc(centre, radius * 0.87, SEAT_COLOURS[seat])
        self.text(centre, label, radius * (1.15 if len(label) == 1 else 0.95), "white")

    def die(self, centre: Point, side: float, face: int) -> None:
        """Draw a die that shows this face."""
        self.tile(centre, side, PAPER)
        for x, y in (*_PIPS[: face - face % 2], *[(0, 0)] * (face % 2)):
            self.disc((centre[0] + x * side / 4, centre[1] + y * side / 4), side / 11, INK)
