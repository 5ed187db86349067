"""What a minibatch is learnt by: PPO's loss, or imitation's."""

from dataclasses import dataclass

import torch
from torch import Tensor

from mazemage.agents.neural.distributions import entropy_of, masked_log_probs
from mazemage.agents.neural.networks import Network
from mazemage.train.buffer import Inputs, Targets

Terms = dict[str, Tensor]
"""Scalars, by the names that they are logged under."""


def logits_and_values(network: Network, batch: Inputs) -> tuple[Tensor, Tensor]:
    """Run the network, and its memory along each sequence, so that gradients flow through time."""
    if not network.memory_size:
        return network.heads(batch.observations, batch.observations[:, :0])
    memory, memories, sequences = batch.memory, [], len(batch.memory)
    for observations, starts in zip(
        batch.observations.split(sequences), batch.episode_starts.split(sequences), strict=True
    ):
        memory = network.encoder.remember(observations, memory * (1 - starts[:, None]))
        memories.append(memory)
    return network.heads(batch.observations, torch.cat(memories))


def _clipped_objective(batch: Targets, log_probs: Tensor, clip: float) -> tuple[Tensor, Terms]:
    log_ratio = log_probs.gather(0, batch.actions[None])[0] - batch.log_probs
    ratio, advantages = log_ratio.exp(), batch.advantages
    clipped = ratio.clamp(1 - clip, 1 + clip)
    loss = -torch.min(advantages * ratio, advantages * clipped).mean()
    with torch.no_grad():
        return loss, {
            "train/policy_gradient_loss": loss,
            "train/approx_kl": (ratio - 1 - log_ratio).mean(),
            "train/clip_fraction": (ratio != clipped).float().mean(),
        }


def _cross_entropy(batch: Targets, log_probs: Tensor) -> tuple[Tensor, Terms]:
    loss = -log_probs.gather(0, batch.teacher_actions[None]).mean()
    accuracy = (log_probs.argmax(0) == batch.teacher_actions).float().mean()
    return loss, {"imitation/loss": loss, "imitation/accuracy": accuracy}


@dataclass(frozen=True)
class Loss:
    """One update's settings, under SB3's names."""

    clip_range: float
    clip_range_vf: float | None
    ent_coef: float
    vf_coef: float
    normalize_advantage: bool
    imitating: bool
    """Whether the cross-entropy to the teacher's actions replaces the clipped objective."""

    def __call__(self, batch: Targets, logits: Tensor, values: Tensor) -> tuple[Tensor, Terms]:
        """Give the loss, and its terms to log."""
        log_probs = masked_log_probs(logits, batch.masks)
        if self.imitating:
            policy_loss, terms = _cross_entropy(batch, log_probs)
        else:
            if self.normalize_advantage and len(advantages := batch.advantages) > 1:
                normalised = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
                batch = batch._replace(advantages=normalised)
            policy_loss, terms = _clipped_objective(batch, log_probs, self.clip_range)
        if (clip := self.clip_range_vf) is not None:
            values = batch.values + (values - batch.values).clamp(-clip, clip)
        value_loss = torch.nn.functional.mse_loss(values, batch.returns)
        entropy_loss = -entropy_of(log_probs).mean()
        loss = policy_loss + self.ent_coef * entropy_loss + self.vf_coef * value_loss
        terms |= {"train/value_loss": value_loss, "train/entropy_loss": entropy_loss}
        return loss, terms | {"train/loss": loss}
