"""Compiling on a second core. Numba compiles one function at a time, so this takes a process.

That process only fills the cache. If it fails, the functions are compiled here when first used.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from mazemage.common.threads import get_threads
from mazemage.envs.engine.compiler import AWAITED, CompiledFunction

_POLL_SECONDS = 0.02


def _start(functions: list[CompiledFunction]) -> "subprocess.Popen[bytes] | None":
    if not functions or not sys.executable or hasattr(sys, "frozen"):
        return None
    with suppress(OSError, pickle.PicklingError, AttributeError), TemporaryFile() as request:
        pickle.dump(functions, request)
        request.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=request,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    return None


def _wait(process: "subprocess.Popen[bytes]", file: Path) -> None:
    while not file.exists() and process.poll() is None:
        time.sleep(_POLL_SECONDS)


@contextmanager
def compiling_ahead(functions: Iterable[CompiledFunction]) -> Iterator[None]:
    """Have another process compile these in order, until the block ends. Using one waits for it."""
    # To import a user's module again could run their script again.
    own = [each for each in functions if each.function.__module__.startswith("mazemage.")]
    files = {each: file for each in own if get_threads() > 1 and (file := each.missing_file())}
    if not (process := _start(list(files))):
        yield
        return
    AWAITED.update({each: partial(_wait, process, file) for each, file in files.items()})
    try:
        yield
    finally:
        process.kill()
        process.wait()
        for each in files:
            AWAITED.pop(each, None)


if __name__ == "__main__":
    for function in pickle.load(sys.stdin.buffer):
        _ = function.address
