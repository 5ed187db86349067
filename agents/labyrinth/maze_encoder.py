"""Message passing over the Labyrinth's cells.

Each edge gets learnt costs from what is known of it. Each round, a cell takes the least of its
neighbours' values plus the cost of getting there. The heads read the values around the pawns.
"""

import numpy as np
import torch
from torch import Tensor, nn

from mazemage.agents.neural.architecture import Architecture
from mazemage.agents.neural.encoders import Encoder
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.labyrinth.grid import DIRECTIONS, OFF_BOARD
from mazemage.envs.labyrinth.observations.raw import NUMBERS
from mazemage.envs.labyrinth.standard import CELLS, NEIGHBOUR, SIDE, check_standard_size

_CHANNELS = 2
_SIDES = CELLS * DIRECTIONS
_RIM_COST = 30.0
_COST_GAIN = 3.0
"""Lets the few cost weights move as fast as they need to under the heads' learning rate."""
_MAX_UNITS = 8
_PLACES = np.argwhere(np.ones((SIDE, SIDE)))
_MANHATTAN = abs(_PLACES[:, None] - _PLACES).sum(axis=2)
_ON_RIM = NEIGHBOUR == OFF_BOARD
_BESIDE = np.where(_ON_RIM, np.arange(CELLS)[:, None], NEIGHBOUR).reshape(-1)


class MazeEncoder(Encoder):
    """Reads `map`, or `local`. With a memory, each side of each cell has a leaky recurrent unit.

    The units share their weights, and learn what to write and how fast to forget.
    """

    def __init__(self, shape: Architecture, game_config: GameConfig, observation: str) -> None:
        units, rounds, game = shape.memory, shape.rounds, game_config.spec.name
        if game != "labyrinth":
            raise InputError(f'a "maze" network is made for another game than {game}.')
        check_standard_size(game_config, 'a "maze" network')
        if observation not in ("map", "local"):
            raise InputError(
                'a "maze" network reads the Labyrinth\'s "map" or "local" observation.'
            )
        if units > _MAX_UNITS:
            raise InputError(f'a "maze" network has a "memory" of {_MAX_UNITS} at most.')
        facts = 2 + units
        super().__init__(_CHANNELS * (DIRECTIONS + 3) + facts * DIRECTIONS + NUMBERS + CELLS)
        self.spans = game_config.spec.observation(observation).spans
        self.units, self.rounds, self.memory_size = units, rounds, units * _SIDES
        self.cost = nn.Linear(facts, _CHANNELS)
        if units:
            self.write = nn.Parameter(torch.randn(2, units))
            self.keep = nn.Parameter(torch.full((units,), 5.0))

    def multiply_adds(self) -> int:
        """Estimate its work on one observation. A message takes about as long as ten products."""
        return 10 * self.rounds * _SIDES * _CHANNELS

    def _sides(self, observations: Tensor) -> Tensor:
        """Give `(games, sides, 2)`: whether each side of each cell shows as a wall, or as open."""
        if "news" in self.spans:
            news = observations[:, self.spans["news"]]
            return torch.stack([(-news).relu(), news.relu()], dim=2)
        planes = [observations[:, self.spans[name]] for name in ("walls", "open")]
        by_direction = torch.stack(planes, dim=2).reshape(-1, DIRECTIONS, CELLS, 2)
        return by_direction.transpose(1, 2).reshape(-1, _SIDES, 2)

    def _places(self, observations: Tensor) -> tuple[Tensor, ...]:
        """Give the pawn, its home, the opponents and the target by cell, then the numbers."""
        field = {name: observations[:, span] for name, span in self.spans.items()}
        if "news" in field:
            return tuple(field[name] for name in ("pawn", "home", "opponents", "target", "numbers"))
        pawns = field["pawns"].reshape(-1, field["pawns"].shape[1] // CELLS, CELLS)
        home, numbers = field["homes"][:, :CELLS], field["numbers"][:, ::CELLS]
        return pawns[:, 0], home, pawns[:, 1:].sum(1), field["target"], numbers

    def remember(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the memory after one more observation."""
        if not self.units:
            return memory
        written = (self._sides(observations) @ self.write).float().flatten(1)
        return self.keep.sigmoid().repeat(_SIDES) * memory + written

    def forward(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give what each step would gain, how far the pawns are, and the plain numbers."""
        with torch.autocast(observations.device.type, enabled=False):
            return self._features(observations, memory)

    def _features(self, observations: Tensor, memory: Tensor) -> Tensor:
        pawn, home, opponents, target, numbers = self._places(observations)
        facts = self._sides(observations)
        if self.units:
            held = nn.functional.softsign(4 * memory).reshape(-1, _SIDES, self.units)
            facts = torch.cat([facts, held], dim=2)
        # From here games run along the last axis, so that each small operation is vectorised.
        raw = (self.cost.weight @ facts.permute(1, 2, 0).contiguous()) + self.cost.bias[:, None]
        rim = observations.new_tensor(_ON_RIM * _RIM_COST).reshape(_SIDES, 1, 1)
        costs = (_COST_GAIN * raw).clamp(max=3).exp() + rim
        beside = torch.as_tensor(_BESIDE, device=observations.device)
        elsewhere = (1 - target.T)[:, None]
        values = (observations.new_tensor(_MANHATTAN) @ target.T)[:, None].expand(-1, _CHANNELS, -1)
        for _ in range(self.rounds):
            by_step = (costs + values.index_select(0, beside)).reshape(
                CELLS, DIRECTIONS, _CHANNELS, -1
            )
            values = by_step.amin(dim=1) * elsewhere
        steps = (by_step * pawn.T[:, None, None]).sum(0)
        detours = (steps - steps.amin(dim=0)).flatten(0, 1).T
        lengths = [(values * cells.T[:, None]).sum(0).T for cells in (pawn, home, opponents)]
        around = (pawn[:, :, None] * facts.reshape(-1, CELLS, DIRECTIONS * facts.shape[2])).sum(1)
        nearness = [2 / (1 + detours), *(6 / (6 + length) for length in lengths)]
        return torch.cat([*nearness, around, numbers, pawn], dim=1)
