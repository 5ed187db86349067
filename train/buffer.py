"""A rollout buffer that is allocated once, written in place and never reshuffled in memory."""

import copy
from collections.abc import Generator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from torch import Tensor

from mazemage.common.arrays import Array


class Inputs(NamedTuple):
    """What the network reads of some steps. With a memory they are sequences, in time order."""

    observations: Tensor
    episode_starts: Tensor
    memory: Tensor
    """Each sequence's memory before its first step."""


class Targets(NamedTuple):
    """What the loss reads of some steps."""

    masks: Tensor
    actions: Tensor
    teacher_actions: Tensor
    log_probs: Tensor
    values: Tensor
    advantages: Tensor
    returns: Tensor


class InPlaceBuffer(MaskableRolloutBuffer):
    """The env writes into `flat_observations` and `masks`, which have a row more than steps."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        self.allocated = False
        super().__init__(*arguments, **keywords)
        self.first_memory = torch.zeros(self.n_envs, 0)

    def reset(self) -> None:
        """Start a rollout over the last one."""
        self.pos, self.full = 0, False
        if self.allocated:
            return
        self.allocated = True
        steps, envs = self.buffer_size, self.n_envs
        self.mask_dims = int(self.action_space.n)  # type: ignore[attr-defined]
        self.flat_observations = np.zeros((steps + 1, envs, prod(self.obs_shape)), np.float32)
        self.masks = np.zeros((steps + 1, envs, self.mask_dims), np.int8)
        self.observations = self.flat_observations[:steps].reshape(steps, envs, *self.obs_shape)
        self.action_masks = self.masks[:steps]
        self.actions = np.zeros((steps, envs, 1), np.int64)
        self.teacher_actions = np.zeros((steps, envs), np.int64)
        for name in ("rewards", "returns", "episode_starts", "values", "log_probs", "advantages"):
            setattr(self, name, np.zeros((steps, envs), np.float32))

    def get(  # type: ignore[override]
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        """Give SB3's minibatches, for callbacks. SB3 flattens the arrays, so it gets a copy."""
        flattened = copy.copy(self)
        flattened.action_masks = self.action_masks.astype(np.float32)
        return MaskableRolloutBuffer.get(flattened, batch_size)

    @property
    def sequence_length(self) -> int:
        """How many steps are learnt from together: an env's whole rollout, if there is a memory."""
        return self.buffer_size if self.first_memory.shape[1] else 1

    def minibatches(self, size: int | None, rng: np.random.Generator) -> list[Array]:
        """Shuffle the sequences' numbers into minibatches. With no size, there is one."""
        count = self.buffer_size * self.n_envs // self.sequence_length
        each = max(size // self.sequence_length, 1) if size else count
        return np.split(rng.permutation(count), range(each, count, each))

    def inputs(self, sequences: Array) -> Inputs:
        """Copy these sequences' inputs to the device."""
        memory = self.first_memory[sequences if self.first_memory.shape[1] else slice(0)]
        steps = self._take([sequences], self.flat_observations, self.episode_starts)
        return Inputs(steps[0], steps[1], memory.to(self.device))

    def targets(self, parts: Sequence[Array]) -> Targets:
        """Copy the targets of one part's sequences after another's, in the order of `inputs`."""
        choices = self.masks.view(np.bool_), self.actions[..., 0], self.teacher_actions
        estimates = self.log_probs, self.values, self.advantages, self.returns
        return Targets(*self._take(parts, *choices, *estimates))

    def _take(self, parts: Sequence[Array], *columns: Array) -> list[Tensor]:
        times = np.arange(self.sequence_length)[:, None]
        rows = np.concatenate([(times * self.n_envs + part).ravel() for part in parts])
        taken = (each.reshape(-1, *each.shape[2:]).take(rows, axis=0) for each in columns)
        return [torch.as_tensor(each, device=self.device) for each in taken]
