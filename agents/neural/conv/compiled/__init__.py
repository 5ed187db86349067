"""The functions of `plain`, and their gradients, compiled for the CPU."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mazemage.agents.neural.conv.board import Board
from mazemage.agents.neural.conv.compiled.backward import backward
from mazemage.agents.neural.conv.compiled.forward import forward
from mazemage.agents.neural.conv.compiled.matrices import LANES, TILE
from mazemage.agents.neural.conv.compiled.memory import list_shown, scan, scan_back
from mazemage.agents.neural.conv.compiled.operands import Matrices, Tables
from mazemage.agents.neural.conv.plain import Weights, Write
from mazemage.agents.neural.encoders import is_exporting
from mazemage.common.arrays import Array
from mazemage.common.threads import each_in_parallel, spans
from mazemage.envs.engine.rows import JIT_ENABLED

_GAMES_A_PART, _MOST_PARTS = 128, 16


def can_run(observations: Tensor) -> bool:
    """Tell whether these functions can take this input."""
    fits = observations.is_cpu and observations.dtype == torch.float32
    return fits and JIT_ENABLED and not (observations.requires_grad or is_exporting())


def _arrays(tensors: Iterable[Tensor]) -> list[Array]:
    return [each.detach().contiguous().numpy() for each in tensors]


def _tables(board: Board, channels: int = 0, distances: int = 0, given: int = 0) -> Tables:
    indexes = board.plane_indexes, board.side_indexes, board.signs, board.number_indexes
    arrays = [each.numpy() for each in (*indexes, board.beside, board.offsets)]
    goals = np.array(board.goals_of(distances), np.int64)
    return Tables._make([*arrays, goals, board.inside.shape[2], board.marks, channels, given])


def _padded(matrix: Tensor, rows: int = TILE) -> Tensor:
    return nn.functional.pad(matrix, (0, -matrix.shape[-1] % LANES, 0, rows))


def _parts(games: int) -> list[slice]:
    """Divide the games alike for any thread count, so that gradients are added in one order."""
    return spans(games, min(max(games // _GAMES_A_PART, 1), _MOST_PARTS))


def _for_backward(weights: Weights) -> Matrices:
    """Give a row for each output, and a column for each input that has a gradient."""
    own, _, around = weights.layers.split([len(weights.embed), 1, len(weights.embed)], dim=2)
    layers = torch.cat([_padded(own, 0), around], dim=2)
    embed = weights.embed[:, -len(weights.spread) - weights.gate.shape[1] : -1]
    return Matrices(*_arrays(map(_padded, weights._replace(embed=embed, layers=layers))))


class _Features(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, board: Board, *operands: Tensor) -> Tensor:
        (observations, memory), weights = _arrays(operands[:2]), Weights(*operands[2:])
        (width, facts), (count, given) = weights.gate.shape, weights.cost.shape
        tables, games = _tables(board, width, count, given - 1), len(observations)
        matrices = Matrices(*_arrays(_padded(each.mT) for each in weights))
        distances = np.empty((games, count, board.cells + -board.cells % LANES), np.float32)
        size = 4 * (2 * width + facts - 1) + board.marks * width + len(tables.number_indexes)
        features = np.empty((games, size + (facts - 1 if count else 0)), np.float32)

        def run(at: slice) -> None:
            forward(tables, matrices, (observations[at], memory[at], distances[at], features[at]))

        each_in_parallel(run, _parts(games))
        context.save_for_backward(*operands, torch.from_numpy(distances))
        context.tables, context.matrices = tables, matrices
        return torch.from_numpy(features)

    @staticmethod
    def backward(context: Any, *d_features: Tensor) -> tuple[Tensor | None, ...]:
        observations, memory, *weights, distances = context.saved_tensors
        by_game = _arrays([observations, memory, distances, *d_features])
        by_game.append(d_memory := np.empty(memory.shape, np.float32))
        matrices, transposed = context.matrices, _for_backward(Weights(*weights))
        count, given = weights[-1].shape
        shapes = [*(each.shape for each in matrices[:-1]), (given, count * LANES)]

        def run(at: slice) -> list[Tensor]:
            sums = [torch.zeros(shape) for shape in shapes]
            own = tuple(each[at] for each in by_game)
            backward(context.tables, (matrices, transposed, Matrices(*_arrays(sums))), own)
            return sums

        shares = zip(*each_in_parallel(run, _parts(len(memory))), strict=True)
        sums = [reduce(torch.add, each) for each in shares]
        sums[-1] = sums[-1].reshape(given, count, LANES).sum(2)
        d_weights = (
            total.mT[..., : each.shape[-2], : each.shape[-1]]
            for total, each in zip(sums, weights, strict=True)
        )
        return None, None, torch.from_numpy(d_memory), *d_weights


def features(board: Board, observations: Tensor, memory: Tensor, weights: Weights) -> Tensor:
    """Compute `plain.features`."""
    found: Tensor = _Features.apply(board, observations, memory, *weights)  # type: ignore[no-untyped-call]
    return found


class _Scan(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, memory: Tensor, *operands: Tensor) -> Tensor:
        (steps, games), units = operands[-1].shape, operands[0].shape[1]
        held = torch.empty(steps + 1, games, units, memory.shape[1] // units)
        held[0] = memory.reshape(held.shape[1:])
        scan(*_arrays([*operands, held]))
        context.save_for_backward(*operands, held)
        return held[1:].flatten(2)

    @staticmethod
    def backward(context: Any, *d_held: Tensor) -> tuple[Tensor | None, ...]:
        gates, *_, held = saved = context.saved_tensors
        d_first, (d_gates, d_values) = torch.zeros_like(held[0]), torch.zeros(2, *gates.shape)
        scan_back(*_arrays([*saved, d_held[0].reshape_as(held[1:]), d_first, d_gates, d_values]))
        return d_first.flatten(1), d_gates, d_values, None, None, None


def memories(
    board: Board, observations: Tensor, memory: Tensor, starts: Tensor, write: Write
) -> Tensor:
    """Compute `plain.memories`."""
    most = 2 + starts.numel() * 4 * board.cells
    facts, sides = np.empty((most, board.facts), np.float32), np.empty(most, np.int32)
    ends = np.empty(starts.numel() + 1, np.int64)
    list_shown(_tables(board), observations.flatten(0, 1).contiguous().numpy(), facts, sides, ends)
    listed = (torch.tensor(each[: ends[-1]]) for each in (facts, sides))
    operands = *write(next(listed)), next(listed), torch.from_numpy(ends), starts
    found: Tensor = _Scan.apply(memory, *operands)  # type: ignore[no-untyped-call]
    return found
