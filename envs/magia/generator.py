"""Drawing the labyrinth's walls: for a new game, or to agree with a game in progress."""

from mazemage.envs.core.chance import any_member, below, uniform
from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.magia.state import ONE_COLUMN
from mazemage.envs.magia.terms import MAX_SIDE, START

_EVERY_SIDE = -1


@compiled
def _draw_column(stream: Row, rows: int) -> tuple[int, int]:
    """Open two rows; half of the time, put a wall somewhere between them."""
    first = below(stream, rows)
    second = any_member(stream, ((1 << rows) - 1) & ~(1 << first))
    wall = min(first, second) + below(stream, abs(first - second))
    return 1 << first | 1 << second, below(stream, 2) << wall


@compiled
def _draw_agreeing_column(
    stream: Row, rows: int, game: Row, shift: int, sealed: int
) -> tuple[int, int]:
    """Draw a column as `_draw_column` does, given what is seen and which rows lead nowhere."""
    seen_right, seen_below = game.seen_right >> shift | sealed, game.seen_below >> shift
    opened, walled = game.open_right >> shift & ONE_COLUMN, game.wall_below >> shift & ONE_COLUMN
    # A staged column may be one that is never drawn. Then all that is unseen is taken as open.
    chosen = opened | ~seen_right & ((1 << rows) - 1), walled
    total = 0.0
    for top in range(rows):
        for bottom in range(top + 1, rows):
            for place in range(top, bottom + 1):
                openings, wall = 1 << top | 1 << bottom, 1 << place if place < bottom else 0
                if openings & seen_right == opened and wall & seen_below == walled:
                    weight = 1 / (bottom - top) if wall else 1.0
                    total += weight
                    if uniform(stream) * total < weight:
                        chosen = openings, wall
    return chosen


def deal(game: Row, secret: Row, rules: Row, staging: Row) -> None:
    """Set a game up."""
    stream = secret.luck.setup
    first = below(stream, rules.terms.players)
    game.flow.player = game.flow.first = first if staging.first == NOTHING else staging.first
    if staging.walls_given:
        secret.open_right, secret.wall_below = staging.open_right, staging.wall_below
    else:
        for column in range(rules.board.columns):
            openings, wall = _draw_column(stream, rules.board.rows)
            secret.open_right |= openings << column * MAX_SIDE
            secret.wall_below |= wall << column * MAX_SIDE
    if rules.walls_visible:
        game.seen_right = game.seen_below = _EVERY_SIDE
        game.open_right, game.wall_below = secret.open_right, secret.wall_below
    for seat in range(rules.terms.players):
        game.cell[seat] = START
        game.triangles[seat] = rules.triangles
        game.portrait[seat] = True


def imagine(game: Row, secret: Row, rules: Row) -> None:
    """Draw walls that the players could not tell from the real ones."""
    # A staged column may have a side with no opening. Going backward, nothing is opened into it.
    stream, sealed = secret.luck.setup, 0
    for column in range(rules.board.columns - 1, -1, -1):
        shift = column * MAX_SIDE
        openings, wall = _draw_agreeing_column(stream, rules.board.rows, game, shift, sealed)
        sealed = 0
        for side in (2 * wall - 1, -2 * wall):  # above the wall, or all rows; and below it
            sealed |= 0 if openings & side else side
        secret.open_right |= openings << shift
        secret.wall_below |= wall << shift
