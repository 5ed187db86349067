"""One function over many jobs: in this process, on local processes, or on a Ray cluster.

Processes rather than threads, since networks' and users' agents decide in Python.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import socket
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import islice
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any, TypeVar
from urllib.parse import urlsplit

import cloudpickle

from mazemage.common.errors import InputError, needs_extra, quoted
from mazemage.common.plugins import load_plugins, loaded_plugins, own_registrations
from mazemage.common.streams import tolerate_output_errors
from mazemage.common.threads import get_threads, set_threads, using_threads

Job = TypeVar("Job")
Result = TypeVar("Result")
_CONNECT_SECONDS = 10
_MAX_WINDOWS_WORKERS = 61
"""The most that `ProcessPoolExecutor` takes on Windows."""
_ONE_THREAD = {"MAZEMAGE_THREADS": "1", "OMP_NUM_THREADS": "1"}
_worker_function = b""
"""In a local worker: the function that it was started with, pickled."""


def run_jobs(
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    *,
    workers: int | None = None,
    ray: str | None = None,
) -> Generator[tuple[Job, Result], None, None]:
    """Yield each job with `function(job)`, as they finish. Each call has one thread.

    `function`, the jobs and the results must be picklable, and no disk is shared. The function
    goes to each worker once, so bind what all jobs need to it, with `functools.partial`. What a
    script or a notebook defined is sent by value, and its registrations are repeated.

    `workers` calls run at once: by default one for each thread, or for each CPU of the cluster at
    the address `ray`. One local worker is this process itself. A job is taken only when a worker
    is free and all results before have been yielded, so `jobs` may depend on them. Closing the
    generator stops the workers.
    """
    count = workers or get_threads()
    if ray is None and count == 1:
        for job in jobs:
            with using_threads(1):  # As in a worker: a network's rounding may depend on them.
                result = function(job)
            yield job, result
        return
    pickled, waiting = _for_workers(function), iter(jobs)
    pool = _local_pool(pickled, count) if ray is None else _ray_pool(pickled, workers, ray)
    with pool as (submit, capacity):
        running = {submit(job): job for job in islice(waiting, capacity)}
        while running:
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(done), done.result()
            running |= {submit(job): job for job in islice(waiting, capacity - len(running))}


def is_picklable(value: object) -> bool:
    """Tell whether a value can be pickled for a worker."""
    try:
        _for_workers(value)
    except InputError:
        return False
    return True


def _for_workers(function: object) -> bytes:
    return _pickled((loaded_plugins(), _pickled(own_registrations()), _pickled(function)))


def _pickled(value: object) -> bytes:
    try:
        pickled: bytes = cloudpickle.dumps(value)
        return pickled
    except (pickle.PicklingError, TypeError, AttributeError, RuntimeError) as error:
        fix = "Have your code open files and connections when it first runs, or use one thread."
        raise InputError(f"the work cannot be sent to other processes: {error}. {fix}") from None


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Any:
    os.environ.update(_ONE_THREAD)
    # The function may refer to what the plugins register, so they are loaded first.
    plugins, registrations, pickled_function = pickle.loads(pickled)
    load_plugins(plugins)
    for register in pickle.loads(registrations):
        register()
    function = pickle.loads(pickled_function)
    set_threads(1)
    return function


def _run_job(pickled: bytes, job: Any) -> Any:
    return _unpickled(pickled)(job)


def _start_worker(pickled: bytes, parent_pipe: Connection) -> None:
    def exit_with_parent() -> None:
        parent_pipe.poll(None)
        os._exit(1)

    # Ctrl-C is for the parent, which saves and then closes the pipe. So does its death.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    tolerate_output_errors()
    # Whatever an agent prints must not mix with the parent's results.
    os.dup2(2, 1)
    global _worker_function
    _worker_function = pickled


def _run_local_job(job: Any) -> Any:
    return _run_job(_worker_function, job)


Pool = tuple[Callable[[Any], Future[Any]], int]
"""How to start a job, and how many may run at once."""


@contextmanager
def _starting_workers() -> Iterator[None]:
    """Keep new processes from running the user's script, and from Ctrl-C while they load."""
    with ExitStack() as undo:
        undo.callback(sys.modules.update, __main__=sys.modules["__main__"])
        sys.modules["__main__"] = ModuleType("__main__")
        if sys.platform != "win32":
            earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, earlier)
        yield


@contextmanager
def _local_pool(pickled: bytes, count: int) -> Iterator[Pool]:
    if sys.platform == "win32":
        count = min(count, _MAX_WINDOWS_WORKERS)
    context = multiprocessing.get_context("spawn")
    parent_pipe, parent_end = context.Pipe(duplex=False)
    with (
        parent_pipe,
        parent_end,
        ProcessPoolExecutor(count, context, _start_worker, (pickled, parent_pipe)) as pool,
    ):

        def submit(job: Any) -> Future[Any]:
            with _starting_workers():
                return pool.submit(_run_local_job, job)

        try:
            yield submit, count
        except BrokenProcessPool:
            fix = "If memory ran out, use fewer --threads."
            raise InputError(f"a worker process died before its job was done. {fix}") from None
        except BaseException:
            parent_end.close()
            raise


def check_ray(address: str | None) -> None:
    """Refuse an address where no cluster listens: Ray itself would go on trying for minutes."""
    if address is None:
        return
    with needs_extra("ray"):
        import ray  # noqa: F401
    if address == "auto":
        return
    fix = 'Give HOST:PORT as "ray start --head" prints it, or "auto".'
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"{quoted(address)} is not the address of a Ray cluster. {fix}")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError):
        raise InputError(f"no Ray cluster answers at {quoted(address)}. {fix}") from None


@contextmanager
def _ray_pool(pickled: bytes, workers: int | None, address: str) -> Iterator[Pool]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    check_ray(address)
    joined_here = not ray.is_initialized()
    if joined_here:
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, RuntimeError) as error:
            raise InputError(f"cannot join the Ray cluster {quoted(address)}: {error}") from None
    try:
        task, stored = ray.remote(num_cpus=1)(_run_job), ray.put(pickled)
        capacity = workers or max(int(ray.cluster_resources().get("CPU", 1)), 1)
        yield (lambda job: task.remote(stored, job).future()), capacity
    except (ray.exceptions.RayError, ConnectionError) as error:
        if isinstance(error, ray.exceptions.RayTaskError):  # It wraps the job's own exception.
            if isinstance(error.cause, InputError):
                raise error.cause from None
            raise
        cause = f"a Ray worker or node died before its job was done ({type(error).__name__})."
        raise InputError(f"{cause} Check the nodes' memory and Ray's logs.") from None
    finally:
        if joined_here:
            ray.shutdown()
