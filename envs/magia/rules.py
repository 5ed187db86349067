"""The course of a turn in Magia: roll, walk, obey the sign.

Each part returns the `Next` part, and `advance` runs them until somebody has a real choice.
"""

from enum import IntEnum

import numpy as np

from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.flow import (
    NOTHING,
    Status,
    count_decision,
    end_turn,
    give_place,
    note,
    roll_die,
)
from mazemage.envs.core.machine import count_bits, lowest_bit
from mazemage.envs.magia.opening import steps_on_offer, take_step
from mazemage.envs.magia.signs import Effect, effect_of, is_ready
from mazemage.envs.magia.state import Event, Tally
from mazemage.envs.magia.terms import ALL_SPIRITS, DIE, START, Action, Decision, Sign

_FACES = np.array(DIE, np.int8)
_DECLINE, _PORTRAIT = 1 << Action.DECLINE, 1 << Action.PORTRAIT
_BOTH_WAYS = 1 << Action.STRAIGHT | 1 << Action.TURN


class Next(IntEnum):
    """The part of the turn that comes next."""

    ROLL = 0
    WALK = 1
    OBEY = 2
    CHOOSE = 3
    END_TURN = 4


@compiled
def _offer(game: Row, decision: Decision, legal: int) -> Next:
    game.decision = decision.value
    game.flow.legal = legal
    return Next.CHOOSE


@compiled
def _roll(game: Row, secret: Row, journal: Row) -> Next:
    seat = game.flow.player
    if game.skip[seat]:
        game.skip[seat] -= 1
        game.flow.tallies[seat, Tally.TURNS_SKIPPED.value] += 1
        note(journal, Event.SKIP.value, seat, game.cell[seat], game.skip[seat])
        return Next.END_TURN
    game.roll = game.steps_left = roll_die(game.flow, secret.luck, journal, _FACES)
    return Next.WALK


@compiled
def halts_at(game: Row, rules: Row, seat: int, cell: int) -> bool:
    """Tell whether this hero stops on reaching `cell`, whatever is left of the roll."""
    at_apex: bool = rules.stop_at_apex and rules.board.sign[cell] == Sign.DIAMOND
    return at_apex and is_ready(game, rules, seat)


@compiled
def _count_step(game: Row, rules: Row, journal: Row) -> Next:
    seat = game.flow.player
    note(journal, Event.STEP.value, seat, game.cell[seat], 0)
    game.steps_left = 0 if halts_at(game, rules, seat, game.cell[seat]) else game.steps_left - 1
    return Next.WALK if game.steps_left else Next.OBEY


@compiled
def _walk(game: Row, rules: Row, journal: Row) -> Next:
    seat, board = game.flow.player, rules.board
    cell = game.cell[seat]
    if cell <= START:
        return _offer(game, Decision.LABYRINTH, steps_on_offer(game, rules, journal))
    if board.sign[cell] == Sign.ARROW and (rules.turn_on_any_step or game.steps_left == game.roll):
        return _offer(game, Decision.ARROW, _BOTH_WAYS)
    end = board.leap[cell, game.steps_left]
    if end != NOTHING and not journal.kept:
        game.cell[seat], game.steps_left = end, 0
        return Next.OBEY
    game.cell[seat] = board.next[cell]
    return _count_step(game, rules, journal)


@compiled
def _obey(game: Row, rules: Row, journal: Row) -> Next:
    seat = game.flow.player
    cell = game.cell[seat]
    note(journal, Event.LAND.value, seat, cell, 0)
    effect, number = effect_of(game, rules, seat, cell)
    if effect == Effect.TRIANGLES:
        game.triangles[seat] += number
        if journal.kept and number:
            note(journal, Event.TRIANGLES.value, seat, cell, number)
        return Next.END_TURN
    portrait = _PORTRAIT if game.portrait[seat] else 0
    tunnels = (1 << rules.board.tunnel_count) - 1
    if effect == Effect.SKIP:
        game.skip[seat] = number
        note(journal, Event.MUST_SKIP.value, seat, cell, number)
    elif effect == Effect.POWER:
        game.powers[seat] |= 1 << number
        note(journal, Event.POWER.value, seat, cell, number)
    elif effect == Effect.MAGE:
        give_place(game.flow, seat)
        note(journal, Event.MAGE.value, seat, cell, game.flow.finished)
    elif effect == Effect.ROLL_AGAIN:
        note(journal, Event.ROLL_AGAIN.value, seat, cell, 0)
        return Next.ROLL
    elif effect == Effect.EXILE:
        return _offer(game, Decision.EXILE, _DECLINE | portrait)
    elif effect == Effect.PROTECT:
        lacking = ALL_SPIRITS & ~game.protections[seat]
        return _offer(game, Decision.PROTECT, lacking << Action.SPIRIT.value)
    elif effect == Effect.SKULL:
        return _offer(
            game, Decision.SKULL, game.protections[seat] << Action.SPIRIT.value | portrait
        )
    elif effect == Effect.TUNNEL:
        others = tunnels & ~(1 << number)
        return _offer(game, Decision.TUNNEL, _DECLINE | others << Action.TARGET.value)
    elif effect == Effect.ESCAPE:
        return _offer(game, Decision.ESCAPE, tunnels << Action.TARGET.value)
    elif effect == Effect.LINE:
        return _offer(game, Decision.LINE, _DECLINE | ((1 << number) - 1) << Action.TARGET.value)
    return Next.END_TURN


