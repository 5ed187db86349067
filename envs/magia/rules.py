"""The course of a turn in Magia: roll, walk, obey the sign.

Each phase returns the next `Phase`, and `advance` runs them until somebody has a real choice.
"""

from enum import IntEnum

import numpy as np

from mazemage.envs.engine.bits import count_bits, lowest_bit
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.state import NOTHING, EventLog, Status
from mazemage.envs.engine.turns import count_decision, end_turn, give_place, log_event, roll_die
from mazemage.envs.magia.constants import ALL_SPIRITS, DIE, START, Action, Decision, Sign
from mazemage.envs.magia.opening import steps_on_offer, take_step
from mazemage.envs.magia.signs import Effect, effect_of, is_ready
from mazemage.envs.magia.state import CounterId, Event, Hidden, Public, Rules

_FACES = np.array(DIE, np.int8)
_DECLINE, _PORTRAIT = 1 << Action.DECLINE, 1 << Action.PORTRAIT
_BOTH_WAYS = 1 << Action.STRAIGHT | 1 << Action.TURN


class Phase(IntEnum):
    """A part of a turn."""

    ROLL = 0
    WALK = 1
    OBEY = 2
    CHOOSE = 3
    END_TURN = 4


@compiled
def _offer(game: Public, decision: Decision, legal: int) -> Phase:
    game.decision = decision.value
    game.legal = legal
    return Phase.CHOOSE


@compiled
def _roll(game: Public, hidden: Hidden, log: EventLog) -> Phase:
    seat = game.player
    if game.skip[seat]:
        game.skip[seat] -= 1
        game.counters[seat, CounterId.TURNS_SKIPPED.value] += 1
        log_event(log, Event.SKIP.value, seat, game.cell[seat], game.skip[seat])
        return Phase.END_TURN
    game.roll = game.steps_left = roll_die(game, hidden, log, _FACES)
    return Phase.WALK


@compiled
def halts_at(game: Public, rules: Rules, seat: int, cell: int) -> bool:
    """Tell whether this hero stops on reaching `cell`, whatever is left of the roll."""
    at_apex: bool = rules.stop_at_apex and rules.board.sign[cell] == Sign.DIAMOND
    return at_apex and is_ready(game, rules, seat)


@compiled
def _count_step(game: Public, rules: Rules, log: EventLog) -> Phase:
    seat = game.player
    log_event(log, Event.STEP.value, seat, game.cell[seat], 0)
    game.steps_left = 0 if halts_at(game, rules, seat, game.cell[seat]) else game.steps_left - 1
    return Phase.WALK if game.steps_left else Phase.OBEY


@compiled
def _walk(game: Public, rules: Rules, log: EventLog) -> Phase:
    seat, board = game.player, rules.board
    cell = game.cell[seat]
    if cell <= START:
        return _offer(game, Decision.LABYRINTH, steps_on_offer(game, rules, log))
    if board.sign[cell] == Sign.ARROW and (rules.turn_on_any_step or game.steps_left == game.roll):
        return _offer(game, Decision.ARROW, _BOTH_WAYS)
    end = board.leap[cell, game.steps_left]
    if end != NOTHING and not log.enabled:
        game.cell[seat], game.steps_left = end, 0
        return Phase.OBEY
    game.cell[seat] = board.next[cell]
    return _count_step(game, rules, log)


@compiled
def _obey(game: Public, rules: Rules, log: EventLog) -> Phase:
    seat = game.player
    cell = game.cell[seat]
    log_event(log, Event.LAND.value, seat, cell, 0)
    effect, number = effect_of(game, rules, seat, cell)
    if effect == Effect.TRIANGLES:
        game.triangles[seat] += number
        if log.enabled and number:
            log_event(log, Event.TRIANGLES.value, seat, cell, number)
        return Phase.END_TURN
    portrait = _PORTRAIT if game.portrait[seat] else 0
    tunnels = (1 << rules.board.tunnel_count) - 1
    if effect == Effect.SKIP:
        game.skip[seat] = number
        log_event(log, Event.MUST_SKIP.value, seat, cell, number)
    elif effect == Effect.POWER:
        game.powers[seat] |= 1 << number
        game.counters[seat, CounterId.TALISMANS.value] += 1
        log_event(log, Event.POWER.value, seat, cell, number)
    elif effect == Effect.MAGE:
        give_place(game, seat)
        log_event(log, Event.MAGE.value, seat, cell, game.finished)
    elif effect == Effect.ROLL_AGAIN:
        log_event(log, Event.ROLL_AGAIN.value, seat, cell, 0)
        return Phase.ROLL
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
    return Phase.END_TURN


