"""A game's options, as a call or `--set` changes them."""

from collections.abc import Mapping
from typing import Any

from mazemage.common.errors import InputError, plain_name, quoted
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
