"""Magia's scripted baselines."""

from mazemage.agents.scripting import NO_CHOICE_YET, consider
from mazemage.envs.core.agent import NoSettings
from mazemage.envs.engine.bits import count_bits, lowest_bit
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import random_member
from mazemage.envs.engine.state import NOTHING, AgentState
from mazemage.envs.magia.analysis.lookahead import (
    distances,
    look_ahead,
    spirit_of,
    spirits_in_reach,
    still_needed,
    turns_to_go,
)
from mazemage.envs.magia.constants import LONGEST_ROLL, Action, Decision
from mazemage.envs.magia.signs import Effect
from mazemage.envs.magia.state import Public, Rules

# What greedy thinks things are worth, in triangles.
_MAGE, _POWER, _PROTECTION, _EXILE_COST, _SKIPPED_TURN = 1000.0, 30.0, 15.0, 10.0, 3.0

# What the strategist thinks things are worth, in turns.
_TRIANGLE = 0.15
_ENOUGH_TRIANGLES = 10
_SPIRIT_MET = 0.5
_PORTRAIT = 5.0


@compiled
def _immediate_gain(game: Public, rules: Rules, action: int) -> float:
    if action == Action.PORTRAIT:
        return _EXILE_COST
    ahead = look_ahead(game, rules, action)
    if ahead.effect == Effect.TRIANGLES:
        return float(ahead.number)
    if ahead.effect == Effect.SKIP:
        return -_SKIPPED_TURN * ahead.number
    if ahead.effect == Effect.EXILE:
        return -_EXILE_COST
    if ahead.effect == Effect.PROTECT or ahead.effect == Effect.SKULL:
        return _PROTECTION if ahead.effect == Effect.PROTECT else -_PROTECTION
    if ahead.effect == Effect.POWER or ahead.effect == Effect.MAGE:
        return _POWER if ahead.effect == Effect.POWER else _MAGE
    return _SKIPPED_TURN * (ahead.effect == Effect.ROLL_AGAIN)


def greedy(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Take what gains most on this roll, and spend the portrait at the first chance."""
    best, legal = NO_CHOICE_YET, game.legal
    while legal:
        action = lowest_bit(legal)
        legal &= legal - 1
        best = consider(best, action, -_immediate_gain(game, rules, action))
    return random_member(state.rng, best[1])


@compiled
def _turns_after(game: Public, rules: Rules, action: int) -> float:
    seat = game.player
    ahead, spirit = look_ahead(game, rules, action), spirit_of(action)
    powers, protections = still_needed(game, rules, seat)
    giving_up = spirit != NOTHING and game.decision == Decision.SKULL
    if giving_up or ahead.effect == Effect.SKULL:
        protections = max(rules.protections_required - count_bits(game.protections[seat]) + 1, 0)
    far = distances(game, rules, seat, ahead.cell, ahead.sign_pending)
    turns = turns_to_go(rules, far, powers, protections) + ahead.delay
    triangles = game.triangles[seat] + (ahead.number if ahead.effect == Effect.TRIANGLES else 0)
    turns -= _TRIANGLE * min(
        triangles + rules.goal_tables.gain_ahead[ahead.cell], _ENOUGH_TRIANGLES
    )
    turns += _SPIRIT_MET * spirits_in_reach(game, rules, seat, ahead.cell) / LONGEST_ROLL
    if spirit != NOTHING:
        soon = _SPIRIT_MET * rules.goal_tables.spirit_soon[game.cell[seat], spirit]
        turns += soon if giving_up else -soon
    if action == Action.PORTRAIT:
        # Near the end there will be no better moment to spend it.
        turns += min(_PORTRAIT, turns / 8)
    return turns


def strategist(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Take the action that seems to leave the fewest turns to go."""
    best, legal = NO_CHOICE_YET, game.legal
    while legal:
        action = lowest_bit(legal)
        legal &= legal - 1
        best = consider(best, action, _turns_after(game, rules, action))
    return random_member(state.rng, best[1])
