"""The `forecast` observation: path lengths that allow for the die and for each wall's odds."""

import numpy as np

from mazemage.envs.core.compiler import Row, compiled, layout
from mazemage.envs.core.flow import NOTHING, seat_after
from mazemage.envs.core.machine import count_bits, has, lowest_bit, stack_row
from mazemage.envs.core.observation import Field, Observation
from mazemage.envs.labyrinth.facts import NUMBERS, NUMBERS_MEANING, write_numbers
from mazemage.envs.labyrinth.grid import DIRECTIONS, EDGES, SIDE, TOKENS, Action
from mazemage.envs.labyrinth.hunches import CIRCUIT, clear_circuit, guess_walls, learn
from mazemage.envs.labyrinth.rules import free_cells
from mazemage.envs.labyrinth.sweeps import (
    LANE_EDGE,
    LANES,
    MARGIN,
    ON_BOARD,
    SWEEP,
    aim,
    fill_rows,
    lesser,
    step_cost,
    sweep_turn,
)

_TURNS = 6
_MOST_SWEEPS = 16
_SPREADS = 4
_STEP_WORTH = np.float32(0.8)
_ZERO, _ONE = np.float32(0), np.float32(1)
_TINY = np.float32(1e-7)
_HASTE = np.float32(0.01)
_SHIFTS = (-SIDE, 1, SIDE, -1)
_ACTIONS = len(Action)
_TIME, _RACE, _STANDING, _MILD, _STRONG, _DOUBT = range(6)
_MEASURES = 6
_HALF_AT = np.array([0.3, 0.05, 0.04, 0.05, 0.05, 0.3], np.float32)

_new_pad = stack_row(
    layout(
        ("sweep", SWEEP),
        ("circuit", CIRCUIT),
        ("chances", np.float32, (EDGES,)),
        ("carry", np.float32, (DIRECTIONS, LANES)),  # what a step leaves of nearness
        ("rivals_late", np.float32, (_TURNS,)),  # no rival has arrived after so many turns
        ("late", np.float32, (LANES,)),
        ("contest", np.float32, (LANES,)),  # the share of the bag that is nearer than to the target
        ("ends", np.float32, (_MEASURES, LANES)),  # the cost of ending this turn on each cell
        ("costs", np.float32, (_ACTIONS,)),
    )
)


@compiled
def _weigh_walls(pad: Row, game: Row, rules: Row) -> None:
    clear_circuit(pad.circuit)
    learn(pad.circuit, game.known_walls, game.known_open)
    guess_walls(pad.circuit, rules, pad.chances)
    for direction in range(DIRECTIONS):
        for cell in range(LANES):
            pad.sweep.risk[direction, cell] = pad.chances[LANE_EDGE[direction, cell]]
        for cell in range(LANES):
            risk = pad.sweep.risk[direction, cell]
            passes = (_ONE - risk) * ON_BOARD[direction, cell]
            pad.carry[direction, cell] = _STEP_WORTH * passes
            pad.ends[_DOUBT, cell] += risk * passes


@compiled
def _spread(pad: Row, old: int, new: int) -> None:
    rows, carry = pad.sweep.cost, pad.carry
    for cell in range(LANES):
        at = MARGIN + cell
        up, down = carry[0, cell] * rows[old, at - SIDE], carry[2, cell] * rows[old, at + SIDE]
        right, left = carry[1, cell] * rows[old, at + 1], carry[3, cell] * rows[old, at - 1]
        rows[new, at] = lesser(lesser(lesser(up, down), lesser(right, left)), rows[old, at])


