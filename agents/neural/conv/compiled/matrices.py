"""Products of matrices that are too small for BLAS to be quick.

Every matrix is padded to whole vectors and has spare rows, so that no loop has a remainder. What
is written there is never part of a result.
"""

from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.simd import Vector, bit_values, load, multiply_add, store, where

LANES = 16
TILE = 6
"""Rows that are computed at once. So many vectors still fit the registers of a CPU with AVX2."""


@compiled
def padded(count: int) -> int:
    """Round up to whole vectors."""
    return count + -count % LANES


@compiled
def zero() -> Vector:
    """Give a vector of zeros."""
    return bit_values(0, LANES)


@compiled
def zeros(count: int, rows: int, columns: int) -> Array:
    """Make so many matrices, whose vectors each lie in one cache line."""
    size = count * (rows + TILE) * padded(columns)
    flat = np.zeros(size + LANES, np.float32)
    start = -(np.int64(flat.ctypes.data) // 4) % LANES
    return flat[start : start + size].reshape(count, rows + TILE, padded(columns))


@compiled
def read(matrix: Array, row: int, column: int) -> Vector:
    """Give the vector that starts at a place."""
    return load(matrix, row * matrix.shape[1] + column, LANES)


@compiled
def write(matrix: Array, row: int, column: int, values: Vector) -> None:
    """Put a vector at a place."""
    store(matrix, row * matrix.shape[1] + column, values)


@compiled
def add(matrix: Array, row: int, column: int, values: Vector, scale: Any) -> None:
    """Add a vector, times a number or a vector, to the one at a place."""
    write(matrix, row, column, multiply_add(values, scale, read(matrix, row, column)))


@compiled
def number(array: Array, index: int) -> Any:
    """Read by a flat index, which saves the check for a negative one."""
    return load(array, index, 1)[0]


@compiled
def _tile(
    left: Array, start: int, down: int, across: int, inner: int, right: Array, column: int
) -> tuple[Vector, ...]:
    a = b = c = d = e = f = zero()
    for step in range(inner):
        row, at = read(right, step, column), start + step * across
        a = multiply_add(row, number(left, at), a)
        b = multiply_add(row, number(left, at + down), b)
        c = multiply_add(row, number(left, at + 2 * down), c)
        d = multiply_add(row, number(left, at + 3 * down), d)
        e = multiply_add(row, number(left, at + 4 * down), e)
        f = multiply_add(row, number(left, at + 5 * down), f)
    return a, b, c, d, e, f


@compiled
def multiply(out: Array, left: Array, right: Array, rows: int, rectify: bool) -> None:
    """Write so many rows of `left @ right`, or of its ReLU."""
    width = left.shape[1]
    for column in range(0, right.shape[1], LANES):
        for row in range(0, rows, TILE):
            sums = _tile(left, row * width, width, 1, len(right) - TILE, right, column)
            for at in range(TILE):
                total = sums[at]
                write(out, row + at, column, where(total < 0, 0, total) if rectify else total)


@compiled
def add_transposed_product(out: Array, left: Array, right: Array, rows: int) -> None:
    """Add `left[:rows].T @ right[:rows]`, as for the gradient of a layer's weights."""
    for column in range(0, out.shape[1], LANES):
        for row in range(0, len(out) - TILE, TILE):
            sums = _tile(left, row, 1, left.shape[1], rows, right, column)
            for at in range(TILE):
                add(out, row + at, column, sums[at], 1)
