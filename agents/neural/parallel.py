"""Running a network on several cores: each thread takes its own part of a batch.

Torch's own threads share out each operation instead. Between operations they spin, which gains
little on a small network, and halves its speed when another process wants a core.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from mazemage.agents.neural.networks import Network
from mazemage.common.threads import Result, each_in_parallel, get_threads, spans

_WORTH_A_THREAD = 12_000_000
"""Multiply-adds. For fewer, the threads would mostly wait for Python's lock."""
_LARGEST_KEPT_BLOCK = 32 * 2**20 - 2**16


def _is_divisible(network: Network) -> bool:
    return network.multiply_adds is not None and next(network.parameters()).is_cpu


@contextmanager
def dividing_batches(network: Network) -> Iterator[None]:
    """For a while, leave the cores to `in_parts`, if this network's batches can be divided."""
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


def in_parts(
    work: Callable[[slice], Result], network: Network, count: int, rows_each: int = 1
) -> list[Result]:
    """Give `work(part)` for each part of `count` items, of so many observations each.

    The parts depend on the thread count alone, so that a run can be repeated. Torch's gradient
    and precision modes belong to a thread: `work` must set them itself.
    """
    parts = 1
    if torch.get_num_threads() == 1 and _is_divisible(network):
        worth = count * rows_each * (network.multiply_adds or 0) // _WORTH_A_THREAD
        parts = max(min(get_threads(), worth, count), 1)

    def on_one_thread(part: slice) -> Result:
        if torch.get_num_threads() > 1:
            torch.set_num_threads(1)
        return work(part)

    return (
        each_in_parallel(on_one_thread, spans(count, parts))
        if parts > 1
        else [work(slice(0, count))]
    )
