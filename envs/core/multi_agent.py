"""A batch in which the caller plays every seat. The AEC env and the self-play env wrap it."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.rewards import (
    CustomReward,
    Transitions,
    counter_changes,
    custom_reward,
    reward_name,
)
from mazemage.envs.engine.batch import LearnerSetup
from mazemage.envs.engine.episodes import NO_LEARNER
from mazemage.envs.engine.state import NOTHING, Status


class MultiAgentBatch(Batch):
    """Games with no agents, whose steps give a reward for every seat."""

    def __init__(
        self,
        game_config: GameConfig,
        size: int,
        observation: str,
        reward: str,
        *,
        same_step: bool = False,
    ) -> None:
        super().__init__(game_config, size)
        self._set_observation(observation)
        self.reward = reward_name(reward)
        self._custom_reward = custom_reward(reward)
        self.same_step = same_step
        self.set_learner(LearnerSetup(NO_LEARNER, game_config.spec.observer(observation), False))

    def arguments(self) -> dict[str, Any]:
        """Give what a snapshot must have in common with this batch, beside the game's options."""
        return super().arguments() | {"reward": self.reward, "autoreset_mode": self.same_step}

    def observe(self, seats: Array | int) -> Array:
        """Give each game's observation for one seat of it."""
        observations = self.observe_seats(seats, prod(self.shape))
        if self._revealed:
            self._add_hidden(observations, self.hidden)
        return observations.reshape(self.size, *self.shape)

    @property
    def ended(self) -> Array:
        """Whether each game's outcome has been reported. One can be over before its first step."""
        ended: Array = self.episodes["ended"]
        return ended

    def step(self, actions: Array) -> tuple[Array, Array]:
        """Play an action in each game. Give each seat's reward, and which actions were illegal."""
        if self._custom_reward:
            return self._step_with_reward(self._custom_reward, actions)
        return self._step(actions, shaped=self.reward == "shaped")

    def _step(self, actions: Array, *, shaped: bool) -> tuple[Array, Array]:
        before = self.views.totals(shaped=True) if shaped else 0
        illegal = self.play(actions)
        return self._rewards_since(before, shaped=shaped), illegal

    def _rewards_since(self, before: Array | int, *, shaped: bool) -> Array:
        views = self.views
        over, ended = views.over, self.ended
        if not shaped and not np.count_nonzero(over):
            return np.zeros((self.size, self.game_config.players))
        rewards: Array = views.totals(shaped=shaped) - before
        rewards[ended] = 0
        ended[:] = over
        return rewards

    def stepper(self, actions: Array) -> Callable[[], tuple[list[float] | None, bool]]:
        """Bind `step` for a batch of one. It gives None for rewards that are all known to be 0.

        It holds addresses, so a copy of the batch needs its own.
        """

        def any_step() -> tuple[list[float], bool]:
            rewards, illegal = self.step(actions)
            return rewards[0].tolist(), bool(illegal[0])

        if self.reward != "outcome":
            return any_step
        flags, running = np.zeros(1, np.bool_), Status.RUNNING.value
        play, illegal, status = (
            self.bind_play(actions, flags),
            flags.data,
            self.public["status"].data,
        )

        def outcome_step() -> tuple[list[float] | None, bool]:
            play()
            if status[0] == running:
                return None, bool(illegal[0])
            return self._rewards_since(0, shaped=False)[0].tolist(), bool(illegal[0])

        return outcome_step

    def observer(self) -> Callable[[int], Array]:
        """Bind `observe` for a batch of one, as `stepper` binds `step`."""
        if self._revealed:
            return lambda seat: self.observe(seat)[0]
        seats, out = np.zeros(1, np.int64), np.empty((1, prod(self.shape)), np.float32)
        chosen, write, copy = (
            seats.data,
            self.bind_observe(seats, out),
            out.reshape(self.shape).copy,
        )

        def observe(seat: int) -> Array:
            chosen[0] = seat
            write()
            return copy()

        return observe

    def _step_with_reward(self, reward: CustomReward, actions: Array) -> tuple[Array, Array]:
        players, running = self.game_config.players, np.flatnonzero(~self.ended)
        slots, seats = running.repeat(players), np.tile(np.arange(players), len(running))
        before = self.copy_views(slots)
        rewards, illegal = self._step(actions, shaped=True)
        if not len(slots):
            return rewards, illegal
        after, terminated = self.copy_views(slots), self.terminated()[slots, seats]
        moved = (before.to_move == seats) & ~before.over
        transitions = Transitions(
            outcome=self.views.totals()[slots, seats].astype(np.float32),
            shaped=rewards[slots, seats].astype(np.float32),
            terminated=terminated,
            truncated=after.over & ~terminated,
            actions=np.where(moved, actions[slots], NOTHING),
            illegal=moved & illegal[slots],
            counters=counter_changes(before, after, seats, before.public["clock"] == 0),
            _seats=seats,
            _observation=self.observation,
            _before=before,
            _after=after,
        )
        rewards[slots, seats] = reward(transitions)
        return rewards, illegal

    def terminated(self) -> Array:
        """Tell for each game and seat whether the game is over with a result for that seat."""
        finished = self.public["status"] == Status.FINISHED.value
        placed = self.public["place"][:, : self.game_config.players] > 0
        terminated: Array = finished[:, None] | (self.views.over[:, None] & placed)
        return terminated
