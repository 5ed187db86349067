"""What `conv` computes, in torch's own operations: for a GPU, an export, and as the definition."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mazemage.agents.neural.conv.board import Board

FAR = 1e4
"""The distance of every cell where there is no goal."""
HALF_AS_NEAR = 8.0
LOG_COSTS = (-3.0, 6.0)
"""One side can cost more than the longest way round it."""
Write = Callable[[Tensor], tuple[Tensor, Tensor]]
"""From a side's facts, on the last axis, to each memory unit's gate and new value."""


class Weights(NamedTuple):
    """Those of everything between the observation and the heads, but the memory."""

    spread: Tensor
    """`(planes, offsets)`: for each plane, a kernel that spans the board. With distances, none."""
    embed: Tensor
    """Turns `[planes; spread planes; the sum of the sides' facts; 1]` into channels."""
    gate: Tensor
    """Turns `[a side's facts; 1]` into a gate for each channel."""
    layers: Tensor
    """`(layers, channels, 2 * channels + 1)`."""
    cost: Tensor
    """Turns `[a side's given facts; 1]` into a log cost for each distance."""


def _distance_facts(board: Board, planes: Tensor, sides: Tensor, cost: Tensor) -> Tensor:
    """Give each side two facts for each distance, which Bellman-Ford's relaxation finds."""
    logs = torch.einsum("df,gfsc->gdsc", cost[:, :-1], sides) + cost[:, -1, None, None]
    costs, beside = nn.functional.hardtanh(logs, *LOG_COSTS).exp(), board.beside.T
    here = FAR * (1 - planes[:, board.goals_of(cost.shape[0])])
    for _ in range(board.cells - 1):
        through = (costs + here[:, :, beside]).min(dim=2).values
        here = torch.where(through < here, through, here)
    there = here[:, :, beside]
    on_way = 1 / (1 + (there + costs - here[:, :, None]))
    return torch.stack([on_way, HALF_AS_NEAR / (HALF_AS_NEAR + there)], dim=2).flatten(1, 2)


def _channels(board: Board, planes: Tensor, sides: Tensor, weights: Weights) -> Tensor:
    """Give the last layer, as `(channels, games, cells)`.

    A layer is `relu(W [cell; 1; the sum over the four sides of gate * neighbour])`.
    """
    width, grid = weights.embed.shape[0], (-1, *board.inside.shape[1:])
    planes, sides = planes.transpose(0, 1), sides.permute(2, 1, 0, 3)
    ones = torch.ones_like(planes[:1])
    if weights.spread.shape[0]:
        shares = planes / planes.sum(2, keepdim=True).clamp(min=1)
        planes = torch.cat([planes, shares @ weights.spread[:, board.offsets]])
    inputs = torch.cat([planes, sides.sum(0), ones])
    facts = torch.cat([sides, ones[None].expand(4, -1, -1, -1)], dim=1)
    logits = (weights.gate @ facts.flatten(2)).reshape(4, width, *grid)
    gates = board.inside[:, None, None] * (1 + logits / (1 + logits * logits).sqrt()) / 2
    channels = (weights.embed @ inputs.flatten(1)).relu().reshape(width, *grid)
    for weight in weights.layers:
        padded = nn.functional.pad(channels, (1, 1, 1, 1))
        around = gates[0] * padded[..., :-2, 1:-1] + gates[1] * padded[..., 1:-1, 2:]
        around = around + gates[2] * padded[..., 2:, 1:-1] + gates[3] * padded[..., 1:-1, :-2]
        stacked = torch.cat([channels, torch.ones_like(channels[:1]), around])
        channels = (weight @ stacked.flatten(1)).relu().reshape(width, *grid)
    return channels.flatten(2)


def features(board: Board, observations: Tensor, memory: Tensor, weights: Weights) -> Tensor:
    """Give the features of each side of the pawn's cell, of the marks, then the numbers.

    A memory stands in for the sides' facts. With distances, the facts' means come last.
    """
    planes = observations.index_select(1, board.plane_indexes)
    planes = planes.reshape(-1, board.planes, board.cells)
    sides = memory if memory.shape[1] else board.sides(observations)
    sides = sides.reshape(-1, weights.cost.shape[1] - 1, 4, board.cells)
    if weights.cost.shape[0]:
        sides = torch.cat([sides, _distance_facts(board, planes, sides, weights.cost)], dim=1)
    present, marked = planes[:, : board.marks].max(dim=2)
    places = torch.cat([marked, board.beside[marked[:, 0]]], dim=1)
    channels = _channels(board, planes, sides, weights)
    read = channels.gather(2, places[None].expand(channels.shape[0], -1, -1)).permute(1, 2, 0)

    marks, there = read.split([board.marks, 4], dim=1)
    here = marks[:, :1].expand_as(there)
    pawn = marked[:, :1, None, None].expand(-1, sides.shape[1], 4, 1)
    crossed = sides.gather(3, pawn)[..., 0].transpose(1, 2)
    around = torch.cat([here, there - here, crossed], dim=2).flatten(1) * present[:, :1]
    numbers = observations.index_select(1, board.number_indexes)
    if weights.cost.shape[0]:
        means = sides.flatten(2) @ (board.inside.flatten() / board.inside.sum())
        numbers = torch.cat([numbers, means], dim=1)
    return torch.cat([around, (marks * present[:, :, None]).flatten(1), numbers], dim=1)


def memories(
    board: Board, observations: Tensor, memory: Tensor, starts: Tensor, write: Write
) -> Tensor:
    """Give the memory after each of `(steps, games, ...)` observations. A start clears it first."""
    after = []
    for step in range(observations.shape[0]):
        facts = board.sides(observations[step]).reshape(-1, board.facts, 4 * board.cells)
        gates, values = (each.transpose(1, 2).flatten(1) for each in write(facts.transpose(1, 2)))
        memory = (memory * (1 - starts[step, :, None])).lerp(values, gates)
        after.append(memory)
    return torch.stack(after)
