"""The part of the state that every game has, and the rules of taking turns.

A game's public row starts with `flow`, its hidden row with `luck` and its rules with `terms`.
The shared loops see only those fields, so they are compiled once for all games.
"""

from enum import IntEnum

import numpy as np

from mazemage.envs.core.chance import STREAM, Purpose, derive, die_side
from mazemage.envs.core.compiler import Array, Row, compiled, layout

MAX_SEATS = 6
MAX_TALLIES = 4
NOTHING = -1
"""No action, cell or seat."""
_JOURNAL_LENGTH = 128


class Status(IntEnum):
    """Whether a game goes on."""

    RUNNING = 0
    FINISHED = 1
    CUT_OFF = 2


FLOW = layout(
    ("legal", np.int64),  # a bit for each legal action; none while a roll is due, or at the end
    ("turn", np.int32),  # turns finished
    ("clock", np.int32),  # decisions made
    ("status", np.int8),
    ("player", np.uint8),  # unsigned, so that Numba need not allow for a negative index
    ("first", np.int8),
    ("finished", np.int8),  # how many seats have a place
    ("place", np.int8, (MAX_SEATS,)),  # 1 for the winner; 0 for no place yet
    ("turns", np.int32, (MAX_SEATS,)),  # turns finished by each seat
    ("decided_at", np.int32, (MAX_SEATS,)),  # the clock at each seat's latest decision
    ("tallies", np.int32, (MAX_SEATS, MAX_TALLIES)),  # counts that the game names, such as bumps
)
LUCK = layout(("setup", STREAM), ("dice", np.uint64, (MAX_SEATS,)))
TERMS = layout(
    ("players", np.int64),
    ("max_turns", np.int64),
    ("places", np.int64),  # the game ends when so many seats have finished
)
JOURNAL = layout(
    ("kept", np.bool_),  # if so, `play` notes events, and returns before each roll
    ("staged_roll", np.int64),
    ("length", np.int64),
    ("kind", np.int32, (_JOURNAL_LENGTH,)),
    ("seat", np.int32, (_JOURNAL_LENGTH,)),
    ("cell", np.int32, (_JOURNAL_LENGTH,)),
    ("value", np.int32, (_JOURNAL_LENGTH,)),
)
ROLL_EVENT = 0
"""Every game's first kind of event."""


@compiled
def seed_luck(luck: Row, seed: int) -> None:
    """Start the set-up's stream and each seat's dice."""
    luck.setup.counter = derive(seed, Purpose.SETUP.value, 0)
    for seat in range(MAX_SEATS):
        luck.dice[seat] = derive(seed, Purpose.DICE.value, seat)


@compiled
def note(journal: Row, kind: int, seat: int, cell: int, value: int) -> None:
    """Tell the journal, if one is kept, what just happened."""
    if journal.kept:
        at = journal.length
        journal.kind[at] = kind
        journal.seat[at] = seat
        journal.cell[at] = cell
        journal.value[at] = value
        journal.length = at + 1


@compiled
def roll_die(flow: Row, luck: Row, journal: Row, faces: Array) -> int:
    """Roll for the player. A staged roll uses up a number too, so a replay has the same future."""
    roll: int = faces[die_side(luck, flow.player, len(faces))]
    if journal.staged_roll:
        roll = journal.staged_roll
    note(journal, ROLL_EVENT, flow.player, NOTHING, roll)
    return roll


@compiled
def count_decision(flow: Row) -> None:
    """Stamp the player's decision, which uses up the legal actions."""
    flow.clock += 1
    flow.decided_at[flow.player] = flow.clock
    flow.legal = 0


@compiled
def roll_is_due(flow: Row) -> bool:
    """Tell whether the game goes on with nothing to decide."""
    return flow.legal == 0 and flow.status == Status.RUNNING  # type: ignore[no-any-return]


@compiled
def give_place(flow: Row, seat: int) -> None:
    """Put a seat next in the finishing order."""
    flow.finished += 1
    flow.place[seat] = flow.finished


@compiled
def end_turn(flow: Row, terms: Row) -> None:
    """Count the turn, then end the game or pass the die on."""
    flow.turn += 1
    flow.turns[flow.player] += 1
    if flow.finished >= terms.places:
        flow.status = Status.FINISHED.value
    elif flow.turn >= terms.max_turns:
        flow.status = Status.CUT_OFF.value
    else:
        seat = seat_after(terms, flow.player, 1)
        while flow.place[seat]:
            seat = seat_after(terms, seat, 1)
        flow.player = seat


@compiled
def seat_after(terms: Row, seat: int, places: int) -> int:
    """Give the seat so many places on, for fewer places than there are players."""
    later = seat + places
    return later - terms.players if later >= terms.players else later


@compiled
def is_settled(flow: Row, seat: int) -> bool:
    """Tell whether the game gave this seat a result, as against cutting it off."""
    return flow.status == Status.FINISHED or flow.place[seat] > 0  # type: ignore[no-any-return]


@compiled
def outcome(flow: Row, terms: Row, seat: int) -> float:
    """Pay +1 for a win and share -1 among the losers; or, where all finish, pay by place."""
    if flow.status == Status.RUNNING or not is_settled(flow, seat):
        return 0.0
    if flow.place[seat] == 1:
        return 1.0
    rivals: int = terms.players - 1
    if terms.places == 1:
        return -1.0 / rivals
    place: int = flow.place[seat]
    return 1.0 - 2.0 * (place - 1) / rivals