@compiled
def _rate_standings(pad: Row, game: Row) -> None:
    """Give each cell minus its mean nearness to the tokens in the bag."""
    tokens, share = game.in_bag, _ONE / np.float32(max(count_bits(game.in_bag), 1))
    while tokens:
        token = lowest_bit(tokens)
        tokens &= tokens - 1
        for cell in range(LANES):
            pad.sweep.cost[0, MARGIN + cell] = -share if cell == token else _ZERO
        for _ in range(_SPREADS):
            _spread(pad, 0, 1)
            _spread(pad, 1, 0)
        rivals = pad.sweep.cost[0, MARGIN + game.target] ** 2 + _TINY
        for cell in range(LANES):
            nearness = pad.sweep.cost[0, MARGIN + cell]
            pad.ends[_STANDING, cell] += nearness
            own = nearness * nearness + _TINY
            pad.contest[cell] += share * own / (own + rivals)


@compiled
def _time_rivals(pad: Row, game: Row, rules: Row, seat: int, out: Row) -> None:
    for turn in range(_TURNS):
        pad.rivals_late[turn] = out.arrivals[3, turn] = 1
    for place in range(1, rules.terms.players):
        rival = seat_after(rules.terms, seat, place)
        cell, home = game.positions[rival], rules.homes[rival]
        aim(pad.sweep, game.target, _ONE)
        for turn in range(_TURNS):
            sweep_turn(pad.sweep, rules, rival, _ZERO)
            pad.rivals_late[turn] *= pad.sweep.cost[0, MARGIN + cell]
            out.arrivals[3, turn] *= _share(pad.sweep.cost[0, MARGIN + home])
        out.standings[3] = max(out.standings[3], _share(-2 * pad.ends[_STANDING, cell]))
        out.standings[4] = max(out.standings[4], _share(-2 * pad.ends[_STANDING, home]))


@compiled
def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@compiled
def _rate_race(pad: Row, game: Row, rules: Row, seat: int, out: Row) -> None:
    """Give each cell the chance to lose the race from there, and the turns to the target."""
    sweep, lost = pad.sweep, pad.ends[_RACE]
    aim(sweep, game.target, _ONE)
    for cell in range(LANES):
        pad.late[cell] = lost[cell] = sweep.going[cell]
    for turn in range(_TURNS):
        sweep_turn(sweep, rules, seat, _ZERO)
        for cell in range(LANES):
            late = sweep.cost[0, MARGIN + cell]
            lost[cell] -= (pad.late[cell] - late) * pad.rivals_late[turn]
            pad.late[cell] = late
        out.arrivals[0, turn] = _share(pad.late[game.positions[seat]])
        out.arrivals[1, turn] = _share(pad.late[rules.homes[seat]])
        out.arrivals[2, turn] = _share(pad.rivals_late[turn])
    for cell in range(LANES):
        lost[cell] -= pad.late[cell] * pad.rivals_late[_TURNS - 1] * np.float32(0.5)
    aim(sweep, game.target, _ZERO)
    for _ in range(_MOST_SWEEPS):
        if not sweep_turn(sweep, rules, seat, _ONE):
            break
    for cell in range(LANES):
        pad.ends[_TIME, cell] = sweep.cost[0, MARGIN + cell]


@compiled
def _plan_race(pad: Row, game: Row, rules: Row, seat: int, measure: int, weight: Row) -> None:
    """Cost each cell by the chance to lose the race, and by where the pawn would then stand."""
    sweep, ends = pad.sweep, pad.ends[measure]
    for turn in range(_TURNS - 1, -1, -1):
        racing = pad.rivals_late[turn - 1] if turn else _ONE
        beaten = _ONE - pad.rivals_late[turn] / (racing + _TINY)
        for cell in range(LANES):
            losing = _ONE + weight * (np.float32(0.5) - pad.contest[cell])
            turns = pad.ends[_TIME, cell]
            later = turns / (turns + np.float32(3)) if turn == _TURNS - 1 else ends[cell]
            cost = later + beaten * (losing - later) + _HASTE * turns
            sweep.cost[0, MARGIN + cell] = cost * sweep.going[cell]
        if turn:
            sweep_turn(sweep, rules, seat, _ZERO)
        for cell in range(LANES):
            ends[cell] = sweep.cost[0, MARGIN + cell]


