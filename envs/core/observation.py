"""An observation is a list of named fields. The list gives its layout, its space and its manual."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from mazemage.envs.core.compiler import Array


@dataclass(frozen=True)
class Field:
    """Some float32 values from `low` to 1."""

    name: str
    shape: tuple[int, ...]
    meaning: str
    low: float = 0.0


@dataclass(frozen=True)
class Observation:
    """One way to show a seat what is public."""

    summary: str
    fields: tuple[Field, ...]
    write: Callable[..., None]
    """`write(game, rules, seat, out)` fills a zeroed row of `dtype`."""
    planes: tuple[int, int] | None = None
    """The height and width of every field, where the observation is a stack of planes."""
    unused: Callable[[Array], int] | None = None
    """How many values at the end the given rules have no use for."""

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """The fields as a structured dtype, so that code can name them."""
        return np.dtype([(field.name, np.float32, field.shape) for field in self.fields])

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each field lies in the flattened observation."""
        spans, start = {}, 0
        for field in self.fields:
            spans[field.name] = slice(start, start + prod(field.shape))
            start = spans[field.name].stop
        return spans

    def shape(self, rules: Array) -> tuple[int, ...]:
        """Give the shape of one observation under these rules."""
        size = self.dtype.itemsize // 4 - (self.unused(rules) if self.unused else 0)
        return (size // prod(self.planes), *self.planes) if self.planes else (size,)

    def lows(self, rules: Array) -> Array:
        """Give each value's lower bound. The upper bound is always 1."""
        shape = self.shape(rules)
        lows = [np.full(prod(field.shape), field.low, np.float32) for field in self.fields]
        return np.concatenate(lows)[: prod(shape)].reshape(shape)
