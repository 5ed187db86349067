"""The base of the vector env and the self-play env: all of a `VectorEnv` but its step."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.adapters.arguments import EnvArguments, check_reset_options
from mazemage.envs.adapters.sub_envs import SubEnvAttributes
from mazemage.envs.core.batch import EnvBatch
from mazemage.envs.engine.batch import Snapshot

Info = dict[str, Any]


def vector_info(present: Array, **values: Any) -> Info:
    """Give `info` in Gymnasium's vector form, in which `_key` says which envs have `key`."""
    return values | {f"_{key}": present.copy() for key in values}


class _BatchedBox(spaces.Box):
    """A batch of one space, with broadcast bounds: tiled, they would outsize the games."""

    def __init__(self, single: spaces.Box, count: int) -> None:
        vars(self).update(vars(single))
        for name in ("low", "high", "bounded_below", "bounded_above"):
            setattr(self, name, np.broadcast_to(getattr(single, name), (count, *single.shape)))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.low.shape


class BatchedEnv(common.Adapter, VectorEnv[Array, Array, Array], SubEnvAttributes):
    """Many games with the same options, stepped together."""

    metadata = common.METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    single_action_space: "spaces.Discrete[np.int64]"

    def __init__(self, games: EnvBatch, arguments: EnvArguments) -> None:
        super().__init__(games, arguments)
        self.num_envs, self._autoreset_mode = games.size, arguments.mode
        self.metadata = self.metadata | {"autoreset_mode": arguments.mode}
        space = common.observation_space(games.game_config, games.observation)
        self.single_observation_space = space
        self.single_action_space = common.action_space(games.game_config)
        self.observation_space = _BatchedBox(space, games.size)
        self.action_space = spaces.MultiDiscrete(np.full(games.size, self.single_action_space.n))
        self._every_env = np.ones(games.size, np.bool_)

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """When an env whose episode has ended is reset."""
        return self._autoreset_mode

    @abstractmethod
    def _observe(self) -> tuple[Array, Info]:
        """Give the current observations and info."""

    @abstractmethod
    def _play(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """Do a step with checked actions."""

    @abstractmethod
    def _seats(self) -> Array:
        """Give the seat that each observation is for. It is not a copy."""

    def _slots_to_reset(self, options: dict[str, Any] | None) -> Array:
        check_reset_options(self._games.game_config.spec.name, options, ["reset_mask"])
        if not options or "reset_mask" not in options:
            return self._games.slots
        self._require_reset()
        chosen = np.asarray(options["reset_mask"])
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(f'"reset_mask" must be {self.num_envs} booleans, one for each env.')
        return np.flatnonzero(chosen)

    @locked
    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, Info]:
        """Reset env `i` with `seed + i`. With `options={"reset_mask": ...}`, reset only some."""
        slots = self._slots_to_reset(options)
        seeds = self._seeds(self._seed_from_np_random() if seed is None else seed)
        if seed is not None and seeds is not None:
            super().reset(seed=int(seeds[0]))
        self._started = False
        self._games.reset(None if seeds is None else seeds[slots], slots)
        self._finish_call()
        return self._observe()

    @locked
    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        """Play one action in each env."""
        self._require_reset()
        chosen = common.action_array(actions, self.num_envs)
        if self._autoreset_mode is AutoresetMode.DISABLED:
            for index in np.flatnonzero(self._games.episodes["ended"])[:1]:
                fix = 'call reset(options={"reset_mask": terminated | truncated}).'
                raise ResetNeeded(f"the episode in env {index} has ended: {fix}")
        if self._raises:
            common.refuse_illegal(self._games, chosen)
        # If an opponent or a reward function raises, the step is left half done.
        self._started = False
        result = self._play(chosen)
        self._finish_call()
        return result

    def _final(self, ended: Array, observations: Array, info: Info) -> Info:
        """Give `final_obs` and `final_info`. `observations` has a row for each env that ended."""
        masks = np.zeros((self.num_envs, int(self.single_action_space.n)), np.int8)
        masks[:, 0] = ended
        info = info | vector_info(ended, action_mask=masks)
        last = np.empty(self.num_envs, object)  # all None
        for slot, observation in zip(ended.nonzero()[0].tolist(), observations, strict=True):
            last[slot] = observation
        return vector_info(ended, final_obs=last, final_info=info)

    @locked
    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        self._require_reset()
        return common.masks_of(self._games.views)

    @locked
    def restore(self, snapshot: Snapshot) -> tuple[Array, Info]:
        """Load a snapshot, and give its observations and info as `reset` does."""
        self._games.restore(snapshot)
        self._finish_call()
        return self._observe()

    @locked
    def render(self) -> Any:
        """Render every env in `render_mode`."""
        if self.render_mode is None:
            return self._render(0)
        return tuple(map(self._render, range(self.num_envs)))

    def _shared_attributes(self) -> dict[str, Any]:
        return {
            "observation_space": self.single_observation_space,
            "action_space": self.single_action_space,
            "metadata": self.metadata,
            "spec": self.spec,
            "render_mode": self.render_mode,
        }

    def _own_attributes(self) -> dict[str, Callable[[int], Any]]:
        return {
            "seat": self._seats().item,
            "action_masks": lambda index: partial(self._mask_of, index),
            "render": lambda index: partial(self._render, index),
            "view": lambda index: partial(self.view, index),
        }

    @locked
    def _mask_of(self, index: int) -> Array:
        self._require_reset()
        mask: Array = common.masks_of(self._games.copy_views(np.array([index])))[0]
        return mask

    @locked
    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of each env, or give an attribute of each, as `SyncVectorEnv` does."""
        found = self._get_sub_env_attribute(name, range(self.num_envs))
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Give an attribute of each env."""
        return self.call(name)

    @locked
    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute of each env, from one value or a list. The env's arguments are fixed."""
        values = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(values) != self.num_envs:
            cause = f"{self.num_envs} values are needed, one for each env, not {len(values)}."
            raise InputError(cause)
        self._set_sub_env_attribute(name, dict(enumerate(values)))
