"""Commands as a user would type them."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mazemage.common.plugins import loaded_plugins

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def _quoted_for_windows(word: str) -> str:
    """Quote for cmd.exe, to which single quotes are ordinary characters."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes escape only before a quote. A doubled quote keeps cmd.exe inside the quotation.
    inner = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    # cmd.exe expands %NAME% even within quotes, and honours its escape only outside them.
    return '"' + re.sub(r"(\\*)%", r'\1\1"^%"', inner) + '"'


def shell_join(words: Iterable[object]) -> str:
    """Quote and join words for this system's shell."""
    quote = _quoted_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _plugin_argument(plugin: str) -> str:
    """Shorten a plugin's path, so that the command also works in a copy of this folder."""
    path = Path(plugin)
    if not path.is_absolute():
        return plugin
    path = path.parent if path.name == "__init__.py" else path
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def command_line(words: Iterable[object], **flags: Any) -> str:
    """Write a `mazemage` command, with a `--plugin` for each plugin that is loaded.

    A flag whose value is a list is repeated, and one that is None or False is left out.
    """
    command = ["mazemage", *words]
    flags["plugin"] = list(dict.fromkeys(map(_plugin_argument, loaded_plugins())))
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            flag = f"--{name.replace('_', '-')}"
            if value is not None and value is not False:
                command += [flag] if value is True else [flag, value]
    return shell_join(command)
