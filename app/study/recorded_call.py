"""How a report says what made it: as a command or, with Python objects as agents, as a call."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from mazemage.common.errors import printable
from mazemage.common.io.documents import assigned_text
from mazemage.common.shell import command_line


def _assignment(key: str, value: Any) -> str:
    is_text = isinstance(value, str) and value.startswith(("[", "{", '"', "'"))
    return f"{key}={json.dumps(value) if is_text else assigned_text(value)}"


def _flags(keywords: Mapping[str, Any]) -> dict[str, Any]:
    flags: dict[str, Any] = {}
    for key, value in keywords.items():
        if key == "options":
            flags["set"] = [_assignment(*each) for each in value.items()]
        elif key == "grid":
            flags[key] = [f"{axis}={', '.join(texts)}" for axis, texts in value.items()]
        elif key == "deterministic":
            flags |= {key: value, "sample": value is False}
        elif key == "regret":
            flags["no_regret"] = not value
        else:
            flags[key] = value
    return flags


def recorded_call(function: str, agents: Any, keywords: Mapping[str, Any]) -> str:
    """Write the command that repeats a call, or else the call itself."""
    listed = agents if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
    everyone = (*listed, *(keywords.get("against") or ()))
    if all(isinstance(each, str | os.PathLike) for each in everyone):
        command = {"evaluate": "eval"}.get(function, function)
        return command_line([command, *map(os.fspath, listed)], **_flags(keywords))
    given = [f"{key}={value!r}" for key, value in keywords.items() if value not in (None, {}, [])]
    return printable(f"mazemage.{function}({', '.join([repr(agents), *given])})", 10_000)
