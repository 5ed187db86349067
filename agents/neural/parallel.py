"""Running a network on several cores: each thread takes its own part of a batch.

Torch's own threads share out each operation instead. Between operations they spin, which gains
little on a small network, and halves its speed when another process wants a core. So torch and BLAS
are held to one thread, and the parts' gradients are added in a fixed order. `conv` divides only its
compiled layers: its other operations are so small that threads would mostly wait for the GIL.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.autograd.function import once_differentiable

from mazemage.agents.neural.networks import Network
from mazemage.common.threads import Item, Result, each_in_parallel, get_threads, spans

_WORTH_A_THREAD = 12_000_000
"""Multiply-adds. For fewer, the threads would mostly wait for Python's lock."""
_BFLOAT16_FACTOR = 8
"""Products in bfloat16 end sooner, so a thread needs this many times as many."""
_LARGEST_KEPT_BLOCK = 32 * 2**20 - 2**16


def _is_divisible(network: Network) -> bool:
    return network.multiply_adds is not None and next(network.parameters()).is_cpu


@contextmanager
def dividing_batches(network: Network) -> Iterator[None]:
    """For a while, leave the cores to `in_parallel`, if this network's batches can be divided."""
    # Once glibc has freed so large a block, it reuses smaller ones instead of mapping them anew.
    np.empty(_LARGEST_KEPT_BLOCK, np.uint8)
    if not _is_divisible(network):
        yield
        return
    earlier = torch.get_num_threads()
    with threadpool_limits(1):
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(earlier)


def parts_of(
    count: int, network: Network, rows_each: int = 1, *, bfloat16: bool = False
) -> list[slice]:
    """Divide `count` items, of so many observations each, between the threads.

    The parts do not depend on how busy the machine is, so that a run can be repeated.
    """
    least = _WORTH_A_THREAD * (_BFLOAT16_FACTOR if bfloat16 else 1)
    worth = min(count * rows_each * (network.multiply_adds or 0) // least, count)
    if worth < 2 or torch.get_num_threads() > 1 or not _is_divisible(network):
        return [slice(0, count)]
    return spans(count, min(get_threads(), worth))


def in_parallel(work: Callable[[Item], Result], parts: Sequence[Item]) -> list[Result]:
    """Give `work(part)` for each part. Torch's modes belong to a thread: `work` must set them."""

    def on_one_thread(part: Item) -> Result:
        if torch.get_num_threads() > 1:
            torch.set_num_threads(1)
        return work(part)

    return each_in_parallel(on_one_thread, parts) if len(parts) > 1 else [work(parts[0])]


def joined(outputs: Sequence[Sequence[Tensor]]) -> list[Tensor]:
    """Join the parts of each of a network's outputs."""
    return [torch.cat(each) if len(each) > 1 else each[0] for each in zip(*outputs, strict=True)]


class _InParts(torch.autograd.Function):
    """Keeps each part's graph apart, so that the backward pass is divided as the forward one is."""

    @staticmethod
    def forward(context: Any, work: Any, parts: Any, *parameters: Tensor) -> tuple[Tensor, ...]:
        context.parameters = parameters
        context.outputs = in_parallel(torch.enable_grad()(work), parts)
        context.set_materialize_grads(False)
        return tuple(joined(context.outputs))

    @staticmethod
    @once_differentiable
    def backward(context: Any, *d_joined: Tensor | None) -> tuple[Tensor | None, ...]:
        sizes = [len(part[0]) for part in context.outputs]
        d_outputs = {
            at: each.split(sizes)
            for at, each in enumerate(d_joined)
            if each is not None and context.outputs[0][at].requires_grad
        }

        def differentiate(part: int) -> Any:
            outputs = [context.outputs[part][at] for at in d_outputs]
            given = [each[part] for each in d_outputs.values()]
            return torch.autograd.grad(
                outputs, context.parameters, given, retain_graph=True, allow_unused=True
            )

        shares: Any = zip(*in_parallel(differentiate, range(len(sizes))), strict=True)
        return None, None, *(None if by[0] is None else reduce(torch.add, by) for by in shares)


def with_gradient_in_parallel(
    work: Callable[[Item], Sequence[Tensor]], parts: Sequence[Item], network: Network
) -> Sequence[Tensor]:
    """Join `work(part)` over the parts. Their gradients are added in a fixed order."""
    if len(parts) == 1:
        return work(parts[0])
    parameters = [each for each in network.parameters() if each.requires_grad]
    outputs: Sequence[Tensor] = _InParts.apply(work, parts, *parameters)  # type: ignore[no-untyped-call]
    return outputs
