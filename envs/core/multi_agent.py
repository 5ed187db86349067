"""A batch in which the caller plays every seat. The AEC env and the self-play env wrap it."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.batch import EnvBatch
from mazemage.envs.core.rewards import CustomReward
from mazemage.envs.engine.compiled_game import Observe
from mazemage.envs.engine.state import NOTHING, Status


class MultiAgentBatch(EnvBatch):
    """Games with no agents, whose steps give a reward for every seat."""

    @cached_property
    def _bound_observer(self) -> Observe:
        observer = self.game_config.spec.observer(self.observation)
        return self.game_config.compiled.bind_observer(observer, self.public)

    def bind_observe(self, seats: Array, out: Array) -> Callable[[], None]:
        """Give what writes fair observations into a reused array, on the terms of `bind_step`."""
        return partial(self._bound_observer, seats, out)

    def observe(self, seats: Array | int) -> Array:
        """Give each game's observation for one seat of it."""
        observations = np.empty((self.size, self.width), np.float32)
        self._bound_observer(np.full(self.size, seats, np.int64), observations)
        if self.revealed:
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
        return self._step(actions)

    def _step(self, actions: Array) -> tuple[Array, Array]:
        shaped = self.reward != "outcome"  # A custom reward is handed the shaped one.
        before = self.views.totals(shaped=True) if shaped else 0
        illegal = self.play(actions)
        return self.rewards_since(before, shaped=shaped), illegal

    def rewards_since(self, before: Array | int, *, shaped: bool) -> Array:
        """Give each seat's reward since these totals, and mark the games that have now ended."""
        views = self.views
        over, ended = views.over, self.ended
        if not shaped and not np.count_nonzero(over):
            return np.zeros((self.size, self.game_config.players))
        rewards: Array = views.totals(shaped=shaped) - before
        rewards[ended] = 0
        ended[:] = over
        return rewards

    def _step_with_reward(self, reward: CustomReward, actions: Array) -> tuple[Array, Array]:
        players, running = self.game_config.players, np.flatnonzero(~self.ended)
        slots, seats = running.repeat(players), np.tile(np.arange(players), len(running))
        before = self.copy_views(slots)
        rewards, illegal = self._step(actions)
        if not len(slots):
            return rewards, illegal
        after, terminated = self.copy_views(slots), self.terminated()[slots, seats]
        moved = (before.to_move == seats) & ~before.over
        transitions = self._transitions(
            before,
            after,
            seats,
            first=before.public["clock"] == 0,
            outcome=self.views.totals()[slots, seats].astype(np.float32),
            shaped=rewards[slots, seats].astype(np.float32),
            terminated=terminated,
            truncated=after.over & ~terminated,
            actions=np.where(moved, actions[slots], NOTHING),
            illegal=moved & illegal[slots],
        )
        rewards[slots, seats] = reward(transitions)
        return rewards, illegal

    def terminated(self) -> Array:
        """Tell for each game and seat whether the game is over with a result for that seat."""
        finished = self.public["status"] == Status.FINISHED.value
        placed = self.public["place"][:, : self.game_config.players] > 0
        terminated: Array = finished[:, None] | (self.views.over[:, None] & placed)
        return terminated
