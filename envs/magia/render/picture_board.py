"""The part of Magia's picture that never changes in a game: paths, signs and their key."""

from functools import lru_cache
from itertools import pairwise
from math import dist

from mazemage.common.drawing.canvas import GOLD, INK, MUTED, PANEL, PAPER, Canvas, Point
from mazemage.envs.magia.board import BLACK_SQUARE, MAIN, Board, Cell
from mazemage.envs.magia.constants import SPIRITS, Sign
from mazemage.envs.magia.render.layout import Layout, Link, layout_of
from mazemage.envs.magia.render.narration import initials

TILE = 0.86
_PIXELS, _LONGEST_SIDE = 42, 1800
_KEY_HEIGHT = 0.9
_ROAD, _BYWAY, _TURN, _LINE = "#8f88b8", "#565d96", "#43c47f", "#4da3ff"
_RED, _AMBER, _BLACK = "#c8373c", "#e8a91e", "#08080f"
_MAZE_FLOOR, _STONE, _SLATE, _FAINT = "#30365f", "#5c4a3c", "#3a3a4d", "#bdb49c"
SPIRIT_COLOURS = dict(
    zip(
        SPIRITS,
        ("#5f8296", "#7a4fc0", "#7d3f52", "#b04a9c", "#b23a48", "#3f4fb0", "#c2622a", "#4c8438"),
        strict=True,
    )
)
# Each sign's icon, its colour and its ground's.
_LOOKS = {
    Sign.GAIN: ("triangle", GOLD, PAPER),
    Sign.LOSE_ALL: ("lose_all", _RED, PAPER),
    Sign.ENVELOPE: ("envelope", _RED, PAPER),
    Sign.BLACK: ("triangle", _BLACK, PAPER),
    Sign.SPIRIT: ("spirit", PAPER, ""),
    Sign.PORTRAIT: ("portrait", "#8a6d3b", PAPER),
    Sign.PROTECT: ("shield", "#16806a", "#c8f0dc"),
    Sign.SKULL: ("skull", INK, PAPER),
    Sign.POWER: ("", INK, GOLD),
    Sign.TUNNEL: ("tunnel", "#5b46b5", "#ddd4ff"),
    Sign.LINE: ("line", "#1f6fd6", PAPER),
    Sign.ARROW: ("arrow", "#1f9d5b", PAPER),
    Sign.DIAMOND: ("gem", "white", "#19b5d6"),
}
_KEY = (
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
    canvas: Canvas, centre: Point, cell: Cell, side: float = TILE, ground: str = ""
) -> None:
    """Draw a cell with its sign, on the sign's own ground unless another is given."""
    (x, y), sign, words = centre, cell.sign, cell.words
    icon, colour, usual = _LOOKS.get(sign, ("", "", PAPER))
    ground = ground or usual or SPIRIT_COLOURS[words[0]]
    canvas.tile(centre, side, ground)
    if sign in (Sign.GAIN, Sign.BLACK):
        canvas.icon(
            icon,
            (x, y - 0.02 * side),
            0.42 * side,
            colour if sign == Sign.BLACK else _AMBER,
            ground,
        )
        ink = PAPER if sign == Sign.BLACK else INK
        canvas.text((x, y + 0.12 * side), str(words[0]), 0.38 * side, ink)
    elif sign in (Sign.ENVELOPE, Sign.SPIRIT, Sign.PORTRAIT):
        canvas.icon(icon, (x, y - 0.17 * side), 0.23 * side, colour, ground)
        label = " ".join(initials(str(word)) for word in words)
        canvas.text(
            (x, y + 0.27 * side), label, 0.32 * side, colour if sign == Sign.SPIRIT else INK
        )
    elif sign != Sign.BLANK:
        canvas.icon(icon or words[0], centre, 0.33 * side, colour, ground)


def _arrowhead(canvas: Canvas, tip: Point, behind: Point, size: float, colour: str) -> None:
    length = dist(tip, behind) or 1
    dx, dy = (tip[0] - behind[0]) / length * size, (tip[1] - behind[1]) / length * size
    x, y = tip[0] - dx, tip[1] - dy
    canvas.polygon([tip, (x - dy * 0.7, y + dx * 0.7), (x + dy * 0.7, y - dx * 0.7)], colour)


