"""Explorers whose memory fades, as a person's does."""

from collections.abc import Callable

import numpy as np

from mazemage.agents.labyrinth.scripts import EVEN_COSTS, head_for_target
from mazemage.agents.registry import scripted
from mazemage.envs.core.agent import Agent
from mazemage.envs.engine.bits import lowest_bit
from mazemage.envs.engine.rng import Purpose, derive_seed, random_below
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import AgentState
from mazemage.envs.labyrinth.state import Public, Rules


class _State(AgentState):
    seed: int  # 0 until it is drawn


class _Settings(Row):
    half_life: float


_RESOLUTION = 1 << 30


def fading_explorer(game: Public, rules: Rules, state: _State, settings: _Settings) -> int:
    """Take a shortest path round the walls that are still remembered."""
    if state.seed == 0:
        state.seed = 1 + random_below(state.rng, _RESOLUTION)
    remembered, walls = 0, game.known_walls
    while walls:
        edge = lowest_bit(walls)
        walls &= walls - 1
        # One draw for each bump, so a wall that is forgotten stays so until it is hit again.
        bump = game.seen_at[edge]
        draw = derive_seed(state.seed, Purpose.AGENT.value, bump) % _RESOLUTION / _RESOLUTION
        age = (game.clock - bump) / rules.players
        remembered |= (draw < 0.5 ** (age / settings.half_life)) << edge
    return head_for_target(game, state.rng, remembered, 0, EVEN_COSTS)


def fading(half_life: float) -> Callable[..., Agent]:
    """Give the `make` of an explorer that forgets half its walls in so many steps a player."""
    return scripted(
        fading_explorer, state=_State, settings=np.array([(half_life,)], _Settings.dtype)
    )
