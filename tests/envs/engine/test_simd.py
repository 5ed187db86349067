"""Vectors give what NumPy gives."""

import numba
import numpy as np

from mazemage.envs.engine.simd import (
    any_set,
    as_float32,
    bit_values,
    byte_values,
    inverse_root,
    load,
    minimum,
    multiply_add,
    overlaps,
    shuffler,
    store,
    where,
)

SOURCES = [35, None, 0, 17, *range(34, 14, -1)]
shuffled = shuffler(SOURCES, 7.0)


def test_floats_are_computed_and_moved_as_numpy_does_it():
    @numba.njit
    def compute(given, out, lane):
        one, other = load(given, 1, 36), load(given, 3, 36)
        result = where(one < other, minimum(one * other, 0.25), 2 - one + other)
        store(out, 1, shuffled(result))
        return result[lane], any_set(result > 9), any_set(result == result[lane])

    given, out = np.random.default_rng(0).random(39, np.float32), np.zeros(26, np.float32)
    one, other = given[1:37], given[3:39]
    result = np.where(one < other, np.minimum(one * other, 0.25), 2 - one + other)
    assert compute(given, out, 33) == (result[33], False, True)
    assert out.tolist() == [0, *(7 if at is None else result[at] for at in SOURCES), 0]


def test_a_root_and_a_fused_product_are_numpys_to_six_digits():
    @numba.njit
    def compute(given, out):
        values = load(given, 0, 20)
        store(out, 0, multiply_add(inverse_root(values), 3, values))

    given, out = np.geomspace(1e-9, 1e9, 20, dtype=np.float32), np.zeros(20, np.float32)
    compute(given, out)
    np.testing.assert_allclose(out, 3 * given**-0.5 + given, rtol=1e-6)


def test_integers_become_floats_by_bit_by_byte_and_by_lane():
    @numba.njit
    def compute(bits, out):
        store(out, 0, bit_values(bits, 60))
        store(out, 60, byte_values(bits))
        store(out, 68, as_float32(6 * overlaps((bits, bits + 1, 0 * bits), 6) - 3))

    bits, out = -0x1234_5678_9ABC_DEF1, np.zeros(71, np.float32)
    compute(bits, out)
    assert out[:60].tolist() == [bits >> at & 1 for at in range(60)]
    assert out[60:].tolist() == [*bits.to_bytes(8, "little", signed=True), 3, -3, -3]
