"""The networks that bots play from: an encoder, perhaps with a memory, and two heads."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from mazemage.agents.neural.architecture import Architecture
from mazemage.agents.neural.encoders import Encoder
from mazemage.agents.neural.optimizers import Adam, Muon
from mazemage.agents.neural.registry import NetworkKind, find_network_kind
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig

__all__ = ["Architecture", "Network", "meta_network"]

MAX_PARAMETERS = 50_000_000


def _kind_of(shape: Architecture) -> NetworkKind:
    kind = find_network_kind(shape.kind)
    assert kind is not None
    return kind


class Network(nn.Module):
    """Action logits and a value, from flat observations."""

    def __init__(self, shape: Architecture, game_config: GameConfig, observation: str) -> None:
        super().__init__()
        self.encoder: Encoder = _kind_of(shape).make(shape, game_config, observation)
        self.memory_size = self.encoder.memory_size
        self.actor, self.critic = self.encoder.make_heads(shape, len(game_config.spec.actions))
        self.optimizer_name = shape.optimizer

    @cached_property
    def head_weights(self) -> int:
        """How many parameters the policy and the value have."""
        return sum(each.numel() for head in (self.actor, self.critic) for each in head.parameters())

    @cached_property
    def multiply_adds(self) -> int | None:
        """About the work that torch does on one observation. None if a batch must stay whole."""
        in_encoder = self.encoder.multiply_adds()
        return None if in_encoder is None else in_encoder + self.head_weights

    def make_optimizer(self, rate: float) -> torch.optim.Optimizer:
        """Make the optimiser of all its parameters."""
        if self.optimizer_name == "adam":
            return Adam(self.parameters(), rate)
        heads = [list(each) for each in self.modules() if isinstance(each, nn.Sequential)]
        layers = [each for head in heads for each in head[:-1]]
        hidden = [each.weight for each in layers if isinstance(each, nn.Linear)]
        return Muon(self.parameters(), [*self.encoder.hidden_matrices(), *hidden], rate)

    def heads(self, observations: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Give logits and values, from a memory that already includes these observations."""
        features = self.encoder(observations, memory)
        if torch.is_autocast_enabled(features.device.type):
            features = features.bfloat16()
        return self.actor(features), self.critic(features).float()[:, 0]

    def forward(self, observations: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Give logits, values and the next memory. Without a memory, that has no columns."""
        memory = self.encoder.remember(observations, memory)
        return (*self.heads(observations, memory), memory)


def meta_network(shape: Architecture, game_config: GameConfig, observation: str) -> Network:
    """Make a network to assign weights to, with no random numbers spent, and check its size."""
    place: AbstractContextManager[Any] = torch.device("meta")
    if _kind_of(shape).extractor:
        # A user's class may run itself as it is made, or hold tensors that no file does.
        place = torch.random.fork_rng(devices=[])
    with place:
        network = Network(shape, game_config, observation)
    size = sum(parameter.numel() for parameter in network.parameters())
    if size > MAX_PARAMETERS:
        cause = f"the network has {size:,} parameters, over the limit of {MAX_PARAMETERS:,}."
        raise InputError(f'{cause} Make "hidden", or its other sizes, smaller.')
    return network
