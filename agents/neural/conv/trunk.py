"""The convolutional layers: their definition in torch, and the quicker way to run them on a CPU."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mazemage.agents.neural.conv import kernels
from mazemage.agents.neural.encoders import is_exporting
from mazemage.common.arrays import Array
from mazemage.common.threads import each_in_parallel, spans
from mazemage.envs.engine.rows import JIT_ENABLED

_GAMES_A_PART, _MOST_PARTS = 64, 16


def plain_trunk(
    planes: Tensor,
    places: Tensor,
    inside: Tensor,
    sides: Tensor,
    spread: Tensor,
    embed: Tensor,
    gate: Tensor,
    layers: Tensor,
) -> Tensor:
    """Give the last layer's channels at some cells, as `(games, places, channels)`.

    A layer is `relu(W [cell; 1; the sum over the four sides of gate * neighbour])`.

    planes: `(games, planes, cells)`. places: `(games, places)` cell numbers.
    inside: `(4, rows, columns)`, 0 where a side lies on the rim.
    sides: `(games, facts, 4, cells)`. spread: `(planes, cells, cells)`, a kernel for each plane.
    embed: turns `[planes; spread planes; the sum of the sides; 1]` into channels.
    gate: turns `[a side's facts; 1]` into a gate for each channel.
    layers: `(layers, channels, 2 * channels + 1)`.
    """
    width, board = embed.shape[0], (-1, *inside.shape[1:])
    planes, sides = planes.transpose(0, 1), sides.permute(2, 1, 0, 3)
    shares, ones = planes / planes.sum(2, keepdim=True).clamp(min=1), torch.ones_like(planes[:1])
    inputs = torch.cat([planes, shares @ spread, sides.sum(0), ones])
    facts = torch.cat([sides, ones[None].expand(4, -1, -1, -1)], dim=1)
    logits = (gate @ facts.flatten(2)).reshape(4, width, *board)
    gates = inside[:, None, None] * (1 + logits / (1 + logits * logits).sqrt()) / 2
    channels = (embed @ inputs.flatten(1)).relu().reshape(width, *board)
    for weight in layers:
        padded = nn.functional.pad(channels, (1, 1, 1, 1))
        around = gates[0] * padded[..., :-2, 1:-1] + gates[1] * padded[..., 1:-1, 2:]
        around = around + gates[2] * padded[..., 2:, 1:-1] + gates[3] * padded[..., 1:-1, :-2]
        stacked = torch.cat([channels, torch.ones_like(channels[:1]), around])
        channels = (weight @ stacked.flatten(1)).relu().reshape(width, *board)
    return channels.flatten(2).gather(2, places[None].expand(width, -1, -1)).permute(1, 2, 0)


def can_run_compiled(tensor: Tensor) -> bool:
    """Tell whether the compiled form of a layer can take this input."""
    return tensor.is_cpu and tensor.dtype == torch.float32 and JIT_ENABLED and not is_exporting()


def as_arrays(tensors: Iterable[Tensor]) -> list[Array]:
    """Give tensors as compiled code takes them."""
    return [each.detach().contiguous().numpy() for each in tensors]


def _parts(given: kernels.Operands) -> list[slice]:
    """Divide the games alike for any thread count, so that gradients are added in one order."""
    games = len(given.planes)
    return spans(games, min(max(games // _GAMES_A_PART, 1), _MOST_PARTS))


def _only(given: kernels.Operands, games: slice) -> kernels.Operands:
    return given._replace(
        planes=given.planes[games], places=given.places[games], sides=given.sides[games]
    )


class _CompiledTrunk(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, *operands: Tensor) -> Tensor:
        context.save_for_backward(*operands)
        given = kernels.Operands(*as_arrays(operands))
        features = np.empty((*given.places.shape, len(given.embed)), np.float32)
        each_in_parallel(
            lambda part: kernels.forward(_only(given, part), features[part]), _parts(given)
        )
        return torch.from_numpy(features)

    @staticmethod
    def backward(context: Any, *d_features: Tensor) -> tuple[Tensor | None, ...]:
        given = kernels.Operands(*as_arrays(context.saved_tensors))
        of_sides = context.needs_input_grad[3]
        d_outputs = as_arrays(d_features)[0]
        d_sides = np.zeros(given.sides.shape if of_sides else (0, 0, 0, 0), np.float32)

        def differentiate(part: slice) -> list[Array]:
            d_weights = [np.zeros(each.shape, np.float32) for each in given[4:]]
            kernels.backward(
                _only(given, part), d_outputs[part], kernels.Gradients(d_sides[part], *d_weights)
            )
            return d_weights

        shares = each_in_parallel(differentiate, _parts(given))
        d_weights = (torch.from_numpy(reduce(np.add, each)) for each in zip(*shares, strict=True))
        return None, None, None, torch.from_numpy(d_sides) if of_sides else None, *d_weights


def trunk(planes: Tensor, *others: Tensor) -> Tensor:
    """Compute `plain_trunk`: compiled on a CPU, and as it stands on a GPU or for an export."""
    if can_run_compiled(planes) and not planes.requires_grad:
        features: Tensor = _CompiledTrunk.apply(planes, *others)  # type: ignore[no-untyped-call]
        return features
    return plain_trunk(planes, *others)
