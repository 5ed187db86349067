"""What an algorithm learns from: one rollout of all envs, and its minibatches."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mazemage.agents.neural.networks import Network
from mazemage.agents.neural.parallel import parts_of, with_gradient_in_parallel
from mazemage.common.arrays import Array


@dataclass(frozen=True)
class Compute:
    """Where the network learns, and in what precision."""

    device: torch.device
    bfloat16: bool

    def precision(self) -> AbstractContextManager[Any]:
        """Set the precision of matrix products, in the calling thread."""
        return torch.autocast(self.device.type, torch.bfloat16) if self.bfloat16 else nullcontext()


class RolloutArrays:
    """Allocated once, and overwritten by each rollout. Some have a row for after the last step."""

    def __init__(self, steps: int, envs: int, network: Network, actions: int) -> None:
        self.observations = np.zeros((steps + 1, envs, network.observation_size), np.float32)
        self.masks = np.zeros((steps + 1, envs, actions), np.int8)
        self.values, self.episode_starts = np.zeros((2, steps + 1, envs), np.float32)
        self.outputs = np.zeros((steps, envs, actions), np.float32)
        self.actions, self.teacher_actions = np.zeros((2, steps, envs), np.int64)
        self.rewards, self.final_values = np.zeros((2, steps, envs), np.float32)
        self.truncated = np.zeros((steps, envs), np.bool_)
        self.final_observations: list[Array] = []
        """Of the truncated episodes, in the order of their steps and envs."""
        self.first_memory = torch.zeros(envs, network.memory_size)
        self.has_teacher = False


@dataclass(frozen=True)
class Minibatch:
    """Some steps of a rollout, run through the network as it is now, with gradients."""

    outputs: Tensor
    """`(steps, actions)` masked logits or action values."""
    values: Tensor
    """`(steps,)` values."""
    masks: Tensor
    """Which actions were legal."""
    actions: Tensor
    """The actions that were played."""
    _rows: Tensor

    def take(self, tensor: Tensor) -> Tensor:
        """Pick these steps out of a tensor of shape `(n_steps, envs, ...)`, such as targets."""
        return tensor.flatten(0, 1).index_select(0, self._rows)


@dataclass(eq=False, repr=False)
class Rollout:
    """`n_steps` steps of every env, as tensors of shape `(n_steps, envs, ...)`, yours to keep."""

    _arrays: RolloutArrays
    _network: Network
    _compute: Compute
    _rng: np.random.Generator
    _batch_size: int

    def _copy(self, array: Array) -> Tensor:
        return torch.tensor(array, device=self._compute.device)

    @cached_property
    def observations(self) -> Tensor:
        """Flat observations. Among mixed sizes, each is padded with zeros and ends in its size."""
        return self._copy(self._arrays.observations[:-1])

    @cached_property
    def masks(self) -> Tensor:
        """Which actions were legal."""
        return self._copy(self._arrays.masks[:-1] != 0)

    @cached_property
    def outputs(self) -> Tensor:
        """What `act` was given."""
        return self._copy(self._arrays.outputs)

    @cached_property
    def values(self) -> Tensor:
        """The network's values then. With action values, the largest legal one."""
        return self._copy(self._arrays.values[:-1])

    @cached_property
    def actions(self) -> Tensor:
        """What `act` chose."""
        return self._copy(self._arrays.actions)

    @cached_property
    def teacher_actions(self) -> Tensor | None:
        """What the config's teacher would have chosen. None outside `imitate.steps`."""
        return self._copy(self._arrays.teacher_actions) if self._arrays.has_teacher else None

    @cached_property
    def rewards(self) -> Tensor:
        """In the config's `reward`."""
        return self._copy(self._arrays.rewards)

    @cached_property
    def dones(self) -> Tensor:
        """Whether the step ended its episode, with a result or at a cut-off."""
        return self._copy(self._arrays.episode_starts[1:] != 0)

    @cached_property
    def terminated(self) -> Tensor:
        """Whether the step ended its episode with a result, so that no value follows."""
        return self.dones & ~self._copy(self._arrays.truncated)

    @cached_property
    def next_values(self) -> Tensor:
        """The value after the step: 0 if `terminated`, and the last observation's at a cut-off."""
        final, following = map(self._copy, (self._arrays.final_values, self._arrays.values[1:]))
        return torch.where(self.dones, final, following)

    @cached_property
    def next_observations(self) -> Tensor:
        """The observation after the step: at a cut-off the last one. Ignore it if `terminated`."""
        following = self._copy(self._arrays.observations[1:])
        if finals := self._arrays.final_observations:
            following[self._copy(self._arrays.truncated)] = self._copy(np.concatenate(finals))
        return following

    @cached_property
    def next_masks(self) -> Tensor:
        """The mask after the step. Where the episode has ended, it allows every action."""
        return self._copy(self._arrays.masks[1:] != 0) | self.dones[..., None]

    def minibatches(self, size: int | None = None) -> Iterator[Minibatch]:
        """Shuffle the steps into minibatches of `size`, by default `batch_size`, for one epoch."""
        network, (steps, envs) = self._network, self._arrays.actions.shape
        length = steps if network.memory_size else 1
        count, each = steps * envs // length, max((size or self._batch_size) // length, 1)
        for sequences in np.split(self._rng.permutation(count), range(each, count, each)):
            slices = parts_of(len(sequences), network, length, bfloat16=self._compute.bfloat16)
            parts = [np.arange(length)[:, None] * envs + sequences[part] for part in slices]
            outputs, values = with_gradient_in_parallel(self._forward, parts, network)
            rows = np.concatenate([part.ravel() for part in parts])
            masks = self._take(self._arrays.masks.view(np.bool_), rows)
            outputs = network.with_masks(outputs, values, masks)
            actions = self._take(self._arrays.actions, rows)
            yield Minibatch(outputs, values, masks, actions, self._copy(rows))

    def _take(self, array: Array, rows: Array) -> Tensor:
        taken = array.reshape(-1, *array.shape[2:]).take(rows, axis=0)
        return torch.as_tensor(taken, device=self._compute.device)

    def _forward(self, rows: Array) -> tuple[Tensor, Tensor]:
        """Run the network on `(time, sequences)` rows, so that gradients flow through time."""
        network, arrays = self._network, self._arrays
        observations = self._take(arrays.observations, rows)
        with self._compute.precision():
            if not network.memory_size:
                return network.heads(observations[0], observations[0, :, :0])
            memory = arrays.first_memory[rows[0]].to(self._compute.device)
            starts = self._take(arrays.episode_starts, rows)
            features = network.encoder.forward_sequence(observations, memory, starts)
            return network.heads_on(features.flatten(0, 1))
