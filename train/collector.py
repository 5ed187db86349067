"""Plays the learner's games, one rollout at a time."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import torch
from pydantic import ConfigDict, Field
from torch import Tensor

from mazemage.agents.neural.networks import Network
from mazemage.agents.neural.parallel import in_parallel, joined, parts_of
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.io.schema import Schema
from mazemage.envs.core.agent import Agent
from mazemage.train.env import TrainingEnv
from mazemage.train.monitor import EpisodeMonitor
from mazemage.train.rollout import Compute, Rollout, RolloutArrays

Act = Callable[[Tensor, Tensor], Any]
OnStep = Callable[[int, Array], bool]
"""Called with a step's number and results, once the arrays hold it. False ends the rollout."""


class RolloutSettings(Schema):
    """The settings that every algorithm has."""

    model_config = ConfigDict(validate_default=True)

    n_steps: int = Field(16, ge=1, le=65_536)
    """Steps of each env between updates."""
    batch_size: int = Field(2048, ge=2, le=2**24)
    """Steps in a minibatch. A recurrent network takes whole sequences of `n_steps`."""
    stats_window_size: int = Field(100, ge=1, le=100_000)
    """How many of the latest episodes the logged returns, lengths and counters average."""


def _plain_fields(name: str, array: Array) -> Iterator[tuple[str, Array]]:
    if array.dtype.names is None:
        yield name, array
    for field in array.dtype.names or ():
        yield from _plain_fields(f"{name}.{field}", array[field])


class Collector:
    """The envs, the network's memory in each, the step count and the run's random generator."""

    def __init__(
        self, env: TrainingEnv, network: Network, compute: Compute, settings: RolloutSettings
    ) -> None:
        self.env, self.network, self.compute, self.settings = env, network, compute, settings
        self.device, spec = compute.device, env.game_config.spec
        self.steps = 0
        self.rng = np.random.default_rng(env.run_seed)
        self.memory = torch.zeros(env.num_envs, network.memory_size, device=self.device)
        self.monitor = EpisodeMonitor(env.num_envs, spec.counters, settings.stats_window_size)
        self.arrays = RolloutArrays(settings.n_steps, env.num_envs, network, len(spec.actions))
        self.teacher: Agent | None = None
        """Labels the positions of each rollout, while there is one."""
        self.final_results: list[Array] = []
        """The last `StepResult` of each episode that ended in the latest rollout."""

    def collect(self, act: Act, on_step: OnStep | None = None) -> Rollout | None:
        """Play a rollout. Give None if `on_step` ends it early."""
        arrays = self.arrays
        self.network.eval()
        arrays.first_memory = self.memory.cpu().clone()
        arrays.has_teacher = self.teacher is not None
        arrays.final_observations, self.final_results = [], []
        arrays.final_values.fill(0)
        arrays.episode_starts[0] = self.monitor.lengths == 0
        self.env.observe_into(arrays.observations[0], arrays.masks[0])
        for step in range(self.settings.n_steps):
            results = self._play(step, act)
            if on_step and not on_step(step, results):
                return None
            self._end_episodes(step, results)
        arrays.values[-1] = self._forward(-1)[1].cpu().numpy()
        return Rollout(arrays, self.network, self.compute, self.rng, self.settings.batch_size)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _forward(self, step: int) -> list[Tensor]:
        """Give every env's unmasked outputs, value and next memory."""
        observations = self.arrays.observations[step]

        def forward(envs: slice) -> Any:
            with torch.no_grad(), self.compute.precision():
                return self.network(self._tensor(observations[envs]), self.memory[envs])

        parts = parts_of(len(observations), self.network, bfloat16=self.compute.bfloat16)
        return joined(in_parallel(forward, parts))

    def _play(self, step: int, act: Act) -> Array:
        arrays = self.arrays
        if self.teacher:
            arrays.teacher_actions[step] = self.env.actions_of(self.teacher, arrays.masks[step])
        outputs, values, self.memory = self._forward(step)
        masks = self._tensor(arrays.masks[step] != 0)
        outputs = self.network.with_masks(outputs, values, masks)
        arrays.outputs[step], arrays.values[step] = outputs.cpu().numpy(), values.cpu().numpy()
        with torch.no_grad():
            actions = torch.as_tensor(act(outputs, masks)).cpu().numpy()
        if actions.shape != (len(masks),) or actions.dtype.kind not in "iu":
            given = f"{actions.dtype} of shape {actions.shape}"
            raise InputError(f"act returned {given}. Return one whole number for each env.")
        arrays.actions[step] = actions
        following = arrays.observations[step + 1], arrays.masks[step + 1]
        results = self.env.step_into(arrays.actions[step], *following)
        # NaN outputs choose anything. The runner names that cause after the update.
        if results["illegal"].any() and not np.isnan(arrays.outputs[step]).any():
            raise InputError("act chose an action that is not legal. Choose within the masks.")
        arrays.rewards[step], arrays.truncated[step] = results["reward"], results["truncated"]
        arrays.episode_starts[step + 1] = results["terminated"] | results["truncated"]
        self.monitor.add_step(arrays.rewards[step])
        self.steps += len(results)
        return results

    @torch.no_grad()
    def _end_episodes(self, step: int, results: Array) -> None:
        """Record the episodes, value the truncated ones' last observations, and clear memories."""
        ended = np.flatnonzero(self.arrays.episode_starts[step + 1])
        self.final_results.append(results.take(ended))
        self.monitor.end_episodes(results, ended)
        if len(truncated := np.flatnonzero(self.arrays.truncated[step])):
            last = self.env.final_observations(truncated)
            values = self.network(self._tensor(last), self.memory[truncated])[1]
            self.arrays.final_observations.append(last)
            self.arrays.final_values[step, truncated] = values.cpu().numpy()
        if self.memory.shape[1]:
            self.memory[ended] = 0

    def game_arrays(self) -> dict[str, Array]:
        """Give a view of each field of the games, so that no file depends on the rows' layout."""
        return {
            name: field
            for number, batch in enumerate(self.env.batches)
            for kind, array in batch.arrays().items()
            for name, field in _plain_fields(f"games.{number}.{kind}", array)
        }

    def state(self) -> dict[str, Array]:
        """Copy all that a rollout changes, but the step count and the generator."""
        arrays = self.game_arrays() | self.monitor.state() | {"memory": self.memory.cpu().numpy()}
        return {name: array.copy() for name, array in arrays.items()}

    def restore(self, state: Mapping[str, Array]) -> None:
        """Load what `state` gave."""
        for name, array in self.game_arrays().items():
            array[...] = state[name]
        self.monitor.restore(state)
        self.memory.copy_(torch.from_numpy(state["memory"]))
