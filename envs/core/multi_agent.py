"""A batch in which the caller plays every seat. The AEC env and the self-play env wrap it."""

from math import prod
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import is_shaped
from mazemage.envs.engine.batch import LearnerSetup
from mazemage.envs.engine.episodes import NO_LEARNER


class MultiAgentBatch(Batch):
    """Games with no agents, whose steps give a reward for every seat."""

    def __init__(
        self,
        game_config: GameConfig,
        size: int,
        observation: str,
        reward: str,
        *,
        same_step: bool = False,
    ) -> None:
        super().__init__(game_config, size)
        self.observation = observation
        self.shape = game_config.observation_shape(observation)
        self.shaped = is_shaped(reward)
        self.same_step = same_step
        self.set_learner(LearnerSetup(NO_LEARNER, game_config.spec.observer(observation), False))

    def arguments(self) -> dict[str, Any]:
        """Give what a snapshot must have in common with this batch, beside the game's options."""
        return super().arguments() | {"reward": self.shaped, "autoreset_mode": self.same_step}

    def observe(self, seats: Array | int) -> Array:
        """Give each game's observation for one seat of it."""
        return self.observe_seats(seats, prod(self.shape)).reshape(self.size, *self.shape)

    @property
    def ended(self) -> Array:
        """Whether each game's outcome has been reported. One can be over before its first step."""
        ended: Array = self.episodes["ended"]
        return ended

    def step(self, actions: Array) -> tuple[Array, Array]:
        """Play an action in each game. Give each seat's reward, and which actions were illegal."""
        views = self.views
        before = views.totals(shaped=True) if self.shaped else 0
        illegal = self.play(actions)
        over, ended = views.over, self.ended
        if not self.shaped and not np.count_nonzero(over):
            return np.zeros((self.size, self.game_config.players)), illegal
        rewards = views.totals(shaped=self.shaped) - before
        rewards[ended] = 0
        ended[:] = over
        return rewards, illegal
