"""The native batch as a Stable-Baselines3 `VecEnv`."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.threads import apply_threads
from mazemage.envs.adapters.arguments import check_reset_options
from mazemage.envs.adapters.batched import Info
from mazemage.envs.adapters.sub_envs import SubEnvAttributes
from mazemage.envs.adapters.vector import GameVectorEnv
from mazemage.envs.engine.batch import Snapshot

_EPISODE_KEYS = ("seat", "opponent", "outcome", "is_success")


class NativeVecEnv(VecEnv, SubEnvAttributes):
    """The parts of a `VecEnv` that follow from having one batch and no single envs."""

    render_mode: str | None = None

    @abstractmethod
    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""

    def _shared_attributes(self) -> dict[str, Any]:
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return public | {"render_mode": self.render_mode}

    def _own_attributes(self) -> dict[str, Callable[[int], Any]]:
        return {"action_masks": lambda index: lambda: self.action_masks()[index]}

    def _selected(self, indices: VecEnvIndices) -> Sequence[int]:
        envs = range(self.num_envs)
        if indices is None:
            return envs
        chosen = list(indices) if isinstance(indices, Iterable) else [indices]
        try:
            return [envs[index] for index in chosen]
        except IndexError:
            raise IndexError(f"indices {chosen} do not fit {self.num_envs} envs.") from None

    def step_async(self, actions: Array) -> None:
        """Keep the actions for `step_wait`."""
        self._actions = actions

    def close(self) -> None:
        """Do nothing: the games hold no resource."""

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Check options for the next reset. These envs have none, so each is named as unused."""
        if isinstance(options, list) and len(options) != self.num_envs:
            cause = f"{self.num_envs} dicts of options are needed, one for each env"
            raise InputError(f"{cause}, not {len(options)}.")
        for each in options if isinstance(options, list) else [options]:
            check_reset_options(self._game, each)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Give an attribute of each env."""
        return self._get_sub_env_attribute(attr_name, self._selected(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute of each env. The env's arguments are fixed, and refused."""
        self._set_sub_env_attribute(attr_name, dict.fromkeys(self._selected(indices), value))

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Call a method of each env: `action_masks`, `render` or `view`."""
        # sb3-contrib's masked algorithms make this call at every step.
        if method_name == "action_masks" and not method_args and not method_kwargs:
            masks = self.action_masks()
            return list(masks if indices is None else masks[self._selected(indices)])
        methods = self.get_attr(method_name, indices)
        return [method(*method_args, **method_kwargs) for method in methods]

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Give False for each env: there are no single envs to wrap. Use `VecEnvWrapper`s."""
        return [False for _ in self._selected(indices)]


def _reset_infos(info: Info, slots: Array) -> list[dict[str, Any]]:
    pairs = zip(info["action_mask"].take(slots, 0), info["seat"][slots].tolist(), strict=True)
    infos = [{"action_mask": mask, "seat": seat} for mask, seat in pairs]
    _add_opponents(infos, info, slots)
    return infos


def _add_opponents(infos: list[dict[str, Any]], info: Info, slots: Array | slice) -> None:
    if "opponent" in info:
        for each, opponent in zip(infos, info["opponent"][slots].tolist(), strict=True):
            each["opponent"] = opponent


class GameVecEnv(NativeVecEnv):
    """A Stable-Baselines3 `VecEnv` over a native batch."""

    def __init__(self, games: GameVectorEnv) -> None:
        apply_threads()
        self.games = games
        self._next_seed: int | None = None
        super().__init__(games.num_envs, games.single_observation_space, games.single_action_space)
        self.metadata = dict(games.metadata)

    @property
    def render_mode(self) -> str | None:
        """How the envs are rendered."""
        return self.games.render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self.games.render_mode = mode

    def _shared_attributes(self) -> dict[str, Any]:
        return super()._shared_attributes() | self.games._shared_attributes()

    def _own_attributes(self) -> dict[str, Callable[[int], Any]]:
        return self.games._own_attributes()

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Have the next reset seed env `i` with `seed + i`, and give those seeds."""
        seeds = super().seed(seed)
        self._next_seed = seeds[0]
        return seeds

    def reset(self) -> Array:
        """Start an episode in each env, from the seeds that `seed` gave if it was called."""
        observations, info = self.games.reset(seed=self._next_seed)
        self._next_seed = None
        self.reset_infos = _reset_infos(info, np.arange(self.num_envs))
        return observations

    def step_wait(self) -> VecEnvStepReturn:
        """Play the actions. An env whose episode ends is reset at once.

        Its info is then the ended episode's, but for `action_mask`, which always belongs to the
        returned observation. `reset_infos` has the new episode's.
        """
        observations, rewards, terminated, truncated, info = self.games.step(self._actions)
        columns = (each.tolist() for each in (info["seat"], info["illegal_action"], truncated))
        infos: list[dict[str, Any]] = [
            {"action_mask": mask, "seat": seat, "illegal_action": bad, "TimeLimit.truncated": cut}
            for mask, seat, bad, cut in zip(info["action_mask"], *columns, strict=True)
        ]
        _add_opponents(infos, info, slice(None))
        dones = terminated | truncated
        if "final_info" in info:
            slots, final = dones.nonzero()[0], info["final_info"]
            for slot, reset_info in zip(slots.tolist(), _reset_infos(info, slots), strict=True):
                ended, self.reset_infos[slot] = infos[slot], reset_info
                ended["terminal_observation"] = info["final_obs"][slot]
                for key in _EPISODE_KEYS:
                    if key in final:
                        ended[key] = final[key].item(slot)
        return observations, rewards, dones, infos

    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        return self.games.action_masks()

    def snapshot(self) -> Any:
        """Copy the whole state of every env."""
        return self.games.snapshot()

    def restore(self, snapshot: Snapshot) -> Array:
        """Load a snapshot, and give its observations as `reset` does."""
        observations, info = self.games.restore(snapshot)
        self.reset_infos = _reset_infos(info, np.arange(self.num_envs))
        return observations

    def get_images(self) -> list[Array | None]:
        """Render every env."""
        return list(self.games.render() or [None] * self.num_envs)
