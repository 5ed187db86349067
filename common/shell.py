"""Commands as a user would type them."""

import os
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import mslex

from mazemage.common.plugins import loaded_plugins


def _plugin_argument(plugin: str) -> str:
    """Shorten a plugin's path, so that the command also works in a copy of this folder."""
    path = Path(plugin)
    if not path.is_absolute():
        return plugin
    path = path.parent if path.name == "__init__.py" else path
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def command_line(words: Iterable[object], **flags: Any) -> str:
    """Write a `mazemage` command for this system's shell, with a `--plugin` for each plugin.

    A flag whose value is a list is repeated, and one that is None or False is left out.
    """
    command = ["mazemage", *words]
    flags["plugin"] = list(dict.fromkeys(map(_plugin_argument, loaded_plugins())))
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            flag = f"--{name.replace('_', '-')}"
            if value is not None and value is not False:
                command += [flag] if value is True else [flag, value]
    quote = mslex.quote if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in command)
