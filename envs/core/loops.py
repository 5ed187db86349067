"""The compiled loops over a batch. They hold no rule: they call a game's hooks by address."""

from enum import IntEnum

import numpy as np

from mazemage.envs.core.chance import STREAM, Purpose, any_member, below, derive, derive_seed
from mazemage.envs.core.compiler import Array, Row, compiled, kernel, layout
from mazemage.envs.core.flow import (
    FLOW,
    LUCK,
    MAX_SEATS,
    NOTHING,
    TERMS,
    Status,
    is_settled,
    outcome,
    seat_after,
    seed_luck,
)
from mazemage.envs.core.machine import call, call_for_float, has, row_reader, wipe

MAX_AGENTS = 128
CALLER = -1
"""In a cast, a seat that the caller plays."""
DRAWN_SEAT = -1
NO_LEARNER = -2

TABLE = layout(
    ("seed", np.int64),
    ("next_seed", np.int64),
    ("chance", STREAM),  # for the learner's seat and for replacing illegal actions
    ("score", np.float64),  # the learner's, when it was last paid
    ("cast", np.int16, (MAX_SEATS,)),  # who plays each seat: an agent's number, or CALLER
    ("rivals", np.int16, (MAX_SEATS - 1,)),  # the other seats' agents, from the next deal on
    ("seat", np.int8),  # the learner's
    ("ended", np.bool_),  # the outcome has been delivered, so a deal is due
    ("fresh", np.bool_),  # dealt in this step, so there is nothing to report
)
"""Who sits at one game, and what they have been told."""
DESK = layout(
    *((name, np.int64) for name in ("deal", "play", "score", "observe")),
    *((name, np.int64) for name in ("public", "hidden", "minds", "tables", "reports")),
    *((name, np.int64) for name in ("rules", "staging", "journal")),
    *((name, np.int64) for name in ("public_size", "hidden_size", "mind_size")),
    ("learner_seat", np.int64),  # a seat, DRAWN_SEAT or NO_LEARNER
    ("shaped", np.bool_),
    ("policy", np.int64, (MAX_AGENTS,)),  # 0 for an agent that decides in Python
    ("settings", np.int64, (MAX_AGENTS,)),
)
"""The addresses of a batch's hooks and arrays: one argument is quicker to pass than twenty."""
REPORT = layout(
    ("reward", np.float32),
    ("terminated", np.bool_),
    ("truncated", np.bool_),
    ("illegal", np.bool_),
    ("seat", np.int8),
    ("outcome", np.float32),
    ("turns", np.int32),  # the learner's own, so far
    ("rival", np.int16),  # the agent in the seat after the learner's
)
"""What one step did to a learner."""


class Stage(IntEnum):
    """The parts of a learner's step. Python's agents take their turns between two calls."""

    ACT = 1
    REPORT = 2
    REDEAL = 4
    OBSERVE = 8


_flow_at, _luck_at, _terms_at = row_reader(FLOW), row_reader(LUCK), row_reader(TERMS)
_table_at, _report_at, _stream_at = row_reader(TABLE), row_reader(REPORT), row_reader(STREAM)
_TABLE_SIZE, _REPORT_SIZE = TABLE.itemsize, REPORT.itemsize
_ONLY_FIRST_ACTION = 1


@compiled
def _flow(desk: Row, slot: int) -> Row:
    return _flow_at(desk.public + slot * desk.public_size)


@compiled
def _luck(desk: Row, slot: int) -> Row:
    return _luck_at(desk.hidden + slot * desk.hidden_size)


@compiled
def _table(desk: Row, slot: int) -> Row:
    return _table_at(desk.tables + slot * _TABLE_SIZE)


@compiled
def _mind(desk: Row, slot: int, seat: int) -> int:
    address: int = desk.minds + (slot * _terms_at(desk.rules).players + seat) * desk.mind_size
    return address


@compiled
def _play(desk: Row, slot: int, action: int) -> None:
    """Play an action, then let compiled agents move until somebody else has to decide."""
    flow, luck, table = _flow(desk, slot), _luck(desk, slot), _table(desk, slot)
    while True:
        call(desk.play, (flow, luck, desk.rules, desk.journal, action))
        agent = table.cast[flow.player]
        if flow.legal == 0 or agent == CALLER or desk.policy[agent] == 0:
            return
        mind = _mind(desk, slot, flow.player)
        action = call(desk.policy[agent], (flow, desk.rules, mind, desk.settings[agent]))


@compiled
def _seat_learner(desk: Row, table: Row, players: int) -> None:
    drawn = below(table.chance, players)
    table.seat = drawn if desk.learner_seat == DRAWN_SEAT else desk.learner_seat
    table.cast[table.seat] = CALLER
    for rival in range(players - 1):
        table.cast[rival if rival < table.seat else rival + 1] = table.rivals[rival]


@compiled
def _deal(desk: Row, slot: int) -> None:
    flow, luck, table = _flow(desk, slot), _luck(desk, slot), _table(desk, slot)
    players = _terms_at(desk.rules).players
    table.seed = table.next_seed
    table.next_seed = derive_seed(table.seed, Purpose.NEXT_GAME.value, 0)
    table.chance.counter = derive(table.seed, Purpose.TABLE.value, 0)
    table.ended = False
    wipe(desk.public + slot * desk.public_size, desk.public_size)
    wipe(desk.hidden + slot * desk.hidden_size, desk.hidden_size)
    wipe(_mind(desk, slot, 0), players * desk.mind_size)
    seed_luck(luck, table.seed)
    for seat in range(players):
        _stream_at(_mind(desk, slot, seat)).counter = derive(table.seed, Purpose.AGENT.value, seat)
    call(desk.deal, (flow, luck, desk.rules, desk.staging))
    if desk.learner_seat != NO_LEARNER:
        _seat_learner(desk, table, players)
    if desk.shaped:
        table.score = call_for_float(desk.score, (flow, desk.rules, table.seat))
    _play(desk, slot, NOTHING)


