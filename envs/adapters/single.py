"""One game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game import View
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.core.snapshots import Snapshot
from mazemage.envs.core.spec import DEFAULT_OBSERVATION
from mazemage.envs.engine.rng import checked_seed

_PLAIN_INTEGERS = (int, np.int64, np.int32)


class GameEnv(gymnasium.Env[Array, Any]):
    """The learner takes one seat, and agents play the others inside `step`."""

    metadata = common.METADATA

    def __init__(
        self,
        game_config: GameConfig,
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
        self._games = SingleAgentBatch(
            game_config, 1, opponents, seat=seat, observation=observation, reward=reward
        )
        self._raises = common.raises_on_illegal(on_illegal)
        self._renderer = common.Renderer(render_mode, reveal=reveal)
        self.render_mode = self._renderer.mode
        self.observation_space = common.observation_space(game_config, observation)
        self.action_space = common.action_space(game_config)
        self._started = self._running = False
        self._lock = self._games.lock
        self._make_buffers()

    def _make_buffers(self) -> None:
        """Keep the engine's arrays with views in the caller's shapes, so a step only copies."""
        self._action = np.zeros(1, np.int64)
        self._observations, self._masks = self._games.new_outputs()
        self._observation = self._observations.reshape(self._games.shape)
        self._mask = self._masks[0]

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A copied view no longer looks into its copied base.
        vars(self).update(state)
        self._make_buffers()
        self._observations[...], self._masks[...] = state["_observations"], state["_masks"]

    @locked
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal the game of this seed: the same that `new_game` deals."""
        if seed is not None:
            super().reset(seed=checked_seed(seed))
        self._running = False
        self._games.reset(common.seeds_for(self._games, seed, started=self._started))
        return self._look()

    def _look(self) -> tuple[Array, dict[str, Any]]:
        self._started, self._running = True, not self._games.episodes["ended"][0]
        self._games.observe(self._observations, self._masks)
        if self.render_mode == "human":
            self.render()
        return self._observation.copy(), {"action_mask": self._mask.copy(), "seat": self.seat}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play the learner's action, and the rivals' moves up to its next decision."""
        with self._lock:  # not `@locked`, whose extra call is a tenth of a step
            games = self._games
            if not self._running:
                common.require_reset(started=False)
            if type(action) in _PLAIN_INTEGERS and -1 < action < 64:
                self._action[0] = action
            else:
                self._action[:] = common.action_array(action, 1)
            if self._raises:
                common.refuse_illegal(games, self._action)
            # If an opponent raises, the game is left on that opponent's move.
            self._running = False
            games.step(self._action, self._observations, self._masks)
            report: Any = games.scalar_results.item(0)
            reward, terminated, truncated, illegal, seat, outcome = report[:6]
            info = {"action_mask": self._mask.copy(), "seat": seat, "illegal_action": illegal}
            if terminated or truncated:
                info["outcome"] = outcome
            else:
                self._running = True
            if self.render_mode == "human":
                self.render()
            return self._observation.copy(), reward, terminated, truncated, info

    @locked
    def action_masks(self) -> Array:
        """Give the legal actions as booleans, for MaskablePPO."""
        common.require_reset(self._started)
        mask: Array = self._mask.astype(np.bool_)
        return mask

    @property
    def seat(self) -> int:
        """The learner's seat in this game."""
        return int(self._games.episodes["seat"][0])

    @locked
    def view(self) -> View:
        """Give a copy of what is public now."""
        common.require_reset(self._started)
        return common.view_of(self._games, 0)

    @locked
    def snapshot(self) -> Snapshot:
        """Save this moment, with the hidden state, coming rolls and the opponents' memories."""
        common.require_reset(self._started)
        return self._games.snapshot()

    @locked
    def restore(self, snapshot: Snapshot) -> tuple[Array, dict[str, Any]]:
        """Go to a saved moment, and give its observation and info as `reset` does."""
        self._games.restore(snapshot)
        return self._look()

    @locked
    def render(self) -> Any:
        """Draw the game as `render_mode` says."""
        common.require_reset(self._started)
        return self._renderer.draw(self._games)
