"""Checks that a game on a board can always go on, and can be won."""

from collections.abc import Callable, Iterable

from mazemage.envs.files.errors import Place
from mazemage.envs.magia.board import BLACK_SQUARE, Board
from mazemage.envs.magia.routes import Routes
from mazemage.envs.magia.terms import HEROES, POWERS, Sign

_EXILING = (Sign.BLACK, Sign.SPIRIT, Sign.SKULL)
_TRACKS: Place = ("tracks",)


def _closure(starts: Iterable[int], following: Callable[[int], Iterable[int]]) -> set[int]:
    found, waiting = set(), list(starts)
    while waiting:
        if (cell := waiting.pop()) not in found:
            found.add(cell)
            waiting += following(cell)
    return found


def _check_turns_end(board: Board, routes: Routes) -> None:
    def by_line(cell: int) -> list[int]:
        return routes.jumps(cell) if routes.signs[cell] == Sign.LINE else []

    for cell in routes.track_cells:
        if cell in _closure(by_line(cell), by_line):
            cause = "this line leads back to itself, so a turn might never end. Move one of them."
            raise board.refuse(cause, board.cells[cell].place)
    for hero in HEROES:
        again = {each for each, cell in board.cells.items() if cell.text == f"portrait {hero}"}
        while ending := {
            cell
            for cell in again
            if not all(_closure(ends, by_line) & again for ends in routes.landings[cell])
        }:
            again -= ending
        if again:
            cause = f"from here the {hero} could roll again for ever. Remove a portrait."
            raise board.refuse(cause, board.cells[min(again)].place)


def check_playable(board: Board, routes: Routes, protections: int, powers: int) -> None:
    """Refuse a board with a trap, an endless turn, or a needed sign out of reach."""
    _check_turns_end(board, routes)
    onward = {
        cell: set(routes.jumps(cell)).union(*routes.landings[cell]) for cell in routes.track_cells
    }

    def with_exile(cell: int) -> set[int]:
        return onward[cell] | ({routes.black_square} if routes.signs[cell] in _EXILING else set())

    if BLACK_SQUARE in board.tracks:
        beyond = _closure([routes.black_square], onward.__getitem__)
        if all(board.cells[cell].place[1] == BLACK_SQUARE for cell in beyond):
            cause = "the Black Square has no way out. Put a tunnel on it."
            raise board.refuse(cause, (*_TRACKS, BLACK_SQUARE))
    reached = _closure([routes.exit], with_exile)

    def require(text: str, purpose: str) -> None:
        shown = [cell for cell in routes.track_cells if board.cells[cell].text == text]
        if not reached.intersection(shown):
            cause = f'no "{text}" cell is within reach, {purpose}'
            raise board.refuse(cause, board.cells[shown[0]].place if shown else _TRACKS)

    require("diamond", "so nobody could win. Add one, or an arrow that leads to it.")
    if protections:
        require(
            "protect", f"and {protections} protections are required. Add one, or set protections=0."
        )
    texts = {board.cells[cell].text for cell in reached}
    lacking = [power for power in POWERS if f"power {power}" not in texts]
    if (found := len(POWERS) - len(lacking)) < powers:
        purpose = f"and {powers} powers are required. Add one, or set powers={found}."
        require(f"power {lacking[0]}", purpose)

    leading_to: dict[int, list[int]] = {cell: [] for cell in routes.track_cells}
    for cell in reached:
        for later in with_exile(cell):
            leading_to[later].append(cell)
    diamonds = [cell for cell in reached if routes.signs[cell] == Sign.DIAMOND]
    if trapped := reached - _closure(diamonds, leading_to.__getitem__):
        cause = 'from here the diamond is out of reach. Check the track\'s "then".'
        raise board.refuse(cause, board.cells[min(trapped)].place)
