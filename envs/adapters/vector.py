"""The native batch as a Gymnasium vector environment."""

from collections.abc import Sequence

import numpy as np
from gymnasium.vector import AutoresetMode

from mazemage.common.arrays import Array
from mazemage.envs.adapters.batched import BatchedEnv, Info, flagged, is_same_step
from mazemage.envs.adapters.common import Renderer
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.core.spec import DEFAULT_OBSERVATION


class GameVectorEnv(BatchedEnv):
    """Many games stepped by one compiled loop, with the learner in one seat of each."""

    _games: SingleAgentBatch

    def __init__(
        self,
        game_config: GameConfig,
        opponents: Sequence[Agent],
        num_envs: int,
        *,
        seat: int | None = None,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        on_illegal: str = "random",
        render_mode: str | None = None,
        reveal: bool = False,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        copy: bool = True,
    ) -> None:
        same_step = is_same_step(autoreset_mode)
        games = SingleAgentBatch(
            game_config,
            num_envs,
            opponents,
            seat=seat,
            observation=observation,
            reward=reward,
            same_step=same_step,
        )
        renderer = Renderer(render_mode, reveal=reveal)
        super().__init__(games, observation, on_illegal, renderer, same_step=same_step)
        self.copy = copy
        self._reused = None if copy else games.new_outputs()

    def _shaped(self, observations: Array) -> Array:
        return observations.reshape(-1, *self._games.shape)

    def _info(self, masks: Array, **more: Array) -> Info:
        seats = self._games.episodes["seat"].astype(np.int64)
        return flagged(self._every_env, action_mask=masks, seat=seats, **more)

    def _observe(self) -> tuple[Array, Info]:
        observations, masks = self._reused or self._games.new_outputs()
        self._games.observe(observations, masks)
        return self._shaped(observations), self._info(masks)

    def _play(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        games = self._games
        observations, masks = self._reused or games.new_outputs()
        games.step(actions, observations, masks)
        reports = games.results
        terminated, truncated = reports["terminated"].copy(), reports["truncated"].copy()
        info = self._info(masks, illegal_action=reports["illegal"].copy())
        if (ended := terminated | truncated).any():
            ending = flagged(ended, outcome=reports["outcome"].copy())
            if self._same_step:
                ending |= flagged(ended, seat=reports["seat"].astype(np.int64))
                ending = self._final(ended, self._shaped(games.final_observations[ended]), ending)
            info |= ending
        return self._shaped(observations), reports["reward"].copy(), terminated, truncated, info
