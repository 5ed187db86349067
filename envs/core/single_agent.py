"""A batch in which the caller has one seat of each game. The Gymnasium and SB3 envs wrap it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import EnvBatch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.rewards import Transitions
from mazemage.envs.core.spec import DEFAULT_OBSERVATION
from mazemage.envs.core.views import Views
from mazemage.envs.engine.batch import LearnerSetup
from mazemage.envs.engine.episodes import RANDOM_SEAT, StepPhase

_ACT, _REWARD, _AUTORESET, _OBSERVE = (phase.value for phase in StepPhase)


class SingleAgentBatch(EnvBatch):
    """Games seen from one seat each. `episodes["opponents"]` picks the agents for the next resets.

    With `weights`, one for each agent, each reset draws the opponent and writes it there instead.

    The caller owns the arrays that are written: float32 `(size, width)` observations and int8
    `(size, actions)` masks, both C-contiguous. `results` says what the latest step returned.
    """

    def __init__(
        self,
        game_config: GameConfig,
        size: int,
        agents: Sequence[Agent],
        *,
        seat: int | None = None,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        same_step: bool = False,
        weights: tuple[float, ...] = (),
    ) -> None:
        super().__init__(game_config, size, agents, observation, reward, same_step)
        self.seat = RANDOM_SEAT if seat is None else game_config.seat(seat)
        self.weights = weights
        self.arguments |= {"seat": self.seat, "opponent": (self.arguments["opponent"], weights)}
        # A custom reward is handed the shaped one.
        shaped = self.reward != "outcome"
        observer = game_config.spec.observer(observation)
        self.set_learner(LearnerSetup(self.seat, observer, shaped, weights))
        self.final_observations = np.zeros((self.size if same_step else 1, self.width), np.float32)
        """With `same_step`, the last observation of each game that just ended."""
        opponents = game_config.players - 1
        if len(self.agents) == opponents:
            self.episodes["opponents"][:, :opponents] = range(opponents)
        self._after_acting = _REWARD | (_AUTORESET if same_step else 0)
        self._whole_step = _ACT | self._after_acting | _OBSERVE
        self._needs_python = self._custom_reward or self.has_python_agents or self.revealed

    def new_outputs(self) -> tuple[Array, Array]:
        """Make an array for observations and one for masks."""
        masks = np.empty((self.size, len(self.game_config.spec.actions)), np.int8)
        return np.empty((self.size, self.width), np.float32), masks

    def observe(self, observations: Array, masks: Array) -> None:
        """Write each learner's observation and mask."""
        self.step_learners(_OBSERVE, self.slots, observations, self.final_observations, masks)
        if self.revealed:
            self._add_hidden(observations, self.hidden)

    def step(self, actions: Array, observations: Array, masks: Array) -> None:
        """Play int64 actions, let the opponents move, and write the next observations and masks."""
        arrays = actions, observations, self.final_observations, masks
        if not self._needs_python:
            self.step_learners(self._whole_step, *arrays)
            return
        # A game that ends in this step may be reset in it too.
        hidden = self.hidden.copy() if self.revealed and self.same_step else None
        reward = self._custom_reward
        # The other slots only start their next episode in this step, which has no reward.
        slots = np.flatnonzero(~self.episodes["ended"]) if reward else self.slots[:0]
        views = []
        for phases in (_ACT, self._after_acting):
            if len(slots):
                views.append(self.copy_views(slots))
            self.step_learners(phases, *arrays)
            self.let_agents_move()
        self.observe(observations, masks)
        if hidden is not None:
            self._add_hidden(self.final_observations, hidden)
        if reward and views:
            self.results["reward"][slots] = reward(self._step_of(slots, actions, *views))

    def stepper(self, actions: Array, observations: Array, masks: Array) -> Callable[[], None]:
        """Bind `step` to arrays that are reused. It holds addresses, so a copy needs its own."""
        if self._needs_python:
            return partial(self.step, actions, observations, masks)
        arrays = actions, observations, self.final_observations, masks
        return self.bind_step(self._whole_step, *arrays)

    def _step_of(self, slots: Array, actions: Array, before: Views, after: Views) -> Transitions:
        results = self.results.take(slots)
        seats = results["seat"].astype(np.int64)
        first = before.public["decided_at"][np.arange(len(slots)), seats] == 0
        fields = {name: results[name] for name in ("outcome", "terminated", "truncated", "illegal")}
        fields |= {"shaped": results["reward"], "actions": actions[slots]}
        return self._transitions(before, after, seats, first, **fields)
