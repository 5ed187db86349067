"""Magia as coloured text: the labyrinth, then each track from left to right."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mazemage.common.drawing import ansi
from mazemage.common.drawing.ansi import BOLD, DIM, REVERSE, SEAT_STYLES, paint
from mazemage.common.drawing.words import roll_left, status
from mazemage.envs.magia.board import MAIN, Board, Cell
from mazemage.envs.magia.constants import SPIRITS, START, Sign
from mazemage.envs.magia.options import MagiaOptions
from mazemage.envs.magia.render.layout import layout_of
from mazemage.envs.magia.render.narration import (
    cell_at,
    cell_name,
    initials,
    seat_names,
    track_name,
    with_spaces,
)
from mazemage.envs.magia.render.preview import sides_of

_LONGEST_ROW = 16
_CELL_WIDTH, _INDEX_WIDTH = 3, 4


class _Mark(NamedTuple):
    """How a sign is written."""

    form: str
    styles: tuple[str, ...]
    example: tuple[Any, ...]
    """What follows the sign's name, for the legend."""
    meaning: str


_MARKS = {
    Sign.BLANK: _Mark("·", (DIM,), (), "nothing"),
    Sign.GAIN: _Mark("▲{}", (ansi.RED,), (3,), "take 3 triangles"),
    Sign.LOSE_ALL: _Mark("x▲x", (ansi.RED,), (), "crossed out: lose all triangles"),
    Sign.ENVELOPE: _Mark("✉{}", (ansi.YELLOW,), (3,), "envelope: pay 3, or skip 3 turns"),
    Sign.BLACK: _Mark("■{}", (BOLD,), (8,), "pay 8, or go to the Black Square"),
    Sign.SPIRIT: _Mark("{}■{}", (ansi.MAGENTA,), ("ghost", 2), "a domain: if unprotected, as ■2"),
    Sign.PORTRAIT: _Mark("p{}", (), ("knight",), "portrait: that hero rolls again"),
    Sign.PROTECT: _Mark("(T)", (BOLD, ansi.GREEN), (), "take a protection talisman"),
    Sign.SKULL: _Mark(
        "✉☠", (BOLD, ansi.YELLOW), (), "skull: lose a protection; with none, the Black Square"
    ),
    Sign.POWER: _Mark("↑△{}", (BOLD, ansi.RED), ("ankh",), "take that power talisman"),
    Sign.TUNNEL: _Mark("(∩)", (BOLD,), (), "space tunnel to any main tunnel"),
    Sign.LINE: _Mark("●", (ansi.BLUE,), (), "move to any cell of its line"),
    Sign.ARROW: _Mark("↓{}", (ansi.GREEN,), ("lamp",), "a step from here may turn into that track"),
    Sign.DIAMOND: _Mark("<◆>", (BOLD, ansi.RED), (), "become a Mage, with all that is required"),
}


def _mark(sign: Sign, words: tuple[Any, ...], *styles: str) -> str:
    short = (initials(with_spaces(word)) if isinstance(word, str) else word for word in words)
    return paint(_MARKS[sign].form.format(*short), *styles or _MARKS[sign].styles)


LEGEND = (
    f"{paint('@Kn', BOLD, REVERSE, ansi.RED)} a hero (Kn+ with others)",
    *(f"{_mark(sign, mark.example)} {mark.meaning}" for sign, mark in _MARKS.items()),
    f"{ansi.edge(ansi.WALL, 3)} a wall",
    f"{ansi.edge(ansi.UNKNOWN, 3)} not yet seen",
    f"{ansi.edge(ansi.UNFOUND, 3)} a revealed wall that nobody saw",
    *(f"{initials(spirit)} {with_spaces(spirit)}" for spirit in SPIRITS),
)


def _pawn_or_sign(cell: Cell, state: Mapping[str, Any], board: Board) -> str:
    here = [seat for seat, pawn in enumerate(state["pawns"]) if pawn["cell"] == cell.name]
    if not here:
        light_blue = [ansi.CYAN] if layout_of(board).leads_to_pyramid(cell) else []
        return _mark(cell.sign, cell.words, *light_blue)
    seat = state["player"] if state["player"] in here else here[0]
    hero = initials(state["pawns"][seat]["hero"])
    return paint(f"{hero}+" if here[1:] else f"@{hero}", BOLD, REVERSE, SEAT_STYLES[seat])


def _cell(name: str, state: Mapping[str, Any], options: MagiaOptions) -> str:
    return ansi.padded(_pawn_or_sign(cell_at(name, options), state, options.board), _CELL_WIDTH)


