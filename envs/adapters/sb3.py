"""The native batch as a Stable-Baselines3 `VecEnv`."""

from abc import abstractmethod
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from mazemage.common.arrays import Array
from mazemage.common.threads import apply_threads
from mazemage.envs.adapters.vector import GameVectorEnv
from mazemage.envs.core.snapshots import Snapshot


class NativeVecEnv(VecEnv):
    """The parts of a `VecEnv` that follow from having one batch and no single envs."""

    render_mode: str | None = None

    @abstractmethod
    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""

    def step_async(self, actions: Array) -> None:
        """Keep the actions for `step_wait`."""
        self._actions = actions

    def close(self) -> None:
        """Do nothing: the games hold no resource."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Give an attribute, which all the envs share."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute, which all the envs share."""
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call `action_masks` or `render`, the two methods that each env has by itself."""
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f'a native batch has no method "{method_name}" for each env.')
        results = self.action_masks() if method_name == "action_masks" else list(self.get_images())
        return (
            list(results) if indices is None else [results[i] for i in self._get_indices(indices)]
        )

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Say no: a native batch has no single envs to wrap. Use `VecMonitor` and its kind."""
        return [False for _ in self._get_indices(indices)]


class GameVecEnv(NativeVecEnv):
    """Translates a same-step `GameVectorEnv` into SB3's conventions."""

    def __init__(self, games: GameVectorEnv) -> None:
        apply_threads()
        self.games = games
        self.render_mode = games.render_mode
        super().__init__(games.num_envs, games.single_observation_space, games.single_action_space)
        self.metadata = dict(games.metadata)

    def reset(self) -> Array:
        """Deal new games, from the seeds that `seed` gave if it was called."""
        observations, info = self.games.reset(seed=self._seeds)
        pairs = zip(info["action_mask"], info["seat"].tolist(), strict=True)
        self.reset_infos = [{"action_mask": mask, "seat": seat} for mask, seat in pairs]
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_wait(self) -> VecEnvStepReturn:
        """Play the actions. A game that ends is dealt again at once."""
        observations, rewards, terminated, truncated, info = self.games.step(self._actions)
        columns = (each.tolist() for each in (info["seat"], info["illegal_action"], truncated))
        infos: list[dict[str, Any]] = [
            {"action_mask": mask, "seat": seat, "illegal_action": bad, "TimeLimit.truncated": cut}
            for mask, seat, bad, cut in zip(info["action_mask"], *columns, strict=True)
        ]
        dones = terminated | truncated
        for slot in np.flatnonzero(dones).tolist():
            infos[slot]["terminal_observation"] = info["final_obs"][slot]
            infos[slot]["outcome"] = outcome = float(info["final_info"]["outcome"][slot])
            infos[slot]["is_success"] = outcome == 1
        return observations, rewards, dones, infos

    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        return self.games.action_masks()

    def snapshot(self) -> Snapshot:
        """Save this moment of every env."""
        return self.games.snapshot()

    def restore(self, snapshot: Snapshot) -> Array:
        """Go to a saved moment, and give its observations as `reset` does."""
        return self.games.restore(snapshot)[0]

    def get_images(self) -> list[Array | None]:
        """Draw every env."""
        return list(self.games.render() or [None] * self.num_envs)
