"""Drawing the labyrinth's walls: for a new game, or to agree with a game in progress."""

from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import Rng, random_below, random_member, uniform
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.magia.constants import MAX_SIDE, START
from mazemage.envs.magia.state import ONE_COLUMN, Fixed, Hidden, Public, Rules

_EVERY_SIDE = -1


@compiled
def _draw_column(rng: Rng, rows: int) -> tuple[int, int]:
    """Open two rows; half of the time, put a wall somewhere between them."""
    first = random_below(rng, rows)
    second = random_member(rng, ((1 << rows) - 1) & ~(1 << first))
    wall = min(first, second) + random_below(rng, abs(first - second))
    return 1 << first | 1 << second, random_below(rng, 2) << wall


@compiled
def _draw_agreeing_column(
    rng: Rng, rows: int, game: Public, shift: int, sealed: int
) -> tuple[int, int]:
    """Draw a column as `_draw_column` does, given what is seen and which rows lead nowhere."""
    seen_right, seen_below = game.seen_right >> shift | sealed, game.seen_below >> shift
    opened, walled = game.open_right >> shift & ONE_COLUMN, game.wall_below >> shift & ONE_COLUMN
    # A user's walls may be impossible under the generator. Then unseen sides are taken as open.
    chosen = opened | ~seen_right & ((1 << rows) - 1), walled
    total = 0.0
    for top in range(rows):
        for bottom in range(top + 1, rows):
            for place in range(top, bottom + 1):
                openings, wall = 1 << top | 1 << bottom, 1 << place if place < bottom else 0
                if openings & seen_right == opened and wall & seen_below == walled:
                    weight = 1 / (bottom - top) if wall else 1.0
                    total += weight
                    if uniform(rng) * total < weight:
                        chosen = openings, wall
    return chosen


def reset(game: Public, hidden: Hidden, rules: Rules, fixed: Fixed) -> None:
    """Set a game up."""
    rng = hidden.setup_rng
    first = random_below(rng, rules.players)
    game.player = game.first = first if fixed.first == NOTHING else fixed.first
    if fixed.walls_given:
        hidden.open_right, hidden.wall_below = fixed.open_right, fixed.wall_below
    else:
        for column in range(rules.board.columns):
            openings, wall = _draw_column(rng, rules.board.rows)
            hidden.open_right |= openings << column * MAX_SIDE
            hidden.wall_below |= wall << column * MAX_SIDE
    if rules.walls_visible:
        game.seen_right = game.seen_below = _EVERY_SIDE
        game.open_right, game.wall_below = hidden.open_right, hidden.wall_below
    for seat in range(rules.players):
        game.cell[seat] = START
        game.triangles[seat] = rules.triangles
        game.portrait[seat] = True


def imagine(game: Public, hidden: Hidden, rules: Rules) -> None:
    """Draw walls that are consistent with what has been seen."""
    # A user's column may have a part with no exit. Going right to left, nothing opens into it.
    rng, sealed = hidden.setup_rng, 0
    for column in range(rules.board.columns - 1, -1, -1):
        shift = column * MAX_SIDE
        openings, wall = _draw_agreeing_column(rng, rules.board.rows, game, shift, sealed)
        sealed = 0
        for side in (2 * wall - 1, -2 * wall):  # above the wall, or all rows; and below it
            sealed |= 0 if openings & side else side
        hidden.open_right |= openings << shift
        hidden.wall_below |= wall << shift