@compiled
def _write_measure(pad: Row, game: Row, rules: Row, seat: int, measure: int, out: Row) -> None:
    """Back one measure up from the turn's end to each legal action."""
    sweep, ends, free = pad.sweep, pad.ends[measure], free_cells(game, rules, seat)
    here, prize = game.positions[seat], ends[game.target]
    for cell in range(LANES):
        sweep.cost[0, MARGIN + cell] = ends[cell] - prize + np.float32(9) * (1 - (free >> cell & 1))
    home = ends[rules.homes[seat]] - prize
    fill_rows(sweep, rules, home)
    least = np.float32(np.inf)
    for action in range(_ACTIONS):
        if has(game.flow.legal, action):
            if action == Action.STOP:
                cost = ends[game.last_free] - prize
            else:
                cost = step_cost(sweep, game.steps_left, here, action, _SHIFTS[action], home)
            pad.costs[action], least = cost, min(least, np.float32(cost))
    for action in range(_ACTIONS):
        if has(game.flow.legal, action):
            half = _HALF_AT[measure]
            out.merits[measure, action] = half / (half + (pad.costs[action] - least))
    out.best[measure] = min(max(least / (20 * _HALF_AT[measure]), -1), 1)


def _write(game: Row, rules: Row, seat: int, out: Row) -> None:
    write_numbers(game, rules, seat, out.numbers)
    if game.target == NOTHING:
        return
    pad, here = _new_pad(), game.positions[seat]
    _weigh_walls(pad, game, rules)
    _rate_standings(pad, game)
    _time_rivals(pad, game, rules, seat, out)
    _rate_race(pad, game, rules, seat, out)
    _plan_race(pad, game, rules, seat, _MILD, np.float32(1))
    _plan_race(pad, game, rules, seat, _STRONG, np.float32(1.8))
    for at, cell in enumerate((here, rules.homes[seat], game.target)):
        out.standings[at] = _share(-2 * pad.ends[_STANDING, cell])
    for direction in range(DIRECTIONS):
        risk = pad.sweep.risk[direction, here] * ON_BOARD[direction, here]
        out.risks[0, direction], out.risks[1, direction] = risk, 0 < risk < 1
    unseen = EDGES - count_bits(game.known_walls | game.known_open)
    out.outlook[0] = _share((rules.walls - count_bits(game.known_walls)) / max(unseen, 1))
    out.outlook[1], out.outlook[2] = unseen / EDGES, count_bits(game.in_bag) / TOKENS
    if game.flow.player == seat and game.flow.legal:
        for measure in range(_MEASURES):
            _write_measure(pad, game, rules, seat, measure, out)


FORECAST = Observation(
    "Derived facts alone, for strong play at many times the cost of `features`. Each "
    "unknown edge gets odds of being a wall, from what is known. Each pawn is then timed to the "
    "target as if alone, over the rolls of the die. A cell's *standing* is its mean nearness to "
    "the tokens in the bag. The six measures of a turn's end are: turns to the target; the chance "
    "to lose the race; standing; the race, counting also how near the pawn would stand to the "
    "next token if it lost; the same with more weight on that; how much is unknown round the cell.",
    (
        Field("numbers", (NUMBERS,), NUMBERS_MEANING),
        Field(
            "arrivals",
            (4, _TURNS),
            "the chance not to have arrived after 1 to 6 turns: from the pawn, from its home, for "
            "all the rivals, and for them from their homes",
        ),
        Field(
            "standings",
            (5,),
            "of the pawn, its home, the target, the best rival, the best rival home",
        ),
        Field("risks", (2, DIRECTIONS), "each step's chance of a bump; whether that is in doubt"),
        Field(
            "merits", (_MEASURES, _ACTIONS), "1 for the best action by each measure, less for worse"
        ),
        Field("best", (_MEASURES,), "that action's cost, against reaching the target", low=-1),
        Field(
            "outlook", (3,), "the odds of a wall; the share of edges unknown; of tokens in the bag"
        ),
    ),
    _write,
)
