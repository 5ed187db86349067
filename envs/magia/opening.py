"""The rules of Magia's opening labyrinth."""

from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.state import EventLog
from mazemage.envs.engine.turns import log_event
from mazemage.envs.magia.constants import MAX_SIDE, START, Action, Heading
from mazemage.envs.magia.state import CounterId, Event, Hidden, Public, Rules


@compiled
def sides_seen_from(cells: int) -> tuple[int, int]:
    """Give the right sides and the floors that bound these cells."""
    below_top_row = cells & ~0x0101010101010101
    # The masks undo the sign that a shift of the last cell would drag along.
    left, above = (cells >> MAX_SIDE) & ((1 << 56) - 1), (below_top_row >> 1) & ((1 << 63) - 1)
    return cells | left, cells | above


@compiled
def _look_around(game: Public, hidden: Hidden, rules: Rules, cell: int) -> None:
    right, below = sides_seen_from(1 << cell)
    game.seen_right |= right
    game.seen_below |= below
    game.open_right |= hidden.open_right & right
    game.wall_below |= hidden.wall_below & below
    for seat in range(rules.players):
        game.lately_visited[seat] |= 1 << cell


@compiled
def can_climb(game: Public, rules: Rules, cell: int, heading: int) -> bool:
    """Tell whether a step up or down meets neither the rim nor a wall that has been seen."""
    row = cell % MAX_SIDE + heading
    return 0 <= row < rules.board.rows and not has(game.wall_below, min(cell, cell + heading))


@compiled
def _open_steps(game: Public, rules: Rules, seat: int) -> int:
    cell, heading = game.cell[seat], game.heading[seat]
    right = has(game.open_right, cell) << Action.RIGHT.value
    if right and game.turned_back[seat]:
        return right
    up = heading != Heading.DOWN and can_climb(game, rules, cell, Heading.UP.value)
    down = heading != Heading.UP and can_climb(game, rules, cell, Heading.DOWN.value)
    return right | up << Action.UP.value | down << Action.DOWN.value


@compiled
def steps_on_offer(game: Public, rules: Rules, log: EventLog) -> int:
    """Give the player's legal steps, after turning round if the pawn is in a dead end."""
    seat = game.player
    if game.cell[seat] == START:
        return 1 << Action.RIGHT.value
    if _open_steps(game, rules, seat) == 0:
        game.heading[seat] = -game.heading[seat]
        game.turned_back[seat] = True
        game.counters[seat, CounterId.DEAD_ENDS.value] += 1
        log_event(log, Event.DEAD_END.value, seat, game.cell[seat], 0)
    return _open_steps(game, rules, seat)


@compiled
def heading_of(action: int) -> int:
    """Give the heading that a step up, right or down leaves."""
    return action - Action.RIGHT.value


@compiled
def cell_after(rules: Rules, cell: int, action: int) -> int:
    """Give the cell that a step in the labyrinth leads to."""
    board = rules.board
    if cell == START:
        return board.entry
    if action != Action.RIGHT:
        return cell + heading_of(action)
    return board.exit if cell // MAX_SIDE == board.columns - 1 else cell + MAX_SIDE


@compiled
def take_step(game: Public, hidden: Hidden, rules: Rules, action: int) -> None:
    """Move the player's pawn one step, and show everyone what it sees there."""
    seat = game.player
    cell = cell_after(rules, game.cell[seat], action)
    game.cell[seat] = cell
    game.heading[seat] = heading_of(action)
    if action == Action.RIGHT:
        game.turned_back[seat] = False
    if cell < START:
        _look_around(game, hidden, rules, cell)
