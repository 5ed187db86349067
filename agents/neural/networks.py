"""The networks that bots play from: an encoder, perhaps with a memory, and two MLP heads."""

from itertools import pairwise
from math import prod, sqrt
from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from mazemage.agents.registry import game_encoder
from mazemage.common.errors import InputError
from mazemage.common.io.schema import Schema
from mazemage.envs.core.game_config import GameConfig

MAX_PARAMETERS = 50_000_000
Width = Annotated[int, Field(ge=1, le=4096)]


class Architecture(Schema):
    """The shape of a network."""

    kind: Literal["mlp", "maze"] = "mlp"
    """`mlp` reads any observation flat. `maze` passes messages over the Labyrinth's cells, from
    the `map` or `local` observation."""
    hidden: list[Width] = Field([128, 128], min_length=1, max_length=8)
    """The layers of the policy, and of the value network beside it."""
    activation: Literal["relu", "tanh"] = "relu"
    """What follows each hidden layer."""
    memory: int = Field(0, ge=0, le=1024)
    """Makes the network recurrent: the size of a GRU for `mlp`; units on each edge for `maze`."""
    rounds: int = Field(10, ge=1, le=36)
    """How many rounds of messages `maze` passes."""


class Encoder(nn.Module):
    """Hands the flat observation on as it is. Subclasses add to it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        """How many features it gives."""
        self.memory_size = 0

    def remember(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the memory after one more observation. It starts each game as zeros."""
        return memory

    def forward(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give features, from a memory that already includes these observations."""
        return observations


class GruEncoder(Encoder):
    """The observation beside a GRU's summary of the game so far."""

    def __init__(self, width: int, memory_size: int) -> None:
        super().__init__(width + memory_size)
        self.memory_size = memory_size
        self.cell = nn.GRUCell(width, memory_size)

    def remember(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the memory after one more observation."""
        after: Tensor = self.cell(observations, memory)
        return after.float()

    def forward(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the observation and the memory."""
        return torch.cat([observations, memory], dim=1)


def _mlp(inputs: int, shape: Architecture, outputs: int, last_gain: float) -> nn.Sequential:
    layers = [nn.Linear(*sizes) for sizes in pairwise([inputs, *shape.hidden, outputs])]
    for layer in layers:
        if not layer.weight.is_meta:
            nn.init.orthogonal_(layer.weight, last_gain if layer is layers[-1] else sqrt(2))
            nn.init.zeros_(layer.bias)
    stack = nn.Sequential()
    for layer in layers[:-1]:
        stack.extend([layer, nn.ReLU(inplace=True) if shape.activation == "relu" else nn.Tanh()])
    return stack.append(layers[-1])


class Network(nn.Module):
    """Action logits and a value, from flat observations."""

    def __init__(self, shape: Architecture, game_config: GameConfig, observation: str) -> None:
        super().__init__()
        width = prod(game_config.observation_shape(observation))
        self.encoder = GruEncoder(width, shape.memory) if shape.memory else Encoder(width)
        if shape.kind == "maze":
            make = game_encoder(shape.kind, game_config.spec.name)
            self.encoder = make(game_config, observation, shape.memory, shape.rounds)
        self.memory_size = self.encoder.memory_size
        self.actor = _mlp(self.encoder.width, shape, len(game_config.spec.actions), 0.01)
        self.critic = _mlp(self.encoder.width, shape, 1, 1.0)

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
    """Lay a network out with no memory and no random numbers spent, and check its size."""
    with torch.device("meta"):
        network = Network(shape, game_config, observation)
    size = sum(parameter.numel() for parameter in network.parameters())
    if size > MAX_PARAMETERS:
        cause = f"the network has {size:,} parameters, over the limit of {MAX_PARAMETERS:,}."
        raise InputError(f'{cause} Make "hidden" smaller.')
    return network
