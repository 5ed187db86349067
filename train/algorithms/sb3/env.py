"""The run's envs as callbacks see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from gymnasium import spaces

from mazemage.common.arrays import Array
from mazemage.envs.adapters import common
from mazemage.envs.adapters.sb3 import NativeVecEnv
from mazemage.train.env import TrainingEnv
from mazemage.train.monitor import EpisodeSummary


def _refuse(method: str) -> NoReturn:
    raise TypeError(
        f'only the trainer controls its envs, so "{method}" cannot be called on them. '
        "Make others with mazemage.sb3_vec_env."
    )


class ReadOnlyVecEnv(NativeVecEnv):
    """Shows the games in progress."""

    def __init__(self, env: TrainingEnv) -> None:
        self._env, game_config = env, env.game_config
        observations = common.observation_space(game_config, env.observation)
        if env.is_mixed:
            observations = spaces.Box(-1, np.inf, (env.width,), np.float32)
        self._shape = observations.shape
        super().__init__(env.num_envs, observations, common.action_space(game_config))

    def reset(self) -> Array:
        """Give the observations of the episodes in progress, which a run never abandons."""
        observations = np.empty((self.num_envs, self._env.width), np.float32)
        self._env.observe_into(observations, self.action_masks().astype(np.int8))
        return observations.reshape(self.num_envs, *self._shape)

    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        return np.concatenate([batch.views.masks() for batch in self._env.batches])

    def step_wait(self) -> NoReturn:
        """Refuse: the runner steps them."""
        _refuse("step")

    def seed(self, seed: int | None = None) -> NoReturn:
        """Refuse: the config's seed decides the episodes."""
        _refuse("seed")

    def set_options(self, options: Any = None) -> NoReturn:
        """Refuse: the config's options hold for the whole run."""
        _refuse("set_options")

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> NoReturn:
        """Refuse: no attribute of the envs would be read again."""
        _refuse("set_attr")


@dataclass(eq=False)
class LazyInfos(Sequence[dict[str, Any]]):
    """What `sb3_vec_env` under `VecMonitor` gives. The dicts are built only if one is read."""

    results: Array
    masks: Array
    final_observations: dict[int, Array]
    episodes: dict[int, EpisodeSummary]

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: Any) -> Any:
        return self._infos[index]

    @cached_property
    def _infos(self) -> list[dict[str, Any]]:
        columns = (self.results[name].tolist() for name in ("seat", "illegal", "truncated"))
        infos: list[dict[str, Any]] = [
            {"action_mask": mask, "seat": seat, "illegal_action": bad, "TimeLimit.truncated": cut}
            for mask, seat, bad, cut in zip(self.masks, *columns, strict=True)
        ]
        for env, observation in self.final_observations.items():
            outcome = float(self.results["outcome"][env])
            infos[env].update(
                terminal_observation=observation, outcome=outcome, is_success=outcome == 1
            )
        for env, episode in self.episodes.items():
            infos[env]["episode"] = episode
        return infos
