"""The native batch as a Gymnasium vector environment."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv

from mazemage.envs.adapters import common
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Snapshot
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.learners import Learners
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, Setting
from mazemage.envs.files.errors import known_name

_MODES = {"next_step": AutoresetMode.NEXT_STEP, "same_step": AutoresetMode.SAME_STEP}
_MODES |= {mode.value: mode for mode in _MODES.values()}


def _batched_box(single: spaces.Box, count: int) -> spaces.Box:
    """Batch a space without tiling its bounds, which would take more memory than the games."""
    batched = deepcopy(single)
    batched._shape = (count, *single.shape)
    for name in ("low", "high", "bounded_below", "bounded_above"):
        setattr(batched, name, np.broadcast_to(getattr(single, name), batched.shape))
    return batched


class GameVectorEnv(VectorEnv[Array, Array, Array]):
    """Many games stepped by one compiled loop."""

    metadata = common.METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        setting: Setting,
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
        name = getattr(autoreset_mode, "value", autoreset_mode)
        mode = _MODES[known_name(name, _MODES, "autoreset_mode")]
        self.metadata = self.metadata | {"autoreset_mode": mode}
        self._games = Learners(
            setting,
            num_envs,
            opponents,
            seat=seat,
            observation=observation,
            reward=reward,
            same_step=mode == AutoresetMode.SAME_STEP,
        )
        self._raises = common.raises_on_illegal(on_illegal)
        self._renderer = common.Renderer(render_mode, reveal=reveal)
        self.render_mode = self._renderer.mode
        self.num_envs, self.copy = self._games.size, copy
        self.single_observation_space = common.observation_space(setting, observation)
        self.single_action_space = common.action_space(setting)
        self.observation_space = _batched_box(self.single_observation_space, self.num_envs)
        self.action_space = spaces.MultiDiscrete(np.full(self.num_envs, len(setting.spec.actions)))
        self._reused = None if copy else self._games.new_outputs()
        self._started = False

    def _shaped(self, observations: Array) -> Array:
        return observations.reshape(-1, *self._games.shape)

    def _info(self, masks: Array, **more: Array) -> dict[str, Any]:
        """Follow Gymnasium's form, in which `_key` says which envs have `key`."""
        info = {"action_mask": masks, "seat": self._games.tables["seat"].astype(np.int64)} | more
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}

    def _look(self) -> tuple[Array, dict[str, Any]]:
        self._started = True
        observations, masks = self._reused or self._games.new_outputs()
        self._games.observe(observations, masks)
        return self._shaped(observations), self._info(masks)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal game `seed + i` in env `i`; with `options={"reset_mask": ...}`, in those alone."""
        seeds = common.seeds_for(self._games, seed, started=self._started)
        if seed is not None and np.ndim(seed) == 0:
            super().reset(seed=int(seed))  # type: ignore[arg-type]
        slots = self._games.slots
        if self._started and options and "reset_mask" in options:
            slots = slots[np.asarray(options["reset_mask"], np.bool_)]
        self._games.deal(None if seeds is None else seeds[slots], slots)
        return self._look()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play one action in each env."""
        if not self._started:
            raise ResetNeeded(common.NOT_RESET)
        games, chosen = self._games, common.action_array(actions, self.num_envs)
        if self._raises:
            common.refuse_illegal(games, chosen)
        observations, masks = self._reused or games.new_outputs()
        games.step(chosen, observations, masks)
        reports = games.reports
        terminated, truncated = reports["terminated"].copy(), reports["truncated"].copy()
        info = self._info(masks, illegal_action=reports["illegal"].copy())
        if (ended := terminated | truncated).any():
            ending = {"outcome": reports["outcome"].copy(), "_outcome": ended}
            info |= self._final_info(ending, ended) if games.same_step else ending
        if self.render_mode == "human":
            self._renderer.draw(games)
        return self._shaped(observations), reports["reward"].copy(), terminated, truncated, info

    def _final_info(self, ending: dict[str, Array], ended: Array) -> dict[str, Any]:
        last = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended):
            last[slot] = self._games.last_observations[slot].reshape(self._games.shape).copy()
        ending |= {"seat": self._games.reports["seat"].astype(np.int64), "_seat": ended}
        return {"final_obs": last, "_final_obs": ended, "final_info": ending, "_final_info": ended}

    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        masks = self._games.views.masks()
        masks[:, 0] |= ~masks.any(axis=1)
        return masks

    def snapshot(self) -> Snapshot:
        """Save this moment of every env."""
        return self._games.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[Array, dict[str, Any]]:
        """Go to a saved moment, and give its observations and info as `reset` does."""
        self._games.restore(snapshot)
        return self._look()

    def render(self) -> Any:
        """Draw every env as `render_mode` says."""
        if self.render_mode is None:
            return None
        return tuple(self._renderer.draw(self._games, slot) for slot in range(self.num_envs))