def _link(canvas: Canvas, link: Link) -> None:
    on_main = link.start.startswith(f"{MAIN}.") and link.kind != "turn"
    colour = _TURN if link.kind == "turn" else _ROAD if on_main else _BYWAY
    canvas.line(link.points, 0.3 if link.kind == "step" and len(link.points) == 2 else 0.12, colour)
    if len(link.points) > 2:
        (x0, y0), (x1, y1) = link.points[-2:]
        share = TILE / 2 / dist((x0, y0), (x1, y1))
        _arrowhead(canvas, (x1 + (x0 - x1) * share, y1 + (y0 - y1) * share), (x0, y0), 0.26, colour)


def _point_onward(canvas: Canvas, link: Link) -> None:
    """Show on a blank cell which way the path goes."""
    (x0, y0), (x1, y1) = link.points[0], link.points[:2][-1]
    share = 0.08 / (dist((x0, y0), (x1, y1)) or 1)
    dx, dy = (x1 - x0) * share, (y1 - y0) * share
    wings = [(x0 - dx + side * dy, y0 - dy - side * dx) for side in (-2, 2)]
    canvas.line([wings[0], (x0 + dx, y0 + dy), wings[1]], 0.06, _FAINT)


def _line(canvas: Canvas, layout: Layout, cell: Cell) -> None:
    """Underline a line's circle and the cells that it leads to."""
    first, last = cell.words
    places = [layout.places[cell.name]]
    places += [layout.places[f"{MAIN}.{at}"] for at in range(first, last + 1)]
    for (x0, y0), (x1, y1) in pairwise(places):
        if y0 == y1 and abs(x1 - x0) < 1.5:
            canvas.line([(x0, y0 + 0.58), (x1, y1 + 0.58)], 0.07, _LINE)
    for x, y in places:
        canvas.line([(x, y), (x, y + 0.58)], 0.07, _LINE)
        canvas.disc((x, y + 0.58), 0.08, _LINE)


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
        canvas.polygon([(left - 0.5, bottom), (apex[0], top), (right + 0.5, bottom)], _STONE)


def _key(canvas: Canvas, layout: Layout) -> None:
    widths = [canvas.text_width(meaning, 0.3) + 0.8 for _, _, meaning in _KEY]
    x, y = 0.4, layout.height + 0.25
    gap = (layout.width - 2 * x - sum(widths)) / (len(widths) - 1)
    for (sign, words, meaning), width in zip(_KEY, widths, strict=True):
        draw_sign(canvas, (x + 0.33, y), Cell("", sign, words, ()), 0.66)
        canvas.text((x + 0.8, y), meaning, 0.3, MUTED, "lm")
        x += width + gap


@lru_cache(maxsize=4)
def background(board: Board) -> Canvas:
    """Draw a board with nobody on it, and with nothing known of its labyrinth's walls."""
    layout = layout_of(board)
    width, height = layout.width, layout.height + _KEY_HEIGHT
    canvas = Canvas(width, height, min(_PIXELS, _LONGEST_SIDE / max(width, height)))
    _areas(canvas, layout)
    for link in sorted(layout.links, key=lambda link: link.kind == "turn"):
        _link(canvas, link)
    for cell in board.cells.values():
        if cell.sign == Sign.LINE:
            _line(canvas, layout, cell)
    for cell in board.cells.values():
        track, _, index = cell.name.partition(".")
        x, y = layout.places[cell.name]
        dull = track == BLACK_SQUARE and cell.sign == Sign.BLANK
        draw_sign(canvas, (x, y), cell, ground=_SLATE if dull else "")
        if track == MAIN and int(index) % 4 == 0:
            canvas.text((x - 0.4, y - 0.57), index, 0.22, MUTED, "lm")
    for link in layout.links:
        if link.start.count(".") == 1 and board.cells[board.numbers[link.start]].sign == Sign.BLANK:
            _point_onward(canvas, link)
    canvas.text(layout.places["start"], "start", 0.28, INK)
    _key(canvas, layout)
    return canvas
