"""Game records: reading them, and playing them again."""

import json
from collections.abc import Mapping
from typing import Any

from mazemage.envs.core.game import Game
from mazemage.envs.core.spec import Setting, game_spec
from mazemage.envs.files.disk import PathLike, write_file
from mazemage.envs.files.documents import Source, read_document
from mazemage.envs.files.errors import InputError
from mazemage.envs.files.schema import FORMAT, Format, Schema, Seed

MAX_RECORD_BYTES = 16 * 2**20


class Record(Schema):
    """A game as `Game.record` gives it."""

    format: Format = FORMAT
    game: str
    seed: Seed
    options: dict[str, Any] = {}
    setup: dict[str, Any] = {}
    rolls: list[int] = []
    staged_rolls: list[int] = []
    """Rolls that were staged and are still to come."""
    actions: list[int] = []
    notes: dict[str, Any] = {}
    """Anything else, such as who played. The engine does not read it."""


def read_record(record: Mapping[str, Any] | PathLike) -> tuple[Record, Source]:
    """Check a record, given as data or by path."""
    if isinstance(record, str) or hasattr(record, "__fspath__"):
        data, source = read_document(record, MAX_RECORD_BYTES)  # type: ignore[arg-type]
    else:
        data, source = record, Source("record")
    return Record.check(data, source), source


def replay(record: Mapping[str, Any] | PathLike, moves: int | None = None) -> Game:
    """Play a record again, to its end or for its first `moves` actions."""
    stored, source = read_record(record)
    try:
        options = game_spec(stored.game).options.check(stored.options, files=False)
        setting = Setting(stored.game, options, stored.setup)
        game = Game(setting, stored.seed, stored.rolls + stored.staged_rolls)
    except InputError as error:
        raise source.error((), str(error)) from None
    for number, action in enumerate(stored.actions[:moves]):
        try:
            game.play(action)
        except InputError as error:
            cause = f"move {number + 1} does not fit the game: {error}"
            raise source.error(("actions", number), cause) from None
    return game


def write_record(path: PathLike, record: Mapping[str, Any]) -> None:
    """Store a record as JSON, a key to a line."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    write_file(path, "{\n" + ",\n".join(lines) + "\n}\n")
