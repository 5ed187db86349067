"""A convolutional network for any `CellLayout`. It is told nothing of walls."""

from collections.abc import Callable, Sequence
from math import sqrt
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mazemage.agents.neural.architecture import Architecture
from mazemage.agents.neural.conv.distances import distance_facts
from mazemage.agents.neural.conv.trunk import trunk
from mazemage.agents.neural.encoders import POLICY_GAIN, Encoder, mlp
from mazemage.common import migrations
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.adapters.common import observation_space
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.observation import NO_VALUE, CellLayout
from mazemage.envs.core.spec import GameSpec, game_spec

_STEPS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
_GATE_GAIN = 3.0
"""Lets the few gate weights move as fast as they need to under the layers' learning rate."""
_VALUE_GAIN = 0.2
"""About the size of a return, so that the value head learns numbers of about 1."""
_COST_GAIN = 10.0
"""Lets a wall soon cost many steps. A memory's units share it, since they tend to move together."""
_LOG_COSTS = (-3.0, 6.0)
"""One side can cost more than the longest way round it."""


def _layout_of(spec: GameSpec, name: str) -> CellLayout:
    observation = spec.observation(name)
    if observation.layout is None:
        fitting = ", ".join(key for key, each in spec.observations.items() if each.layout)
        cause = f'a "conv" network needs an observation laid out over cells, and "{name}" is not.'
        fix = f'Set "observation" to one of: {fitting}.' if fitting else f"{spec.name} has none."
        raise InputError(f"{cause} {fix}")
    return observation.layout(observation.indexes)


