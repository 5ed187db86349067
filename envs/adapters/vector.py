"""The native batch as a Gymnasium vector environment."""

from functools import cached_property

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.adapters.arguments import EnvArguments
from mazemage.envs.adapters.batched import BatchedEnv, Info, vector_info
from mazemage.envs.core.single_agent import SingleAgentBatch


class GameVectorEnv(BatchedEnv):
    """Many games stepped by one compiled loop, with the learner in one seat of each."""

    _games: SingleAgentBatch

    def __init__(self, arguments: EnvArguments) -> None:
        super().__init__(arguments.single_agent_batch(), arguments)
        self.copy = arguments.copy

    @cached_property
    def _reused_outputs(self) -> tuple[Array, Array]:
        return self._games.new_outputs()

    def _outputs(self) -> tuple[Array, Array]:
        return self._games.new_outputs() if self.copy else self._reused_outputs

    def _unflattened(self, observations: Array) -> Array:
        return observations.reshape(-1, *self._games.shape)

    def _seats(self) -> Array:
        seats: Array = self._games.episodes["seat"]
        return seats

    def _info(self, masks: Array, **more: Array) -> Info:
        if self._games.weights:
            more["opponent"] = self._games.episodes["opponents"][:, 0].astype(np.int64)
        seats = self._seats().astype(np.int64)
        return vector_info(self._every_env, action_mask=masks, seat=seats, **more)

    def _observe(self) -> tuple[Array, Info]:
        observations, masks = self._outputs()
        self._games.observe(observations, masks)
        return self._unflattened(observations), self._info(masks)

    def _play(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        observations, masks = self._outputs()
        self._games.step(actions, observations, masks)
        results = self._games.results
        terminated, truncated = results["terminated"].copy(), results["truncated"].copy()
        info = self._info(masks, illegal_action=results["illegal"].copy())
        if (ended := terminated | truncated).any():
            info |= self._end(ended)
        rewards = results["reward"].copy()
        return self._unflattened(observations), rewards, terminated, truncated, info

    def _end(self, ended: Array) -> Info:
        """Give the info of the episodes that ended in this step."""
        games, results = self._games, self._games.results
        outcomes = results["outcome"].copy()
        values = {"outcome": outcomes, "is_success": outcomes == 1}
        if not games.same_step:
            return vector_info(ended, **values)
        values["seat"] = results["seat"].astype(np.int64)
        values["illegal_action"] = results["illegal"].copy()
        if games.weights:
            values["opponent"] = results["opponent"].astype(np.int64)
        observations = self._unflattened(games.final_observations.compress(ended, axis=0))
        return self._final(ended, observations, vector_info(ended, **values))
