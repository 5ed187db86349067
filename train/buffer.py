"""A rollout buffer that is allocated once, written in place and never reshuffled in memory."""

from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from torch import Tensor

from mazemage.common.arrays import Array


class Minibatch(NamedTuple):
    """Decisions to learn from. For a recurrent network they are whole runs, step after step."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probs: Tensor
    advantages: Tensor
    returns: Tensor
    starts: Tensor
    """1 where a game begins."""
    memory: Tensor
    """Each run's memory before its first step."""


class InPlaceBuffer(MaskableRolloutBuffer):
    """Has one more row of observations and masks than steps: the games write the next there."""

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
        steps, envs, actions = self.buffer_size, self.n_envs, int(self.action_space.n)  # type: ignore[attr-defined]
        self.seen = np.zeros((steps + 1, envs, prod(self.obs_shape)), np.float32)
        self.legal = np.zeros((steps + 1, envs, actions), np.int8)
        self.observations = self.seen[:steps].reshape(steps, envs, *self.obs_shape)
        self.action_masks = self.legal[:steps]
        self.actions = np.zeros((steps, envs, 1), np.int64)
        for name in ("rewards", "returns", "episode_starts", "values", "log_probs", "advantages"):
            setattr(self, name, np.zeros((steps, envs), np.float32))

    def minibatches(self, size: int, random: np.random.Generator) -> Iterator[Minibatch]:
        """Go over the rollout once, in random order."""
        columns: list[Array] = [self.seen[:-1], self.action_masks.view(np.bool_)]
        columns += [self.actions[..., 0], self.log_probs, self.advantages, self.returns]
        flat = [torch.from_numpy(each).flatten(0, 1) for each in [*columns, self.episode_starts]]
        if self.first_memory.shape[1]:
            steps = torch.arange(self.buffer_size)[:, None] * self.n_envs
            order = torch.from_numpy(random.permutation(self.n_envs))
            runs = order.split(max(size // self.buffer_size, 1))
            picks = [((steps + envs).flatten(), self.first_memory[envs]) for envs in runs]
        else:
            order = torch.from_numpy(random.permutation(len(flat[0])))
            picks = [(rows, self.first_memory[:0]) for rows in order.split(size)]
        for rows, memory in picks:
            parts = [*(each.index_select(0, rows) for each in flat), memory]
            yield Minibatch(*(part.to(self.device) for part in parts))
