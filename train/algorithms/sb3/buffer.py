"""SB3's rollout buffer, over the runner's arrays."""

import copy
from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from mazemage.train.rollout import RolloutArrays


class SharedBuffer(MaskableRolloutBuffer):
    """What a callback writes into it is what the network learns from."""

    def __init__(self, *arguments: Any, arrays: RolloutArrays, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.arrays, self.generator_ready = arrays, False
        shape = self.buffer_size, self.n_envs
        self.mask_dims = arrays.masks.shape[2]
        self.observations = arrays.observations[:-1].reshape(*shape, *self.obs_shape)
        self.action_masks, self.actions = arrays.masks[:-1], arrays.actions[..., None]
        self.rewards, self.values = arrays.rewards, arrays.values[:-1]
        self.episode_starts = arrays.episode_starts[:-1]
        self.log_probs, self.advantages, self.returns = np.zeros((3, *shape), np.float32)

    def reset(self) -> None:
        """Start a rollout over the last one."""
        self.pos, self.full = 0, False

    def finish(self) -> None:
        """Bootstrap the truncated episodes through their last rewards, as SB3 does, and run GAE."""
        self.rewards += self.gamma * self.arrays.final_values
        self.full = True
        last_values = torch.from_numpy(self.arrays.values[-1])
        self.compute_returns_and_advantage(last_values, self.arrays.episode_starts[-1] != 0)

    def get(  # type: ignore[override]
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        """Give SB3's minibatches, for callbacks. SB3 flattens the arrays, so it gets a copy."""
        flattened = copy.copy(self)
        flattened.action_masks = self.action_masks.astype(np.float32)
        return MaskableRolloutBuffer.get(flattened, batch_size)
