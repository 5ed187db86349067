"""A batch in which the caller plays every seat. The AEC env and the self-play env wrap it."""

import numpy as np

from mazemage.envs.core.batch import Batch
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.learners import is_shaped
from mazemage.envs.core.spec import Setting


class AllSeats(Batch):
    """Games with no agents, whose steps pay every seat."""

    def __init__(self, setting: Setting, size: int, reward: str) -> None:
        super().__init__(setting, size)
        self.shaped = is_shaped(reward)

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
