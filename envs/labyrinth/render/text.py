"""The Labyrinth as coloured text."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any

from mazemage.common.drawing import ansi
from mazemage.common.drawing.ansi import BOLD, DIM, REVERSE, SEAT_STYLES, paint
from mazemage.common.drawing.words import roll_left, status
from mazemage.envs.labyrinth.options import LabyrinthOptions
from mazemage.envs.labyrinth.render.narration import cell_name, seat_names
from mazemage.envs.labyrinth.render.symbols import symbols

_TARGET = paint("★", BOLD, ansi.CYAN)
_TALLEST_BRIEF = 7
"""The largest size that fits a terminal of 24 lines in full, above the log and the menu."""
_MOST_DOTS = 24
_FLOORS = {
    ansi.WALL: paint("_", BOLD, ansi.YELLOW),
    ansi.UNKNOWN: paint(".", DIM),
    ansi.UNFOUND: paint("=", ansi.MAGENTA),
    ansi.OPEN: " ",
}
LEGEND = (
    f"{paint(' R ', BOLD, REVERSE, ansi.RED)} a wizard",
    f"{paint('r', ansi.RED)} its home",
    f"{_TARGET} the target",
    f"{ansi.edge(ansi.WALL, 3)} a wall that was found",
    f"{ansi.edge(ansi.UNKNOWN, 3)} an edge not yet tried (a gap is known to be open)",
    f"{ansi.edge(ansi.UNFOUND, 3)} a revealed wall that nobody found",
)


def _cell(cell: int, state: Mapping[str, Any], names: list[str], width: int) -> str:
    here = [seat for seat, at in enumerate(state["positions"]) if at == cell]
    if here:
        seat = state["player"] if state["player"] in here else here[0]
        letters = "".join(names[each][0] for each in (here if width > 1 else [seat]))
        return paint(letters.center(width), BOLD, REVERSE, SEAT_STYLES[seat])
    margin = " " * (width // 2)
    if cell in state["homes"]:
        seat = state["homes"].index(cell)
        return paint(f"{margin}{names[seat][0].lower()}{margin}", SEAT_STYLES[seat])
    return margin + (_TARGET if cell == state["target"] else " ") + margin


def _board(
    size: int, state: Mapping[str, Any], names: list[str], walls: list[list[int]], *, low: bool
) -> list[str]:
    """Draw the maze. A `low` one has no lines between the rows: each cell shows its own floor."""

    def kind(*edge: int) -> str:
        if list(edge) in state["known_walls"]:
            return ansi.WALL
        if list(edge) in walls:
            return ansi.UNFOUND
        is_open = list(edge) in state["known_open"] or edge[1] >= size * size
        return ansi.OPEN if is_open else ansi.UNKNOWN

    def inside(cell: int) -> str:
        floor = _FLOORS[kind(cell, cell + size)] if low else ""
        return floor + _cell(cell, state, names, 1 if low else 3) + floor

    rows = [range(first, first + size) for first in range(0, size * size, size)]
    lines = ansi.maze(
        [[inside(cell) for cell in row] for row in rows],
        [[ansi.RIM, *(kind(cell, cell + 1) for cell in row[:-1]), ansi.RIM] for row in rows],
        [] if low else [[kind(cell, cell + size) for cell in row] for row in rows[:-1]],
    )
    digits = len(str(size))
    labels = [" " * (digits + 1)] * len(lines)
    labels[1 : -1 : 1 if low else 2] = [paint(f"{row + 1:{digits}} ", DIM) for row in range(size)]
    letters = paint("   ".join(ascii_lowercase[:size]), DIM)
    return [f"{labels[0]}  {letters}", *map(str.__add__, labels, lines)]


def draw(
    state: Mapping[str, Any],
    options: LabyrinthOptions,
    setup: Mapping[str, Any] | None,
    width: int = ansi.USUAL_WIDTH,
    *,
    brief: bool = False,
) -> str:
    """Draw what is known, and with a set-up its walls too. `brief` takes fewer lines."""
    names, target, size = seat_names(options), state["target"], options.size
    panel = ["", paint(status(state, names), BOLD), roll_left(state), ""]
    for seat, tokens in enumerate(state["tokens"]):
        held = paint("●" * tokens, SEAT_STYLES[seat]) + "○" * (options.tokens_to_win - tokens)
        is_short = options.tokens_to_win <= _MOST_DOTS
        count = f"{held} {tokens}" if is_short else f"{tokens} of {options.tokens_to_win}"
        panel.append(f"{paint(names[seat].ljust(6), BOLD, SEAT_STYLES[seat])} {count}")
    panel.append("")
    if target is not None:
        panel.append(f"{_TARGET} the {symbols(size)[target]} on {cell_name(size, target)}")
    if not brief:
        panel.append(f"{len(state['known_walls'])} of {state['wall_count']} walls found")
    if low := brief and size > _TALLEST_BRIEF:
        panel += [
            "",
            "Below a cell:",
            f"{_FLOORS[ansi.WALL]} wall, {_FLOORS[ansi.UNKNOWN]} untried",
        ]
    board = _board(size, state, names, setup["walls"] if setup else [], low=low)
    return "\n".join(ansi.beside(board, panel, width))
