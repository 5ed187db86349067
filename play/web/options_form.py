"""The form for a new game, worked out from the game's own options; and its answer, read back."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from mazemage.common.errors import InputError, known_name
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import Schema
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import GameSpec, game_spec
from mazemage.play.web.forms import NewGame, Upload
from mazemage.play.web.games import presented_games, presenter
from mazemage.play.web.refusals import Code, RefusalError, file_refusal, parse_upload

_LARGEST_TRIED = 1_000_000


def _largest_allowed(spec: GameSpec, name: str, least: int, others: Mapping[str, Any]) -> int:
    """Find a limit that depends on other options by asking them, since they hold the rule."""

    def is_refused(value: int) -> bool:
        try:
            spec.options.check({**others, name: value})
        except InputError:
            return True
        return False

    return least - 1 + bisect(range(least, _LARGEST_TRIED + 1), False, key=is_refused)


def fields_of(spec: GameSpec, board: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Describe each option, with its limits on the board that `board`'s options give."""
    schemas = spec.options.model_json_schema()["properties"]
    counts = range(schemas["players"]["minimum"], schemas["players"]["maximum"] + 1)
    for name, schema in schemas.items():
        field = {"name": name, "default": schema.get("default"), "help": schema.get("description")}
        if "enum" in schema:
            yield field | {"kind": "choice", "choices": schema["enum"]}
        elif schema.get("type") == "array":
            yield field | {"kind": "seat", "choices": schema["items"]["enum"]}
        elif schema.get("type") == "integer":
            least, most = schema["minimum"], schema.get("maximum")
            if most is None:
                field["max_by_players"] = {
                    n: _largest_allowed(spec, name, least, {**board, "players": n}) for n in counts
                }
            yield field | {"kind": "number", "min": least, "max": most}
        else:
            yield field | {"kind": "switch" if schema.get("type") == "boolean" else "document"}


def _document_schema(spec: GameSpec, name: str) -> type[Schema] | None:
    """Give the schema of an option that is a file, such as a board."""
    annotation = spec.options.model_fields[name].annotation
    kinds = (annotation, *get_args(annotation))
    return next(
        (kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Schema)), None
    )


def _documents(options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    return {name: value for name, value in options.items() if isinstance(value, dict)}


def document_names(spec: GameSpec, options: Mapping[str, Any]) -> dict[str, str | None]:
    """Give the name that each of a user's files gives itself, or None for one that gives none."""
    names = {}
    for key, document in _documents(options).items():
        if key in spec.options.model_fields and (schema := _document_schema(spec, key)):
            name = document.get("name")
            names[key] = None if name == schema.model_fields["name"].default else name
    return names


def form_for(game: str, given: GameConfig | None) -> dict[str, Any]:
    """Describe a game's options, and those given on the command line. Files go by name alone."""
    spec = game_spec(game)
    form = {
        "name": game,
        "fields": list(fields_of(spec, {})),
        "presets": presenter(game).presets,
        "presets_by_size": presenter(game).presets_by_size,
        "has_memory_mode": presenter(game).memory_mode is not None,
    }
    if given is None or given.spec.name != spec.name:
        return form
    documents = _documents(given.options.in_full())
    names = {key: str(document.get("name")) for key, document in documents.items()}
    brief = {key: value for key, value in given.options.in_brief().items() if key not in names}
    return form | {"given": {"options": brief, "documents": names}}


def _read_document(spec: GameSpec, name: str, content: str | bytes) -> Any:
    source = Source(name)
    data = parse_upload(content, source, spec.name)
    if not (schema := _document_schema(spec, name)):
        return data
    try:
        # Checked apart from the other options, so that a fault is given with its line.
        return schema.check(data, source, files=False)
    except InputError as error:
        raise file_refusal(error, name, spec.name) from None


def _option_refusal(
    error: InputError, spec: GameSpec, request: NewGame, chosen: Mapping[str, Any]
) -> InputError:
    if error.fault is None:
        return error
    name = error.fault.place[0] if error.fault.place else None
    for document in (error.fault.source, name):
        if document in request.documents:
            return file_refusal(error, str(document), spec.name)
    board = {key: chosen[key] for key in chosen.keys() & {"size", *request.documents} - {name}}
    field = next((each for each in fields_of(spec, board) if each["name"] == name), None)
    if field is None:
        return error
    values = {"game": spec.name, "field": name}
    most = field.get("max") or field.get("max_by_players", {}).get(len(request.seats))
    if most is None or (name == "size" and error.fault.kind != "bad_size"):
        return RefusalError(Code.BAD_OPTION, str(error), **values)
    return RefusalError(Code.OUT_OF_RANGE, str(error), min=field["min"], max=most, **values)


def game_config_for(request: NewGame, given: GameConfig | None) -> GameConfig:
    """Check the options that a request asks for. None of them may name a file."""
    spec = game_spec(known_name(request.game, presented_games(), "game"))
    at_hand = _documents(given.options.in_full()) if given and given.spec.name == spec.name else {}
    chosen = {"players": len(request.seats)} | request.options
    for key, text in request.documents.items():
        name = known_name(key, spec.options.model_fields, "option")
        if isinstance(text, str):
            chosen[name] = _read_document(spec, name, text)
        elif isinstance(text, dict):
            chosen[name] = _read_document(spec, name, Upload.check(text).base64)
        elif text is True and name in at_hand:
            chosen[name] = at_hand[name]
        else:
            raise InputError(f'"{name}" needs the text of a file.')
    try:
        options = spec.options.check(chosen, Source("options"), files=False)
    except InputError as error:
        raise _option_refusal(error, spec, request, chosen) from None
    return GameConfig(spec.name, options)
