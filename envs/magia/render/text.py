"""Magia as coloured text: the labyrinth, then each track from left to right."""

from collections.abc import Mapping
from typing import Any

from mazemage.common.drawing import ansi
from mazemage.common.drawing.ansi import BOLD, DIM, REVERSE, SEAT_STYLES, paint
from mazemage.common.drawing.words import roll_left, status
from mazemage.envs.magia.board import MAIN, Cell
from mazemage.envs.magia.constants import SPIRITS, START, Sign
from mazemage.envs.magia.options import MagiaOptions
from mazemage.envs.magia.render.narration import (
    cell_at,
    cell_name,
    initials,
    seat_names,
    spoken,
    track_name,
)
from mazemage.envs.magia.render.sides import sides_of

_LONGEST_ROW = 16
# Each sign's mark, its styles, an example of what follows its name, and its meaning.
_MARKS: dict[Sign, tuple[str, tuple[str, ...], tuple[Any, ...], str]] = {
    Sign.BLANK: ("·", (DIM,), (), "nothing"),
    Sign.GAIN: ("+{}", (ansi.YELLOW,), (3,), "take 3 triangles"),
    Sign.LOSE_ALL: ("=0", (ansi.RED,), (), "lose all triangles"),
    Sign.ENVELOPE: ("e{}", (ansi.RED,), (3,), "pay 3, or skip 3 turns"),
    Sign.BLACK: ("■{}", (BOLD, ansi.RED), (8,), "pay 8, or go to the Black Square"),
    Sign.SPIRIT: ("{}{}", (ansi.MAGENTA,), ("ghost", 2), "a spirit: if unprotected, as ■2"),
    Sign.PORTRAIT: ("p{}", (), ("knight",), "that hero rolls again"),
    Sign.PROTECT: ("(+)", (BOLD, ansi.GREEN), (), "take a protection"),
    Sign.SKULL: ("x_x", (BOLD, ansi.RED), (), "lose a protection; with none, the Black Square"),
    Sign.POWER: ("★{}", (BOLD, ansi.CYAN), ("ankh",), "take that power"),
    Sign.TUNNEL: ("(T)", (BOLD, ansi.BLUE), (), "a tunnel to any main tunnel"),
    Sign.LINE: ("~~>", (ansi.BLUE,), (), "move to any cell of the line"),
    Sign.ARROW: ("↓{}", (ansi.GREEN,), ("lamp",), "a step from here may turn into that track"),
    Sign.DIAMOND: ("<◆>", (BOLD, ansi.CYAN), (), "become a Mage, with all that is required"),
}


def _mark(sign: Sign, words: tuple[Any, ...]) -> str:
    form, styles, _, _ = _MARKS[sign]
    short = (initials(spoken(word)) if isinstance(word, str) else word for word in words)
    return paint(form.format(*short), *styles)


LEGEND = (
    f"{paint('@Kn', BOLD, REVERSE, ansi.RED)} a hero (Kn+ with others)",
    *(f"{_mark(sign, words)} {meaning}" for sign, (_, _, words, meaning) in _MARKS.items()),
    f"{ansi.edge(ansi.WALL, 3)} a wall",
    f"{ansi.edge(ansi.UNKNOWN, 3)} not yet seen",
    f"{ansi.edge(ansi.UNFOUND, 3)} a revealed wall that nobody saw",
    *(f"{initials(spirit)} {spoken(spirit)}" for spirit in SPIRITS),
)


def _cell(cell: Cell, state: Mapping[str, Any]) -> str:
    here = [seat for seat, pawn in enumerate(state["pawns"]) if pawn["cell"] == cell.name]
    if not here:
        return ansi.padded(_mark(cell.sign, cell.words), 3)
    seat = state["player"] if state["player"] in here else here[0]
    hero = initials(state["pawns"][seat]["hero"])
    return paint(f"{hero}+" if here[1:] else f"@{hero}", BOLD, REVERSE, SEAT_STYLES[seat])


def _labyrinth(
    state: Mapping[str, Any], options: MagiaOptions, setup: Mapping[str, Any] | None
) -> list[str]:
    board, entry = options.board, options.board.labyrinth.entry_row
    cells, sides, floors = [], [], []
    for row in range(board.rows):
        names = [f"labyrinth.{row}.{column}" for column in range(board.columns)]
        kinds = [sides_of(state, setup, row, column) for column in range(board.columns)]
        cells.append([_cell(cell_at(name, options), state) for name in names])
        sides.append([ansi.OPEN if row == entry else ansi.RIM, *(right for right, _ in kinds)])
        floors.append([floor for _, floor in kinds])
    lines = ansi.maze(cells, sides, floors[:-1])
    start = _cell(board.cells[START], state) + "→"
    return [(start if at == 2 * entry + 1 else "    ") + line for at, line in enumerate(lines)]


def _track(name: str, state: Mapping[str, Any], options: MagiaOptions) -> list[str]:
    count = len(options.board.tracks[name].cells)
    return [_cell(cell_at(f"{name}.{at}", options), state) for at in range(count)]


def _tracks(state: Mapping[str, Any], options: MagiaOptions, width: int) -> list[str]:
    board = options.board
    main = _track(MAIN, state, options)
    pitch = max(map(ansi.width_of, main)) + 1
    across = max(1, min(_LONGEST_ROW, (width - 4) // pitch))
    lines = [
        paint(f"{first:>3} ", DIM)
        + "".join(ansi.padded(cell, pitch) for cell in main[first : first + across]).rstrip()
        for first in range(0, len(main), across)
    ]
    pockets = []
    for name, track in board.tracks.items():
        then = cell_name(board.cells[board.number_after(track.then)].name).removeprefix("cell ")
        onward = [] if track.then == f"{name}.0" else [paint(f"→{then}", DIM)]
        if name != MAIN:
            pieces = [paint(track_name(name).ljust(8), DIM), *_track(name, state, options)]
            pockets += ansi.flowed(pieces + onward, width, " ")
        elif onward:
            lines += onward
    return lines + ansi.flowed(pockets, width)


def _hero(seat: int, state: Mapping[str, Any], name: str, width: int) -> list[str]:
    pawn, required = state["pawns"][seat], state["required"]
    pieces = [
        paint(name.ljust(8), BOLD, SEAT_STYLES[seat]),
        "a Mage" if seat in state["winners"] else cell_name(pawn["cell"]),
        paint(f"{pawn['triangles']} tri", ansi.YELLOW),
    ]
    for mark, kind, style in (("(+)", "protections", ansi.GREEN), ("★", "powers", ansi.CYAN)):
        held = "".join(map(initials, pawn[kind]))
        pieces.append(paint(f"{mark}{len(pawn[kind])}/{required[kind]} {held}".strip(), style))
    pieces += ["portrait"] * pawn["portrait"] + [f"skips {pawn['skip']}"] * bool(pawn["skip"])
    first, *rest = ansi.flowed(pieces, width - 2)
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
    lines = ansi.flowed(filter(None, [paint(status(state, names), BOLD), roll_left(state)]), width)
    if inside[state["player"]] or setup or (any(inside) and not brief):
        lines += _labyrinth(state, options, setup)
    if not (brief and inside[state["player"]]):
        lines += _tracks(state, options, width)
    for seat, name in enumerate(names):
        lines += _hero(seat, state, name, width)
    return "\n".join(lines)
