"""Ctrl-C at any moment of a command ends it with status 130 and no traceback.

`mazemage/__init__.py` imports this module first, since a command cannot catch anything until the
package and Gymnasium have loaded. In a program that uses mazemage as a library it changes nothing.
"""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

INTERRUPTED = 130
_RETRY_SECONDS = 0.05


def _exit_at_once(number: int, frame: FrameType | None) -> None:
    os._exit(INTERRUPTED)


def _is_command() -> bool:
    program = Path(sys.argv[0]).stem if sys.argv else ""
    if program == "-m":  # `python -m` names its module only once it has imported the package.
        program = sys.orig_argv[-len(sys.argv)].removeprefix("-m")
    return program == "mazemage"


def _may_handle_ctrl_c() -> bool:
    in_main = threading.current_thread() is threading.main_thread()
    return in_main and signal.getsignal(signal.SIGINT) in (
        signal.default_int_handler,
        _exit_at_once,
    )


@contextmanager
def exiting_on_ctrl_c() -> Iterator[None]:
    """Raise `KeyboardInterrupt` as usual, so that work is saved, and then exit quietly."""
    pressed, earlier_hook = False, sys.unraisablehook

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def retry(unraisable: Any) -> None:
        # Python drops an exception in a finaliser or a ctypes callback, such as the compiler's.
        if issubclass(unraisable.exc_type, KeyboardInterrupt):
            threading.Timer(_RETRY_SECONDS, _thread.interrupt_main).start()
        elif not pressed:
            earlier_hook(unraisable)

    earlier = signal.signal(signal.SIGINT, interrupt) if _may_handle_ctrl_c() else None
    sys.unraisablehook = retry
    try:
        yield
    except (KeyboardInterrupt, Exception) as error:
        # A library that is interrupted while it loads may raise any error in its place.
        if pressed or isinstance(error, KeyboardInterrupt):
            raise SystemExit(INTERRUPTED) from None
        raise
    finally:
        sys.unraisablehook = earlier_hook
        if earlier:
            signal.signal(signal.SIGINT, earlier)


@contextmanager
def children_start_without_ctrl_c() -> Iterator[None]:
    """Block SIGINT in processes started here, which could not yet ignore it while they load."""
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


if _is_command() and _may_handle_ctrl_c():
    signal.signal(signal.SIGINT, _exit_at_once)
