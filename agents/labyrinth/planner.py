"""The planner: value iteration over a pawn's cell and steps left, as if it raced alone."""

import numpy as np

from mazemage.agents.scripting import NO_CHOICE_YET, consider
from mazemage.envs.core.agent import NoSettings
from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import random_member
from mazemage.envs.engine.simd import bit_values, store, where
from mazemage.envs.engine.state import AgentState
from mazemage.envs.labyrinth.analysis.paths import cells_with_way, passages
from mazemage.envs.labyrinth.analysis.value_iteration import (
    LANES,
    MARGIN,
    ValueIteration,
    back_up_turns,
    set_target,
    step_cost,
)
from mazemage.envs.labyrinth.grid import ALL_EDGES, DIRECTIONS, EDGES, NEIGHBOUR, Action
from mazemage.envs.labyrinth.state import Public, Rules

HORIZON = 48
"""The most turns that are counted."""


class Plan(AgentState):
    """The expected turns to the target, and the knowledge that they were computed from."""

    known_walls: int
    known_open: int
    target: int  # 0 before the first plan: no token lies in a corner
    iteration: ValueIteration


@compiled
def uniform_wall_probability(game: Public, rules: Rules) -> np.float32:
    """Give the walls not yet found as a share of the unknown edges."""
    unseen = EDGES - count_bits(game.known_walls | game.known_open)
    return np.float32((rules.wall_count - count_bits(game.known_walls)) / max(unseen, 1))


@compiled
def count_turns(iteration: ValueIteration, game: Public, rules: Rules) -> None:
    """Find the player's expected turns from each cell, under `iteration`'s bump probabilities."""
    set_target(iteration, game.target, np.float32(0))
    back_up_turns(iteration, rules, game.player, 1, HORIZON)


@compiled
def make_plan(game: Public, rules: Rules, plan: Plan) -> None:
    """Count the turns to the target, with each unknown edge as risky as any other."""
    plan.known_walls, plan.known_open, plan.target = game.known_walls, game.known_open, game.target
    walls = passages(game.known_walls)
    unknown = passages(ALL_EDGES & ~(game.known_walls | game.known_open))
    probability = uniform_wall_probability(game, rules)
    for direction in range(DIRECTIONS):
        bump = bit_values(cells_with_way(walls, direction), LANES)
        bump = where(bit_values(cells_with_way(unknown, direction), LANES), probability, bump)
        store(plan.iteration.bump_probability, direction * LANES, bump)
    count_turns(plan.iteration, game, rules)


@compiled
def planned_step(game: Public, rules: Rules, plan: Plan) -> int:
    """Give the step that leaves the fewest expected turns to the target."""
    if (
        plan.target != game.target
        or plan.known_walls != game.known_walls
        or plan.known_open != game.known_open
    ):
        make_plan(game, rules, plan)
    here, legal, iteration = game.positions[game.player], game.legal, plan.iteration
    home = iteration.cost[0, MARGIN + rules.homes[game.player]]
    best = NO_CHOICE_YET
    for direction in range(DIRECTIONS):
        if has(legal, direction):
            shift = NEIGHBOUR[here, direction] - here
            turns = step_cost(iteration, game.steps_left, here, direction, shift, home)
            best = consider(best, direction, np.float64(turns))
    if has(legal, Action.STOP.value):
        best = consider(
            best, Action.STOP.value, np.float64(iteration.cost[0, MARGIN + game.last_free])
        )
    return random_member(plan.rng, best[1])


def planner(game: Public, rules: Rules, plan: Plan, settings: NoSettings) -> int:
    """Call `planned_step`. A policy is a plain function, which the engine compiles."""
    return planned_step(game, rules, plan)
