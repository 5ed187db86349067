"""The `forecast` observation: path lengths that allow for the die and for wall probabilities."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import Observation, values
from mazemage.envs.engine.bits import count_bits, has, lowest_bit
from mazemage.envs.engine.compiler import compiled, scratch_row
from mazemage.envs.engine.rows import Row, array_of
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.engine.turns import seat_after
from mazemage.envs.labyrinth.analysis.value_iteration import (
    LANES,
    MARGIN,
    ON_BOARD,
    back_up_turns,
    fill_rows,
    set_target,
    step_cost,
)
from mazemage.envs.labyrinth.analysis.wall_model import WallModel, spread_one_step, weigh_steps
from mazemage.envs.labyrinth.analysis.wall_priors import add_known_edges, clear_circuit
from mazemage.envs.labyrinth.grid import DIRECTIONS, Action
from mazemage.envs.labyrinth.observations.raw import NUMBERS, NUMBERS_MEANING, write_numbers
from mazemage.envs.labyrinth.rules import free_cells
from mazemage.envs.labyrinth.standard import EDGES, SIDE, TOKENS
from mazemage.envs.labyrinth.state import Public, Rules

_TURNS = 6
_MAX_ITERATIONS = 16
_SPREADS = 4
_STEP_DISCOUNT = np.float32(0.8)
_ZERO, _ONE = np.float32(0), np.float32(1)
_TINY = np.float32(1e-7)
_DELAY_COST = np.float32(0.01)
_SHIFTS = (-SIDE, 1, SIDE, -1)
_ACTIONS = len(Action)
_TIME, _RACE, _STANDING, RACE_AND_STANDING, _RACE_AND_MORE_STANDING, _UNCERTAINTY = range(6)
_MEASURES = 6
_HALF_AT = np.array([0.3, 0.05, 0.04, 0.05, 0.05, 0.3], np.float32)


class _Scratch(WallModel):
    no_opponent_arrived: Array = array_of(np.float32, _TURNS)  # its probability, after each turn
    not_arrived: Array = array_of(np.float32, LANES)
    contest: Array = array_of(np.float32, LANES)  # the share of the bag nearer than to the target
    ends: Array = array_of(np.float32, _MEASURES, LANES)  # the cost of ending the turn on each cell
    costs: Array = array_of(np.float32, _ACTIONS)


_new_scratch = scratch_row(_Scratch)


class Forecast(Row):
    """The fields of `forecast`."""

    numbers: Array = values(NUMBERS, NUMBERS_MEANING)
    arrivals: Array = values(
        (4, _TURNS),
        "the probability of not having arrived after 1 to 6 turns: from the pawn, from its home, "
        "for all the opponents, and for them from their homes",
    )
    standings: Array = values(
        5, "of the pawn, its home, the target, the best opponent, the best opponent home"
    )
    risks: Array = values(
        (2, DIRECTIONS), "each step's probability of a bump; whether that is in doubt"
    )
    merits: Array = values(
        (_MEASURES, _ACTIONS), "1 for the best action by each measure, less for worse"
    )
    best: Array = values(_MEASURES, "that action's cost, against reaching the target", low=-1)
    outlook: Array = values(
        3,
        "the wall rate of unknown edges; the share of edges unknown; of tokens in the bag",
    )


@compiled
def _weigh_walls(scratch: _Scratch, game: Public, rules: Rules) -> None:
    clear_circuit(scratch.circuit)
    add_known_edges(scratch.circuit, game.known_walls, game.known_open)
    weigh_steps(scratch, rules, _STEP_DISCOUNT)
    for cell in range(LANES):
        scratch.ends[_UNCERTAINTY, cell] = scratch.uncertainty[cell]


@compiled
def _rate_standings(scratch: _Scratch, game: Public) -> None:
    """Give each cell minus its mean nearness to the tokens in the bag."""
    tokens, share = game.in_bag, _ONE / np.float32(max(count_bits(game.in_bag), 1))
    while tokens:
        token = lowest_bit(tokens)
        tokens &= tokens - 1
        for cell in range(LANES):
            scratch.iteration.cost[0, MARGIN + cell] = -share if cell == token else _ZERO
        for _ in range(_SPREADS):
            spread_one_step(scratch, 0, 1)
            spread_one_step(scratch, 1, 0)
        opponents = scratch.iteration.cost[0, MARGIN + game.target] ** 2 + _TINY
        for cell in range(LANES):
            nearness = scratch.iteration.cost[0, MARGIN + cell]
            scratch.ends[_STANDING, cell] += nearness
            own = nearness * nearness + _TINY
            scratch.contest[cell] += share * own / (own + opponents)


@compiled
def _time_opponents(
    scratch: _Scratch, game: Public, rules: Rules, seat: int, out: Forecast
) -> None:
    for turn in range(_TURNS):
        scratch.no_opponent_arrived[turn] = out.arrivals[3, turn] = 1
    for offset in range(1, rules.players):
        opponent = seat_after(rules, seat, offset)
        cell, home = game.positions[opponent], rules.homes[opponent]
        set_target(scratch.iteration, game.target, _ONE)
        for turn in range(_TURNS):
            back_up_turns(scratch.iteration, rules, opponent, 0, 1)
            scratch.no_opponent_arrived[turn] *= scratch.iteration.cost[0, MARGIN + cell]
            out.arrivals[3, turn] *= _share(scratch.iteration.cost[0, MARGIN + home])
        out.standings[3] = max(out.standings[3], _share(-2 * scratch.ends[_STANDING, cell]))
        out.standings[4] = max(out.standings[4], _share(-2 * scratch.ends[_STANDING, home]))


@compiled
def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@compiled
def _rate_race(scratch: _Scratch, game: Public, rules: Rules, seat: int, out: Forecast) -> None:
    """Give each cell the probability of losing the race from there, and the turns to the target."""
    iteration, lost = scratch.iteration, scratch.ends[_RACE]
    set_target(iteration, game.target, _ONE)
    for cell in range(LANES):
        scratch.not_arrived[cell] = lost[cell] = iteration.off_target[cell]
    for turn in range(_TURNS):
        back_up_turns(iteration, rules, seat, 0, 1)
        for cell in range(LANES):
            not_arrived = iteration.cost[0, MARGIN + cell]
            arriving = scratch.not_arrived[cell] - not_arrived
            lost[cell] -= arriving * scratch.no_opponent_arrived[turn]
            scratch.not_arrived[cell] = not_arrived
        out.arrivals[0, turn] = _share(scratch.not_arrived[game.positions[seat]])
        out.arrivals[1, turn] = _share(scratch.not_arrived[rules.homes[seat]])
        out.arrivals[2, turn] = _share(scratch.no_opponent_arrived[turn])
    for cell in range(LANES):
        lost[cell] -= (
            scratch.not_arrived[cell] * scratch.no_opponent_arrived[_TURNS - 1] * np.float32(0.5)
        )
    set_target(iteration, game.target, _ZERO)
    back_up_turns(iteration, rules, seat, 1, _MAX_ITERATIONS)
    for cell in range(LANES):
        scratch.ends[_TIME, cell] = iteration.cost[0, MARGIN + cell]


@compiled
def _plan_race(
    scratch: _Scratch, game: Public, rules: Rules, seat: int, measure: int, weight: np.float32
) -> None:
    """Cost each cell by the probability of losing the race, and where the pawn would then be."""
    iteration, ends = scratch.iteration, scratch.ends[measure]
    for turn in range(_TURNS - 1, -1, -1):
        racing = scratch.no_opponent_arrived[turn - 1] if turn else _ONE
        beaten = _ONE - scratch.no_opponent_arrived[turn] / (racing + _TINY)
        for cell in range(LANES):
            losing = _ONE + weight * (np.float32(0.5) - scratch.contest[cell])
            turns = scratch.ends[_TIME, cell]
            later = turns / (turns + np.float32(3)) if turn == _TURNS - 1 else ends[cell]
            cost = later + beaten * (losing - later) + _DELAY_COST * turns
            iteration.cost[0, MARGIN + cell] = cost * iteration.off_target[cell]
        if turn:
            back_up_turns(iteration, rules, seat, 0, 1)
        for cell in range(LANES):
            ends[cell] = iteration.cost[0, MARGIN + cell]


@compiled
def _write_measure(
    scratch: _Scratch, game: Public, rules: Rules, seat: int, measure: int, out: Forecast
) -> None:
    """Back one measure up from the turn's end to each legal action."""
    iteration, ends, free = scratch.iteration, scratch.ends[measure], free_cells(game, rules, seat)
    here, prize = game.positions[seat], ends[game.target]
    for cell in range(LANES):
        iteration.cost[0, MARGIN + cell] = (
            ends[cell] - prize + np.float32(9) * (1 - (free >> cell & 1))
        )
    home = ends[rules.homes[seat]] - prize
    fill_rows(iteration, rules, home)
    least = np.float32(np.inf)
    for action in range(_ACTIONS):
        if has(game.legal, action):
            if action == Action.STOP:
                cost = ends[game.last_free] - prize
            else:
                cost = step_cost(iteration, game.steps_left, here, action, _SHIFTS[action], home)
            scratch.costs[action], least = cost, min(least, np.float32(cost))
    for action in range(_ACTIONS):
        if has(game.legal, action):
            half = _HALF_AT[measure]
            out.merits[measure, action] = half / (half + (scratch.costs[action] - least))
    out.best[measure] = min(max(least / (20 * _HALF_AT[measure]), -1), 1)


