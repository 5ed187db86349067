"""The planner: value iteration over a pawn's cell and steps left, as if it raced alone."""

import numpy as np

from mazemage.agents.chooser import NO_CHOICE_YET, consider
from mazemage.envs.core.agent import mind_layout
from mazemage.envs.core.chance import any_member
from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.machine import count_bits, has
from mazemage.envs.labyrinth.grid import (
    CELLS,
    DIE,
    DIRECTIONS,
    EDGE_TOWARD,
    EDGES,
    LONGEST_ROLL,
    NEIGHBOUR,
    OFF_BOARD,
    SIDE,
    Action,
)

HORIZON = 48
"""The most turns that are counted. One sweep looks one turn further."""
_SETTLED = np.float32(1e-3)
_NEVER = np.float32(1e6)
ROLL_CHANCE = (np.bincount(DIE) / len(DIE)).astype(np.float32)

# Rows are whole vectors long, with margins, so that a sweep has no branch and no remainder.
_LANES = 40
_MARGIN = 8
PLAN = mind_layout(
    ("known_walls", np.int64),
    ("known_open", np.int64),
    ("target", np.int64),  # 0 before the first plan: no token lies in a corner
    ("turns", np.float32, (LONGEST_ROLL + 1, _LANES + 2 * _MARGIN)),  # by steps left, then cell
    ("risk", np.float32, (DIRECTIONS, _LANES)),
    ("going", np.float32, (_LANES,)),  # 0 on the target, else 1
)
_EDGE = np.zeros((DIRECTIONS, _LANES), np.int64)
_EDGE[:, :CELLS] = np.maximum(EDGE_TOWARD.T, 0)
_BARRED = np.zeros((DIRECTIONS, _LANES), np.float32)
_BARRED[:, :CELLS] = _NEVER * (NEIGHBOUR.T == OFF_BOARD)


@compiled
def _lesser(one: np.float32, other: np.float32) -> np.float32:
    # `min` tends to NaNs, which keeps a loop from being vectorised.
    return one if one < other else other


@compiled
def _after_step(plan: Row, left: int, cell: int, direction: int, shift: int, home: float) -> Row:
    onward = plan.turns[left - 1, _MARGIN + cell + shift]
    return onward + plan.risk[direction, cell] * (home - onward) + _BARRED[direction, cell]


@compiled
def _fill_row(plan: Row, left: int, home: float, stop_cost: np.float32) -> None:
    for cell in range(_LANES):
        up = _after_step(plan, left, cell, 0, -SIDE, home)
        right = _after_step(plan, left, cell, 1, 1, home)
        down = _after_step(plan, left, cell, 2, SIDE, home)
        back = _after_step(plan, left, cell, 3, -1, home)
        best = _lesser(_lesser(up, right), _lesser(down, back))
        stop = plan.turns[0, _MARGIN + cell] + stop_cost
        plan.turns[left, _MARGIN + cell] = _lesser(best, stop) * plan.going[cell]


@compiled
def _sweep(plan: Row, home: float, stop_cost: np.float32) -> bool:
    """Look one turn further, and tell whether that changed anything."""
    _fill_row(plan, 1, home, stop_cost)
    _fill_row(plan, 2, home, stop_cost)
    _fill_row(plan, 3, home, stop_cost)
    _fill_row(plan, 4, home, stop_cost)
    changed = False
    for cell in range(_LANES):
        turns = plan.going[cell]
        for roll in range(1, LONGEST_ROLL + 1):
            turns += ROLL_CHANCE[roll] * plan.turns[roll, _MARGIN + cell]
        changed |= turns - plan.turns[0, _MARGIN + cell] > _SETTLED
        plan.turns[0, _MARGIN + cell] = turns
    return changed


@compiled
def _solve(game: Row, rules: Row, plan: Row) -> None:
    plan.known_walls, plan.known_open, plan.target = game.known_walls, game.known_open, game.target
    walls, unknown = game.known_walls, ~(game.known_walls | game.known_open)
    unseen = EDGES - count_bits(~unknown)
    chance = np.float32((rules.walls - count_bits(walls)) / max(unseen, 1))
    for direction in range(DIRECTIONS):
        for cell in range(_LANES):
            edge = _EDGE[direction, cell]
            risk = chance if has(unknown, edge) else np.float32(0)
            plan.risk[direction, cell] = np.float32(1) if has(walls, edge) else risk
    for cell in range(_LANES):
        plan.going[cell] = (cell != game.target) & (cell < CELLS)
        plan.turns[0, _MARGIN + cell] = 0
    home = rules.homes[game.flow.player]
    stop_cost = np.float32(0) if rules.stop_early else _NEVER
    for _ in range(HORIZON):
        if not _sweep(plan, plan.turns[0, _MARGIN + home], stop_cost):
            break


def planner(game: Row, rules: Row, plan: Row, settings: Row) -> int:
    """Take the step that leaves the fewest expected turns to the target."""
    if (
        plan.target != game.target
        or plan.known_walls != game.known_walls
        or plan.known_open != game.known_open
    ):
        _solve(game, rules, plan)
    here, legal = game.positions[game.flow.player], game.flow.legal
    home = plan.turns[0, _MARGIN + rules.homes[game.flow.player]]
    best = NO_CHOICE_YET
    for direction in range(DIRECTIONS):
        if has(legal, direction):
            shift = NEIGHBOUR[here, direction] - here
            turns = _after_step(plan, game.steps_left, here, direction, shift, home)
            best = consider(best, direction, np.float64(turns))
    if has(legal, Action.STOP.value):
        best = consider(
            best, Action.STOP.value, np.float64(plan.turns[0, _MARGIN + game.last_free])
        )
    return any_member(plan.chance, best[1])
