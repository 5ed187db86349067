"""A convolutional network for any `CellLayout`. It is told nothing of walls."""

from collections.abc import Callable, Sequence
from math import sqrt
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mazemage.agents.neural.architecture import Architecture
from mazemage.agents.neural.conv import compiled, plain
from mazemage.agents.neural.conv.board import Board
from mazemage.agents.neural.encoders import POLICY_GAIN, Encoder, mlp
from mazemage.common import migrations
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig

_GATE_GAIN = 3.0
"""Lets the few gate weights move as fast as they need to under the layers' learning rate."""
_VALUE_GAIN = 0.2
"""About the size of a return, so that the value head learns numbers of about 1."""
_COST_GAIN = 10.0
"""Lets a wall soon cost many steps. A memory's units share it, since they tend to move together."""


class _MovePolicy(nn.Module):
    """One MLP scores each move from the features of its side. Another scores the other actions."""

    def __init__(self, shape: Architecture, actions: int, moves: int, sizes: list[int]) -> None:
        super().__init__()
        self.moves, self.sizes = moves, sizes
        by_side, marked, numbers = sizes
        shared = numbers + (marked if shape.distances else 0)
        self.move = mlp(by_side // 4 + shared, shape, 1, POLICY_GAIN) if moves else None
        others = actions - moves
        self.other = mlp(marked + numbers, shape, others, POLICY_GAIN) if others else None

    def forward(self, features: Tensor) -> Tensor:
        by_side, rest = features.split([self.sizes[0], sum(self.sizes[1:])], dim=1)
        logits = [self.other(rest)] if self.other else []
        if self.move:
            first, *layers = self.move
            width = self.sizes[0] // 4
            own, shared = first.weight.split([width, first.in_features - width], dim=1)  # type: ignore[operator]
            # What all moves read is multiplied once.
            common = nn.functional.linear(rest[:, -shared.shape[1] :], shared, first.bias)  # type: ignore[arg-type]
            hidden = by_side.reshape(-1, 4, width)[:, : self.moves] @ own.T + common[:, None]
            for layer in layers:
                hidden = layer(hidden)
            logits.insert(0, hidden.flatten(1))
        return torch.cat(logits, dim=1)


class _Value(nn.Module):
    def __init__(self, shape: Architecture, sizes: list[int]) -> None:
        super().__init__()
        self.start, self.layers = sizes[0], mlp(sum(sizes[1:]), shape, 1, 1.0)

    def forward(self, features: Tensor) -> Tensor:
        values: Tensor = self.layers(features[:, self.start :])
        return _VALUE_GAIN * values


class ConvEncoder(Encoder):
    """Gated convolutions, read at the marked cells and around the pawn.

    All weights are shared between the four directions, so the network has the grid's symmetries.
    With a memory, each side of each cell has gated recurrent units, which stand in for its facts.
    """

    size_free = True
    boards: Any
    """A `Board` for each size that it reads, smallest first."""
    identity: Tensor

    def __init__(self, shape: Architecture, game_config: GameConfig, observation: str) -> None:
        board = Board(game_config, observation)
        if shape.distances and not board.goals:
            game = game_config.spec.name
            raise InputError(f'{game} marks no goal on its grid, so "distances" must be 0.')
        width, units, given = shape.channels, shape.memory, shape.memory or board.facts
        planes, facts = board.planes, given + 2 * shape.distances
        numbers = len(board.number_indexes) + (facts if shape.distances else 0)
        self.sizes = [4 * (2 * width + facts), board.marks * width, numbers]
        super().__init__(sum(self.sizes))
        self.observation, self.moves = observation, board.moves
        self.units, self.facts = units, given
        self.read_sizes([game_config])
        identity = np.eye(width, 2 * width + 1, dtype=np.float32)
        self.register_buffer("identity", torch.from_numpy(identity), persistent=False)

        if spreads := 0 if shape.distances else planes:
            self.spread = nn.Parameter(0.1 * torch.randn(planes, board.reach**2))
            """For each plane, a kernel as wide as the default board. A larger one stretches it."""
        scales = torch.tensor([0.7] * planes + [0.21] * spreads + [0.063] * facts + [0])
        self.embed = nn.Parameter(torch.randn(width, len(scales)) * scales)
        self.gate = nn.Parameter(nn.functional.pad(0.7 * torch.rand(width, facts) - 0.35, (0, 1)))
        layers = (torch.rand(shape.layers, width, 2 * width + 1) - 0.5) / sqrt(width)
        layers[:, :, width] = 0
        self.layers = nn.Parameter(layers)
        """What each layer adds to the identity."""
        if units:
            # A unit begins by keeping what it holds until its side shows something.
            weights = torch.randn(2, units, board.facts)
            self.write = nn.Parameter(torch.cat([weights[0].abs() + 2, weights[1]]))
            self.write_bias = nn.Parameter(torch.tensor([[-2.5]] * units + [[0.0]] * units))
        if count := shape.distances:
            self.cost = nn.Parameter(0.03 * max(units, 1) * torch.randn(count, given))
            self.cost_bias = nn.Parameter(torch.zeros(count, 1))

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        migrations.upgrade_pickled_conv(self, Board)

    def read_sizes(self, games: Sequence[GameConfig]) -> None:
        """Read the boards of these games from now on: one of each size, smallest first."""
        self.boards = nn.ModuleList(Board(each, self.observation) for each in games)
        self.memory_size = self.units * 4 * self.boards[-1].cells

    def make_heads(self, shape: Architecture, actions: int) -> tuple[nn.Module, nn.Module]:
        """Make the modules that turn its features into logits, and into a value."""
        return _MovePolicy(shape, actions, self.moves, self.sizes), _Value(shape, self.sizes)

    def multiply_adds(self) -> int:
        """Count none: the trunk divides its own work, with fewer turns at Python's lock."""
        return 0

    def hidden_matrices(self) -> list[Tensor]:
        """Give the convolutions' weights."""
        return [self.layers]

    def _by_board(
        self, function: Callable[..., Tensor], observations: Tensor, memory: Tensor, *more: Tensor
    ) -> Tensor:
        """Apply a function to each size's games apart, so that none costs the largest's work.

        It is given `(steps, games, ...)` observations, `(games, ...)` memory and `more`.
        """
        with torch.autocast(observations.device.type, enabled=False):
            if len(self.boards) == 1:
                return function(self.boards[0], observations, memory, *more)
            sizes = observations[0, :, -1]
            groups = [(sizes == each.size).nonzero()[:, 0] for each in self.boards]
            order = torch.cat(groups)
            if len(order) != len(sizes):
                raise InputError("an observation among mixed sizes must end in its board's size.")
            parts = [
                function(
                    board,
                    observations[..., : board.values].index_select(1, games),
                    memory[:, : self.units * 4 * board.cells].index_select(0, games),
                    *(each.index_select(1, games) for each in more),
                )
                for board, games in zip(self.boards, groups, strict=True)
                if len(games)
            ]
            return torch.cat(parts, dim=1).index_select(1, order.argsort())

    def _memories(
        self, board: Board, observations: Tensor, memory: Tensor, starts: Tensor
    ) -> Tensor:
        """Give the memory after each of `(steps, games, ...)` observations."""

        def gates_and_values(facts: Tensor) -> tuple[Tensor, Tensor]:
            gate, new = nn.functional.linear(facts, self.write, self.write_bias[:, 0]).chunk(2, -1)
            gate = (_GATE_GAIN * gate).sigmoid()
            # Any leak would lose the walls in the thousands of steps that a large board takes.
            return gate * (facts.sum(-1, True) > 0) if hasattr(self, "cost") else gate, new.tanh()

        form = compiled if compiled.can_run(observations) else plain
        after: Tensor = form.memories(board, observations, memory, starts, gates_and_values)
        return after

    def _features(self, board: Board, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the features of `(steps, games, ...)` observations, from the memory after each."""
        spread = cost = self.gate.new_zeros(0, self.gate.shape[1])
        if hasattr(self, "spread"):
            spread = self.spread
        else:
            cost = torch.cat([_COST_GAIN / max(self.units, 1) * self.cost, self.cost_bias], dim=1)
        gate, layers = _GATE_GAIN * self.gate, self.layers + self.identity
        weights = plain.Weights(spread, self.embed, gate, layers, cost)
        form = compiled if compiled.can_run(observations) else plain
        features: Tensor = form.features(board, observations.flatten(0, 1), memory, weights)
        return features.reshape(observations.shape[0], -1, self.width)

    def remember(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the memory after one more observation."""

        def after(board: Board, observations: Tensor, memory: Tensor) -> Tensor:
            own = self._memories(
                board, observations, memory, torch.zeros_like(observations[..., 0])
            )
            spare = self.memory_size - own.shape[2]
            return nn.functional.pad(own, (0, spare)) if spare else own

        return self._by_board(after, observations[None], memory)[0] if self.units else memory

    def forward(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the features of each side of the pawn's cell, of the marks, then the numbers."""
        return self._by_board(self._features, observations[None], memory).squeeze(0)

    def forward_sequence(self, observations: Tensor, memory: Tensor, starts: Tensor) -> Tensor:
        """Give the features of whole sequences, with one pass of each part of the network."""

        def features(board: Board, observations: Tensor, memory: Tensor, starts: Tensor) -> Tensor:
            memories = self._memories(board, observations, memory, starts)
            return self._features(board, observations, memories.flatten(0, 1))

        return self._by_board(features, observations, memory, starts)
