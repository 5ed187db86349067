"""Single keys from a terminal."""

import re
from collections.abc import Iterator

import typer

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
# One read may bring several keys: escape sequences, Windows' pairs, or plain characters.
_KEY = re.compile(r"\x1b(?:\[[\d;]*|O)[A-Za-z~]|[\x00\xe0].|.", re.DOTALL)
_ESCAPED = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_ESCAPED |= {"1~": "home", "7~": "home", "4~": "end", "8~": "end"}
_ON_WINDOWS = {"H": "up", "P": "down", "M": "right", "K": "left", "G": "home", "O": "end"}


def keys_in(typed: str) -> list[str]:
    """Name the keys that a terminal sent. Special keys that have no use here give ''."""
    names = []
    for key in _KEY.findall(typed):
        if key == "\x03":
            raise KeyboardInterrupt
        if len(key) == 1:
            names.append(key.lower())
        else:
            names.append(
                _ESCAPED.get(key[2:], "") if key[0] == "\x1b" else _ON_WINDOWS.get(key[1], "")
            )
    return names


def pressed_keys() -> Iterator[str]:
    """Give each key as it is pressed, until the input ends."""
    try:
        while typed := typer.getchar():
            yield from keys_in(typed)
    except (EOFError, OSError):
        return
