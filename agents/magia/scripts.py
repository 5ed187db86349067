"""Magia's scripted baselines."""

from mazemage.agents.chooser import NO_CHOICE_YET, consider
from mazemage.envs.core.chance import any_member
from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import count_bits, lowest_bit
from mazemage.envs.magia.prospects import (
    distances,
    prospect_of,
    spirit_of,
    spirits_in_reach,
    still_needed,
    turns_to_go,
)
from mazemage.envs.magia.signs import Effect
from mazemage.envs.magia.terms import LONGEST_ROLL, Action, Decision

# What greedy thinks things are worth, in triangles.
_MAGE, _POWER, _PROTECTION, _TRIP, _SKIPPED_TURN = 1000.0, 30.0, 15.0, 10.0, 3.0

# What the strategist thinks things are worth, in turns.
_TRIANGLE = 0.15
_ENOUGH_TRIANGLES = 10
_SPIRIT_MET = 0.5
_PORTRAIT = 5.0


@compiled
def _pay(game: Row, rules: Row, action: int) -> float:
    if action == Action.PORTRAIT:
        return _TRIP
    ahead = prospect_of(game, rules, action)
    if ahead.effect == Effect.TRIANGLES:
        return float(ahead.number)
    if ahead.effect == Effect.SKIP:
        return -_SKIPPED_TURN * ahead.number
    if ahead.effect == Effect.EXILE:
        return -_TRIP
    if ahead.effect == Effect.PROTECT or ahead.effect == Effect.SKULL:
        return _PROTECTION if ahead.effect == Effect.PROTECT else -_PROTECTION
    if ahead.effect == Effect.POWER or ahead.effect == Effect.MAGE:
        return _POWER if ahead.effect == Effect.POWER else _MAGE
    return _SKIPPED_TURN * (ahead.effect == Effect.ROLL_AGAIN)


def greedy(game: Row, rules: Row, mind: Row, settings: Row) -> int:
    """Take what pays best on this roll, and spend the portrait at the first chance."""
    best, legal = NO_CHOICE_YET, game.flow.legal
    while legal:
        action = lowest_bit(legal)
        legal &= legal - 1
        best = consider(best, action, -_pay(game, rules, action))
    return any_member(mind.chance, best[1])


@compiled
def _turns_after(game: Row, rules: Row, action: int) -> float:
    seat = game.flow.player
    ahead, spirit = prospect_of(game, rules, action), spirit_of(action)
    powers, protections = still_needed(game, rules, seat)
    giving_up = spirit != NOTHING and game.decision == Decision.SKULL
    if giving_up or ahead.effect == Effect.SKULL:
        protections = max(rules.protections - count_bits(game.protections[seat]) + 1, 0)
    far = distances(game, rules, seat, ahead.cell, ahead.acts)
    turns = turns_to_go(rules, far, powers, protections) + ahead.delay
    triangles = game.triangles[seat] + (ahead.number if ahead.effect == Effect.TRIANGLES else 0)
    turns -= _TRIANGLE * min(triangles + rules.guide.gain_ahead[ahead.cell], _ENOUGH_TRIANGLES)
    turns += _SPIRIT_MET * spirits_in_reach(game, rules, seat, ahead.cell) / LONGEST_ROLL
    if spirit != NOTHING:
        soon = _SPIRIT_MET * rules.guide.spirit_soon[game.cell[seat], spirit]
        turns += soon if giving_up else -soon
    if action == Action.PORTRAIT:
        # Near the end there will be no better moment to spend it.
        turns += min(_PORTRAIT, turns / 8)
    return turns


def strategist(game: Row, rules: Row, mind: Row, settings: Row) -> int:
    """Take the action that seems to leave the fewest turns to go."""
    best, legal = NO_CHOICE_YET, game.flow.legal
    while legal:
        action = lowest_bit(legal)
        legal &= legal - 1
        best = consider(best, action, _turns_after(game, rules, action))
    return any_member(mind.chance, best[1])
