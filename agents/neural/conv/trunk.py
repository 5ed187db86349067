"""The convolutional layers: their definition in torch, and the quicker way to run them on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn

from mazemage.agents.neural.conv import kernels
from mazemage.agents.neural.encoders import is_exporting
from mazemage.envs.engine.rows import JIT_ENABLED


def plain_trunk(
    planes: Tensor,
    sides: Tensor,
    embed: Tensor,
    gate: Tensor,
    layers: Tensor,
    places: Tensor,
    inside: Tensor,
) -> Tensor:
    """Give the last layer's channels at some cells, as `(games, places, channels)`.

    A layer is `relu(W [cell; 1; the sum over the four sides of gate * neighbour])`.

    planes: `(planes, games, cells)`, which `embed` turns into channels.
    sides: `(4, facts, games, cells)`, which `gate` turns into a gate for each side and channel.
    layers: `(layers, channels, 2 * channels + 1)`. places: `(games, places)` cell numbers.
    inside: `(4, rows, columns)`, 0 where a side lies on the rim.
    """
    width, board = embed.shape[0], (-1, *inside.shape[1:])
    logits = (gate @ sides.flatten(2)).reshape(4, width, *board)
    gates = inside[:, None, None] * (1 + logits / (1 + logits * logits).sqrt()) / 2
    channels = (embed @ planes.flatten(1)).relu().reshape(width, *board)
    for weight in layers:
        padded = nn.functional.pad(channels, (1, 1, 1, 1))
        around = gates[0] * padded[..., :-2, 1:-1] + gates[1] * padded[..., 1:-1, 2:]
        around = around + gates[2] * padded[..., 2:, 1:-1] + gates[3] * padded[..., 1:-1, :-2]
        stacked = torch.cat([channels, torch.ones_like(channels[:1]), around])
        channels = (weight @ stacked.flatten(1)).relu().reshape(width, *board)
    return channels.flatten(2).gather(2, places[None].expand(width, -1, -1)).permute(1, 2, 0)


def _as_arrays(planes: Tensor, sides: Tensor, *others: Tensor) -> kernels.Operands:
    tensors = planes.flatten(1), sides.flatten(2), *others
    return kernels.Operands(*(each.detach().contiguous().numpy() for each in tensors))


class _CompiledTrunk(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, *operands: Tensor) -> Tensor:
        context.save_for_backward(*operands)
        given = _as_arrays(*operands)
        features = operands[0].new_empty(*given.places.shape, len(given.embed))
        kernels.forward(given, features.numpy())
        return features

    @staticmethod
    def backward(context: Any, *d_features: Tensor) -> tuple[Tensor | None, ...]:
        planes, sides, *weights, places, inside = operands = context.saved_tensors
        gradients = [each.new_empty(each.shape) for each in (planes, sides)]
        gradients += [each.new_zeros(each.shape) for each in weights]
        written = _as_arrays(*gradients, places, inside)
        kernels.backward(_as_arrays(*operands), d_features[0].contiguous().numpy(), written)
        return *gradients, None, None


def trunk(*operands: Tensor) -> Tensor:
    """Compute `plain_trunk`: compiled on a CPU, and as it stands on a GPU or for an export."""
    on_cpu = operands[0].device.type == "cpu" and operands[0].dtype == torch.float32
    if on_cpu and JIT_ENABLED and not is_exporting():
        features: Tensor = _CompiledTrunk.apply(*operands)  # type: ignore[no-untyped-call]
        return features
    return plain_trunk(*operands)
