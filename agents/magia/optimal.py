"""The agent that plays the solver's solution."""

import numpy as np

from mazemage.agents.magia.solver.solution import solution_of, turns_after
from mazemage.common.arrays import Array
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import AgentInput
from mazemage.envs.magia.reward import TURNS_A_POINT


class Optimal(Agent):
    """Takes the action that leaves its hero the fewest expected turns, ignoring the opponents."""

    def check(self, game_config: GameConfig) -> None:
        """Also refuse a board whose solution would not fit in memory."""
        super().check(game_config)
        solution_of(game_config, 0).space.check_memory()

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        actions: Array = turns_after(inputs).argmin(axis=1)
        return actions

    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, Array]:
        """Give the best action probability 1. The value is the turns to go, as a shaped reward."""
        turns = turns_after(inputs)
        return np.eye(turns.shape[1])[turns.argmin(axis=1)], -turns.min(axis=1) / TURNS_A_POINT