class _MovePolicy(nn.Module):
    """One MLP scores each move from the features of its side. Another scores the other actions."""

    def __init__(self, shape: Architecture, actions: int, moves: int, sizes: list[int]) -> None:
        super().__init__()
        self.moves, self.sizes = moves, sizes
        by_side, marked, numbers = sizes
        self.move = mlp(by_side // 4 + numbers, shape, 1, POLICY_GAIN) if moves else None
        others = actions - moves
        self.other = mlp(marked + numbers, shape, others, POLICY_GAIN) if others else None

    def forward(self, features: Tensor) -> Tensor:
        logits = []
        if self.move:
            by_side = features[:, : self.sizes[0]].reshape(-1, 4, self.sizes[0] // 4)[
                :, : self.moves
            ]
            numbers = features[:, None, sum(self.sizes[:2]) :].expand(-1, self.moves, -1)
            logits.append(self.move(torch.cat([by_side, numbers], dim=2)).flatten(1))
        if self.other:
            logits.append(self.other(features[:, self.sizes[0] :]))
        return torch.cat(logits, dim=1)


class _Value(nn.Module):
    def __init__(self, shape: Architecture, sizes: list[int]) -> None:
        super().__init__()
        self.start, self.layers = sizes[0], mlp(sum(sizes[1:]), shape, 1, 1.0)

    def forward(self, features: Tensor) -> Tensor:
        values: Tensor = self.layers(features[:, self.start :])
        return _VALUE_GAIN * values


class Board(nn.Module):
    """Where the observation of one size of board holds what, and how its cells lie. No weights."""

    plane_indexes: Tensor
    side_indexes: Tensor
    number_indexes: Tensor
    signs: Tensor
    inside: Tensor
    beside: Tensor
    offsets: Tensor
    """For each pair of cells, their place in `spread`."""

    def __init__(self, game_config: GameConfig, observation: str) -> None:
        super().__init__()
        layout = _layout_of(game_config.spec, observation)
        lows = observation_space(game_config, observation).low.ravel()
        self.planes, rows, columns = layout.planes.shape
        # A fact that can be negative becomes two that cannot.
        sides = layout.sides
        signed = sides[(lows[sides] < 0).any(axis=(1, 2, 3), where=sides != NO_VALUE)]
        signs = np.concatenate([-1.0 * (signed != NO_VALUE), sides != NO_VALUE])
        sides = np.concatenate([signed, sides]).clip(min=0)
        self.size, self.values, self.cells = game_config.spec.size, len(lows), rows * columns
        self.marks, self.moves, self.facts = layout.marks, layout.moves, len(sides)
        self.goals = layout.goals
        self.plain_sides = bool((signs == 1).all())
        self._fix("plane_indexes", layout.planes.ravel())
        self._fix("side_indexes", sides.ravel())
        self._fix("number_indexes", layout.numbers[layout.numbers < len(lows)])
        self._fix("signs", signs.ravel().astype(np.float32))

        places = np.argwhere(np.ones((rows, columns)))
        stepped = places + _STEPS[:, None]
        kept = stepped.clip(0, (rows - 1, columns - 1))
        inside = (stepped == kept).all(axis=2).reshape(4, rows, columns)
        self._fix("inside", inside.astype(np.float32))
        self._fix("beside", (kept @ (columns, 1)).T.copy())
        default = _layout_of(game_spec(game_config.spec.name), observation)
        self.reach = reach = max(default.planes.shape[1:])
        apart = np.sort(abs(places[:, None] - places))
        scaled = np.ceil(apart * (reach - 1) / (max(rows, columns, reach) - 1)).astype(int)
        self._fix("offsets", scaled @ (1, reach))

    def _fix(self, name: str, array: Array) -> None:
        self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def sides(self, observations: Tensor) -> Tensor:
        """Give the facts of each side of each cell, flat."""
        sides = observations.index_select(1, self.side_indexes)
        return sides if self.plain_sides else (sides * self.signs).relu()


class ConvEncoder(Encoder):
    """Gated convolutions, read at the marked cells and around the pawn.

    All weights are shared between the four directions, so the network has the grid's symmetries.
    With a memory, each side of each cell has gated recurrent units, which stand in for its facts.
    """

    size_free = True
    goals: Sequence[int] = ()
    """The plane that each distance leads to."""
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
        self.sizes = [4 * (2 * width + facts), board.marks * width, len(board.number_indexes)]
        super().__init__(sum(self.sizes))
        self.observation, self.moves = observation, board.moves
        self.units, self.facts = units, given
        self.read_sizes([game_config])
        identity = np.eye(width, 2 * width + 1, dtype=np.float32)
        self.register_buffer("identity", torch.from_numpy(identity), persistent=False)

        self.spread = nn.Parameter(0.1 * torch.randn(planes, board.reach**2))
        """For each plane, a kernel as wide as the default board. A larger board stretches it."""
        scales = torch.tensor([0.7] * planes + [0.21] * planes + [0.063] * facts + [0])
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
            self.goals = [board.goals[at % len(board.goals)] for at in range(count)]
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
        self,
        function: Callable[[Board, Tensor, Tensor], Tensor],
        observations: Tensor,
        memory: Tensor,
        width: int,
    ) -> Tensor:
        """Apply a function to each size's rows apart, so that none costs the largest's work."""
        with torch.autocast(observations.device.type, enabled=False):
            if len(self.boards) == 1:
                return function(self.boards[0], observations, memory)
            groups = [(observations[:, -1] == each.size).nonzero()[:, 0] for each in self.boards]
            order = torch.cat(groups)
            if len(order) != len(observations):
                raise InputError("an observation among mixed sizes must end in its board's size.")
            memories = memory.index_select(0, order).split([len(rows) for rows in groups])
            parts = [
                function(
                    board,
                    observations[:, : board.values].index_select(0, rows),
                    held[:, : self.units * 4 * board.cells],
                )
                for board, rows, held in zip(self.boards, groups, memories, strict=True)
                if len(rows)
            ]
            padded = [nn.functional.pad(each, (0, width - each.shape[1])) for each in parts]
            return torch.cat(padded).index_select(0, order.argsort())

    def remember(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the memory after one more observation."""
        if not self.units:
            return memory
        return self._by_board(self._remember, observations, memory, self.memory_size)

    def _remember(self, board: Board, observations: Tensor, memory: Tensor) -> Tensor:
        sides = 4 * board.cells
        by_fact = board.sides(observations).reshape(-1, board.facts, sides).transpose(0, 1)
        logits = torch.addmm(self.write_bias, self.write, by_fact.flatten(1))
        gate, new = logits.reshape(2, self.units, -1, sides).unbind()
        held = memory.reshape(-1, self.units, sides).transpose(0, 1)
        held = held.lerp(new.tanh(), (_GATE_GAIN * gate).sigmoid())
        return held.transpose(0, 1).flatten(1)

    def forward(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the features of each side of the pawn's cell, of the marks, then the numbers."""
        return self._by_board(self._features, observations, memory, self.width)

    def _distance_facts(self, board: Board, planes: Tensor, sides: Tensor) -> Tensor:
        weights = (_COST_GAIN / max(self.units, 1) * self.cost).expand(sides.shape[0], -1, -1)
        logs = torch.baddbmm(self.cost_bias, weights, sides.flatten(2))
        costs = nn.functional.hardtanh(logs, *_LOG_COSTS).exp().reshape(-1, 4, board.cells)
        facts = distance_facts(costs, planes[:, self.goals].flatten(0, 1), board.beside.T)
        return facts.reshape(-1, 2 * len(self.goals), 4, board.cells)

    def _features(self, board: Board, observations: Tensor, memory: Tensor) -> Tensor:
        planes = observations.index_select(1, board.plane_indexes)
        planes = planes.reshape(-1, board.planes, board.cells)
        sides = memory if self.units else board.sides(observations)
        sides = sides.reshape(-1, self.facts, 4, board.cells)
        if self.goals:
            sides = torch.cat([sides, self._distance_facts(board, planes, sides)], dim=1)
        present, marked = planes[:, : board.marks].max(dim=2)
        places = torch.cat([marked, board.beside[marked[:, 0]]], dim=1)

        spread, gate = self.spread[:, board.offsets], _GATE_GAIN * self.gate
        weights = spread, self.embed, gate, self.layers + self.identity
        read = trunk(planes, places, board.inside, sides, *weights)

        marks, there = read.split([board.marks, 4], dim=1)
        here = marks[:, :1].expand_as(there)
        pawn = marked[:, :1, None, None].expand(-1, sides.shape[1], 4, 1)
        crossed = sides.gather(3, pawn)[..., 0].transpose(1, 2)
        around = torch.cat([here, there - here, crossed], dim=2).flatten(1) * present[:, :1]
        numbers = observations.index_select(1, board.number_indexes)
        return torch.cat([around, (marks * present[:, :, None]).flatten(1), numbers], dim=1)
