"""From logits to a legal action. Training and play both come through here.

Actions run along the first axis, which makes sums over so few of them several times quicker.
"""

import numpy as np
import torch

from mazemage.common.arrays import Array

_NEVER = torch.finfo(torch.float32).min


def masked_log_probs(logits: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    """Turn `(games, actions)` logits and boolean masks into `(actions, games)` log probabilities.

    Illegal actions get probability 0 exactly, and every value is finite, for any logits but NaN.
    """
    legal = logits.float().clamp(_NEVER / 4, -_NEVER / 4).masked_fill(~masks, _NEVER / 2)
    return legal.T.contiguous().log_softmax(0)


def entropy_of(log_probs: torch.Tensor) -> torch.Tensor:
    """Give each game's entropy."""
    # The floor keeps `exp` off its slow path for tiny results; below it the terms are nil anyway.
    floored = log_probs.clamp(min=-60)
    return -(floored.exp() * floored).sum(0)


def sample(log_probs: Array, uniform: Array) -> Array:
    """Draw an action for each game, given a number in [0, 1) for each."""
    running = np.exp(log_probs).cumsum(axis=0, dtype=np.float64)
    actions: Array = (running <= uniform * running[-1]).sum(axis=0)
    return actions
