"""The memory and its gradient. Most sides show nothing, and those share one gate and value."""

import numpy as np

from mazemage.agents.neural.conv.compiled.forward import side_fact
from mazemage.agents.neural.conv.compiled.operands import Tables
from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import kernel

_ONE = np.float32(1)


@kernel
def list_shown(
    tables: Tables, observations: Array, facts: Array, sides: Array, ends: Array
) -> None:
    """List the sides that show anything, and their facts, from entry 1 on. Entry 0 is all others.

    Observation i has the entries from `ends[i]` up to `ends[i + 1]`.
    """
    count, each = 1, 4 * len(tables.beside)
    facts[0], ends[0] = 0, 1
    for row in range(len(observations)):
        observation = observations[row]
        for side in range(each):
            total = np.float32(0)
            for fact in range(facts.shape[1]):
                facts[np.uint64(count), fact] = side_fact(tables, observation, fact * each + side)
                total += facts[np.uint64(count), fact]
            sides[np.uint64(count)] = side
            count += int(total > 0)
        ends[row + 1] = count


@kernel
def scan(
    gates: Array, values: Array, sides: Array, ends: Array, starts: Array, held: Array
) -> None:
    """Fill `(1 + steps, games, units, sides)` memories, of which the first step's are given."""
    for row in range(starts.size):
        step, game = divmod(row, starts.shape[1])
        kept = _ONE - starts[step, game]
        for unit in range(held.shape[2]):
            before, after = held[step, game, unit], held[step + 1, game, unit]
            gate, value = gates[0, unit], values[0, unit]
            for side in range(len(after)):
                after[side] = kept * before[side] + gate * (value - kept * before[side])
            for at in range(ends[row], ends[row + 1]):
                old = kept * before[sides[at]]
                after[sides[at]] = old + gates[at, unit] * (values[at, unit] - old)


@kernel
def scan_back(
    gates: Array,
    values: Array,
    sides: Array,
    ends: Array,
    starts: Array,
    held: Array,
    d_held: Array,
    d_first: Array,
    d_gates: Array,
    d_values: Array,
) -> None:
    """Write the gradients, from those of the memory after each step. All must start as zeros."""
    d_after, d_sums = np.zeros(held.shape[3], np.float32), np.zeros((2, held.shape[3]), np.float32)
    for sequence in range(d_first.shape[0] * d_first.shape[1]):
        game, unit = divmod(sequence, d_first.shape[1])
        d_before, gate, value = d_first[game, unit], gates[0, unit], values[0, unit]
        d_sums.fill(0)
        for step in range(len(starts) - 1, -1, -1):
            row, before = step * starts.shape[1] + game, held[step, game, unit]
            kept, d_given = _ONE - starts[step, game], d_held[step, game, unit]
            for side in range(len(before)):
                d_after[side] = d_before[side] + d_given[side]
                d_before[side] = kept * (_ONE - gate) * d_after[side]
            for at in range(ends[row], ends[row + 1]):
                side = sides[at]
                d_gates[at, unit] = d_after[side] * (values[at, unit] - kept * before[side])
                d_values[at, unit] = d_after[side] * gates[at, unit]
                d_before[side], d_after[side] = kept * (_ONE - gates[at, unit]) * d_after[side], 0
            for side in range(len(before)):
                d_sums[0, side] += d_after[side] * (value - kept * before[side])
                d_sums[1, side] += d_after[side] * gate
        d_gates[0, unit] += d_sums[0].sum()
        d_values[0, unit] += d_sums[1].sum()
