"""What the two native batches share: all of a Gymnasium vector env but its step."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, known_name, whole_number
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import View
from mazemage.envs.core.snapshots import Snapshot

Info = dict[str, Any]

_MODES = {"next_step": AutoresetMode.NEXT_STEP, "same_step": AutoresetMode.SAME_STEP}
_MODES |= {mode.value: mode for mode in _MODES.values()}


def is_same_step(autoreset_mode: str | AutoresetMode) -> bool:
    """Check an autoreset mode, and tell whether a game is dealt in the step that ends the last."""
    name = getattr(autoreset_mode, "value", autoreset_mode)
    return _MODES[known_name(name, _MODES, "autoreset_mode")] == AutoresetMode.SAME_STEP


def flagged(present: Array, **values: Any) -> Info:
    """Follow Gymnasium's form of `info`, in which `_key` says which envs have `key`."""
    return values | {f"_{key}": present.copy() for key in values}


class _BatchedBox(spaces.Box):
    """A batch of one space, whose bounds are broadcast: tiled, they would outweigh the games."""

    def __init__(self, single: spaces.Box, count: int) -> None:
        vars(self).update(vars(single))
        for name in ("low", "high", "bounded_below", "bounded_above"):
            setattr(self, name, np.broadcast_to(getattr(single, name), (count, *single.shape)))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.low.shape


class BatchedEnv(VectorEnv[Array, Array, Array], ABC):
    """Many games of one setting, stepped together."""

    metadata = common.METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        games: Batch,
        observation: str,
        on_illegal: str,
        renderer: common.Renderer,
        *,
        same_step: bool,
    ) -> None:
        mode = AutoresetMode.SAME_STEP if same_step else AutoresetMode.NEXT_STEP
        self.metadata = self.metadata | {"autoreset_mode": mode}
        self.num_envs, self.render_mode = games.size, renderer.mode
        self.single_observation_space = space = common.observation_space(
            games.game_config, observation
        )
        self.single_action_space = common.action_space(games.game_config)
        self.observation_space = _BatchedBox(space, games.size)
        actions = len(games.game_config.spec.actions)
        self.action_space = spaces.MultiDiscrete(np.full(games.size, actions))
        self._games, self._renderer, self._same_step = games, renderer, same_step
        self._raises = common.raises_on_illegal(on_illegal)
        self._every_env = np.ones(games.size, np.bool_)
        self._started = False
        self._lock = games.lock

    @abstractmethod
    def _observe(self) -> tuple[Array, Info]:
        """Give the observations and info of this moment."""

    @abstractmethod
    def _play(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """Do a step with checked actions."""

    def _show(self) -> None:
        self._started = True
        if self.render_mode == "human":
            self.render()

    def _slots_to_reset(self, options: dict[str, Any] | None) -> Array:
        if not options or "reset_mask" not in options:
            return self._games.slots
        common.require_reset(self._started)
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
        """Deal game `seed + i` in env `i`; with `options={"reset_mask": ...}`, in those alone."""
        slots = self._slots_to_reset(options)
        seeds = common.seeds_for(self._games, seed, started=self._started)
        if seeds is not None:
            super().reset(seed=int(seeds[0]))
        self._started = False
        self._games.reset(None if seeds is None else seeds[slots], slots)
        self._show()
        return self._observe()

    @locked
    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        """Play one action in each env."""
        common.require_reset(self._started)
        chosen = common.action_array(actions, self.num_envs)
        if self._raises:
            common.refuse_illegal(self._games, chosen)
        # If an opponent raises, games are left on that opponent's move.
        self._started = False
        result = self._play(chosen)
        self._show()
        return result

    def _final(self, ended: Array, observations: Array, ending: Info) -> Info:
        """Report games that were dealt again at once, given their last observations in order."""
        last = np.full(self.num_envs, None, object)
        for slot, observation in zip(np.flatnonzero(ended), observations, strict=True):
            last[slot] = observation
        return flagged(ended, final_obs=last, final_info=ending)

    @locked
    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        common.require_reset(self._started)
        return common.masks_of(self._games)

    @locked
    def view(self, index: int) -> View:
        """Give a copy of what is public now in one env."""
        common.require_reset(self._started)
        return common.view_of(self._games, whole_number(index, "index", 0, self.num_envs - 1))

    @locked
    def snapshot(self) -> Snapshot:
        """Save this moment of every env."""
        common.require_reset(self._started)
        return self._games.snapshot()

    @locked
    def restore(self, snapshot: Snapshot) -> tuple[Array, Info]:
        """Go to a saved moment, and give its observations and info as `reset` does."""
        self._games.restore(snapshot)
        self._show()
        return self._observe()

    @locked
    def render(self) -> Any:
        """Draw every env as `render_mode` says."""
        if self.render_mode is None:
            return None
        common.require_reset(self._started)
        return tuple(self._renderer.draw(self._games, slot) for slot in range(self.num_envs))
