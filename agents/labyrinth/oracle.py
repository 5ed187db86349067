"""The oracle: the planner with the walls revealed. It is unfair, and measures what hiding costs."""

from dataclasses import replace

from mazemage.agents.labyrinth.planner import PLAN, planner
from mazemage.envs.core.agent import Agent, CompiledAgent
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.views import Decisions
from mazemage.envs.files.errors import InputError
from mazemage.envs.labyrinth.grid import ALL_EDGES


class Oracle(Agent):
    """Plans as if every edge had been tried. It reads neither the bag nor the dice."""

    fair = False
    mind = PLAN

    def __init__(self, name: str, game: str) -> None:
        super().__init__(name, game)
        self._planner = CompiledAgent(name, game, planner, mind=PLAN)

    def decide(self, decisions: Decisions) -> Array:
        """Give one legal action for each game."""
        if decisions.hidden is None:
            raise InputError(f'"{self.name}" is unfair: it needs the hidden walls.')
        revealed = decisions.public.copy()
        revealed["known_walls"] = decisions.hidden["walls"]
        revealed["known_open"] = ALL_EDGES & ~decisions.hidden["walls"]
        return self._planner.decide(replace(decisions, public=revealed))
