"""SB3's `infos` for one step of the trainer's envs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mazemage.common.arrays import Array
from mazemage.train.monitor import EpisodeSummary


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
