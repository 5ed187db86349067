"""A call's arguments: applying its options, and recording it in a report."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from mazemage.common.errors import InputError, plain_name, printable, quoted
from mazemage.common.io.documents import assigned_text
from mazemage.common.shell import command_line
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec


def checked_mapping(given: Mapping[str, Any] | None, name: str) -> dict[str, Any]:
    """Refuse an argument that should map keys to values, and does not."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"{name} must be a dict of keys and values, not {quoted(given)}.")
    return dict(given or {})


def game_config_with(game: str, changes: Mapping[str, Any], base: Mapping[str, Any]) -> GameConfig:
    """Apply changes to a game's defaults, or to a trained bot's own options."""
    # An option may also be written as in a config.
    named = {plain_name(key).removeprefix("options."): value for key, value in changes.items()}
    return GameConfig(game, game_spec(game).options.check(base).changed(named))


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
