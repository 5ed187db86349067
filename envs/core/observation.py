"""An observation is a row of named fields. They give its layout, its space and its manual."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.rows import ArrayField, Row, array_of


@dataclass(frozen=True)
class ObservationField(ArrayField):
    """Some float32 values from `low` to 1."""

    meaning: str
    low: float


def values(shape: int | tuple[int, ...], meaning: str, low: float = 0.0) -> Any:
    """Declare a field of an observation's row."""
    return ObservationField(np.float32, (shape,) if isinstance(shape, int) else shape, meaning, low)


class Flat(Row):
    """An observation of any length, of which a writer touches no more than there is."""

    values: Array = array_of(np.float32, 2**16)


NO_VALUE = -1


@dataclass(frozen=True)
class CellLayout:
    """How an observation lies over a grid. Each array holds indexes into the flat observation."""

    planes: Array
    """`(planes, rows, columns)`: what is known of each cell. The first is the seat's own pawn."""
    marks: int
    """How many of the first planes mark pawns or homes. A network reads one marked cell of each."""
    sides: Array
    """`(facts, 4, rows, columns)`: what is known of each cell's upper, right, lower and left side.
    `NO_VALUE` stands where the observation says nothing."""
    numbers: Array
    """The values that have no place on the grid."""
    moves: int
    """How many of the first actions step the pawn up, right, down and left, in that order."""
    goals: tuple[int, ...] = ()
    """The planes that a network may measure distances to."""


@dataclass(frozen=True)
class Observation:
    """One way to show a seat the game."""

    summary: str
    row: type[Row]
    """Its fields, each declared with `values`."""
    write: Callable[..., None]
    """`write(game, rules, seat, out)` fills in a zeroed row."""
    flat: bool = False
    """Whether `write` is handed a `Flat` row instead, so that it compiles once for many shapes."""
    planes: tuple[int, int] | None = None
    """For a stack of planes, their height and width: two more axes of every field."""
    unused: Callable[[Any], int] | None = None
    """`unused(rules)` counts the values at the end that these rules have no use for."""
    layout: Callable[[Mapping[str, Array]], CellLayout] | None = None
    """`layout(indexes)` lays it out over cells, for convolutional networks."""
    reveal: Callable[[Array, Any], Mapping[str, Array]] | None = None
    """`reveal(hidden, rules)` gives, for an array of hidden rows, the fields that `write` left at
    zero. They stay the same all game. It is NumPy code: `write` is never handed a hidden row."""

    @property
    def fair(self) -> bool:
        """Whether it shows only what is public."""
        return self.reveal is None

    def add_hidden(self, observations: Array, hidden: Array, rules: Array) -> None:
        """Complete flat observations from their games' hidden rows. Fair ones are left alone."""
        if self.reveal:
            for name, field in self.reveal(hidden, Row.at(rules)).items():
                observations[:, self.spans[name]] = field.reshape(-1, prod(field.shape[1:]))

    @cached_property
    def fields(self) -> dict[str, ObservationField]:
        """The fields in order, with their whole shapes."""
        declared = {name: getattr(self.row, name) for name in self.row.dtype.names or ()}
        return {
            name: replace(field, shape=(*field.shape, *(self.planes or ())))
            for name, field in declared.items()
        }

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """Its row, with whole shapes."""
        return np.dtype([(name, np.float32, field.shape) for name, field in self.fields.items()])

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each field lies in the flattened observation."""
        spans, start = {}, 0
        for name, field in self.fields.items():
            spans[name] = slice(start, start + prod(field.shape))
            start = spans[name].stop
        return spans

    @cached_property
    def indexes(self) -> dict[str, Array]:
        """Each field's indexes into the flattened observation, in the field's own shape."""
        return {
            name: np.arange(span.start, span.stop).reshape(self.fields[name].shape)
            for name, span in self.spans.items()
        }

    def shape(self, rules: Array) -> tuple[int, ...]:
        """Give the shape of one observation under these rules."""
        size = self.dtype.itemsize // 4 - (self.unused(Row.at(rules)) if self.unused else 0)
        return (size // prod(self.planes), *self.planes) if self.planes else (size,)

    def lows(self, rules: Array) -> Array:
        """Give each value's lower bound. The upper bound is always 1."""
        shape = self.shape(rules)
        lows = [np.full(prod(each.shape), each.low, np.float32) for each in self.fields.values()]
        return np.concatenate(lows)[: prod(shape)].reshape(shape)
