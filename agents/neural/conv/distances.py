"""Shortest distances under given costs: their definition in torch, and a compiled form."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from mazemage.agents.neural.conv.trunk import as_arrays, can_run_compiled
from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import compiled, kernel

_FAR = np.float32(1e4)
"""The distance of every cell in a problem with no goal."""
_ONE, _HALF_AS_NEAR = np.float32(1), np.float32(8)
_NO_WAY = -1


def plain_distance_facts(costs: Tensor, goals: Tensor, beside: Tensor) -> Tensor:
    """Give two facts of each side, as `(problems, 2, 4, cells)`, from Bellman-Ford's distances.

    The first is 1 / (1 + what leaving by this side adds to the cheapest way to a goal). The second
    is 8 / (8 + the distance from where it leads).

    costs: `(problems, 4, cells)`, of leaving a cell by each side, all positive.
    goals: `(problems, cells)`, 1 on a goal. beside: `(4, cells)`, or the cell itself on the rim.
    """
    here, half = float(_FAR) * (1 - goals), float(_HALF_AS_NEAR)
    for _ in range(goals.shape[1] - 1):
        through = (costs + here[:, beside]).min(dim=1).values
        here = torch.where(through < here, through, here)
    there = here[:, beside]
    return torch.stack([1 / (1 + (there + costs - here[:, None])), half / (half + there)], dim=1)


@compiled
def _settle(
    cost: Array, goals: Array, beside: Array, here: Array, way: Array, queue: Array
) -> None:
    """Relax outward from the goals. `queue` has a ring of cells, and a flag for each in it."""
    cells, head, tail = len(here), 0, 0
    ring, queued = queue[0], queue[1]
    for cell in range(cells):
        here[cell], way[cell], queued[cell] = _FAR * (_ONE - goals[cell]), _NO_WAY, goals[cell] > 0
        ring[tail] = cell
        tail += queued[cell]
    while head != tail:
        cell, head = ring[head], head + 1 if head < cells else 0
        queued[cell] = 0
        for side in range(4):
            other, back = beside[side, cell], side ^ 2
            through = here[cell] + cost[back, other]
            if through < here[other]:
                here[other], way[other] = through, back
                if not queued[other]:
                    ring[tail], queued[other], tail = other, 1, tail + 1 if tail < cells else 0


@kernel
def _forward(costs: Array, goals: Array, beside: Array, facts: Array, ways: Array) -> None:
    cells = goals.shape[1]
    here, there = np.empty(cells, np.float32), np.empty(cells, np.float32)
    queue = np.empty((2, cells + 1), np.int64)
    for problem in range(len(costs)):
        _settle(costs[problem], goals[problem], beside, here, ways[problem], queue)
        for side in range(4):
            cost, on_way, near = (
                costs[problem, side],
                facts[problem, 0, side],
                facts[problem, 1, side],
            )
            for cell in range(cells):
                there[cell] = here[beside[side, cell]]
            for cell in range(cells):
                on_way[cell] = _ONE / (_ONE + (there[cell] + cost[cell] - here[cell]))
                near[cell] = _HALF_AS_NEAR / (_HALF_AS_NEAR + there[cell])


@kernel
def _backward(facts: Array, ways: Array, beside: Array, d_facts: Array, d_costs: Array) -> None:
    cells = ways.shape[1]
    d_here, waiting = np.empty(cells, np.float32), np.empty(cells, np.int64)
    for problem in range(len(ways)):
        way, d_cost, own, d_own = ways[problem], d_costs[problem], facts[problem], d_facts[problem]
        d_here.fill(0)
        waiting.fill(0)
        for side in range(4):
            for cell in range(cells):
                d_cost[side, cell] = d_added = -d_own[0, side, cell] * own[0, side, cell] ** 2
                d_near = d_own[1, side, cell] * own[1, side, cell] ** 2 / _HALF_AS_NEAR
                d_here[beside[side, cell]] += d_added - d_near
                d_here[cell] -= d_added
        for cell in range(cells):
            if way[cell] != _NO_WAY:
                waiting[beside[way[cell], cell]] += 1
        # A cell passes its gradient along its way once all whose ways lead through it have.
        for start in range(cells):
            cell = start
            while waiting[cell] == 0 and way[cell] != _NO_WAY:
                following = beside[way[cell], cell]
                d_cost[way[cell], cell] += d_here[cell]
                d_here[following] += d_here[cell]
                waiting[cell], waiting[following], cell = -1, waiting[following] - 1, following


class _CompiledFacts(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, costs: Tensor, goals: Tensor, beside: Tensor) -> Tensor:
        facts, ways = costs.new_empty(len(costs), 2, *beside.shape), np.empty(goals.shape, np.int8)
        given, ends, cells = as_arrays([costs, goals, beside])
        _forward(given, ends, cells, facts.numpy(), ways)
        context.save_for_backward(facts, torch.from_numpy(ways), beside)
        return facts

    @staticmethod
    def backward(context: Any, *d_facts: Tensor) -> tuple[Tensor | None, ...]:
        facts, ways, beside, d_given = as_arrays([*context.saved_tensors, *d_facts])
        d_costs = np.empty_like(facts[:, 0], order="C")
        _backward(facts, ways, beside, d_given, d_costs)
        return torch.from_numpy(d_costs), None, None


def distance_facts(costs: Tensor, goals: Tensor, beside: Tensor) -> Tensor:
    """Compute `plain_distance_facts`: compiled on a CPU, and as it stands for all else."""
    if can_run_compiled(costs):
        facts: Tensor = _CompiledFacts.apply(costs, goals, beside)  # type: ignore[no-untyped-call]
        return facts
    return plain_distance_facts(costs, goals, beside)
