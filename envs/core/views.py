"""The public rows of some games: all that observations, masks and fair agents are made from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mazemage.envs.core import loops
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.flow import Status
from mazemage.envs.core.loops import address_of, addresses_of
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, Setting

_FRACTION_STEPS = 2**30


@dataclass
class Views:
    """What is public in each of several games."""

    setting: Setting
    public: Array

    def __len__(self) -> int:
        return len(self.public)

    @property
    def flow(self) -> Array:
        """The fields that every game has."""
        return self.public["flow"]

    @property
    def players(self) -> Array:
        """The seat that decides in each game."""
        return self.flow["player"].astype(np.int64)

    @property
    def over(self) -> Array:
        """Whether each game has ended or been cut off."""
        over: Array = self.flow["status"] != Status.RUNNING.value
        return over

    def masks(self) -> Array:
        """Give each game's legal actions as booleans."""
        bits = 1 << np.arange(len(self.setting.spec.actions), dtype=np.int64)
        masks: Array = self.flow["legal"][:, None] & bits != 0
        return masks

    def observe(self, observation: str = DEFAULT_OBSERVATION, seats: Array | None = None) -> Array:
        """Give an observation of each game, by default for the seat that decides."""
        shape = self.setting.observation_shape(observation)
        out = np.empty((len(self), int(np.prod(shape))), np.float32)
        loops.observe_games(
            self.setting.spec.observer(observation).address,
            address_of(self.setting.rules),
            addresses_of(self.public),
            self.players if seats is None else np.array(seats, np.int64),
            out,
        )
        return out.reshape(len(self), *shape)

    def totals(self, *, shaped: bool = False) -> Array:
        """Give each seat's outcome or shaped score so far. A reward is the change in this."""
        out = np.empty((len(self), self.setting.players), np.float64)
        score = self.setting.spec.hooks["score"].address if shaped else 0
        loops.score_games(score, address_of(self.setting.rules), addresses_of(self.public), out)
        return out


@dataclass
class Decisions(Views):
    """Games in which one agent has to move, with what it remembers of each."""

    minds: Array
    """Bytes that are kept for this seat until the game ends: zero at first, but for a stream."""
    slots: Array
    """Which game of its batch each row is."""
    objects: dict[Any, Any] = field(default_factory=dict)
    """Where an agent may keep Python objects, under the key `(slot, seat)`."""
    hidden: Array | None = None
    """The truth. Only an agent that declares itself unfair is given it."""

    def memory(self, dtype: np.dtype[Any]) -> Array:
        """View the minds as rows of `dtype`. What is written there is remembered."""
        return self.minds[:, : dtype.itemsize].view(dtype)[:, 0]

    def uniform(self) -> Array:
        """Draw a number in [0, 1) for each game, from the agent's stream in that game."""
        drawn = np.empty(len(self), np.int64)
        loops.draw_for_minds(addresses_of(self.minds), _FRACTION_STEPS, drawn)
        return drawn / _FRACTION_STEPS
