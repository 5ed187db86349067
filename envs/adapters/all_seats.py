"""A batch in which the caller plays every seat. The AEC env and the self-play env wrap it."""

from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from mazemage.envs.core import loops
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.learners import is_shaped
from mazemage.envs.core.spec import Setting


class AllSeats(Batch):
    """Games with no agents, whose steps pay every seat."""

    def __init__(self, setting: Setting, size: int, observation: str, reward: str) -> None:
        super().__init__(setting, size)
        self.observation = observation
        self.shape = setting.observation_shape(observation)
        self.shaped = is_shaped(reward)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_addresses"}

    @cached_property
    def _addresses(self) -> tuple[int, int, Array]:
        """Keep what `Views.observe` looks up at each call, which takes longer than a step."""
        observer = self.setting.spec.observer(self.observation).address
        return observer, loops.address_of(self.setting.rules), loops.addresses_of(self.public)

    def observe(self, seats: Array | int) -> Array:
        """Give each game's observation for one seat of it."""
        out = np.empty((self.size, prod(self.shape)), np.float32)
        loops.observe_games(*self._addresses, np.full(self.size, seats, np.int64), out)
        return out.reshape(self.size, *self.shape)

    @property
    def ended(self) -> Array:
        """Whether each game's outcome has been delivered. One can be over before its first step."""
        ended: Array = self.tables["ended"]
        return ended

    def step(self, actions: Array) -> tuple[Array, Array]:
        """Play an action in each game. Give each seat's reward, and which actions were illegal."""
        views = self.views
        before = views.totals(shaped=True) if self.shaped else 0
        illegal = self.play(actions)
        over, ended = views.over, self.ended
        if not self.shaped and not np.count_nonzero(over):
            return np.zeros((self.size, self.setting.players)), illegal
        rewards = views.totals(shaped=self.shaped) - before
        rewards[ended] = 0
        ended[:] = over
        return rewards, illegal
