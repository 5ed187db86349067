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
from mazemage.envs.adapters.arguments import EnvArguments, check_reset_options, refuse_change
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.engine.batch import Snapshot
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


class GameEnv(common.Adapter, gymnasium.Env[Array, Any]):
    """A Gymnasium env. The learner has one seat, and opponents play the others inside `step`."""

    metadata = common.METADATA
    _games: SingleAgentBatch

    def __init__(self, arguments: EnvArguments) -> None:
        super().__init__(arguments.single_agent_batch(), arguments)
        self.metadata = dict(self.metadata)
        config = arguments.game_config
        self.observation_space = common.observation_space(config, arguments.observation)
        self.action_space = common.action_space(config)
        self._running = False
        self._default_info = dict(_FIXED_INFO) if arguments.fixed_info else {}
        self._action = np.zeros(1, np.int64)
        self._observations, self._masks = self._games.new_outputs()

    def _bind(self) -> _BoundStep:
        """Look up once all that `step` needs: most of a step's time is Python's own overhead."""
        games, observations, masks = self._games, self._observations, self._masks
        self._bound = bound = _BoundStep(
            self._action.data,
            games.stepper(self._action, observations, masks),
            partial(_RESULT.unpack_from, games.results.view(np.uint8).data),
            observations.reshape(games.shape).copy,
            masks[0].copy,
        )
        return bound

    @locked
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode. A seed gives the same game as it does in `new_game`."""
        games = self._games
        check_reset_options(games.game_config.spec.name, options)
        seeds = self._seeds(self._seed_from_np_random() if seed is None else seed)
        if seed is not None:
            super().reset(seed=operator.index(seed))
        self._running = False
        games.reset(seeds)
        return self._observe()

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        games, bound = self._games, self._bound or self._bind()
        self._running = not games.episodes["ended"][0]
        games.observe(self._observations, self._masks)
        if games.weights:
            self._default_info["opponent"] = int(games.episodes["opponents"][0, 0])
        self._finish_call()
        info = self._default_info | {"action_mask": bound.copy_mask(), "seat": self.seat}
        return bound.copy_observation(), info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play the learner's action, then the opponents' moves up to its next decision."""
        with self._lock:  # not `@locked`, whose extra call is a tenth of a step
            if not self._running:
                raise gymnasium.error.ResetNeeded(common.NO_GAME)
            actions, step, read_result, copy_observation, copy_mask = self._bound or self._bind()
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
        """Give the legal actions as booleans."""
        self._require_reset()
        mask: Array = self._masks[0].astype(np.bool_)
        return mask

    @property
    def seat(self) -> int:
        """The learner's seat in this game."""
        return int(self._games.episodes["seat"][0])

    @locked
    def restore(self, snapshot: Snapshot) -> tuple[Array, dict[str, Any]]:
        """Load a snapshot, and give its observation and info as `reset` does."""
        self._games.restore(snapshot)
        return self._observe()

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """Set an attribute as any env does, but refuse the name of an argument or game option."""
        refuse_change(self._games.game_config.spec.name, name)
        return super().set_wrapper_attr(name, value, force=force)
