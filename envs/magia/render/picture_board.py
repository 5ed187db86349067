"""The part of Magia's picture that never changes in a game: paths, signs and their legend."""

from functools import lru_cache
from itertools import pairwise
from math import dist
from typing import NamedTuple

from mazemage.common.drawing.canvas import GOLD, INK, MUTED, PANEL, PAPER, Canvas, Point
from mazemage.envs.magia.board import BLACK_SQUARE, MAIN, Board, Cell
from mazemage.envs.magia.constants import SPIRITS, Sign
from mazemage.envs.magia.render.layout import Layout, Link, layout_of
from mazemage.envs.magia.render.narration import initials, with_spaces

TILE = 0.86
_PIXELS, _LONGEST_SIDE = 42, 1800
_LEGEND_HEIGHT = 0.9
_MAIN_PATH, _SIDE_PATH = "#8f88b8", "#565d96"
RED, _BLACK, _GREEN, _BLUE, _LIGHT_BLUE = "#dc2f2f", "#08080f", "#2fa83c", "#1f55d6", "#6fd0fb"
_MAZE_FLOOR, _PYRAMID, _DARK_CELL, _CHEVRON = "#30365f", "#5c4a3c", "#3a3a4d", "#bdb49c"
_TEAL, _TAN = "#0f8a78", "#d9a866"
SPIRIT_COLOURS = dict(
    zip(
        SPIRITS,
        ("#7593ab", "#8d68d6", "#8a8794", "#c15fae", "#d0557a", "#6577d9", "#dc7a3a", "#5f9e4f"),
        strict=True,
    )
)


class _Look(NamedTuple):
    """A sign's main icon. Its radius is a share of the cell's side."""

    icon: str
    colour: str
    radius: float
    background: str = PAPER
    number: tuple[str, float] | None = None
    """Its number's colour, and how far below the centre that stands, as a share of the side."""


_LOOKS = {
    Sign.GAIN: _Look("triangle", RED, 0.42, number=("white", 0.13)),
    Sign.LOSE_ALL: _Look("triangle", RED, 0.38),
    Sign.ENVELOPE: _Look("envelope", "white", 0.42, _TAN, (INK, 0.12)),
    Sign.BLACK: _Look("square", _BLACK, 0.34, number=("white", 0)),
    Sign.SPIRIT: _Look("square", _BLACK, 0.31, number=("white", 0)),
    Sign.PROTECT: _Look("letter_t", _TEAL, 0.39, "#d6f5e8"),
    Sign.SKULL: _Look("envelope", "white", 0.42, _TAN),
    Sign.POWER: _Look("power_arrow", RED, 0.42, "#fff3bd"),
    Sign.TUNNEL: _Look("tunnel", "#5b46b5", 0.33, "#ddd4ff"),
    Sign.LINE: _Look("circle", _BLUE, 0.35),
    Sign.ARROW: _Look("arrow", _GREEN, 0.36),
    Sign.DIAMOND: _Look("rhombus", RED, 0.42, "#fff3bd"),
}
_LEGEND = (
    (Sign.GAIN, (3,), "gain"),
    (Sign.LOSE_ALL, (), "lose all"),
    (Sign.ENVELOPE, (2,), "pay or skip"),
    (Sign.BLACK, (8,), "pay or exile"),
    (Sign.SPIRIT, ("ghost", 1), "spirit"),
    (Sign.PROTECT, (), "protection"),
    (Sign.SKULL, (), "lose one"),
    (Sign.POWER, ("ankh",), "power"),
    (Sign.PORTRAIT, ("knight",), "roll again"),
    (Sign.TUNNEL, (), "tunnel"),
    (Sign.LINE, (), "line"),
    (Sign.DIAMOND, (), "goal"),
)


