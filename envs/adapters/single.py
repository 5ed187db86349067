"""One game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from mazemage.envs.adapters import common
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Snapshot
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.game import View
from mazemage.envs.core.learners import Learners
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, Setting


class GameEnv(gymnasium.Env[Array, Any]):
    """The learner takes one seat, and agents play the others inside `step`."""

    metadata = common.METADATA

    def __init__(
        self,
        setting: Setting,
        opponents: Sequence[Agent],
        *,
        seat: int | None = None,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        on_illegal: str = "random",
        render_mode: str | None = None,
        reveal: bool = False,
    ) -> None:
        self.metadata = dict(self.metadata)
        self._games = Learners(
            setting, 1, opponents, seat=seat, observation=observation, reward=reward
        )
        self._raises = common.raises_on_illegal(on_illegal)
        self._renderer = common.Renderer(render_mode, reveal=reveal)
        self.render_mode = self._renderer.mode
        self.observation_space = common.observation_space(setting, observation)
        self.action_space = common.action_space(setting)
        self._action = np.zeros(1, np.int64)
        self._observations, self._masks = self._games.new_outputs()
        self._started = self._running = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal the game of this seed: the same that `new_game` deals."""
        seeds = common.seeds_for(self._games, seed, started=self._started)
        super().reset(seed=None if seed is None else int(seed))
        self._games.deal(seeds)
        return self._look()

    def _look(self) -> tuple[Array, dict[str, Any]]:
        self._started, self._running = True, not self._games.tables["ended"][0]
        self._games.observe(self._observations, self._masks)
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._masks[0].copy(), "seat": self.seat}
        return self._observations.reshape(self._games.shape).copy(), info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play the learner's action, and the rivals' moves up to its next decision."""
        games = self._games
        if not self._running:
            raise ResetNeeded(
                "the game is over: call reset()." if self._started else common.NOT_RESET
            )
        if type(action) is int or type(action) is np.int64:
            self._action[0] = action if -1 < action < 64 else -1
        else:
            self._action[:] = common.action_array(action, 1)
        if self._raises:
            common.refuse_illegal(games, common.action_array(action, 1))
        games.step(self._action, self._observations, self._masks)
        reward, terminated, truncated, illegal, seat, outcome, _, _ = games.reports.item(0)
        info = {"action_mask": self._masks[0].copy(), "seat": seat, "illegal_action": illegal}
        if terminated or truncated:
            self._running = False
            info["outcome"] = outcome
        if self.render_mode == "human":
            self.render()
        return self._observations.reshape(games.shape).copy(), reward, terminated, truncated, info

    def action_masks(self) -> Array:
        """Give the legal actions as booleans, for MaskablePPO."""
        if not self._started:
            raise ResetNeeded(common.NOT_RESET)
        mask: Array = self._masks[0].astype(np.bool_)
        return mask

    @property
    def seat(self) -> int:
        """The learner's seat in this game."""
        return int(self._games.tables["seat"][0])

    def view(self) -> View:
        """Give a copy of what is public now."""
        return View(self._games.setting.public, self._games.public.copy())

    def snapshot(self) -> Snapshot:
        """Save this moment, with the hidden state, coming rolls and the opponents' memories."""
        return self._games.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[Array, dict[str, Any]]:
        """Go to a saved moment, and give its observation and info as `reset` does."""
        self._games.restore(snapshot)
        return self._look()

    def render(self) -> Any:
        """Draw the game as `render_mode` says."""
        return self._renderer.draw(self._games)
