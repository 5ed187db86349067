"""The rules of The Magic Labyrinth."""

import numpy as np

from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.state import NOTHING, EventLog
from mazemage.envs.engine.turns import (
    count_decision,
    end_turn,
    give_place,
    log_event,
    roll_die,
    roll_is_due,
)
from mazemage.envs.labyrinth.grid import DIE, DIRECTIONS, OFF_BOARD, Action, bit
from mazemage.envs.labyrinth.state import CounterId, Event, Hidden, Public, Rules, grid_of

_FACES = np.array(DIE, np.int8)


@compiled
def free_cells(game: Public, rules: Rules, seat: int) -> int:
    """Give the cells where this seat's pawn may end a move."""
    grid = grid_of(rules)
    free = grid.all_cells
    for other in range(rules.players):
        if other != seat:
            free &= ~(bit(grid, game.positions[other]) | bit(grid, rules.homes[other]))
    return free


@compiled
def legal_actions(game: Public, rules: Rules) -> int:
    """Give the legal actions, as bits. Walls have no say: a mask would give them away."""
    grid, here = grid_of(rules), game.positions[game.player]
    free = free_cells(game, rules, game.player)
    allowed = free if game.steps_left == 1 else grid.all_cells
    legal = 0
    for direction in range(DIRECTIONS):
        there = grid.neighbour[here, direction]
        legal |= ((there != OFF_BOARD) & has(allowed, max(there, 0))) << direction
    if legal == 0 or (rules.stop_early and game.steps_left < game.roll and has(free, here)):
        legal |= 1 << Action.STOP.value
    return legal


@compiled
def _show_next_token(game: Public, hidden: Hidden, rules: Rules, log: EventLog) -> None:
    grid = grid_of(rules)
    game.target = hidden.bag[grid.symbols - count_bits(game.in_bag)]
    game.in_bag &= ~bit(grid, game.target)
    log_event(log, Event.TARGET.value, game.player, game.target, 0)


@compiled
def _seat_on(game: Public, rules: Rules, cell: int) -> int:
    for seat in range(rules.players):
        if game.positions[seat] == cell:
            return seat
    return NOTHING


@compiled
def _take_tokens(game: Public, hidden: Hidden, rules: Rules, log: EventLog) -> None:
    """Give the target to the player, then each next one to whoever already stands on it."""
    seat: int = game.player
    while seat != NOTHING:
        game.tokens[seat] += 1
        game.counters[seat, CounterId.TOKENS.value] += 1
        log_event(log, Event.TOKEN.value, seat, game.target, game.tokens[seat])
        if game.tokens[seat] >= rules.tokens_to_win:
            give_place(game, seat)
            log_event(log, Event.WIN.value, seat, game.target, 1)
            game.target = NOTHING
            return
        _show_next_token(game, hidden, rules, log)
        seat = _seat_on(game, rules, game.target)


@compiled
def _step(game: Public, hidden: Hidden, rules: Rules, log: EventLog, direction: int) -> None:
    grid, seat = grid_of(rules), game.player
    here = game.positions[seat]
    there, edge = grid.neighbour[here, direction], grid.edge_toward[here, direction]
    game.seen_at[edge] = game.clock
    if has(hidden.walls, edge):
        game.counters[seat, CounterId.BUMPS.value] += 1
        game.counters[seat, CounterId.BUMPS_INTO_KNOWN_WALLS.value] += has(game.known_walls, edge)
        game.known_walls |= bit(grid, edge)
        game.positions[seat] = rules.homes[seat]
        game.steps_left = 0
        log_event(log, Event.BUMP.value, seat, here, there)
        return
    game.known_open |= bit(grid, edge)
    game.positions[seat] = there
    game.steps_left -= 1
    log_event(log, Event.STEP.value, seat, there, here)
    if has(free_cells(game, rules, seat), there):
        game.last_free = there
    if there == game.target:
        game.steps_left = 0
        _take_tokens(game, hidden, rules, log)


@compiled
def _stop(game: Public, log: EventLog) -> None:
    seat = game.player
    log_event(log, Event.STOP.value, seat, game.last_free, game.positions[seat])
    game.positions[seat] = game.last_free
    game.steps_left = 0


@compiled
def advance(game: Public, hidden: Hidden, rules: Rules, log: EventLog, action: int) -> None:
    """Play a legal action, if one is given, and roll if that ends the turn."""
    if action != NOTHING:
        count_decision(game)
        if action == Action.STOP:
            _stop(game, log)
        else:
            _step(game, hidden, rules, log, action)
        if game.steps_left == 0:
            end_turn(game, rules)
            if log.enabled or not roll_is_due(game):
                return
    if game.steps_left == 0:
        game.roll = game.steps_left = roll_die(game, hidden, log, _FACES)
        game.last_free = game.positions[game.player]
    game.legal = legal_actions(game, rules)


def play(game: Public, hidden: Hidden, rules: Rules, log: EventLog, action: int) -> None:
    """Call `advance`. A spec's functions are plain ones, which the engine compiles."""
    advance(game, hidden, rules, log, action)