@compiled
def way_from_arrow(rules: Rules, cell: int, action: int) -> int:
    """Give the cell that `straight` or `turn` leads to."""
    way: int = rules.board.subject[cell] if action == Action.TURN else rules.board.next[cell]
    return way


@compiled
def target_cell(game: Public, rules: Rules, action: int) -> int:
    """Give the tunnel, or the cell of the line, that a `target` action names."""
    number, here = action - Action.TARGET.value, game.cell[game.player]
    if game.decision == Decision.LINE:
        return rules.board.subject[here] + number
    return rules.board.tunnels[number]


@compiled
def _carry_out(game: Public, hidden: Hidden, rules: Rules, log: EventLog, action: int) -> Phase:
    seat, decision = game.player, game.decision
    cell = game.cell[seat]
    game.legal = 0
    if action <= Action.TURN:
        if decision == Decision.LABYRINTH:
            take_step(game, hidden, rules, action)
        else:
            game.cell[seat] = way_from_arrow(rules, cell, action)
        return _count_step(game, rules, log)
    if action >= Action.TARGET:
        game.cell[seat] = target_cell(game, rules, action)
        log_event(log, Event.JUMP.value, seat, game.cell[seat], cell)
        return Phase.OBEY if decision == Decision.LINE else Phase.END_TURN
    if action >= Action.SPIRIT:
        spirit = action - Action.SPIRIT.value
        game.protections[seat] ^= 1 << spirit
        game.counters[seat, CounterId.TALISMANS.value] += decision == Decision.PROTECT
        event = Event.PROTECTION if decision == Decision.PROTECT else Event.PROTECTION_LOST
        log_event(log, event.value, seat, cell, spirit)
    elif action == Action.PORTRAIT:
        game.portrait[seat] = False
        log_event(log, Event.PORTRAIT.value, seat, cell, decision)
    elif decision == Decision.EXILE:
        game.cell[seat] = rules.board.black_square
        game.counters[seat, CounterId.BLACK_SQUARE_TRIPS.value] += 1
        log_event(log, Event.EXILE.value, seat, game.cell[seat], cell)
    else:
        log_event(log, Event.STAY.value, seat, cell, 0)
    return Phase.END_TURN


@compiled
def _play_simple_turns(game: Public, hidden: Hidden, rules: Rules, log: EventLog) -> Phase:
    """Play turns that change a cell and triangles at most, and hand on the first that does more.

    Most turns are such. The general path would give the same game, more slowly.
    """
    board = rules.board
    while True:
        seat = game.player
        cell = game.cell[seat]
        if game.skip[seat]:
            return _roll(game, hidden, log)
        roll = game.roll = roll_die(game, hidden, log, _FACES)
        end = board.leap[cell, roll & 7]
        if end < 0:
            game.steps_left = roll
            return Phase.WALK
        game.cell[seat] = end
        effect, change = effect_of(game, rules, seat, game.cell[seat])
        if effect != Effect.TRIANGLES:
            return Phase.OBEY
        game.triangles[seat] += change
        if game.turn + 1 >= rules.max_turns:
            return Phase.END_TURN
        end_turn(game, rules)


@compiled
def advance(game: Public, hidden: Hidden, rules: Rules, log: EventLog, action: int) -> None:
    """Play a legal action, if one is given, then all that is forced up to the next choice."""
    phase = Phase.ROLL
    if action != NOTHING:
        count_decision(game)
        game.lately_visited[game.player] = 0
        phase = Phase.CHOOSE
    while True:
        if phase == Phase.CHOOSE:
            phase = _carry_out(game, hidden, rules, log, action)
        elif phase == Phase.ROLL:
            phase = (
                _roll(game, hidden, log)
                if log.enabled
                else _play_simple_turns(game, hidden, rules, log)
            )
        if phase == Phase.WALK:
            phase = _walk(game, rules, log)
        if phase == Phase.OBEY:
            phase = _obey(game, rules, log)
        if phase == Phase.CHOOSE:
            if count_bits(game.legal) > 1:
                return
            action = lowest_bit(game.legal)
        elif phase != Phase.WALK:
            game.decision = Decision.NONE.value
            if phase == Phase.END_TURN:
                end_turn(game, rules)
            if log.enabled or game.status != Status.RUNNING:
                return
            phase = Phase.ROLL


def play(game: Public, hidden: Hidden, rules: Rules, log: EventLog, action: int) -> None:
    """Call `advance`. A spec's functions are plain ones, which the engine compiles."""
    advance(game, hidden, rules, log, action)
