"""The Labyrinth as an image."""

from collections.abc import Mapping, Sequence
from functools import cache
from string import ascii_lowercase
from typing import Any

from mazemage.common.drawing.canvas import (
    GOLD,
    INK,
    MUTED,
    NIGHT,
    PANEL,
    PAPER,
    SEAT_COLOURS,
    UNFOUND,
    WALL,
    Canvas,
    Picture,
    Point,
)
from mazemage.common.drawing.words import roll_left, status
from mazemage.envs.labyrinth.grid import homes
from mazemage.envs.labyrinth.options import LabyrinthOptions
from mazemage.envs.labyrinth.render.narration import cell_name, seat_names
from mazemage.envs.labyrinth.render.symbols import symbols

_PIXELS = 80
_BORDER, _BOARD = 0.5, 6
_TILE = 0.82  # of a cell
_WIDTH, _HEIGHT = 10.6, 6.8
_LEFT, _RIGHT = 7.05, 10.1  # the panel's text
_FLOOR, _TRAIL, _TAKEN = "#363d70", "#7fe0d0", "#4c5490"
_SYMBOL_COLOURS = ("#f5d98b", "#a9c8ff", "#f7a8c4", "#a7e3b0", "#d3bcff")


def _centre(size: int, cell: int) -> Point:
    row, column = divmod(cell, size)
    return _BORDER + (column + 0.5) * _BOARD / size, _BORDER + (row + 0.5) * _BOARD / size


def _edge(canvas: Canvas, size: int, cells: Sequence[int], colour: str) -> None:
    """Draw a wall between two cells, or in the trail's colour a bridge."""
    (x0, y0), (x1, y1) = (_centre(size, cell) for cell in cells)
    x, y, right, down = (x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0
    dx, dy = (right * 0.11, down * 0.11) if colour == _TRAIL else (down * 0.42, right * 0.42)
    canvas.line([(x - dx, y - dy), (x + dx, y + dy)], 0.12 * (_BOARD / size), colour)


@cache
def _background(size: int, players: int, reveal: bool) -> Canvas:
    canvas, scale = Canvas(_WIDTH, _HEIGHT, _PIXELS), _BOARD / size
    for cell in range(size * size):
        canvas.tile(_centre(size, cell), _TILE * scale, _FLOOR)
    for at, letter in enumerate(ascii_lowercase[:size]):
        canvas.text((_centre(size, at)[0], 0.33), letter, 0.2, MUTED)
        canvas.text((0.33, _centre(size, at)[0]), str(at + 1), 0.2, MUTED)
    for seat, home in enumerate(homes(size, players)):
        canvas.tile(_centre(size, home), _TILE * scale, SEAT_COLOURS[seat])
        canvas.tile(_centre(size, home), (_TILE - 0.12) * scale, _FLOOR)
        canvas.text(_centre(size, home), "home", 0.19 * scale, PAPER)
    canvas.box((_LEFT - 0.25, 0.59, _RIGHT + 0.2, 6.41), PANEL)
    canvas.text((_LEFT, 0.98), "The Magic Labyrinth", 0.3, GOLD, "lm")
    keys = [("wall", WALL), ("open", _TRAIL), *[("not found", UNFOUND)] * reveal]
    for at, (word, colour) in enumerate(keys):
        x = _LEFT + 0.05 + at * 0.95
        canvas.line([(x, 6.1), (x + 0.16, 6.1)], 0.1, colour)
        canvas.text((x + 0.3, 6.1), word, 0.18, MUTED, "lm")
    return canvas


def _symbol(canvas: Canvas, size: int, cell: int, state: Mapping[str, Any]) -> None:
    colour, ground = _SYMBOL_COLOURS[(cell + cell // size) % len(_SYMBOL_COLOURS)], _FLOOR
    centre, scale = _centre(size, cell), _BOARD / size
    if cell == state["target"]:
        colour, ground = INK, GOLD
        canvas.tile(centre, _TILE * scale, GOLD)
    elif cell in state["tokens_gone"]:
        colour = _TAKEN
    canvas.icon(symbols(size)[cell], centre, 0.24 * scale, colour, ground)


def _panel(canvas: Canvas, size: int, state: Mapping[str, Any], names: list[str]) -> None:
    canvas.text((_LEFT, 1.42), status(state, names), 0.21, PAPER, "lm")
    if not state["over"]:
        target = state["target"]
        canvas.disc((_LEFT + 0.3, 2.05), 0.3, GOLD)
        canvas.icon(symbols(size)[target], (_LEFT + 0.3, 2.05), 0.19, INK, GOLD)
        words = f"The {symbols(size)[target]} on {cell_name(size, target)}"
        canvas.text((_LEFT + 0.78, 2.05), words, 0.21, PAPER, "lm")
        canvas.die((_LEFT + 0.3, 2.78), 0.52, state["roll"])
        canvas.text((_LEFT + 0.78, 2.78), roll_left(state), 0.21, PAPER, "lm")
    needed = state["tokens_to_win"]
    pitch = min(0.34, 1.6 / needed)
    for seat, tokens in enumerate(state["tokens"]):
        y = 3.55 + seat * 0.53
        moving = seat == state["player"] and not state["over"]
        canvas.pawn((_LEFT + 0.3, y), 0.19, seat, names[seat][0], moving=moving)
        canvas.text((_LEFT + 0.68, y), names[seat], 0.21, PAPER, "lm")
        for at in range(needed):
            centre = _RIGHT - (needed - at - 0.5) * pitch, y
            canvas.disc(centre, pitch * 0.38, GOLD if at < tokens else NIGHT)
    found = f"{len(state['known_walls'])} of {state['wall_count']} walls found"
    canvas.text((_LEFT, 5.74), found, 0.19, MUTED, "lm")


def draw(
    state: Mapping[str, Any], options: LabyrinthOptions, setup: Mapping[str, Any] | None
) -> Picture:
    """Draw what is known, and with a set-up its walls too."""
    size, scale, names = options.size, _BOARD / options.size, seat_names(options)
    canvas = _background(size, options.players, setup is not None).copy()
    for cell in symbols(size):
        _symbol(canvas, size, cell, state)
    for edges, colour in (
        (state["known_open"], _TRAIL),
        (setup["walls"] if setup else [], UNFOUND),
        (state["known_walls"], WALL),
    ):
        for edge in edges:
            _edge(canvas, size, edge, colour)
    for seat in sorted(range(options.players), key=lambda seat: seat == state["player"]):
        cell, moving = state["positions"][seat], seat == state["player"] and not state["over"]
        # Only the pawn that is moving can pass through another.
        shift = (state["positions"].count(cell) > 1) * (0.12 if moving else -0.12) * scale
        x, y = _centre(size, cell)
        canvas.pawn((x + shift, y + shift), 0.29 * scale, seat, names[seat][0], moving=moving)
    _panel(canvas, size, state, names)
    return canvas.picture()
