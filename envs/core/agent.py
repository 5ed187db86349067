"""What an opponent must offer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.game import View, views_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import REVEALED_OBSERVATION
from mazemage.envs.core.views import AgentInput
from mazemage.envs.engine.compiled_game import CompiledPolicy
from mazemage.envs.engine.compiler import CompiledFunction
from mazemage.envs.engine.rng import Purpose, Rng, derived_seeds
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import AgentState

MAX_MEMORY = 2**24
"""Numbers in a network's memory, for one game and seat."""
_DECISIONS_WORTH_A_THREAD = 4096


class NoSettings(Row):
    """The settings of a policy that has none."""

    unused: int


def state_with_memory(size: int) -> np.dtype[np.void]:
    """Give the dtype of an agent state that holds `memory`, so many float32 values."""
    return np.dtype([("rng", Rng.dtype), ("memory", np.float32, (size,))], align=True)


class Agent(ABC):
    """Picks actions, for many games at once.

    Its state is stored with each game, so one agent can sit in any number of seats.
    """

    observation: str | None = None
    """The one observation that it decides from, if it is a network."""
    is_network = False
    """Whether `deterministic` can be chosen for it."""
    deterministic: bool | None = None
    """Whether a network plays its likeliest action, or samples."""
    state_dtype: np.dtype[np.void] = AgentState.dtype
    options: Mapping[str, Any] = MappingProxyType({})
    """The game options that it was trained with, where they differ from the defaults."""

    revision = 1
    """Of a built-in agent."""

    def __init__(self, name: str, game: str | None) -> None:
        self.name = name
        self.game = game
        """The game that it plays, or None for any."""
        self.seed = 0
        """Seeds `choose`. In an env or a match, each game's own seed is used instead."""
        self._games_met = 0
        self._states: WeakKeyDictionary[Any, dict[int, Any]] = WeakKeyDictionary()

    @cached_property
    def fair(self) -> bool:
        """False for an agent that is handed the hidden state."""
        return self.observation != REVEALED_OBSERVATION

    def __repr__(self) -> str:
        return f"<agent {self.name}>"

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_states"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _states=WeakKeyDictionary())

    def with_seed(self, seed: int) -> Self:
        """Give a shallow copy that has this seed and has played no game."""
        agent = object.__new__(type(self))
        vars(agent).update(vars(self), seed=seed, _games_met=0, _states=WeakKeyDictionary())
        return agent

    def made_of(self) -> tuple[Any, ...]:
        """Give all that decides how it plays. The digest of this is its identity."""
        return self.name, self.revision

    def for_game(self, game_config: GameConfig) -> "Agent":
        """Give the agent that decides in this game: itself, unless it has one for such options."""
        return self

    def state_dtype_in(self, game_config: GameConfig) -> np.dtype[np.void]:
        """Give its state in one game: `state_dtype`, unless that depends on the board's size."""
        return self.state_dtype

    def check(self, game_config: GameConfig) -> None:
        """Raise `InputError` if this agent cannot play this game with these options."""
        if self.game not in (None, game_config.spec.name):
            raise InputError(f'"{self.name}" plays {self.game}, not {game_config.spec.name}.')

    @abstractmethod
    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""

    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, Array | None] | None:
        """Give each game's action probabilities and value, if this agent has them."""
        return None

    def input_for(self, game: View) -> AgentInput:
        """Give the decision that is due in one game, with this agent's state in that game."""
        with game._lock:
            if game.over:
                raise InputError("the game is over, so there is nothing to choose.")
            views = views_of(game)
            self.check(views.game_config)
            seats = self._states.setdefault(game._identity, {})
            if game.player not in seats:
                states = np.zeros((1, self.state_dtype_in(views.game_config).itemsize), np.uint8)
                counter = derived_seeds(self.seed, Purpose.AGENT, 1, self._games_met)
                states[:, : Rng.dtype.itemsize] = counter.view(np.uint8)
                self._games_met += 1
                seats[game.player] = states, {}
            states, objects = seats[game.player]
            if not self.fair and game._hidden is None:
                raise InputError("an unfair agent needs the game itself, not a view of it.")
            hidden = None if self.fair else copy(game._hidden)
        slots = np.zeros(1, np.int64)
        return AgentInput(views.game_config, views.public, states, slots, objects, hidden=hidden)

    def choose(self, game: View) -> int:
        """Pick an action for the seat that is to move, in a `Game` or a `View`."""
        with game._lock:
            return int(self.decide(self.input_for(game))[0])


class CompiledAgent(Agent):
    """A fair agent that the engine calls without leaving compiled code.

    `policy(game, rules, state, settings)` is a plain function that Numba can compile.
    """

    def __init__(
        self,
        name: str,
        game: str | None,
        policy: Callable[..., int],
        *,
        state: type[AgentState] = AgentState,
        settings: Array | None = None,
        slow: bool = False,
    ) -> None:
        super().__init__(name, game)
        self.policy = policy
        self.state_dtype = state.dtype
        self.settings = NoSettings.zeros() if settings is None else settings
        self.slow = slow
        """Whether even a few decisions are worth sharing among threads."""

    def policy_for(self, game_config: GameConfig) -> CompiledPolicy:
        """Give the policy, typed for this game."""
        spec, state = game_config.spec, self.state_dtype_in(game_config)
        arguments = spec.public.dtype, spec.rules.dtype, state, self.settings.dtype
        return CompiledPolicy(CompiledFunction(self.policy, arguments, int), self.settings)

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        policy = self.policy_for(inputs.game_config)
        least = 1 if self.slow else _DECISIONS_WORTH_A_THREAD
        return inputs.game_config.compiled.decide(policy, inputs.public, inputs.agent_states, least)
