"""The project's icons, each a few strokes on a grid from -10 to 10, with y downwards.

A stroke is `fill POINTS`, `line WIDTH POINTS` or `disc RADIUS CENTRES`. One that starts with `-`
is cut out: it is drawn in the background colour.
"""

from functools import cache
from typing import NamedTuple

ICON_RADIUS = 10
_ICONS = {
    "star": "fill 0,-10 2.6,-3.2 10,-2.8 4.2,1.8 6.2,9 0,5 -6.2,9 -4.2,1.8 -10,-2.8 -2.6,-3.2",
    "moon": "disc 9 0,0; -disc 7.4 4.4,-2.4",
    "key": "disc 5 -4.6,-4.6; line 2.4 -3,-3 8,8; line 2.2 7,7 4,10; line 2.2 3.5,3.5 1,6; "
    "-disc 2.2 -5,-5",
    "crown": "fill -9.5,-6 -4.5,0 0,-8 4.5,0 9.5,-6 7.5,5 -7.5,5; line 2 -7,7.6 7,7.6",
    "heart": "disc 5 -4.5,-3.4 4.5,-3.4; fill -8.4,-0.2 0,-3 8.4,-0.2 0,9.4",
    "gem": "fill -5.5,-7.5 5.5,-7.5 10,-2 0,9.5 -10,-2; -line 0.8 -10,-2 10,-2; "
    "-line 0.8 0,9 -4,-2 0,-7.5 4,-2 0,9",
    "drop": "disc 6.4 0,3.4; fill 0,-10 5.6,0.3 -5.6,0.3",
    "leaf": "fill 9,-9 8.6,-1 6,4.5 1,7.4 -5.6,5.6 -7.4,-1 -4.5,-6 1,-8.6; "
    "line 1.6 -9,9 -5,5; -line 1 -3.5,3.5 4,-4",
    "flower": "disc 3.9 0,-5.8 5.5,-1.8 3.4,4.7 -3.4,4.7 -5.5,-1.8; -disc 3.2 0,0; disc 2 0,0",
    "bolt": "fill 4,-10 -7,2 -1,2 -4,10 7,-2.6 1,-2.6",
    "bell": "disc 5.6 0,-2.6; fill -5.6,-2.6 5.6,-2.6 6.4,3 9,6 -9,6 -6.4,3; disc 1.9 0,8 0,-8.4",
    "eye": "fill -10,0 -6,-4.4 -2,-6 2,-6 6,-4.4 10,0 6,4.4 2,6 -2,6 -6,4.4; "
    "-disc 4.4 0,0; disc 2.4 0,0",
    "fish": "fill -10,0 -7,-4 -2,-5.6 2,-4 5,-1 10,-5.5 10,5.5 5,1 2,4 -2,5.6 -7,4; "
    "-disc 1.2 -5.4,-1",
    "flag": "line 1.8 -7,-9 -7,9; fill -7,-9 9,-8 4.5,-3.6 9,1 -7,1",
    "hat": "fill 3,-10 2.6,-5 6,6 -6,6 -2,-6; line 2.6 -9,7.4 9,7.4; -disc 1.3 0,1",
    "hourglass": "fill -6,-8 6,-8 1,0 6,8 -6,8 -1,0; line 2 -7,-8.6 7,-8.6; line 2 -7,8.6 7,8.6",
    "mushroom": "fill -10,1 -8.6,-4 -5,-7.6 0,-9 5,-7.6 8.6,-4 10,1; line 5.4 0,1 0,7; "
    "-disc 1.5 -5,-2.4 0,-5.4 5,-2.4",
    "potion": "disc 6.8 0,3; line 4 0,-7 0,0; line 2 -3,-8.6 3,-8.6; -disc 1.3 -2.4,2.4 1.6,5.4",
    "ring": "disc 7 0,2.8; -disc 4.8 0,2.8; fill -2.4,-10 2.4,-10 4.4,-7.4 0,-3 -4.4,-7.4",
    "shield": "fill 0,-10 8,-7 8,1 5.4,6 0,10 -5.4,6 -8,1 -8,-7; -line 1.6 0,-5 0,5; "
    "-line 1.6 -4,-1 4,-1",
    "sword": "fill 9.5,-9.5 8.4,-4.6 -1.6,5 -5,1.6 4.6,-8.4; line 2 -7,0 0,7; line 2.4 -3,3 -8,8",
    "tree": "fill 0,-10 5.6,-2.6 3,-2.6 8.6,6 -8.6,6 -3,-2.6 -5.6,-2.6; line 2.8 0,5 0,8.8",
    "candle": "fill -3,-1.6 3,-1.6 3,8 -3,8; line 2 -6.6,8.8 6.6,8.8; disc 2.3 0,-5.2; "
    "fill 0,-10.5 2,-6.2 -2,-6.2",
    "sun": "line 1.6 -9,0 9,0; line 1.6 0,-9 0,9; line 1.6 -6.4,-6.4 6.4,6.4; "
    "line 1.6 -6.4,6.4 6.4,-6.4; -disc 6.2 0,0; disc 4.8 0,0",
    "triangle": "fill 0,-10 10.5,8.5 -10.5,8.5",
    "cross": "line 2.4 -9,-8 9,9; line 2.4 9,-8 -9,9",
    "square": "fill -10,-10 10,-10 10,10 -10,10",
    "rhombus": "fill 0,-10 7.4,0 0,10 -7.4,0",
    "letter_t": "disc 10 0,0; -fill -5.6,-5.4 5.6,-5.4 5.6,-2.2 1.7,-2.2 1.7,6.6 -1.7,6.6 "
    "-1.7,-2.2 -5.6,-2.2",
    "envelope": "fill -10,-7.5 10,-7.5 10,7.5 -10,7.5; -line 1 -10,-7.5 0,-1 10,-7.5",
    "portrait": "disc 4.6 0,-4.6; fill -9,9 -7.6,3.6 -3.6,1.2 3.6,1.2 7.6,3.6 9,9",
    "skull": "disc 8 0,-1.8; fill -4.8,3 4.8,3 4.4,9.6 -4.4,9.6; -disc 2.3 -3.3,-1.2 3.3,-1.2; "
    "-line 0.9 -1.5,6 -1.5,10; -line 0.9 1.5,6 1.5,10",
    "tunnel": "disc 9 0,0; fill -9,0 9,0 9,9 -9,9; -disc 5.6 0,0.6; "
    "-fill -5.6,0.6 5.6,0.6 5.6,9.4 -5.6,9.4; disc 3.6 0,1.4; fill -3.6,1.4 3.6,1.4 3.6,9 -3.6,9",
    "circle": "disc 9 0,0",
    "power_arrow": "fill 0,-10 9,3 2.6,2.2 2.6,10 -2.6,10 -2.6,2.2 -9,3; -fill 0,-5.6 4,0.2 -4,0.2",
    "arrow": "fill 0,-10 8.6,0 3.2,0 3.2,9 -3.2,9 -3.2,0 -8.6,0",
    "ankh": "disc 4.8 0,-5.2; line 2.6 0,-1 0,9; line 2.6 -6,1 6,1; -disc 2.4 0,-5.2",
    "circles": "disc 4.7 0,-4.8 -5.2,4.2 5.2,4.2; -disc 2.6 0,-4.8 -5.2,4.2 5.2,4.2",
    "lamp": "disc 3.6 6.6,0.6; -disc 1.8 6.8,0.6; fill -10,-2 -4,0 -2,-2 3,-2 5,1 4,4.4 1.6,6 "
    "4,8.4 -4,8.4 -1.8,6 -5.6,4; disc 1.6 0.5,-3.2; fill -8.6,-9 -6.8,-5 -8.6,-3.2 -10.4,-5",
    "flame": "disc 6.8 0,3.2; fill -6.6,2 -5,-5 -2.6,-2.4 1,-10 6.6,1.6; -disc 2.6 0,5.6; "
    "-fill 0,-0.4 2.3,4.4 -2.3,4.4",
}


class Stroke(NamedTuple):
    """One part of an icon."""

    shape: str
    is_cut: bool
    size: float
    points: list[tuple[float, float]]


@cache
def strokes(name: str) -> list[Stroke]:
    """Give an icon's strokes in drawing order."""
    parts = []
    for stroke in _ICONS[name].split(";"):
        shape, *words = stroke.split()
        size = 0.0 if shape.endswith("fill") else float(words.pop(0))
        points = [(float(x), float(y)) for x, y in (word.split(",") for word in words)]
        parts.append(Stroke(shape.lstrip("-"), shape.startswith("-"), size, points))
    return parts
