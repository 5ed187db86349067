"""The form for a new game, worked out from the game's own options; and its answer, read back."""

from collections.abc import Iterator
from typing import Any

from mazemage.common.errors import InputError, known_name
from mazemage.common.io.documents import Source, parse
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.options import Options
from mazemage.envs.core.spec import GameSpec, game_spec
from mazemage.play.web.forms import NewGame
from mazemage.play.web.games import presented_games, presenter


def _fields(spec: GameSpec) -> Iterator[dict[str, Any]]:
    for name, schema in spec.options.model_json_schema()["properties"].items():
        field = {"name": name, "default": schema.get("default"), "help": schema.get("description")}
        if "enum" in schema:
            yield field | {"kind": "choice", "choices": schema["enum"]}
        elif schema.get("type") == "array":
            yield field | {"kind": "seat", "choices": schema["items"]["enum"]}
        elif schema.get("type") == "integer":
            yield field | {"kind": "number", "min": schema["minimum"], "max": schema.get("maximum")}
        else:
            yield field | {"kind": "switch" if schema.get("type") == "boolean" else "document"}


def _documents(options: Options) -> dict[str, dict[str, Any]]:
    return {name: value for name, value in options.in_full().items() if isinstance(value, dict)}


def form_for(game: str, given: GameConfig | None) -> dict[str, Any]:
    """Describe a game's options, and those given on the command line. Files go by name alone."""
    spec = game_spec(game)
    form = {"name": game, "fields": list(_fields(spec)), "presets": presenter(game).presets}
    if given is None or given.spec is not spec:
        return form
    names = {key: str(value.get("name")) for key, value in _documents(given.options).items()}
    brief = {key: value for key, value in given.options.in_brief().items() if key not in names}
    return form | {"given": {"options": brief, "documents": names}}


def setting_for(wish: NewGame, given: GameConfig | None) -> GameConfig:
    """Check the options that a request asks for. None of them may name a file."""
    spec = game_spec(known_name(wish.game, presented_games(), "game"))
    at_hand = _documents(given.options) if given and given.spec is spec else {}
    chosen = {"players": len(wish.seats)} | wish.options
    for key, text in wish.documents.items():
        name = known_name(key, spec.options.model_fields, "option")
        if isinstance(text, str):
            chosen[name] = parse(text, Source(name))
        elif text is True and name in at_hand:
            chosen[name] = at_hand[name]
        else:
            raise InputError(f'"{name}" needs the text of a file.')
    return GameConfig(spec.name, spec.options.check(chosen, Source("options"), files=False))
