"""The rules that all games share: rolling the die, taking turns, and the outcome."""

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import random_below
from mazemage.envs.engine.state import (
    MAX_EVENTS,
    NOTHING,
    ROLL_EVENT,
    CommonRules,
    EventLog,
    HiddenState,
    Status,
    TurnState,
)


@compiled
def log_event(log: EventLog, kind: int, seat: int, cell: int, value: int) -> None:
    """Record an event, if the log is enabled. All of it becomes public."""
    if log.enabled:
        # Past the limit the last entry is overwritten, and `Game` raises.
        at = min(log.length, MAX_EVENTS - 1)
        log.kind[at] = kind
        log.seat[at] = seat
        log.cell[at] = cell
        log.value[at] = value
        log.length += 1


@compiled
def roll_die(game: TurnState, hidden: HiddenState, log: EventLog, faces: Array) -> int:
    """Roll for the player. A fixed roll uses up a draw too, so a replay has the same future."""
    roll = int(faces[random_below(hidden.dice_rngs[game.player], len(faces))])
    if log.fixed_roll:
        roll = log.fixed_roll
    log_event(log, ROLL_EVENT, game.player, NOTHING, roll)
    return roll


@compiled
def count_decision(game: TurnState) -> None:
    """Advance the clock for the player's decision, and clear the legal actions."""
    game.clock += 1
    game.decided_at[game.player] = game.clock
    game.legal = 0


@compiled
def roll_is_due(game: TurnState) -> bool:
    """Tell whether the game goes on with nothing to decide."""
    return game.legal == 0 and game.status == Status.RUNNING


@compiled
def give_place(game: TurnState, seat: int) -> None:
    """Put a seat next in the finishing order."""
    game.finished += 1
    game.place[seat] = game.finished


@compiled
def end_turn(game: TurnState, rules: CommonRules) -> None:
    """Count the turn, then end the game or pass the die on."""
    game.turn += 1
    game.turns[game.player] += 1
    if game.finished >= rules.places:
        game.status = Status.FINISHED.value
    elif game.turn >= rules.max_turns:
        game.status = Status.CUT_OFF.value
    else:
        seat = seat_after(rules, game.player, 1)
        while game.place[seat]:
            seat = seat_after(rules, seat, 1)
        game.player = seat


@compiled
def seat_after(rules: CommonRules, seat: int, offset: int) -> int:
    """Give the seat `offset` later in turn order, for an offset below the number of players."""
    later = seat + offset
    return later - rules.players if later >= rules.players else later


@compiled
def has_result(game: TurnState, seat: int) -> bool:
    """Tell whether an ended game terminated for this seat, as against being truncated."""
    return game.status == Status.FINISHED or game.place[seat] > 0


@compiled
def outcome(game: TurnState, rules: CommonRules, seat: int) -> float:
    """Give +1 for a win and -1 shared among the losers; where all finish, linear in the place."""
    if game.status == Status.RUNNING or not has_result(game, seat):
        return 0.0
    if game.place[seat] == 1:
        return 1.0
    opponents = rules.players - 1
    if rules.places == 1:
        return -1.0 / opponents
    return 1.0 - 2.0 * (game.place[seat] - 1) / opponents