@compiled
def write_forecast(game: Public, rules: Rules, seat: int, out: Forecast) -> None:
    """Fill in a zeroed row."""
    write_numbers(game, rules, seat, out.numbers)
    if game.target == NOTHING:
        return
    scratch, here = _new_scratch(), game.positions[seat]
    _weigh_walls(scratch, game, rules)
    _rate_standings(scratch, game)
    _time_opponents(scratch, game, rules, seat, out)
    _rate_race(scratch, game, rules, seat, out)
    _plan_race(scratch, game, rules, seat, RACE_AND_STANDING, np.float32(1))
    _plan_race(scratch, game, rules, seat, _RACE_AND_MORE_STANDING, np.float32(1.8))
    for at, cell in enumerate((here, rules.homes[seat], game.target)):
        out.standings[at] = _share(-2 * scratch.ends[_STANDING, cell])
    for direction in range(DIRECTIONS):
        bump = scratch.iteration.bump_probability[direction, here] * ON_BOARD[direction, here]
        out.risks[0, direction], out.risks[1, direction] = bump, 0 < bump < 1
    unseen = EDGES - count_bits(game.known_walls | game.known_open)
    out.outlook[0] = _share((rules.wall_count - count_bits(game.known_walls)) / max(unseen, 1))
    out.outlook[1], out.outlook[2] = unseen / EDGES, count_bits(game.in_bag) / TOKENS
    if game.player == seat and game.legal:
        for measure in range(_MEASURES):
            _write_measure(scratch, game, rules, seat, measure, out)


def _write(game: Public, rules: Rules, seat: int, out: Forecast) -> None:
    write_forecast(game, rules, seat, out)


FORECAST = Observation(
    "Derived facts alone, for strong play at many times the cost of `features`. Each "
    "unknown edge gets a wall probability, from what is known. Each pawn is then timed to the "
    "target as if alone, over the rolls of the die. A cell's *standing* is its mean nearness to "
    "the tokens in the bag. The six measures of a turn's end are: turns to the target; the "
    "probability of losing the race; standing; the race, counting also how near the pawn would "
    "stand to the next token if it lost; the same with more weight on that; "
    "how much is unknown round the cell.",
    Forecast,
    _write,
)


def extra_turns(forecast: Array) -> Array:
    """Read from one observation the turns to the target that each action adds to the best's.

    An illegal action has infinity.
    """
    merits = forecast.view(FORECAST.dtype)[0]["merits"][_TIME]
    with np.errstate(divide="ignore"):
        turns: Array = _HALF_AT[_TIME] * (1 / merits - 1)
    return turns