def draw_sign(
    canvas: Canvas,
    centre: Point,
    cell: Cell,
    side: float = TILE,
    *,
    background: str = "",
    colour: str = "",
) -> None:
    """Draw a cell with its sign. `background` and `colour` replace the sign's own."""
    (x, y), sign, words = centre, cell.sign, cell.words
    look = _LOOKS.get(sign)
    if sign == Sign.SPIRIT:
        background = SPIRIT_COLOURS[words[0]]
    background = background or (look.background if look else PAPER)
    canvas.tile(centre, side, background)
    if look:
        cut_out = "white" if sign in (Sign.POWER, Sign.PROTECT) else background
        canvas.icon(look.icon, centre, look.radius * side, colour or look.colour, cut_out)
    if look and look.number:
        number_colour, drop = look.number
        size = 0.34 if sign == Sign.GAIN and words[-1] > 9 else 0.44
        canvas.text((x, y + drop * side), str(words[-1]), size * side, number_colour)
    elif sign == Sign.LOSE_ALL:
        canvas.icon("cross", centre, 0.38 * side, _BLACK, background)
    elif sign == Sign.SKULL:
        canvas.icon("skull", (x, y + 0.02 * side), 0.25 * side, _BLACK, "white")
    elif sign == Sign.PORTRAIT:
        canvas.icon("portrait", (x, y - 0.17 * side), 0.23 * side, "#8a6d3b", background)
        canvas.text((x, y + 0.27 * side), initials(words[0]), 0.32 * side, INK)
    elif sign == Sign.POWER:
        corner = x + 0.34 * side, y + 0.34 * side
        canvas.disc(corner, 0.25 * side, INK)
        canvas.icon(words[0], corner, 0.18 * side, GOLD, INK)


def _arrowhead(canvas: Canvas, tip: Point, behind: Point, size: float, colour: str) -> None:
    length = dist(tip, behind) or 1
    dx, dy = (tip[0] - behind[0]) / length * size, (tip[1] - behind[1]) / length * size
    x, y = tip[0] - dx, tip[1] - dy
    canvas.polygon([tip, (x - dy * 0.7, y + dx * 0.7), (x + dy * 0.7, y - dx * 0.7)], colour)


def _link(canvas: Canvas, layout: Layout, link: Link) -> None:
    on_main = link.start.startswith(f"{MAIN}.") and link.kind != "turn"
    colour = _MAIN_PATH if on_main else _SIDE_PATH
    if link.kind == "turn":
        colour = _LIGHT_BLUE if link.end == f"{layout.pyramid}.0" else _GREEN
    canvas.line(link.points, 0.3 if link.kind == "step" and len(link.points) == 2 else 0.12, colour)
    if len(link.points) > 2:
        (x0, y0), (x1, y1) = link.points[-2:]
        share = TILE / 2 / dist((x0, y0), (x1, y1))
        _arrowhead(canvas, (x1 + (x0 - x1) * share, y1 + (y0 - y1) * share), (x0, y0), 0.26, colour)


def _chevron(canvas: Canvas, link: Link) -> None:
    """Show on a blank cell which way the path goes."""
    (x0, y0), (x1, y1) = link.points[0], link.points[:2][-1]
    share = 0.08 / (dist((x0, y0), (x1, y1)) or 1)
    dx, dy = (x1 - x0) * share, (y1 - y0) * share
    wings = [(x0 - dx + side * dy, y0 - dy - side * dx) for side in (-2, 2)]
    canvas.line([wings[0], (x0 + dx, y0 + dy), wings[1]], 0.06, _CHEVRON)


def _line(canvas: Canvas, layout: Layout, cell: Cell) -> None:
    """Underline a line's circle and the cells that it leads to."""
    first, last = cell.words
    places = [layout.places[cell.name]]
    places += [layout.places[f"{MAIN}.{at}"] for at in range(first, last + 1)]
    for (x0, y0), (x1, y1) in pairwise(places):
        if y0 == y1 and abs(x1 - x0) < 1.5:
            canvas.line([(x0, y0 + 0.58), (x1, y1 + 0.58)], 0.07, _LIGHT_BLUE)
    for x, y in places:
        canvas.line([(x, y), (x, y + 0.58)], 0.07, _LIGHT_BLUE)
        canvas.disc((x, y + 0.58), 0.08, _LIGHT_BLUE)


