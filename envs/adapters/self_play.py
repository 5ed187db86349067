"""The native batch in which the caller plays every seat."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.adapters.arguments import EnvArguments
from mazemage.envs.adapters.batched import BatchedEnv, Info, vector_info
from mazemage.envs.core.multi_agent import MultiAgentBatch
from mazemage.envs.engine.state import Status


class SelfPlayEnv(BatchedEnv):
    """A step is one decision in each game, by the seat in `info["seat"]`.

    It is a Gymnasium vector env but for its rewards, which have a column for each seat.
    """

    _games: MultiAgentBatch

    def __init__(self, arguments: EnvArguments) -> None:
        super().__init__(arguments.multi_agent_batch(), arguments)
        self.players = arguments.game_config.players

    @locked
    def observe(self, seat: int) -> Array:
        """Give one seat's observation of every game, whoever is to move."""
        self._require_reset()
        return self._games.observe(self._games.game_config.seat(seat))

    def _seats(self) -> Array:
        seats: Array = self._games.public["player"]
        return seats

    def _observe(self) -> tuple[Array, Info]:
        views = self._games.views
        seats, masks = views.to_move, common.masks_of(views).view(np.int8)
        info = vector_info(self._every_env, action_mask=masks, seat=seats)
        return self._games.observe(seats), info

    def _play(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        games = self._games
        to_reset = np.flatnonzero(games.ended)
        rewards, illegal = games.step(actions)
        if len(to_reset):
            games.reset(None, to_reset)
        ended = games.ended.copy()
        terminated = ended & (games.views.public["status"] == Status.FINISHED.value)
        final = self._end(ended, illegal) if ended.any() else {}
        observations, info = self._observe()
        info |= vector_info(self._every_env, illegal_action=illegal) | final
        return observations, rewards.astype(np.float32), terminated, ended & ~terminated, info

    def _end(self, ended: Array, illegal: Array) -> Info:
        """Give the info of the games that ended in this step. In same-step mode, reset them."""
        slots = np.flatnonzero(ended)
        views = self._games.copy_views(slots)
        outcomes = np.zeros((self.num_envs, self.players), np.float32)
        outcomes[slots] = views.totals()
        info = vector_info(ended, outcome=outcomes)
        if not self._games.same_step:
            return info
        info |= vector_info(ended, seat=self._games.views.to_move, illegal_action=illegal.copy())
        self._games.reset(None, slots)
        seats = (np.full(len(slots), seat) for seat in range(self.players))
        last = [views.observe(self._games.observation, each) for each in seats]
        return self._final(ended, np.stack(last, axis=1), info)
