import gc
import io
import json
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

# Before mazemage loads: tests keep out of the user's own cache, and workers share the cores.
os.environ.setdefault("MAZEMAGE_CACHE", str(Path(__file__).parents[1] / ".mazemage_cache"))
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

# Torch and Numba make millions of lasting objects, which each full collection walks.
gc.set_threshold(50_000)

# A shell's background job ignores Ctrl-C, and so would every process that a test starts.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the `mazemage` command in this process."""
    from mazemage.cli.main import main

    def run(*arguments, input=None):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["mazemage", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(input or ""))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def no_plugins():
    """Forget the plugins that other tests loaded into this process."""
    with mock.patch.multiple("mazemage.common.plugins", _plugins={}, _registrations={}):
        yield
