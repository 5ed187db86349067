"""Where each action leads, and a rough count of the turns still to go from there."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.magia.analysis.goal_tables import MEAN_ROLL, STEPS_A_COLUMN
from mazemage.envs.magia.constants import (
    ALL_POWERS,
    ALL_SPIRITS,
    MAX_SIDE,
    START,
    Action,
    Decision,
    Heading,
)
from mazemage.envs.magia.opening import can_climb, cell_after, heading_of
from mazemage.envs.magia.rules import halts_at, target_cell, way_from_arrow
from mazemage.envs.magia.signs import Effect, effect_of
from mazemage.envs.magia.state import ONE_COLUMN, TO_DIAMOND, TO_PROTECT, Public, Rules

_EACH_ROLL = 0x010101010101
_NO_WAY = 99.0


class Lookahead(NamedTuple):
    """Where an action would leave the pawn, if the rest of the roll went straight on."""

    cell: int
    sign_pending: int
    """1 if the cell's sign has yet to act, else 0."""
    effect: Effect
    number: int
    delay: float
    """Turns lost on top: skipped, or spent in the labyrinth beyond the usual."""


class Distances(NamedTuple):
    """Turns to the next power that is lacking, the next protection, and the diamond."""

    power: float
    protect: float
    diamond: float


@compiled
def _steps_through_column(
    game: Public, rules: Rules, cell: int, heading: int, way_back: float
) -> float:
    """Give the mean steps to leave a column from `cell`, going one way to the first opening."""
    shift = cell - cell % MAX_SIDE
    unseen = rules.board.rows - count_bits(game.seen_right >> shift & ((1 << rules.board.rows) - 1))
    openings = max(2 - count_bits(game.open_right >> shift & ONE_COLUMN), 0)
    steps, going_on = 0.0, 1.0
    while True:
        steps += going_on
        if has(game.open_right, cell):
            return steps
        if not has(game.seen_right, cell):
            going_on *= 1 - min(openings / unseen, 1.0)
            unseen -= 1
        if not can_climb(game, rules, cell, heading):
            return steps + going_on * way_back
        cell += heading
        way_back += 1


@compiled
def _steps_from_entering(game: Public, rules: Rules, cell: int) -> float:
    """Give the mean steps to cross the column that a pawn has just entered."""
    if cell > START:
        return 0.0
    best = 1.0 if has(game.open_right, cell) else _NO_WAY
    for heading in (Heading.UP.value, Heading.DOWN.value):
        if can_climb(game, rules, cell, heading):
            best = min(best, _steps_through_column(game, rules, cell, heading, 1.0))
    return best if best < _NO_WAY else 1.0


@compiled
def _extra_steps(game: Public, rules: Rules, here: int, action: int) -> float:
    """Give the steps that this choice takes over this column and the next, less the usual."""
    cell, steps = cell_after(rules, here, action), 1.0
    if action == Action.RIGHT:
        return steps + _steps_from_entering(game, rules, cell) - STEPS_A_COLUMN * (cell < START)
    heading = heading_of(action)
    steps += _steps_through_column(game, rules, cell, heading, 2.0) - STEPS_A_COLUMN
    while not has(game.open_right, cell) and can_climb(game, rules, cell, heading):
        cell += heading
    beyond = cell_after(rules, cell, Action.RIGHT.value)
    if has(game.open_right, cell) and beyond < START:
        steps += _steps_from_entering(game, rules, beyond) - STEPS_A_COLUMN
    return steps


@compiled
def _walk_straight(game: Public, rules: Rules, cell: int, steps: int) -> int:
    for _ in range(steps):
        if halts_at(game, rules, game.player, cell):
            break
        cell = rules.board.next[cell]
    return cell


@compiled
def look_ahead(game: Public, rules: Rules, action: int) -> Lookahead:
    """Look one legal action ahead, from what is public."""
    seat, decision = game.player, game.decision
    cell: int = np.int64(game.cell[seat])  # type: ignore[assignment]
    sign_pending, delay = 0, 0.0
    if action >= Action.TARGET:
        cell, sign_pending = target_cell(game, rules, action), int(decision == Decision.LINE)
    elif decision == Decision.ARROW:
        way = way_from_arrow(rules, cell, action)
        cell, sign_pending = _walk_straight(game, rules, way, game.steps_left - 1), 1
    elif decision == Decision.LABYRINTH:
        delay = _extra_steps(game, rules, cell, action) / MEAN_ROLL
        cell, sign_pending = cell_after(rules, cell, action), int(game.steps_left == 1)
    elif decision == Decision.EXILE and action == Action.DECLINE:
        return Lookahead(rules.board.black_square, 0, Effect.EXILE, 0, 0.0)
    if not sign_pending:
        return Lookahead(cell, 0, Effect.TRIANGLES, 0, delay)
    effect, number = effect_of(game, rules, seat, cell)
    if effect == Effect.EXILE:
        return Lookahead(rules.board.black_square, 0, effect, 0, delay)
    if effect == Effect.SKIP:
        delay += number
    return Lookahead(cell, 1, effect, number, delay - (effect == Effect.ROLL_AGAIN))


@compiled
def distances(game: Public, rules: Rules, seat: int, cell: int, sign_pending: int) -> Distances:
    """Look up how far a hero would be from each goal."""
    turns = rules.goal_tables.turns
    lacking = ALL_POWERS & ~game.powers[seat]
    power = turns[cell, sign_pending, lacking]
    return Distances(
        power, turns[cell, sign_pending, TO_PROTECT], turns[cell, sign_pending, TO_DIAMOND]
    )


@compiled
def still_needed(game: Public, rules: Rules, seat: int) -> tuple[int, int]:
    """Give how many more powers and protections the diamond requires of a hero."""
    powers = max(rules.powers_required - count_bits(game.powers[seat]), 0)
    return powers, max(rules.protections_required - count_bits(game.protections[seat]), 0)


@compiled
def turns_to_go(rules: Rules, far: Distances, powers: int, protections: int) -> float:
    """Guess the turns to the end, for a hero who needs so many powers and protections."""
    if powers + protections == 0:
        return far.diamond
    usual = rules.goal_tables.usual
    for_powers = far.power + (powers - 1) * usual[ALL_POWERS] if powers else 0.0
    for_protections = far.protect + (protections - 1) * usual[TO_PROTECT] if protections else 0.0
    # Both are gathered at once, so the longer of the two counts most.
    both = sqrt(for_powers * for_powers + for_protections * for_protections)
    guess: float = both + usual[TO_DIAMOND]
    return guess


@compiled
def turns_left(game: Public, rules: Rules, seat: int) -> float:
    """Guess the turns that a hero still needs."""
    if game.place[seat]:
        return 0.0
    powers, protections = still_needed(game, rules, seat)
    far = distances(game, rules, seat, game.cell[seat], 0)
    guess: float = turns_to_go(rules, far, powers, protections) + game.skip[seat]
    return guess


@compiled
def spirits_in_reach(game: Public, rules: Rules, seat: int, cell: int) -> int:
    """Count the rolls from `cell` that end on a spirit this hero is not protected from."""
    exposed = ALL_SPIRITS & ~game.protections[seat]
    return count_bits(rules.goal_tables.spirits_ahead[cell] & exposed * _EACH_ROLL)


@compiled
def spirit_of(action: int) -> int:
    """Give the spirit that an action names, or NOTHING."""
    return action - Action.SPIRIT.value if Action.SPIRIT <= action < Action.TARGET else NOTHING
