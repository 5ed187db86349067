"""One game as a Gymnasium environment."""

import operator
import struct
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.adapters.arguments import check_reset_options, refuse_change
from mazemage.envs.adapters.opponents import CopyableSpec, EnvOpponents
from mazemage.envs.core.game import View
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.core.snapshots import Snapshot
from mazemage.envs.core.spec import DEFAULT_OBSERVATION
from mazemage.envs.engine.episodes import StepResult

# A `StepResult` from `reward` to `outcome`. `struct` reads it faster than NumPy does.
_RESULT = struct.Struct("".join(StepResult.dtype[field].char for field in range(6)))
_FIXED_INFO: dict[str, Any] = {"illegal_action": False, "outcome": 0.0, "is_success": False}


class _BoundStep(NamedTuple):
    actions: memoryview
    step: Callable[[], None]
    read_result: Callable[[], tuple[Any, ...]]
    copy_observation: Callable[[], Array]
    copy_mask: Callable[[], Array]


class GameEnv(CopyableSpec, gymnasium.Env[Array, Any]):
    """A Gymnasium env. The learner has one seat, and opponents play the others inside `step`."""

    metadata = common.METADATA

    def __init__(
        self,
        game_config: GameConfig,
        opponents: EnvOpponents,
        *,
        seat: int | None = None,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        on_illegal: str = "random",
        render_mode: str | None = None,
        reveal: bool = False,
        fixed_info: bool = False,
    ) -> None:
        self.metadata = dict(self.metadata)
        self._games = SingleAgentBatch(
            game_config,
            1,
            opponents.agents,
            seat=seat,
            observation=observation,
            reward=reward,
            weights=opponents.weights,
        )
        self._opponents = opponents
        self._raises = common.raises_on_illegal(on_illegal)
        self.render_mode, self._reveal = common.checked_render_mode(render_mode), reveal
        self.observation_space = common.observation_space(game_config, observation)
        self.action_space = common.action_space(game_config)
        self._started = self._running = False
        self._default_info = dict(_FIXED_INFO) if fixed_info else {}
        self._lock = self._games.lock
        self._action = np.zeros(1, np.int64)
        self._observations, self._masks = self._games.new_outputs()
        self._bound: Any = None

    def _bind_step(self) -> None:
        """Look up once all that `step` needs: most of a step's time is Python's own overhead."""
        games, observations, masks = self._games, self._observations, self._masks
        self._bound = _BoundStep(
            self._action.data,
            games.stepper(self._action, observations, masks),
            partial(_RESULT.unpack_from, games.results.view(np.uint8).data),
            observations.reshape(games.shape).copy,
            masks[0].copy,
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_bound": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._started:
            self._bind_step()

    @locked
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode. A seed gives the same game as it does in `new_game`."""
        games = self._games
        check_reset_options(games.game_config.spec.name, options)
        chosen = common.seed_from_np_random(self, seeded=self._started) if seed is None else seed
        seeds = common.seeds_for(games, chosen, seeded=self._started)
        if seed is not None:
            super().reset(seed=operator.index(seed))
        self._running = False
        games.reset(seeds)
        return self._observe()

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        games = self._games
        if self._bound is None:
            self._bind_step()
        self._started, self._running = True, not games.episodes["ended"][0]
        games.observe(self._observations, self._masks)
        if games.weights:
            self._default_info["opponent"] = int(games.episodes["opponents"][0, 0])
        if self.render_mode == "human":
            self.render()
        info = self._default_info | {"action_mask": self._bound.copy_mask(), "seat": self.seat}
        return self._bound.copy_observation(), info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play the learner's action, then the opponents' moves up to its next decision."""
        with self._lock:  # not `@locked`, whose extra call is a tenth of a step
            if not self._running:
                common.require_reset(started=False)
            actions, step, read_result, copy_observation, copy_mask = self._bound
            if type(action) in common.PLAIN_INTEGERS and -1 < action < 64:
                actions[0] = action
            else:
                self._action[:] = common.action_array(action, 1)
            if self._raises:
                common.refuse_illegal(self._games, self._action)
            # If an opponent or a reward function raises, the step is left half done.
            self._running = False
            step()
            reward, terminated, truncated, illegal, seat, outcome = read_result()
            info = {"action_mask": copy_mask(), "seat": seat, "illegal_action": illegal}
            if terminated or truncated:
                info["outcome"], info["is_success"] = outcome, outcome == 1
            else:
                self._running = True
            if self._default_info:
                info = self._default_info | info
            if self.render_mode == "human":
                self.render()
            return copy_observation(), reward, terminated, truncated, info

    @locked
    def action_masks(self) -> Array:
        """Give the legal actions as booleans, for MaskablePPO."""
        common.require_reset(self._started)
        mask: Array = self._masks[0].astype(np.bool_)
        return mask

    @property
    def seat(self) -> int:
        """The learner's seat in this game."""
        return int(self._games.episodes["seat"][0])

    @locked
    def view(self) -> View:
        """Give a copy of the public state."""
        common.require_reset(self._started)
        return common.view_of(self._games, 0)

    @locked
    def snapshot(self) -> Snapshot:
        """Copy the whole state, with hidden walls, coming rolls and the opponents' memories."""
        common.require_reset(self._started)
        return self._games.snapshot()

    @locked
    def restore(self, snapshot: Snapshot) -> tuple[Array, dict[str, Any]]:
        """Load a snapshot, and give its observation and info as `reset` does."""
        self._games.restore(snapshot)
        return self._observe()

    @locked
    def render(self) -> Any:
        """Render the game in `render_mode`."""
        common.require_reset(self._started)
        return common.render(self._games, 0, self.render_mode, reveal=self._reveal)

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """Set an attribute as any env does, but refuse the name of an argument or game option."""
        refuse_change(self._games.game_config.spec.name, name)
        return super().set_wrapper_attr(name, value, force=force)