@compiled
def _play_or_replace(desk: Row, slot: int, action: int) -> bool:
    """Play the action or, if it is illegal, a random legal one. Tell whether it was illegal."""
    flow = _flow(desk, slot)
    if flow.status != Status.RUNNING:
        return False
    illegal = not (0 <= action < 64 and has(flow.legal, action))
    _play(desk, slot, any_member(_table(desk, slot).chance, flow.legal) if illegal else action)
    return illegal


@compiled
def _report(desk: Row, slot: int, report: Row) -> None:
    flow, table, terms = _flow(desk, slot), _table(desk, slot), _terms_at(desk.rules)
    table.ended = flow.status != Status.RUNNING and not table.fresh
    report.terminated = table.ended and is_settled(flow, table.seat)
    report.truncated = table.ended and not report.terminated
    report.outcome = outcome(flow, terms, table.seat) if table.ended else 0.0
    report.reward = report.outcome
    report.seat = table.seat
    report.turns = flow.turns[table.seat]
    report.rival = table.cast[seat_after(terms, table.seat, 1)]
    if desk.shaped and not table.fresh:
        score = call_for_float(desk.score, (flow, desk.rules, table.seat))
        report.reward = score - table.score
        table.score = score


@compiled
def _observe(observe: int, flow: Row, rules: int, seat: int, address: int, size: int) -> None:
    wipe(address, size)
    call(observe, (flow, rules, seat, address))


@kernel
def step_learners(
    desks: Array,
    stages: int,
    actions: Array,
    observations: Array,
    last_observations: Array,
    masks: Array,
    start: int,
    stop: int,
) -> None:
    """Do some stages of a step, game by game, so that each game is in the cache only once."""
    desk, size = desks[0], observations.strides[0]
    shown, last = np.int64(observations.ctypes.data), np.int64(last_observations.ctypes.data)
    for slot in range(start, stop):
        flow, table = _flow(desk, slot), _table(desk, slot)
        report = _report_at(desk.reports + slot * _REPORT_SIZE)
        if stages & Stage.ACT.value:
            table.fresh = table.ended
            if table.fresh:
                _deal(desk, slot)
            report.illegal = not table.fresh and _play_or_replace(desk, slot, actions[slot])
        if stages & Stage.REPORT.value:
            _report(desk, slot, report)
        if stages & Stage.REDEAL.value and table.ended:
            _observe(desk.observe, flow, desk.rules, table.seat, last + slot * size, size)  # type: ignore[arg-type]
            _deal(desk, slot)
        if stages & Stage.OBSERVE.value:
            _observe(desk.observe, flow, desk.rules, table.seat, shown + slot * size, size)  # type: ignore[arg-type]
            # A game that is over still takes one step, so samplers are given one action to pick.
            legal = flow.legal if flow.legal else _ONLY_FIRST_ACTION
            for action in range(masks.shape[1]):
                masks[slot, action] = (legal >> action) & 1


@kernel
def deal_games(desks: Array, slots: Array, start: int, stop: int) -> None:
    """Start the next game in each slot."""
    for at in range(start, stop):
        _deal(desks[0], slots[at])


@kernel
def play_games(
    desks: Array, slots: Array, actions: Array, illegal: Array, start: int, stop: int
) -> None:
    """Play one action in each slot, and flag those that had to be replaced."""
    for at in range(start, stop):
        illegal[at] = _play_or_replace(desks[0], slots[at], actions[at])


@kernel
def play_unchecked(desks: Array, action: int) -> None:
    """Play a legal action in the first slot, or roll there for NOTHING."""
    _play(desks[0], 0, action)


@kernel
def observe_games(observe: int, rules: int, flows: Array, seats: Array, out: Array) -> None:
    """Write what each given seat sees. `flows` has the address of each game's public row."""
    size = out.strides[0]
    for at in range(len(flows)):
        address = np.int64(out.ctypes.data) + at * size
        _observe(observe, _flow_at(flows[at]), rules, seats[at], address, size)  # type: ignore[arg-type]


@kernel
def score_games(score: int, rules: int, flows: Array, out: Array) -> None:
    """Write each seat's score, or its outcome where no score hook is given."""
    for at in range(len(flows)):
        flow = _flow_at(flows[at])
        for seat in range(out.shape[1]):
            if score:
                out[at, seat] = call_for_float(score, (flow, rules, seat))
            else:
                out[at, seat] = outcome(flow, _terms_at(rules), seat)


@kernel
def decide_games(
    policy: int,
    rules: int,
    settings: int,
    flows: Array,
    minds: Array,
    out: Array,
    start: int,
    stop: int,
) -> None:
    """Ask a compiled agent for its action in each game."""
    for at in range(start, stop):
        out[at] = call(policy, (flows[at], rules, minds[at], settings))


@kernel
def draw_for_minds(minds: Array, bound: int, out: Array) -> None:
    """Draw one whole number from the stream at each address."""
    for at in range(len(minds)):
        out[at] = below(_stream_at(minds[at]), bound)


@kernel
def imagine_game(imagine: int, rules: int, flow: int, luck: int, seed: int) -> None:
    """Draw a hidden row that agrees with a public one."""
    seed_luck(_luck_at(luck), seed)
    call(imagine, (flow, luck, rules))


def address_of(array: Array) -> int:
    """Give the address of an array's first element. The caller must keep the array alive."""
    return array.ctypes.data


def addresses_of(array: Array) -> Array:
    """Give the address of each row."""
    return address_of(array) + np.arange(len(array), dtype=np.int64) * array.strides[0]
