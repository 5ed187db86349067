import math
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call

import pytest

from mazemage.common.errors import InputError, whole_number
from mazemage.common.threads import get_threads
from mazemage.eval.workers import check_ray, is_picklable, run_jobs

DIGIT = partial(whole_number, name="a digit", least=0, most=9)


@pytest.mark.parametrize("workers", [1, 2])
def test_every_job_comes_back_with_its_result(workers):
    done = dict(run_jobs(math.factorial, range(7), workers=workers))
    assert done == {number: math.factorial(number) for number in range(7)}


@pytest.mark.parametrize("workers", [1, 2])
def test_a_job_has_one_thread_and_the_caller_keeps_its_own(workers):
    before = get_threads()
    assert [threads for _, threads in run_jobs(call, [get_threads], workers=workers)] == [1]
    assert get_threads() == before


def test_a_job_is_taken_only_when_a_worker_is_free():
    finished = []

    def jobs():
        for number in range(8):
            assert number - len(finished) < 2
            yield number

    for job, _ in run_jobs(abs, jobs(), workers=2):
        finished.append(job)
    assert sorted(finished) == list(range(8))


def test_bad_input_in_a_worker_reaches_the_caller():
    with pytest.raises(InputError, match="a digit must be"):
        list(run_jobs(DIGIT, [1, 12], workers=2))


def test_a_dead_worker_is_reported():
    with pytest.raises(InputError, match="worker process died"):
        list(run_jobs(os._exit, [3], workers=2))


def test_on_windows_a_pool_has_at_most_61_workers(monkeypatch):
    sizes = []

    def pool(size, *_):
        sizes.append(size)
        return ThreadPoolExecutor(1)

    monkeypatch.setattr("mazemage.eval.workers.ProcessPoolExecutor", pool)
    monkeypatch.setattr("mazemage.eval.workers._run_local_job", abs)
    monkeypatch.setattr(sys, "platform", "win32")
    assert len(list(run_jobs(abs, range(100), workers=64))) == 100
    assert sizes == [61]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_worker_survives_ctrl_c_while_it_starts():
    before = set(multiprocessing.active_children())

    def jobs():
        yield -1
        for worker in set(multiprocessing.active_children()) - before:
            os.kill(worker.pid, signal.SIGINT)

    assert list(run_jobs(abs, jobs(), workers=2)) == [(-1, 1)]


def test_closing_stops_busy_workers():
    before = set(multiprocessing.active_children())
    results = run_jobs(time.sleep, [0, 600, 600], workers=2)
    assert next(results) == (0, None)
    results.close()
    assert set(multiprocessing.active_children()) <= before


def test_work_that_cannot_be_pickled_is_refused():
    locked = partial(print, threading.Lock())
    assert not is_picklable(locked)
    with pytest.raises(InputError, match="cannot be sent"):
        list(run_jobs(locked, [1], workers=2))


@pytest.mark.parametrize("address", ["local", "", "127.0.0.1", "127.0.0.1:many"])
def test_a_ray_address_needs_a_host_and_a_port(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        check_ray(address)


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Ray cluster answers"):
            check_ray(f"127.0.0.1:{silent.getsockname()[1]}")


BUSY_WORKERS = """
import time
from mazemage.eval.workers import run_jobs
try:
    list(run_jobs(lambda _: print("busy", flush=True) or time.sleep(600), [0, 1], workers=2))
except KeyboardInterrupt:
    pass
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_busy_workers_end_with_their_parent(name):
    with subprocess.Popen([sys.executable, "-c", BUSY_WORKERS], stderr=subprocess.PIPE) as parent:
        assert b"busy" in parent.stderr.readline()
        parent.send_signal(getattr(signal, name))
        # The pipe closes only once every process that inherited it has ended.
        assert b"Traceback" not in parent.communicate(timeout=60)[1]
