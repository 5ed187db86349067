"""From logits to a legal action. Training and play both come through here.

Log probabilities have the actions along their first axis, which makes sums over so few of them
several times quicker.
"""

import numpy as np
import torch

from mazemage.common.arrays import Array

_NEVER = torch.finfo(torch.float32).min


def masked(outputs: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    """Put illegal actions so far below all legal ones that their probability is 0 exactly.

    Every value is finite, for any outputs but NaN.
    """
    return outputs.float().clamp(_NEVER / 4, -_NEVER / 4).masked_fill(~masks, _NEVER / 2)


def log_probs_of(logits: torch.Tensor) -> torch.Tensor:
    """Turn masked `(games, actions)` logits into `(actions, games)` log probabilities."""
    return logits.T.contiguous().log_softmax(0)


def masked_log_probs(logits: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    """Do the same for logits that are not masked yet."""
    return log_probs_of(masked(logits, masks))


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
