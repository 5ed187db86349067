"""A batch in which the caller has one seat of each game. Every single-learner adapter wraps it."""

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any

import numpy as np

from mazemage.envs.core import loops
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.loops import DRAWN_SEAT, REPORT, Stage
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, Setting
from mazemage.envs.files.errors import known_name
from mazemage.envs.threads import in_parallel

REWARDS = ("outcome", "shaped")
_ACT, _REPORT, _REDEAL, _OBSERVE = (stage.value for stage in Stage)


def is_shaped(reward: str) -> bool:
    """Check the name of a reward, and tell whether it is the shaped one."""
    return known_name(reward, REWARDS, "reward") == "shaped"


class Learners(Batch):
    """Games seen from one seat each. `tables["rivals"]` picks the agents for the next deals.

    The caller owns the arrays that are written: float32 `(size, width)` observations and int8
    `(size, actions)` masks, both C-contiguous. `reports` says what the latest step did.
    """

    def __init__(
        self,
        setting: Setting,
        size: int,
        agents: Sequence[Agent],
        *,
        seat: int | None = None,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        same_step: bool = False,
    ) -> None:
        super().__init__(setting, size, agents)
        self.seat = DRAWN_SEAT if seat is None else setting.seat(seat)
        self.observation = observation
        self.shape = setting.observation_shape(observation)
        self.width = prod(self.shape)
        self.shaped = is_shaped(reward)
        self.same_step = same_step
        self.reports = np.zeros(size, REPORT)
        self.last_observations = np.zeros((size if same_step else 1, self.width), np.float32)
        """With `same_step`, how each game that just ended looked at its end."""
        rivals = setting.players - 1
        if len(self.agents) == rivals:
            self.tables["rivals"][:, :rivals] = range(rivals)
        self._before_deal = _REPORT | (_REDEAL if same_step else 0)
        self._whole_step = _ACT | self._before_deal | _OBSERVE

    def _fill_desk(self, desk: Any) -> None:
        super()._fill_desk(desk)
        desk["observe"] = self.setting.spec.observer(self.observation).address
        desk["score"] = self.setting.spec.hooks["score"].address if self.shaped else 0
        desk["shaped"], desk["learner_seat"] = self.shaped, self.seat

    def arrays(self) -> dict[str, Array]:
        """Give the arrays that hold the games in progress. They are not copies."""
        return super().arrays() | {"reports": self.reports}

    def new_outputs(self) -> tuple[Array, Array]:
        """Make an array for observations and one for masks."""
        masks = np.empty((self.size, len(self.setting.spec.actions)), np.int8)
        return np.empty((self.size, self.width), np.float32), masks

    def observe(self, observations: Array, masks: Array) -> None:
        """Write what each learner sees now."""
        self._run(_OBSERVE, self.slots, observations, masks)

    def step(self, actions: Array, observations: Array, masks: Array) -> None:
        """Play int64 actions, let the rivals answer, and write what each learner sees next."""
        if not self.python_agents:
            self._run(self._whole_step, actions, observations, masks)
            return
        for stages in (_ACT, self._before_deal):
            self._run(stages, actions, observations, masks)
            self.let_agents_move()
        self.observe(observations, masks)

    def _run(self, stages: int, actions: Array, observations: Array, masks: Array) -> None:
        last = self.last_observations
        if self.size == 1:
            loops.step_learners(self.desk, stages, actions, observations, last, masks, 0, 1)
            return
        work = partial(loops.step_learners, self.desk, stages, actions, observations, last, masks)
        in_parallel(work, self.size, self.least_per_thread)