def _labyrinth(
    state: Mapping[str, Any], options: MagiaOptions, setup: Mapping[str, Any] | None
) -> list[str]:
    board, entry = options.board, options.board.labyrinth.entry_row
    cells, sides, floors = [], [], []
    for row in range(board.rows):
        names = [f"labyrinth.{row}.{column}" for column in range(board.columns)]
        kinds = [sides_of(state, setup, row, column) for column in range(board.columns)]
        cells.append([_cell(name, state, options) for name in names])
        sides.append([ansi.OPEN if row == entry else ansi.RIM, *(right for right, _ in kinds)])
        floors.append([floor for _, floor in kinds])
    lines = ansi.maze(cells, sides, floors[:-1])
    start = _cell("start", state, options) + "→"
    return [(start if at == 2 * entry + 1 else "    ") + line for at, line in enumerate(lines)]


def _column_widths(cells: list[Cell], width: int) -> list[int]:
    """Give the widths of as many columns as fit. They follow the signs, so pawns move nothing."""
    sizes = [max(_CELL_WIDTH, ansi.width_of(_mark(cell.sign, cell.words))) for cell in cells]
    for count in range(min(_LONGEST_ROW, len(cells)), 1, -1):
        widths = [max(sizes[column::count]) for column in range(count)]
        if _INDEX_WIDTH + sum(widths) + count - 1 <= width:
            return widths
    return [max(sizes)]


def _line_gaps(cells: list[Cell]) -> set[int]:
    """Give the main path's cells after which a light blue line runs on to the next."""
    gaps: set[int] = set()
    for index, cell in enumerate(cells):
        if cell.sign == Sign.LINE:
            first, last = cell.words
            gaps.update(range(index if first == index + 1 else first, last))
    return gaps


def _main_path(state: Mapping[str, Any], options: MagiaOptions, width: int) -> list[str]:
    cells = [cell for cell in options.board.cells.values() if cell.track == MAIN]
    widths, line_gaps = _column_widths(cells, width), _line_gaps(cells)
    lines = []
    for first in range(0, len(cells), len(widths)):
        row = cells[first : first + len(widths)]
        marks = [_pawn_or_sign(cell, state, options.board) for cell in row]
        text = paint(f"{first:>{_INDEX_WIDTH - 1}} ", DIM)
        for column, mark in enumerate(marks[:-1]):
            gap = widths[column] + 1 - ansi.width_of(mark)
            text += mark + (
                paint("─" * gap, ansi.CYAN) if first + column in line_gaps else " " * gap
            )
        lines.append(text + marks[-1])
    return lines


def _tracks(state: Mapping[str, Any], options: MagiaOptions, width: int) -> list[str]:
    board, lines, side_tracks = options.board, _main_path(state, options, width), []
    for name, track in board.tracks.items():
        then = cell_name(board.cells[board.number_after(track.then)].name).removeprefix("cell ")
        onward = [] if track.then == f"{name}.0" else [paint(f"→{then}", DIM)]
        if name == MAIN:
            lines += onward
            continue
        cells = [_cell(f"{name}.{at}", state, options) for at in range(len(track.cells))]
        pieces = [paint(track_name(name).ljust(8), DIM), *cells, *onward]
        side_tracks += ansi.pack_lines(pieces, width, " ")
    return lines + ansi.pack_lines(side_tracks, width)


def _hero(seat: int, state: Mapping[str, Any], name: str, width: int) -> list[str]:
    pawn, required = state["pawns"][seat], state["required"]
    pieces = [
        paint(name.ljust(8), BOLD, SEAT_STYLES[seat]),
        "a Mage" if seat in state["winners"] else cell_name(pawn["cell"]),
        _mark(Sign.GAIN, (pawn["triangles"],)),
    ]
    for mark, kind, style in (("(T)", "protections", ansi.GREEN), ("↑△", "powers", ansi.RED)):
        held = "".join(map(initials, pawn[kind]))
        pieces.append(paint(f"{mark}{len(pawn[kind])}/{required[kind]} {held}".strip(), style))
    pieces += ["portrait"] * pawn["portrait"] + [f"skips {pawn['skip']}"] * bool(pawn["skip"])
    first, *rest = ansi.pack_lines(pieces, width - 2)
    return [first, *(f"  {line}" for line in rest)]


def draw(
    state: Mapping[str, Any],
    options: MagiaOptions,
    setup: Mapping[str, Any] | None,
    width: int = ansi.USUAL_WIDTH,
    *,
    brief: bool = False,
) -> str:
    """Draw what is known, and with a set-up its walls too.

    The labyrinth is left out once all have left it. `brief` shows only the mover's part.
    """
    names = seat_names(options)
    inside = [options.board.numbers[pawn["cell"]] <= START for pawn in state["pawns"]]
    lines = ansi.pack_lines(
        filter(None, [paint(status(state, names), BOLD), roll_left(state)]), width
    )
    if inside[state["player"]] or setup or (any(inside) and not brief):
        lines += _labyrinth(state, options, setup)
    if not (brief and inside[state["player"]]):
        lines += _tracks(state, options, width)
    for seat, name in enumerate(names):
        lines += _hero(seat, state, name, width)
    return "\n".join(lines)
