"""An encoder turns flat observations into the features that the policy and the value read."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod, sqrt

import torch
from torch import Tensor, nn

from mazemage.agents.neural.architecture import Architecture
from mazemage.envs.core.game_config import GameConfig

POLICY_GAIN = 0.01
"""Of a policy's last layer at the start, which makes all actions about equally likely."""
CPU_FLAGS: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
"""Empty with an older torch, which does not list them."""
# Only AMD's processors have SSE4a.
_IS_AMD_AVX512 = (
    bool(CPU_FLAGS.get("sse4a")) and torch.backends.cpu.get_cpu_capability() == "AVX512"
)
_IMAGES = 16
"""Torch leaves a convolution of fewer images to MKL."""
_WORTH_REORDERING = 8_000_000
"""Multiply-adds."""


def is_exporting() -> bool:
    """Tell whether torch is recording a graph, which can hold only torch's own operations."""
    return torch.compiler.is_compiling() or bool(torch.jit.is_tracing())  # type: ignore[attr-defined, no-untyped-call]


class Linear(nn.Linear):
    """On an AMD processor, multiplies a large float32 batch as a 1 x 1 convolution, in oneDNN.

    Torch's usual product is MKL's, which leaves AVX-512 unused there, but is the faster on Intel's.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        """Apply the layer."""
        is_plain = not _IS_AMD_AVX512 or is_exporting() or torch.is_autocast_enabled("cpu")
        if is_plain or not inputs.is_cpu or inputs.dim() != 2 or not self._gains(len(inputs)):
            return super().forward(inputs)
        images = inputs.reshape(_IMAGES, -1, 1, self.in_features).permute(0, 3, 1, 2)
        outputs = nn.functional.conv2d(images, self.weight[..., None, None], self.bias)
        return outputs.permute(0, 2, 3, 1).reshape(len(inputs), -1)

    def _gains(self, rows: int) -> bool:
        return rows % _IMAGES == 0 and rows * self.weight.numel() >= _WORTH_REORDERING


def mlp(inputs: int, shape: Architecture, outputs: int, last_gain: float) -> nn.Sequential:
    """Make the `hidden` layers and an output layer, initialised as Stable-Baselines3 does."""
    layers = [Linear(*sizes) for sizes in pairwise([inputs, *shape.hidden, outputs])]
    for layer in layers:
        if not layer.weight.is_meta:
            nn.init.orthogonal_(layer.weight, last_gain if layer is layers[-1] else sqrt(2))
            nn.init.zeros_(layer.bias)
    stack = nn.Sequential()
    for layer in layers[:-1]:
        stack.extend([layer, nn.ReLU(inplace=True) if shape.activation == "relu" else nn.Tanh()])
    return stack.append(layers[-1])


class Encoder(nn.Module):
    """Hands the flat observation on as it is. Subclasses add to it."""

    label = "the network"
    """What errors call it."""
    misfit_advice = "Use another copy of the file."
    """What to do about stored weights that do not fit it."""
    size_free = False
    """Whether its weights serve any size of board. If so, it has `read_sizes`."""
    reads_sequences = False
    """Whether it is a user's class that keeps no memory for each step of a sequence."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        """How many features it gives."""
        self.memory_size = 0

    def read_sizes(self, games: Sequence[GameConfig]) -> None:
        """Read the boards of these games from now on: one of each size, smallest first."""
        raise NotImplementedError

    def make_heads(self, shape: Architecture, actions: int) -> tuple[nn.Module, nn.Module]:
        """Make the modules that turn its features into logits, and into a value."""
        return mlp(self.width, shape, actions, POLICY_GAIN), mlp(self.width, shape, 1, 1.0)

    def multiply_adds(self) -> int | None:
        """Estimate its work on one observation. None if a batch must not be divided."""
        return sum(each.numel() for each in self.parameters())

    def hidden_matrices(self) -> list[Tensor]:
        """Give the weights that suit Muon: matrices, or stacks of them, between hidden layers."""
        return []

    def remember(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the memory after one more observation. It starts each episode as zeros."""
        return memory

    def forward(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give features, from a memory that already includes these observations."""
        return observations

    def forward_sequence(self, observations: Tensor, memory: Tensor, starts: Tensor) -> Tensor:
        """Give the features of `(steps, games, ...)` observations, from the memory before them.

        `starts` is 1 where an observation is the first of its episode, and otherwise 0.
        """
        memories = []
        for step, start in zip(observations, starts, strict=True):
            memories.append(memory := self.remember(step, memory * (1 - start[:, None])))
        features: Tensor = self(observations.flatten(0, 1), torch.cat(memories))
        return features.reshape(*starts.shape, -1)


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


def flat_encoder(shape: Architecture, game_config: GameConfig, observation: str) -> Encoder:
    """Make the encoder of `mlp` and `gru`."""
    width = prod(game_config.observation_shape(observation))
    return GruEncoder(width, shape.memory) if shape.memory else Encoder(width)
