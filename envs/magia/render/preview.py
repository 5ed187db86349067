"""What is known of the labyrinth and of each choice, for the text, the picture and the page."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from mazemage.common.drawing.ansi import OPEN, UNFOUND, UNKNOWN, WALL
from mazemage.envs.core.game import Game
from mazemage.envs.magia.board import Cell
from mazemage.envs.magia.constants import Sign
from mazemage.envs.magia.options import MagiaOptions


class Outcome(NamedTuple):
    """What follows an action before the die is rolled again."""

    events: list[dict[str, Any]]
    decision: str | None
    """The decision that is then due from the same player, as `state()` names it."""


class Domain(NamedTuple):
    """A spirit's cells, as seen from a pawn."""

    steps: int | None
    """How far ahead the first one lies; None if none lies ahead."""
    tolls: list[int]
    """The distinct numbers on them, in rising order."""


class NextArrow(NamedTuple):
    """The first arrow ahead of a cell."""

    steps: int
    track: str


def sides_of(
    state: Mapping[str, Any], setup: Mapping[str, Any] | None, row: int, column: int
) -> tuple[str, str]:
    """Give the kind of a cell's right side, and of its floor. A set-up reveals the unseen."""
    seen = state["columns"][column]
    right = floor = UNKNOWN
    if setup:
        truth = setup["columns"][column]
        right = OPEN if row in truth["open"] else UNFOUND
        floor = UNFOUND if row == truth.get("wall_below") else OPEN
    return (
        OPEN if row in seen["open"] else WALL if row in seen["shut"] else right,
        OPEN if row in seen["clear_below"] else WALL if row in seen["wall_below"] else floor,
    )


def play_for_outcome(game: Game, action: int) -> Outcome:
    """Play an action, usually in an imagined game, and leave out all that rests on a later roll."""
    first_event = len(game.events())
    game.play(action)
    events = game.events(first_event)
    certain = list(takewhile(lambda event: event["kind"] not in ("roll", "skip"), events))
    return Outcome(certain, game.state()["decision"] if certain == events else None)


def _cells_ahead(start: str, options: MagiaOptions) -> Iterator[tuple[int, Cell]]:
    """Give the steps to each cell on the way of a pawn that turns at no arrow."""
    number, following = options.board.numbers[start], options.routes.next
    for steps in range(1, len(following) + 1):
        number = following[number]
        yield steps, options.board.cells[number]


def domain_of(spirit: str, start: str, options: MagiaOptions) -> Domain:
    """Find a spirit's domain, for a pawn on a track's cell."""
    cells = [
        cell
        for cell in options.board.cells.values()
        if cell.sign == Sign.SPIRIT and cell.words[0] == spirit
    ]
    distances = (steps for steps, cell in _cells_ahead(start, options) if cell in cells)
    return Domain(next(distances, None), sorted({cell.words[1] for cell in cells}))


def next_arrow(start: str, options: MagiaOptions) -> NextArrow | None:
    """Find the first arrow ahead of a track's cell."""
    for steps, cell in _cells_ahead(start, options):
        if cell.sign == Sign.ARROW:
            return NextArrow(steps, cell.words[0])
    return None
