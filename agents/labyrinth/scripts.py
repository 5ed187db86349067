"""The Labyrinth's scripted agents."""

from collections.abc import Callable

import numpy as np

from mazemage.agents.registry import scripted
from mazemage.agents.scripting import NO_CHOICE_YET, consider
from mazemage.envs.core.agent import Agent, CompiledAgent, NoSettings
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.bits import has, lowest_bit
from mazemage.envs.engine.compiler import compiled, scratch_row
from mazemage.envs.engine.rng import Purpose, Rng, derive_seed, random_below, random_member
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import AgentState
from mazemage.envs.labyrinth.analysis.paths import FAR, HERE, around, passages, path_lengths
from mazemage.envs.labyrinth.grid import DIRECTIONS, Action, bit
from mazemage.envs.labyrinth.observations.forecast import (
    RACE_AND_STANDING,
    Forecast,
    write_forecast,
)
from mazemage.envs.labyrinth.standard import check_standard_size
from mazemage.envs.labyrinth.state import Public, Rules, grid_of

_RESOLUTION = 1 << 30
_new_forecast = scratch_row(Forecast)
EVEN_COSTS = (1, 1)
CAUTIOUS_COSTS = (2, 5)
"""In half steps: an open edge costs one step, and an unknown one two and a half."""


class StandardAgent(CompiledAgent):
    """A compiled agent that is made by hand for the standard board."""

    def check(self, game_config: GameConfig) -> None:
        """Refuse another game, or another size."""
        super().check(game_config)
        check_standard_size(game_config, f'"{self.name}"')


@compiled
def head_for_target(
    game: Public, rules: Rules, rng: Rng, walls: int, sure: int, costs: tuple[int, int]
) -> int:
    """Step along a cheapest path, given the walls and the open edges that the agent believes in."""
    grid, here, legal = grid_of(rules), game.positions[game.player], game.legal
    risky, pawn = passages(grid, grid.all_edges & ~(walls | sure)), bit(grid, here)
    wanted = around(grid, here, pawn, pawn, pawn)
    lengths = path_lengths(bit(grid, game.target), passages(grid, sure), risky, costs, wanted)
    best = NO_CHOICE_YET
    for direction in range(DIRECTIONS):
        if has(legal, direction):
            edge = grid.edge_toward[here, direction]
            step = FAR if has(walls, edge) else costs[0] if has(sure, edge) else costs[1]
            best = consider(best, direction, float(step + lengths[direction]))
    # Stopping beats any detour, but not a step along the best path.
    if has(legal, Action.STOP.value):
        best = consider(best, Action.STOP.value, lengths[HERE] + 0.5)
    return random_member(rng, best[1])


def greedy(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Head for the target, and remember no wall."""
    none = game.known_walls & 0
    return head_for_target(game, rules, state.rng, none, none, EVEN_COSTS)


def explorer(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Take a shortest path, with unknown edges taken as open."""
    return head_for_target(game, rules, state.rng, game.known_walls, game.known_open, EVEN_COSTS)


def cautious(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Take a cheapest path, where an unknown edge costs two and a half steps."""
    return head_for_target(
        game, rules, state.rng, game.known_walls, game.known_open, CAUTIOUS_COSTS
    )


def forecaster(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Play the action `a` with the highest `forecast[68 + a]`."""
    forecast, best = _new_forecast(), 0
    write_forecast(game, rules, int(game.player), forecast)
    # An illegal action's merit is 0, and a legal one's is above it.
    for action in range(1, Action.STOP.value + 1):
        if forecast.merits[RACE_AND_STANDING, action] > forecast.merits[RACE_AND_STANDING, best]:
            best = action
    return best


class _FadingState(AgentState):
    seed: int  # 0 until it is drawn


class _Fading(Row):
    half_life: float


def fading_explorer(game: Public, rules: Rules, state: _FadingState, settings: _Fading) -> int:
    """Take a shortest path round the walls that are still remembered."""
    if state.seed == 0:
        state.seed = 1 + random_below(state.rng, _RESOLUTION)
    walls = game.known_walls
    remembered = none = walls & 0
    while walls != 0:
        edge = lowest_bit(walls)
        walls &= walls - 1
        # One draw for each bump, so a wall that is forgotten stays so until it is hit again.
        bump = game.seen_at[edge]
        draw = derive_seed(state.seed, Purpose.AGENT.value, bump) % _RESOLUTION / _RESOLUTION
        age = (game.clock - bump) / rules.players
        remembered |= (none | int(draw < 0.5 ** (age / settings.half_life))) << edge
    return head_for_target(game, rules, state.rng, remembered, none, EVEN_COSTS)


def fading(half_life: float) -> Callable[..., Agent]:
    """Give the `make` of an explorer that forgets half its walls in so many steps a player."""
    return scripted(
        fading_explorer, state=_FadingState, settings=np.array([(half_life,)], _Fading.dtype)
    )
