"""The native batch in which the caller plays every seat."""

import numpy as np
from gymnasium.vector import AutoresetMode

from mazemage.common.arrays import Array
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.adapters.batched import BatchedEnv, Info, flagged, is_same_step
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.multi_agent import MultiAgentBatch
from mazemage.envs.core.spec import DEFAULT_OBSERVATION
from mazemage.envs.core.views import Views
from mazemage.envs.engine.state import Status


class SelfPlayEnv(BatchedEnv):
    """A step is one decision in each game, by the seat in `info["seat"]`.

    It is a Gymnasium vector env but for its rewards, which have a column for each seat.
    """

    _games: MultiAgentBatch

    def __init__(
        self,
        game_config: GameConfig,
        num_envs: int,
        *,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        on_illegal: str = "random",
        render_mode: str | None = None,
        reveal: bool = False,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    ) -> None:
        same_step = is_same_step(autoreset_mode)
        super().__init__(
            MultiAgentBatch(game_config, num_envs, observation, reward, same_step=same_step),
            observation,
            on_illegal,
            common.Renderer(render_mode, reveal=reveal),
            same_step=same_step,
        )
        self.players = game_config.players

    @locked
    def observe(self, seat: int) -> Array:
        """Give what one seat sees in every game, whoever is to move."""
        common.require_reset(self._started)
        return self._games.observe(self._games.game_config.seat(seat))

    def _observe(self) -> tuple[Array, Info]:
        seats, masks = self._games.views.players, common.masks_of(self._games).view(np.int8)
        info = flagged(self._every_env, action_mask=masks, seat=seats)
        return self._games.observe(seats), info

    def _play(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        games = self._games
        due = np.flatnonzero(games.ended)
        rewards, illegal = games.step(actions)
        if len(due):
            games.reset(None, due)
        ended = games.ended.copy()
        terminated = ended & (games.views.public["status"] == Status.FINISHED.value)
        ending = self._end(ended) if ended.any() else {}
        observations, info = self._observe()
        info |= flagged(self._every_env, illegal_action=illegal) | ending
        return observations, rewards.astype(np.float32), terminated, ended & ~terminated, info

    def _end(self, ended: Array) -> Info:
        """Report the games that ended in this step, and deal again if that is the mode."""
        slots = np.flatnonzero(ended)
        views = Views(self._games.game_config, self._games.public.take(slots))
        outcomes = np.zeros((self.num_envs, self.players), np.float32)
        outcomes[slots] = views.totals()
        ending = flagged(ended, outcome=outcomes)
        if not self._same_step:
            return ending
        self._games.reset(None, slots)
        seats = (np.full(len(slots), seat) for seat in range(self.players))
        last = [views.observe(self._games.observation, each) for each in seats]
        return self._final(ended, np.stack(last, axis=1), ending)