@compiled
def way_from_arrow(rules: Row, cell: int, action: int) -> int:
    """Give the cell that `straight` or `turn` leads to."""
    way: int = rules.board.subject[cell] if action == Action.TURN else rules.board.next[cell]
    return way


@compiled
def target_cell(game: Row, rules: Row, action: int) -> int:
    """Give the tunnel, or the cell of the line, that a `target` action names."""
    number, here = action - Action.TARGET.value, game.cell[game.flow.player]
    if game.decision == Decision.LINE:
        return rules.board.subject[here] + number  # type: ignore[no-any-return]
    return rules.board.tunnels[number]  # type: ignore[no-any-return]


@compiled
def _carry_out(game: Row, secret: Row, rules: Row, journal: Row, action: int) -> Next:
    seat, decision = game.flow.player, game.decision
    cell = game.cell[seat]
    game.flow.legal = 0
    if action <= Action.TURN:
        if decision == Decision.LABYRINTH:
            take_step(game, secret, rules, action)
        else:
            game.cell[seat] = way_from_arrow(rules, cell, action)
        return _count_step(game, rules, journal)
    if action >= Action.TARGET:
        game.cell[seat] = target_cell(game, rules, action)
        note(journal, Event.JUMP.value, seat, game.cell[seat], cell)
        return Next.OBEY if decision == Decision.LINE else Next.END_TURN
    if action >= Action.SPIRIT:
        spirit = action - Action.SPIRIT.value
        game.protections[seat] ^= 1 << spirit
        event = Event.PROTECTION if decision == Decision.PROTECT else Event.PROTECTION_LOST
        note(journal, event.value, seat, cell, spirit)
    elif action == Action.PORTRAIT:
        game.portrait[seat] = False
        note(journal, Event.PORTRAIT.value, seat, cell, decision)
    elif decision == Decision.EXILE:
        game.cell[seat] = rules.board.black_square
        game.flow.tallies[seat, Tally.BLACK_SQUARE_TRIPS.value] += 1
        note(journal, Event.EXILE.value, seat, game.cell[seat], cell)
    else:
        note(journal, Event.STAY.value, seat, cell, 0)
    return Next.END_TURN


@compiled
def _play_quiet_turns(game: Row, secret: Row, rules: Row, journal: Row) -> Next:
    """Play turns that change a cell and triangles at most, and hand on the first that does more.

    Most turns are such. The general path would give the same game, more slowly.
    """
    flow, board = game.flow, rules.board
    while True:
        seat = flow.player
        cell = game.cell[seat]
        if game.skip[seat]:
            return _roll(game, secret, journal)
        roll = game.roll = roll_die(flow, secret.luck, journal, _FACES)
        end = board.leap[cell, roll & 7]
        if end < 0:
            game.steps_left = roll
            return Next.WALK
        game.cell[seat] = end
        effect, change = effect_of(game, rules, seat, game.cell[seat])
        if effect != Effect.TRIANGLES:
            return Next.OBEY
        game.triangles[seat] += change
        if flow.turn + 1 >= rules.terms.max_turns:
            return Next.END_TURN
        end_turn(flow, rules.terms)


@compiled
def advance(game: Row, secret: Row, rules: Row, journal: Row, action: int) -> None:
    """Play a legal action, if one is given, then all that is forced up to the next choice."""
    coming = Next.ROLL
    if action != NOTHING:
        count_decision(game.flow)
        game.lately_visited[game.flow.player] = 0
        coming = Next.CHOOSE
    while True:
        if coming == Next.CHOOSE:
            coming = _carry_out(game, secret, rules, journal, action)
        elif coming == Next.ROLL:
            coming = (
                _roll(game, secret, journal)
                if journal.kept
                else _play_quiet_turns(game, secret, rules, journal)
            )
        if coming == Next.WALK:
            coming = _walk(game, rules, journal)
        if coming == Next.OBEY:
            coming = _obey(game, rules, journal)
        if coming == Next.CHOOSE:
            if count_bits(game.flow.legal) > 1:
                return
            action = lowest_bit(game.flow.legal)
        elif coming != Next.WALK:
            game.decision = Decision.NONE.value
            if coming == Next.END_TURN:
                end_turn(game.flow, rules.terms)
            if journal.kept or game.flow.status != Status.RUNNING:
                return
            coming = Next.ROLL


def play(game: Row, secret: Row, rules: Row, journal: Row, action: int) -> None:
    """Be `advance`, as a hook."""
    advance(game, secret, rules, journal, action)
