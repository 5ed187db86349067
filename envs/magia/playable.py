"""Checks that a game on a board can always go on, and can be won."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from mazemage.common.errors import Place
from mazemage.common.graphs import closure
from mazemage.envs.magia.board import BLACK_SQUARE, EXILING
from mazemage.envs.magia.constants import POWERS, Sign
from mazemage.envs.magia.routes import Routes

BoardProblem = tuple[str, str, Place]
"""The kind of fault, its message, and where in the board's file."""


def _endless_turns(routes: Routes) -> Iterator[BoardProblem]:
    """`max_turns` cuts a game off only between turns, so every turn must soon end."""
    cells, by_line = routes.board.cells, routes.by_line
    for cell in routes.track_cells:
        if cell in closure(by_line[cell], by_line):
            cause = "this line leads back to itself, so a turn might never end. Move its cells."
            yield "endless_line", cause, cells[cell].place
    portraits = defaultdict(set)
    for cell in routes.track_cells:
        if routes.signs[cell] == Sign.PORTRAIT:
            portraits[cells[cell].words[0]].add(cell)
    for hero, own in portraits.items():
        for cell in sorted(own):
            if all(closure(ends, by_line) & own for ends in routes.landings[cell]):
                cause = f"from here every roll could let the {hero} roll again, so a turn might"
                yield "endless_rolls", f"{cause} never end. Remove a portrait.", cells[cell].place


def _missing_signs(
    routes: Routes, reached: set[int], protections: int, powers: int
) -> Iterator[BoardProblem]:
    cells = routes.board.cells
    at_hand = {cells[cell].text for cell in reached}
    needed = {"diamond": "so nobody could win. Add one, or an arrow that leads to it."}
    if protections:
        needed["protect"] = f"and protections={protections}. Add one, or set protections=0."
    signs = [f"power {power}" for power in POWERS]
    if (found := len(at_hand.intersection(signs))) < powers:
        needed |= dict.fromkeys(signs, f"and powers={powers}. Add one, or set powers={found}.")
    for text, why in needed.items():
        if text not in at_hand:
            places = (cell.place for cell in cells.values() if cell.text == text)
            cause = f'no "{text}" cell is within reach, {why}'
            yield f"no_{text.split()[0]}", cause, next(places, ("tracks",))


def _dead_ends(routes: Routes, protections: int, powers: int) -> Iterator[BoardProblem]:
    cells = routes.board.cells
    onward = {
        cell: set(routes.jumps(cell)).union(*routes.landings[cell]) for cell in routes.track_cells
    }
    if BLACK_SQUARE in routes.board.tracks:
        beyond = closure([routes.black_square], onward)
        if all(cells[cell].track == BLACK_SQUARE for cell in beyond):
            cause = "the Black Square has no way out. Put a tunnel on it."
            yield "no_exit", cause, ("tracks", BLACK_SQUARE)
    for cell in routes.track_cells:
        if routes.signs[cell] in EXILING:
            onward[cell].add(routes.black_square)
    reached = closure([routes.exit], onward)
    yield from _missing_signs(routes, reached, protections, powers)

    backward = defaultdict(list)
    for cell in reached:
        for later in onward[cell]:
            backward[later].append(cell)
    diamonds = [cell for cell in reached if routes.signs[cell] == Sign.DIAMOND]
    if trapped := reached - closure(diamonds, backward):
        cause = 'from here the diamond is out of reach. Check the track\'s "then".'
        yield "trap", cause, cells[min(trapped)].place


@lru_cache(maxsize=32)
def why_unplayable(routes: Routes, protections: int, powers: int) -> BoardProblem | None:
    """Find the first endless turn, trap, or needed sign out of reach, if the board has any."""
    return next(chain(_endless_turns(routes), _dead_ends(routes, protections, powers)), None)
