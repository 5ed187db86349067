"""The planner: value iteration over a pawn's cell and steps left, as if it raced alone."""

import numpy as np

from mazemage.agents.chooser import NO_CHOICE_YET, consider
from mazemage.envs.core.agent import mind_layout
from mazemage.envs.core.chance import any_member
from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.machine import count_bits, has
from mazemage.envs.labyrinth.grid import DIRECTIONS, EDGES, NEIGHBOUR, Action
from mazemage.envs.labyrinth.sweeps import (
    LANE_EDGE,
    LANES,
    MARGIN,
    SWEEP,
    aim,
    step_cost,
    sweep_turn,
)

HORIZON = 48
"""The most turns that are counted."""
PLAN = mind_layout(
    ("known_walls", np.int64),
    ("known_open", np.int64),
    ("target", np.int64),  # 0 before the first plan: no token lies in a corner
    ("sweep", SWEEP),
)


@compiled
def even_chance(game: Row, rules: Row) -> np.float32:
    """Give the walls not yet found as a share of the unknown edges."""
    unseen = EDGES - count_bits(game.known_walls | game.known_open)
    return np.float32((rules.walls - count_bits(game.known_walls)) / max(unseen, 1))


@compiled
def count_turns(sweep: Row, game: Row, rules: Row) -> None:
    """Find the player's expected turns from each cell, for the risks that a sweep holds."""
    aim(sweep, game.target, np.float32(0))
    for _ in range(HORIZON):
        if not sweep_turn(sweep, rules, game.flow.player, np.float32(1)):
            break


@compiled
def make_plan(game: Row, rules: Row, plan: Row) -> None:
    """Count the turns to the target, with each unknown edge as risky as any other."""
    plan.known_walls, plan.known_open, plan.target = game.known_walls, game.known_open, game.target
    walls, unknown = game.known_walls, ~(game.known_walls | game.known_open)
    chance = even_chance(game, rules)
    for direction in range(DIRECTIONS):
        for cell in range(LANES):
            edge = int(LANE_EDGE[direction, cell])
            risk = chance if has(unknown, edge) else np.float32(0)
            plan.sweep.risk[direction, cell] = np.float32(1) if has(walls, edge) else risk
    count_turns(plan.sweep, game, rules)


@compiled
def planned_step(game: Row, rules: Row, plan: Row) -> int:
    """Give the step that leaves the fewest expected turns to the target."""
    if (
        plan.target != game.target
        or plan.known_walls != game.known_walls
        or plan.known_open != game.known_open
    ):
        make_plan(game, rules, plan)
    here, legal, sweep = game.positions[game.flow.player], game.flow.legal, plan.sweep
    home = sweep.cost[0, MARGIN + rules.homes[game.flow.player]]
    best = NO_CHOICE_YET
    for direction in range(DIRECTIONS):
        if has(legal, direction):
            shift = NEIGHBOUR[here, direction] - here
            turns = step_cost(sweep, game.steps_left, here, direction, shift, home)
            best = consider(best, direction, np.float64(turns))
    if has(legal, Action.STOP.value):
        best = consider(best, Action.STOP.value, np.float64(sweep.cost[0, MARGIN + game.last_free]))
    return any_member(plan.chance, best[1])


def planner(game: Row, rules: Row, plan: Row, settings: Row) -> int:
    """Be `planned_step`, as a policy."""
    return planned_step(game, rules, plan)
