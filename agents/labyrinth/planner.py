"""The planner: value iteration over a pawn's cell and steps left, as if it raced alone."""

import numpy as np

from mazemage.agents.scripting import NO_CHOICE_YET, consider
from mazemage.envs.core.agent import CompiledAgent, NoSettings
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import random_member
from mazemage.envs.engine.rows import WideBits
from mazemage.envs.engine.state import AgentState
from mazemage.envs.engine.wide import if_wide
from mazemage.envs.labyrinth.analysis.paths import cells_with_way, passages
from mazemage.envs.labyrinth.analysis.value_iteration import (
    ValueIteration,
    back_up_turns,
    cost_at,
    set_target,
    step_cost,
    store_cells,
)
from mazemage.envs.labyrinth.analysis.wide_iteration import WideIteration, count_wide_turns
from mazemage.envs.labyrinth.grid import DIRECTIONS, STANDARD_SIZE, Action
from mazemage.envs.labyrinth.state import Public, Rules, grid_of

HORIZON = 48
"""The most turns that are counted, on the standard board. A larger one has more, by its cells."""
_RISK_POWER = 1.5
"""On a larger board, an unknown edge's risk is divided by this power of the ratio of the sizes.

A plan takes each edge to be as risky after a bump as before it. At the true risk a far target would
seem out of reach, whatever the step."""


class Plan(AgentState):
    """The expected turns to the target, and the knowledge that they were computed from."""

    known_walls: int
    known_open: int
    target: int  # 0 before the first plan: no token lies in a corner
    iteration: ValueIteration


class WidePlan(Plan):
    """`Plan` with room for the largest board."""

    known_walls: WideBits
    known_open: WideBits
    iteration: WideIteration


@compiled
def uniform_wall_probability(game: Public, rules: Rules) -> np.float32:
    """Give the walls not yet found as a share of the unknown edges."""
    unseen = count_bits(grid_of(rules).all_edges & ~(game.known_walls | game.known_open))
    return np.float32((rules.wall_count - count_bits(game.known_walls)) / max(unseen, 1))


@compiled
def count_turns(iteration: ValueIteration, game: Public, rules: Rules, most: int) -> None:
    """Find the player's expected turns from each cell, under `iteration`'s bump probabilities."""
    set_target(iteration, game.target, np.float32(0))
    back_up_turns(iteration, rules, game.player, 1, most)


@compiled
def make_plan(game: Public, rules: Rules, plan: Plan) -> None:
    """Count the turns to the target, with each unknown edge as risky as any other."""
    plan.known_walls, plan.known_open, plan.target = game.known_walls, game.known_open, game.target
    grid, bump = grid_of(rules), plan.iteration.bump_probability
    walls = passages(grid, game.known_walls)
    unknown = passages(grid, grid.all_edges & ~(game.known_walls | game.known_open))
    scale = max(grid.size / STANDARD_SIZE, 1)
    probability = np.float32(uniform_wall_probability(game, rules) / scale**_RISK_POWER)
    bump.fill(0)
    for direction in range(DIRECTIONS):
        store_cells(bump[direction], cells_with_way(walls, direction), np.float32(1))
        store_cells(bump[direction], cells_with_way(unknown, direction), probability)
    count = if_wide(rules, count_wide_turns, count_turns)
    count(plan.iteration, game, rules, int(HORIZON * scale**2))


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
    home = cost_at(iteration, 0, rules.homes[game.player])
    best = NO_CHOICE_YET
    for direction in range(DIRECTIONS):
        if has(legal, direction):
            shift = grid_of(rules).neighbour[here, direction] - here
            turns = step_cost(iteration, game.steps_left, here, direction, shift, home)
            best = consider(best, direction, np.float64(turns))
    if has(legal, Action.STOP.value):
        best = consider(best, Action.STOP.value, np.float64(cost_at(iteration, 0, game.last_free)))
    return random_member(plan.rng, best[1])


def _planner(game: Public, rules: Rules, plan: Plan, settings: NoSettings) -> int:
    return planned_step(game, rules, plan)


class Planner(CompiledAgent):
    """Plays `planned_step`."""

    def __init__(self, name: str, game: str) -> None:
        super().__init__(name, game, _planner, state=Plan)

    def state_dtype_in(self, game_config: GameConfig) -> np.dtype[np.void]:
        """Give a plan that has room for the board."""
        return Plan.dtype if game_config.options.size == STANDARD_SIZE else WidePlan.dtype
