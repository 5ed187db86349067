"""Explorers whose memory fades, as a person's does."""

from collections.abc import Callable

import numpy as np

from mazemage.agents.labyrinth.scripts import EVEN_COSTS, head_for_target
from mazemage.agents.roster import scripted
from mazemage.envs.core.agent import Agent, mind_layout
from mazemage.envs.core.chance import Purpose, below, derive_seed
from mazemage.envs.core.compiler import Row, layout
from mazemage.envs.core.machine import lowest_bit

_MIND = mind_layout(("seed", np.int64))  # 0 until it is drawn
_SETTINGS = layout(("half_life", np.float64))
_GRAIN = 1 << 30


def fading_explorer(game: Row, rules: Row, mind: Row, settings: Row) -> int:
    """Take a shortest path round the walls that are still remembered."""
    if mind.seed == 0:
        mind.seed = 1 + below(mind.chance, _GRAIN)
    remembered, walls = 0, game.known_walls
    while walls:
        edge = lowest_bit(walls)
        walls &= walls - 1
        # One draw for each bump, so a wall that is forgotten stays so until it is hit again.
        bump = game.seen_at[edge]
        draw = derive_seed(mind.seed, Purpose.AGENT.value, bump) % _GRAIN / _GRAIN
        age = (game.flow.clock - bump) / rules.terms.players
        remembered |= (draw < 0.5 ** (age / settings.half_life)) << edge
    return head_for_target(game, mind.chance, remembered, 0, EVEN_COSTS)


def fading(half_life: float) -> Callable[..., Agent]:
    """Give the `make` of an explorer that forgets half its walls in so many steps a player."""
    return scripted(fading_explorer, mind=_MIND, settings=np.array([(half_life,)], _SETTINGS))
