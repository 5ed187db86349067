"""Single keys from a terminal."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
# One read may bring several keys: escape sequences, Windows' pairs, or plain characters.
_KEY = re.compile(r"\x1b(?:\[[\d;]*|O)[A-Za-z~]|[\x00\xe0].|.", re.DOTALL)
_ESCAPED = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_ESCAPED |= {"1~": "home", "7~": "home", "4~": "end", "8~": "end"}
_ON_WINDOWS = {"H": "up", "P": "down", "M": "right", "K": "left", "G": "home", "O": "end"}
_CONTROLS = {"\r": "enter", "\n": "enter", "\x1b": "escape"}
_END_OF_INPUT = "\x04"

if sys.platform == "win32":
    import msvcrt

    import typer

    @contextmanager
    def single_keys() -> Iterator[None]:
        """Do nothing: the console gives single keys as it is."""
        yield

    def _read() -> str:
        return typer.getchar()

    def _drop_unread() -> None:
        while msvcrt.kbhit():
            msvcrt.getwch()

else:
    import termios
    import tty

    # typer.getchar switches modes at each key, which echoes and then loses quick presses.
    @contextmanager
    def single_keys() -> Iterator[None]:
        """Keep the terminal from echoing and from waiting for Enter, and put it back after."""
        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            yield
        finally:
            with suppress(termios.error):
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)

    def _read() -> str:
        with suppress(termios.error):
            tty.setcbreak(sys.stdin, termios.TCSANOW)  # A shell undoes it at Ctrl-Z.
        return os.read(sys.stdin.fileno(), 1024).decode(errors="replace")

    def _drop_unread() -> None:
        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def keys_in(typed: str) -> list[str]:
    """Name the keys that a terminal sent. Special keys that have no use here give ''."""

    def name(key: str) -> str:
        if len(key) == 1:
            return _CONTROLS.get(key, key.lower())
        return _ESCAPED.get(key[2:], "") if key[0] == "\x1b" else _ON_WINDOWS.get(key[1], "")

    return list(map(name, _KEY.findall(typed)))


class Keyboard:
    """Gives one key at a time, within `single_keys`."""

    def __init__(self) -> None:
        self._waiting: deque[str] = deque()

    def key(self) -> str | None:
        """Wait for a key. None is the end of the input."""
        if not self._waiting:
            with suppress(EOFError, OSError):
                self._waiting.extend(keys_in(_read()))
        key = self._waiting.popleft() if self._waiting else _END_OF_INPUT
        return None if key == _END_OF_INPUT else key

    def flush(self) -> None:
        """Drop the keys that were pressed ahead."""
        self._waiting.clear()
        _drop_unread()
