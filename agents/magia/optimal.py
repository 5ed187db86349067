"""The agent that plays the solver's solution."""

import numpy as np

from mazemage.agents.magia.solver.solution import solution_of, turns_after
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.spec import Setting
from mazemage.envs.core.views import Decisions
from mazemage.envs.magia.prospects import TURNS_A_POINT


class Optimal(Agent):
    """Takes the action that leaves its hero the fewest expected turns, whatever the rivals do."""

    def check(self, setting: Setting) -> None:
        """Also refuse a board whose solution would not fit in memory."""
        super().check(setting)
        solution_of(setting, 0).space.check_memory()

    def decide(self, decisions: Decisions) -> Array:
        """Give one legal action for each game."""
        actions: Array = turns_after(decisions).argmin(axis=1)
        return actions

    def appraise(self, decisions: Decisions) -> tuple[Array, Array]:
        """Be certain of the best action. The value is the turns to go, as a shaped reward."""
        turns = turns_after(decisions)
        return np.eye(turns.shape[1])[turns.argmin(axis=1)], -turns.min(axis=1) / TURNS_A_POINT
