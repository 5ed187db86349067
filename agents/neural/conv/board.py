"""A `CellLayout` as the tables that `conv` reads an observation with."""

import numpy as np
import torch
from torch import Tensor, nn

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.adapters.common import observation_space
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.observation import NO_VALUE, CellLayout
from mazemage.envs.core.spec import GameSpec, game_spec

_STEPS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])


def _layout_of(spec: GameSpec, name: str) -> CellLayout:
    observation = spec.observation(name)
    if observation.layout is None:
        fitting = ", ".join(key for key, each in spec.observations.items() if each.layout)
        cause = f'a "conv" network needs an observation laid out over cells, and "{name}" is not.'
        fix = f'Set "observation" to one of: {fitting}.' if fitting else f"{spec.name} has none."
        raise InputError(f"{cause} {fix}")
    return observation.layout(observation.indexes)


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

    def goals_of(self, distances: int) -> list[int]:
        """Give the plane that each of so many distances leads to."""
        return [self.goals[at % len(self.goals)] for at in range(distances)]

    def sides(self, observations: Tensor) -> Tensor:
        """Give the facts of each side of each cell, flat."""
        sides = observations.index_select(1, self.side_indexes)
        return sides if self.plain_sides else (sides * self.signs).relu()
