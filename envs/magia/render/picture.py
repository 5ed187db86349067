"""Magia as an image, laid out from its board."""

from collections.abc import Mapping
from itertools import product
from math import cos, sin, tau
from typing import Any

from mazemage.common.drawing import ansi
from mazemage.common.drawing.canvas import (
    GOLD,
    INK,
    MUTED,
    NIGHT,
    PANEL,
    PAPER,
    UNFOUND,
    WALL,
    Canvas,
    Picture,
)
from mazemage.common.drawing.words import roll_left, status
from mazemage.envs.magia.constants import POWERS, SPIRITS
from mazemage.envs.magia.options import MagiaOptions
from mazemage.envs.magia.render.layout import Box, Layout, layout_of
from mazemage.envs.magia.render.narration import cell_at, initials, seat_names
from mazemage.envs.magia.render.picture_board import RED, SPIRIT_COLOURS, draw_sign, empty_board
from mazemage.envs.magia.render.preview import sides_of

_FOG, _MISSING = "#6d7099", "#626aa6"
_WALL_COLOURS = {ansi.WALL: WALL, ansi.UNFOUND: UNFOUND}


def _labyrinth(
    canvas: Canvas,
    layout: Layout,
    state: Mapping[str, Any],
    options: MagiaOptions,
    setup: Mapping[str, Any] | None,
) -> None:
    walls = []
    for row, column in product(range(options.board.rows), range(options.board.columns)):
        name = f"labyrinth.{row}.{column}"
        x, y = layout.places[name]
        right, floor = sides_of(state, setup, row, column)
        if row == options.board.rows - 1:
            floor = ansi.RIM
        left = sides_of(state, setup, row, column - 1)[0] if column else ansi.RIM
        ceiling = sides_of(state, setup, row - 1, column)[1] if row else ansi.RIM
        if ansi.UNKNOWN in (right, floor, left, ceiling):
            draw_sign(canvas, (x, y), cell_at(name, options), background=_FOG)
        if right == ansi.OPEN:
            canvas.box((x + 0.42, y - 0.2, x + 0.58, y + 0.2), PAPER, 0)
        if floor == ansi.OPEN:
            canvas.box((x - 0.2, y + 0.42, x + 0.2, y + 0.58), PAPER, 0)
        walls += [(right, (x + 0.5, y - 0.42), (x + 0.5, y + 0.42))]
        walls += [(floor, (x - 0.42, y + 0.5), (x + 0.42, y + 0.5))]
    for kind, start, end in walls:
        if kind in _WALL_COLOURS:
            canvas.line([start, end], 0.22, NIGHT)
            canvas.line([start, end], 0.14, _WALL_COLOURS[kind])


def _pawns(canvas: Canvas, layout: Layout, state: Mapping[str, Any]) -> None:
    cells = [pawn["cell"] for pawn in state["pawns"]]
    for seat in sorted(range(len(cells)), key=lambda seat: seat == state["player"]):
        (x, y), crowd = layout.places[cells[seat]], cells.count(cells[seat])
        angle = tau * (cells[:seat].count(cells[seat]) / crowd + 5 / 8)
        spread, radius = (0, 0.48) if crowd == 1 else (0.22 + 0.05 * crowd, 0.33)
        centre = x + spread * cos(angle), y + spread * sin(angle)
        moving = seat == state["player"] and not state["over"]
        canvas.pawn(centre, radius, seat, initials(state["pawns"][seat]["hero"]), moving=moving)


def _hero(canvas: Canvas, state: Mapping[str, Any], seat: int, left: float, y: float) -> None:
    pawn = state["pawns"][seat]
    moving = seat == state["player"] and not state["over"]
    canvas.pawn((left + 0.3, y), 0.27, seat, initials(pawn["hero"]), moving=moving)
    canvas.text((left + 0.8, y - 0.17), pawn["hero"].title(), 0.3, PAPER, "lm")
    canvas.icon("triangle", (left + 0.92, y + 0.17), 0.12, RED, PANEL)
    skips = f"  skips {pawn['skip']}" if pawn["skip"] else ""
    note = "  Mage" if seat in state["winners"] else skips
    canvas.text((left + 1.1, y + 0.17), f"{pawn['triangles']}{note}", 0.25, GOLD, "lm")
    talismans = [("", spirit, spirit in pawn["protections"]) for spirit in SPIRITS]
    talismans += [(power, "", power in pawn["powers"]) for power in POWERS]
    talismans += [("portrait", "", pawn["portrait"])]
    for at, (icon, spirit, held) in enumerate(talismans):
        centre = left + 2.6 + at * 0.39, y
        background = (SPIRIT_COLOURS[spirit] if spirit else GOLD) if held else NIGHT
        canvas.tile(centre, 0.36, background)
        if spirit:
            canvas.text(centre, initials(spirit), 0.21, "white" if held else _MISSING)
        else:
            canvas.icon(icon, centre, 0.14, INK if held else _MISSING, background)


def _panel(canvas: Canvas, panel: Box, state: Mapping[str, Any], options: MagiaOptions) -> None:
    left, top = panel.left + 0.3, panel.top
    canvas.text((left, top + 0.55), "Magia", 0.58, GOLD, "lm")
    canvas.text((left, top + 1.2), status(state, seat_names(options)), 0.34, PAPER, "lm")
    if not state["over"]:
        canvas.die((panel.right - 0.75, top + 0.75), 0.85, state["roll"])
        canvas.text((panel.right - 1.35, top + 0.6), roll_left(state), 0.28, MUTED, "rm")
    pitch = min(1.3, (panel.bottom - top - 2.2) / options.players)
    for seat in range(options.players):
        _hero(canvas, state, seat, left, top + 1.6 + (seat + 0.5) * pitch)
    needs = f"A Mage needs {options.protections} of 8 protections, {options.powers} of 4 powers"
    canvas.text((left, panel.bottom - 0.35), needs, 0.27, MUTED, "lm")


def draw(
    state: Mapping[str, Any], options: MagiaOptions, setup: Mapping[str, Any] | None
) -> Picture:
    """Draw what is known, and with a set-up its walls too."""
    canvas, layout = empty_board(options.board).copy(), layout_of(options.board)
    _labyrinth(canvas, layout, state, options, setup)
    _pawns(canvas, layout, state)
    _panel(canvas, layout.areas["panel"], state, options)
    return canvas.picture()