def _areas(canvas: Canvas, layout: Layout) -> None:
    canvas.box(layout.areas["panel"], PANEL, 0.25)
    left, top, right, bottom = layout.areas["labyrinth"]
    canvas.box((left - 0.1, top - 0.1, right + 0.1, bottom + 0.1), _MAZE_FLOOR, 0.2)
    if ring := layout.tracks.get(BLACK_SQUARE):
        left, top, right, bottom = ring
        canvas.box((left - 0.15, top - 0.15, right + 0.15, bottom + 0.15), _BLACK, 0.25)
        if right - left > 3.5:
            for word, down in (("Black", -0.22), ("Square", 0.22)):
                canvas.text(((left + right) / 2, (top + bottom) / 2 + down), word, 0.38, MUTED)
    if layout.pyramid:
        left, top, right, bottom = layout.tracks[layout.pyramid]
        steps = [at for name, at in layout.places.items() if name.startswith(f"{layout.pyramid}.")]
        apex = min(steps, key=lambda place: place[1])
        canvas.polygon([(left - 0.5, bottom), (apex[0], top), (right + 0.5, bottom)], _PYRAMID)


def _domains(canvas: Canvas, layout: Layout) -> None:
    """Join each spirit's cells in one colour, under its name."""
    for spirit, (left, top, right, bottom) in layout.domains:
        colour, name = SPIRIT_COLOURS[spirit], with_spaces(spirit).capitalize()
        if canvas.text_width(name, 0.27) + 0.3 > right - left:
            name = initials(spirit)
        middle, half = (left + right) / 2, canvas.text_width(name, 0.27) / 2 + 0.14
        canvas.box((left + 0.04, top + 0.04, right - 0.04, bottom - 0.04), colour, 0.16)
        canvas.box((middle - half, top - 0.28, middle + half, top + 0.2), colour)
        canvas.text((middle, top - 0.1), name, 0.27, "white")


def _legend(canvas: Canvas, layout: Layout) -> None:
    widths = [canvas.text_width(meaning, 0.3) + 0.8 for _, _, meaning in _LEGEND]
    x, y = 0.4, layout.height + 0.25
    gap = (layout.width - 2 * x - sum(widths)) / (len(widths) - 1)
    for (sign, words, meaning), width in zip(_LEGEND, widths, strict=True):
        draw_sign(canvas, (x + 0.33, y), Cell("", sign, words, ()), 0.66)
        canvas.text((x + 0.8, y), meaning, 0.3, MUTED, "lm")
        x += width + gap


@lru_cache(maxsize=4)
def empty_board(board: Board) -> Canvas:
    """Draw a board with nobody on it, and with nothing known of its labyrinth's walls."""
    layout = layout_of(board)
    width, height = layout.width, layout.height + _LEGEND_HEIGHT
    canvas = Canvas(width, height, min(_PIXELS, _LONGEST_SIDE / max(width, height)))
    _areas(canvas, layout)
    for link in sorted(layout.links, key=lambda link: link.kind == "turn"):
        _link(canvas, layout, link)
    for cell in board.cells.values():
        if cell.sign == Sign.LINE:
            _line(canvas, layout, cell)
    _domains(canvas, layout)
    for cell in board.cells.values():
        track, _, index = cell.name.partition(".")
        x, y = layout.places[cell.name]
        is_dark = track == BLACK_SQUARE and cell.sign == Sign.BLANK
        if layout.leads_to_pyramid(cell):
            draw_sign(canvas, (x, y), cell, background=_SIDE_PATH, colour=_LIGHT_BLUE)
        else:
            draw_sign(canvas, (x, y), cell, background=_DARK_CELL if is_dark else "")
        if track == MAIN and int(index) % 4 == 0 and cell.sign != Sign.SPIRIT:
            canvas.text((x - 0.4, y - 0.57), index, 0.22, MUTED, "lm")
    for link in layout.links:
        if link.start.count(".") == 1 and board.cells[board.numbers[link.start]].sign == Sign.BLANK:
            _chevron(canvas, link)
    canvas.text(layout.places["start"], "start", 0.28, INK)
    _legend(canvas, layout)
    return canvas
