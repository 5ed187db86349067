"""The oracle: the planner with the walls revealed. It is unfair, and measures what hiding costs."""

from dataclasses import replace

from mazemage.agents.labyrinth.planner import Plan, planner
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent, CompiledAgent
from mazemage.envs.core.views import AgentInput
from mazemage.envs.labyrinth.grid import ALL_EDGES


class Oracle(Agent):
    """Plans as if every edge had been tried. It reads neither the bag nor the dice."""

    fair = False
    state_dtype = Plan.dtype

    def __init__(self, name: str, game: str) -> None:
        super().__init__(name, game)
        self._planner = CompiledAgent(name, game, planner, state=Plan)

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        if inputs.hidden is None:
            raise InputError(f'"{self.name}" is unfair: it needs the hidden walls.')
        revealed = inputs.public.copy()
        revealed["known_walls"] = inputs.hidden["walls"]
        revealed["known_open"] = ALL_EDGES & ~inputs.hidden["walls"]
        return self._planner.decide(replace(inputs, public=revealed))
