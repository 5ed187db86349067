"""The native batch in which the caller plays every seat."""

import numpy as np
from gymnasium.vector import AutoresetMode

from mazemage.envs.adapters import common
from mazemage.envs.adapters.all_seats import AllSeats
from mazemage.envs.adapters.batched import BatchedEnv, Info, flagged, is_same_step
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.flow import Status
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, Setting
from mazemage.envs.core.views import Views


class SelfPlayEnv(BatchedEnv):
    """A step is one decision in each game, by the seat in `info["seat"]`.

    It is a Gymnasium vector env but for its rewards, which have a column for each seat.
    """

    _games: AllSeats

    def __init__(
        self,
        setting: Setting,
        num_envs: int,
        *,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        on_illegal: str = "random",
        render_mode: str | None = None,
        reveal: bool = False,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    ) -> None:
        super().__init__(
            AllSeats(setting, num_envs, observation, reward),
            observation,
            on_illegal,
            common.Renderer(render_mode, reveal=reveal),
            same_step=is_same_step(autoreset_mode),
        )
        self.players = setting.players

    def observe(self, seat: int) -> Array:
        """Give what one seat sees in every game, whoever is to move."""
        common.require_reset(self._started)
        return self._games.observe(self._games.setting.seat(seat))

    def _observe(self) -> tuple[Array, Info]:
        seats, masks = self._games.views.players, common.masks_of(self._games).view(np.int8)
        info = flagged(self._every_env, action_mask=masks, seat=seats)
        return self._games.observe(seats), info

    def _play(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        games = self._games
        due = np.flatnonzero(games.ended)
        rewards, illegal = games.step(actions)
        if len(due):
            games.deal(None, due)
        ended = games.ended.copy()
        terminated = ended & (games.views.flow["status"] == Status.FINISHED.value)
        ending = self._end(ended) if ended.any() else {}
        observations, info = self._observe()
        info |= flagged(self._every_env, illegal_action=illegal) | ending
        return observations, rewards.astype(np.float32), terminated, ended & ~terminated, info

    def _end(self, ended: Array) -> Info:
        """Report the games that ended in this step, and deal again if that is the mode."""
        slots = np.flatnonzero(ended)
        views = Views(self._games.setting, self._games.public.take(slots))
        outcomes = np.zeros((self.num_envs, self.players), np.float32)
        outcomes[slots] = views.totals()
        ending = flagged(ended, outcome=outcomes)
        if not self._same_step:
            return ending
        self._games.deal(None, slots)
        seats = (np.full(len(slots), seat) for seat in range(self.players))
        last = [views.observe(self._games.observation, each) for each in seats]
        return self._final(ended, np.stack(last, axis=1), ending)
