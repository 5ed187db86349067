"""One thread setting for the engine, torch and BLAS.

The engine's threads are Python's own, running kernels that release the GIL. Numba's thread pools
are never started, since they can hang a process that forks.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import TypeVar

from mazemage.common.errors import whole_number
from mazemage.common.io.text import plain_number

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 1024
_PARTS_A_THREAD = 16
_VARIABLE = "MAZEMAGE_THREADS"
_chosen: int | None = None


def available_cores() -> int:
    """Count the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _asked_for() -> int | None:
    if _chosen is None and (text := os.environ.get(_VARIABLE)):
        number = plain_number(text)
        return whole_number(text if number is None else number, _VARIABLE, 1, MAX_THREADS)
    return _chosen


def get_threads() -> int:
    """Give the thread count: as set, or `MAZEMAGE_THREADS`, or all cores."""
    return _asked_for() or available_cores()


def set_threads(count: int) -> None:
    """Set how many threads the engine, torch and BLAS may use. Games do not depend on it."""
    global _chosen
    _chosen = whole_number(count, "threads", 1, MAX_THREADS)
    apply_threads()


def apply_threads() -> None:
    """Pass a count that the user chose on to the libraries loaded so far."""
    from threadpoolctl import threadpool_limits

    if count := _asked_for():
        threadpool_limits(count)
        if "torch" in sys.modules:
            sys.modules["torch"].set_num_threads(count)


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Use so many threads for a while, or those already chosen, then restore every count."""
    from threadpoolctl import threadpool_limits

    global _chosen
    earlier, torch = _chosen, sys.modules.get("torch")
    torch_threads = torch.get_num_threads() if torch else None
    with threadpool_limits(None):
        try:
            if count is None:
                apply_threads()
            else:
                set_threads(count)
            yield
        finally:
            _chosen = earlier
            if torch:
                torch.set_num_threads(torch_threads)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="mazemage")


def _after_fork() -> None:
    """Forget the parent's threads. They do not survive, and waiting for them would hang."""
    _pool.cache_clear()
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def each_in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Give `work(item)` for each item. Each thread takes the next one when it is free."""
    waiting, results = deque(enumerate(items)), {}

    def take_items() -> None:
        while True:
            try:
                index, item = waiting.popleft()
            except IndexError:
                return
            results[index] = work(item)

    helpers = [_pool().submit(take_items) for _ in range(min(get_threads(), len(items)) - 1)]
    try:
        take_items()
    finally:
        waiting.clear()
        # On a busy machine a thread may not have started yet, and is then not worth waiting for.
        errors = [each.exception() for each in helpers if not each.cancel()]
    if error := next(filter(None, errors), None):
        raise error
    return [results[index] for index in range(len(items))]


def spans(count: int, parts: int) -> list[slice]:
    """Cut `count` items into so many parts of about equal size."""
    return [slice(*ends) for ends in pairwise(count * part // parts for part in range(parts + 1))]


def in_parallel(work: Callable[[int, int], object], count: int, least: int) -> None:
    """Call `work(start, stop)` over `count` items, `least` items or more at a time."""
    threads = min(get_threads(), count // least) if count >= 2 * least else 1
    if threads == 1:
        work(0, count)
        return
    # More parts than threads, since cores are seldom equally fast.
    parts = min(count // least // threads, _PARTS_A_THREAD) * threads
    each_in_parallel(lambda span: work(span.start, span.stop), spans(count, parts))
