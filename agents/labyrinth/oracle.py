"""The oracle: the planner with the walls revealed. It is unfair, and measures what hiding costs."""

from dataclasses import replace

import numpy as np

from mazemage.agents.labyrinth.planner import Plan, Planner
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import AgentInput

_EVERY_EDGE = -1


class Oracle(Agent):
    """Plans as if every edge had been tried. It reads neither the bag nor the dice."""

    fair = False
    state_dtype = Plan.dtype

    def __init__(self, name: str, game: str) -> None:
        super().__init__(name, game)
        self._planner = Planner(name, game)

    def state_dtype_in(self, game_config: GameConfig) -> np.dtype[np.void]:
        """Give the planner's state."""
        return self._planner.state_dtype_in(game_config)

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        if inputs.hidden is None:
            raise InputError(f'"{self.name}" is unfair: it needs the hidden walls.')
        revealed = inputs.public.copy()
        # The planner reads the open edges only to tell which are unknown.
        revealed["known_walls"], revealed["known_open"] = inputs.hidden["walls"], _EVERY_EDGE
        return self._planner.decide(replace(inputs, public=revealed))
