"""Compiling on a second core. Numba compiles one function at a time, so this takes a process.

That process only fills the cache. If it fails, the functions are compiled here when first used.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile

from mazemage.common.threads import get_threads
from mazemage.envs.engine.compiler import CompiledFunction


def _start(functions: Iterable[CompiledFunction]) -> "subprocess.Popen[bytes] | None":
    if get_threads() == 1 or not sys.executable or hasattr(sys, "frozen"):
        return None
    # To import a user's module again could run their script again.
    own = (each for each in functions if each.function.__module__.startswith("mazemage."))
    if not (missing := [each for each in own if each.would_fill_cache()]):
        return None
    with suppress(OSError, pickle.PicklingError, AttributeError), TemporaryFile() as request:
        pickle.dump(missing, request)
        request.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=request,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    return None


@contextmanager
def compiling_ahead(functions: Iterable[CompiledFunction]) -> Iterator[None]:
    """Have another process compile these during the block, and wait for it at the end."""
    process = _start(functions)
    try:
        yield
        if process:
            process.wait()
    finally:
        if process:
            process.kill()
            process.wait()


if __name__ == "__main__":
    for function in pickle.load(sys.stdin.buffer):
        _ = function.address
