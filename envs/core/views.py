"""The public rows of some games: all that observations, masks and fair agents are made from."""

from dataclasses import dataclass, field
from math import prod
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import DEFAULT_OBSERVATION
from mazemage.envs.engine.compiled_game import draw_uniform
from mazemage.envs.engine.state import Status

_RUNNING = Status.RUNNING.value
_BITS = 1 << np.arange(64, dtype=np.int64)


@dataclass
class Views:
    """What is public in each of several games."""

    game_config: GameConfig
    public: Array
    hidden: Array | None = field(default=None, kw_only=True)
    """The hidden rows. Only an unfair agent or observation is given them."""

    def __len__(self) -> int:
        return len(self.public)

    @property
    def to_move(self) -> Array:
        """The seat that decides in each game."""
        return self.public["player"].astype(np.int64)

    @property
    def over(self) -> Array:
        """Whether each game has ended or been cut off."""
        over: Array = self.public["status"] != _RUNNING
        return over

    def masks(self) -> Array:
        """Give each game's legal actions as booleans."""
        bits = _BITS[: len(self.game_config.spec.actions)]
        masks: Array = self.public["legal"][:, None] & bits != 0
        return masks

    def observe(self, observation: str = DEFAULT_OBSERVATION, seats: Array | None = None) -> Array:
        """Give an observation of each game, by default for the seat that decides."""
        shape = self.game_config.observation_shape(observation)
        observer = self.game_config.spec.observer(observation)
        seats = self.to_move if seats is None else np.array(seats, np.int64)
        flat = np.empty((len(self), prod(shape)), np.float32)
        self.game_config.compiled.bind_observer(observer, self.public)(seats, flat)
        if not (chosen := self.game_config.spec.observation(observation)).fair:
            if self.hidden is None:
                cause = f"{quoted(observation)} shows hidden state, which a view does not hold."
                raise InputError(f"{cause} Ask the game itself, or an env with this observation.")
            chosen.add_hidden(flat, self.hidden, self.game_config.rules)
        return flat.reshape(len(self), *shape)

    def totals(self, *, shaped: bool = False) -> Array:
        """Give each seat's outcome or shaped score so far. A reward is the change in this."""
        return self.game_config.compiled.totals(self.public, shaped=shaped)


@dataclass
class AgentInput(Views):
    """Games in which one agent has to move, with its own state in each."""

    agent_states: Array
    """Bytes that are kept for this seat until the game ends. They begin with an `AgentState`."""
    slots: Array
    """Which game of its batch each row is."""
    objects: dict[Any, Any] = field(default_factory=dict)
    """Where an agent may keep Python objects, under the key `(slot, seat)`."""

    def states_as(self, dtype: np.dtype[Any]) -> Array:
        """View the agent's states as rows of `dtype`. What is written there is kept."""
        return self.agent_states[:, : dtype.itemsize].view(dtype)[:, 0]

    def uniform(self) -> Array:
        """Draw a number in [0, 1) for each game, from the agent's generator in that game."""
        return draw_uniform(self.agent_states)
