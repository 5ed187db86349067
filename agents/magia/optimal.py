"""What the solver gives: the `optimal` agent, and the turns that any other decision loses."""

import numpy as np

from mazemage.agents.magia.solver.solution import solitaire_options, solution_of, turns_after
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import AgentInput, Views
from mazemage.envs.magia.constants import Action, Decision
from mazemage.envs.magia.reward import TURNS_A_POINT

KINDS = ("route", "protection", "tunnel", "line", "portrait")
_KIND_OF = {
    Decision.LABYRINTH: "route",
    Decision.ARROW: "route",
    Decision.PROTECT: "protection",
    Decision.SKULL: "protection",
    Decision.TUNNEL: "tunnel",
    Decision.ESCAPE: "tunnel",
    Decision.LINE: "line",
    Decision.EXILE: "portrait",
}
_PLACES = np.array([KINDS.index(_KIND_OF.get(decision, "route")) for decision in Decision])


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


class MagiaRegretOracle:
    """Magia's `RegretOracle`. Its solitaire is the first seat's, with the board's walls if any."""

    kinds: tuple[str, ...] = KINDS

    def __init__(self, game_config: GameConfig) -> None:
        walls = "hidden" if game_config.options.board.labyrinth.columns is None else "visible"
        self.solitaire = GameConfig("magia", solitaire_options(game_config, 0) | {"walls": walls})
        self._solution = solution_of(self.solitaire, 0)

    def is_ready(self) -> bool:
        """Tell whether the solution is at hand. If not, the first question takes a while."""
        return self._solution.is_ready()

    def optimum(self) -> float:
        """Give the least expected turns in `solitaire`. Raise `InputError` if they are unknown."""
        return self._solution.expected_turns

    def losses(self, views: Views, actions: Array) -> tuple[Array, Array]:
        """Give the expected turns that each action loses, and its place in `kinds`."""
        turns, actions = turns_after(views), np.asarray(actions)
        chosen = np.where(actions[:, None] == np.arange(turns.shape[1]), turns, np.inf).min(axis=1)
        if np.isinf(chosen).any():
            raise InputError("only a legal action has a regret.")
        # At a skull the fault is the portrait's if it was spent, or should have been.
        portrait = (actions == Action.PORTRAIT) | (turns.argmin(axis=1) == Action.PORTRAIT)
        kinds = np.where(portrait, KINDS.index("portrait"), _PLACES[views.public["decision"]])
        return chosen - turns.min(axis=1), kinds
