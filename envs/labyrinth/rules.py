"""The rules of The Magic Labyrinth."""

import numpy as np

from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.flow import (
    NOTHING,
    count_decision,
    end_turn,
    give_place,
    note,
    roll_die,
    roll_is_due,
)
from mazemage.envs.core.machine import count_bits, has
from mazemage.envs.labyrinth.grid import (
    ALL_CELLS,
    DIE,
    DIRECTIONS,
    EDGE_TOWARD,
    NEIGHBOUR,
    OFF_BOARD,
    TOKENS,
    Action,
)
from mazemage.envs.labyrinth.state import Event, Tally

_FACES = np.array(DIE, np.int8)


@compiled
def free_cells(game: Row, rules: Row, seat: int) -> int:
    """Give the cells where this seat's pawn may end a move."""
    free = ALL_CELLS
    for other in range(rules.terms.players):
        if other != seat:
            free &= ~(1 << game.positions[other] | 1 << rules.homes[other])
    return free


@compiled
def legal_actions(game: Row, rules: Row) -> int:
    """Give the legal actions, as bits. Walls have no say: a mask would give them away."""
    here = game.positions[game.flow.player]
    free = free_cells(game, rules, game.flow.player)
    allowed = free if game.steps_left == 1 else ALL_CELLS
    legal = 0
    for direction in range(DIRECTIONS):
        there = NEIGHBOUR[here, direction]
        legal |= ((there != OFF_BOARD) & has(allowed, there & 63)) << direction
    if legal == 0 or (rules.stop_early and game.steps_left < game.roll and has(free, here)):
        legal |= 1 << Action.STOP.value
    return legal


@compiled
def _show_next_token(game: Row, secret: Row, journal: Row) -> None:
    game.target = secret.bag[TOKENS - count_bits(game.in_bag)]
    game.in_bag &= ~(1 << game.target)
    note(journal, Event.TARGET.value, game.flow.player, game.target, 0)


@compiled
def _seat_on(game: Row, rules: Row, cell: int) -> int:
    for seat in range(rules.terms.players):
        if game.positions[seat] == cell:
            return seat
    return NOTHING


@compiled
def _take_tokens(game: Row, secret: Row, rules: Row, journal: Row) -> None:
    """Give the target to the player, then each next one to whoever already stands on it."""
    seat: int = game.flow.player
    while seat != NOTHING:
        game.tokens[seat] += 1
        note(journal, Event.TOKEN.value, seat, game.target, game.tokens[seat])
        if game.tokens[seat] >= rules.tokens_to_win:
            give_place(game.flow, seat)
            note(journal, Event.WIN.value, seat, game.target, 1)
            game.target = NOTHING
            return
        _show_next_token(game, secret, journal)
        seat = _seat_on(game, rules, game.target)


@compiled
def _step(game: Row, secret: Row, rules: Row, journal: Row, direction: int) -> None:
    seat = game.flow.player
    here = game.positions[seat]
    there, edge = NEIGHBOUR[here, direction], EDGE_TOWARD[here, direction]
    game.seen_at[edge] = game.flow.clock
    if has(secret.walls, edge):
        game.flow.tallies[seat, Tally.BUMPS.value] += 1
        game.flow.tallies[seat, Tally.BUMPS_INTO_KNOWN_WALLS.value] += has(game.known_walls, edge)
        game.known_walls |= 1 << edge
        game.positions[seat] = rules.homes[seat]
        game.steps_left = 0
        note(journal, Event.BUMP.value, seat, here, there)
        return
    game.known_open |= 1 << edge
    game.positions[seat] = there
    game.steps_left -= 1
    note(journal, Event.STEP.value, seat, there, here)
    if has(free_cells(game, rules, seat), there):
        game.last_free = there
    if there == game.target:
        game.steps_left = 0
        _take_tokens(game, secret, rules, journal)


@compiled
def _stop(game: Row, journal: Row) -> None:
    seat = game.flow.player
    note(journal, Event.STOP.value, seat, game.last_free, game.positions[seat])
    game.positions[seat] = game.last_free
    game.steps_left = 0


@compiled
def advance(game: Row, secret: Row, rules: Row, journal: Row, action: int) -> None:
    """Play a legal action, if one is given, and roll if that ends the turn."""
    if action != NOTHING:
        count_decision(game.flow)
        if action == Action.STOP:
            _stop(game, journal)
        else:
            _step(game, secret, rules, journal, action)
        if game.steps_left == 0:
            end_turn(game.flow, rules.terms)
            if journal.kept or not roll_is_due(game.flow):
                return
    if game.steps_left == 0:
        game.roll = game.steps_left = roll_die(game.flow, secret.luck, journal, _FACES)
        game.last_free = game.positions[game.flow.player]
    game.flow.legal = legal_actions(game, rules)


def play(game: Row, secret: Row, rules: Row, journal: Row, action: int) -> None:
    """Be `advance`, as a hook."""
    advance(game, secret, rules, journal, action)
