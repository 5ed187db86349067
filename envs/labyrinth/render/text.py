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
LEGEND = (
    f"{paint(' R ', BOLD, REVERSE, ansi.RED)} a wizard",
    f"{paint('r', ansi.RED)} its home",
    f"{_TARGET} the target",
    f"{ansi.edge(ansi.WALL, 3)} a wall that was found",
    f"{ansi.edge(ansi.UNKNOWN, 3)} an edge not yet tried (a gap is known to be open)",
    f"{ansi.edge(ansi.UNFOUND, 3)} a revealed wall that nobody found",
)


def _cell(cell: int, state: Mapping[str, Any], names: list[str]) -> str:
    here = [seat for seat, at in enumerate(state["positions"]) if at == cell]
    if here:
        letters = "".join(names[seat][0] for seat in here)
        seat = state["player"] if state["player"] in here else here[0]
        return paint(letters.center(3), BOLD, REVERSE, SEAT_STYLES[seat])
    if cell in state["homes"]:
        seat = state["homes"].index(cell)
        return paint(f" {names[seat][0].lower()} ", SEAT_STYLES[seat])
    return f" {_TARGET} " if cell == state["target"] else "   "


def _board(
    size: int, state: Mapping[str, Any], names: list[str], walls: list[list[int]]
) -> list[str]:
    def kind(*edge: int) -> str:
        if list(edge) in state["known_walls"]:
            return ansi.WALL
        if list(edge) in walls:
            return ansi.UNFOUND
        return ansi.OPEN if list(edge) in state["known_open"] else ansi.UNKNOWN

    rows = [range(first, first + size) for first in range(0, size * size, size)]
    lines = ansi.maze(
        [[_cell(cell, state, names) for cell in row] for row in rows],
        [[ansi.RIM, *(kind(cell, cell + 1) for cell in row[:-1]), ansi.RIM] for row in rows],
        [[kind(cell, cell + size) for cell in row] for row in rows[:-1]],
    )
    digits = len(str(size))
    margin = " " * (digits + 1)
    labels = [
        paint(f"{at // 2 + 1:{digits}} ", DIM) if at % 2 else margin for at in range(len(lines))
    ]
    letters = paint("   ".join(ascii_lowercase[:size]), DIM)
    return [f"{margin}  {letters}", *map(str.__add__, labels, lines)]


def draw(
    state: Mapping[str, Any],
    options: LabyrinthOptions,
    setup: Mapping[str, Any] | None,
    width: int = ansi.USUAL_WIDTH,
    *,
    brief: bool = False,
) -> str:
    """Draw what is known, and with a set-up its walls too. `brief` leaves out the wall count."""
    names, target, size = seat_names(options), state["target"], options.size
    panel = ["", paint(status(state, names), BOLD), roll_left(state), ""]
    for seat, tokens in enumerate(state["tokens"]):
        held = paint("●" * tokens, SEAT_STYLES[seat]) + "○" * (options.tokens_to_win - tokens)
        panel.append(f"{paint(names[seat].ljust(6), BOLD, SEAT_STYLES[seat])} {held} {tokens}")
    panel.append("")
    if target is not None:
        panel.append(f"{_TARGET} the {symbols(size)[target]} on {cell_name(size, target)}")
    if not brief:
        panel.append(f"{len(state['known_walls'])} of {state['wall_count']} walls found")
    board = _board(size, state, names, setup["walls"] if setup else [])
    return "\n".join(ansi.beside(board, panel, width))
