"""Game records: reading them, and playing them again."""

import json
import os
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from mazemage.common.errors import InputError, whole_number
from mazemage.common.io.disk import PathLike, write_file
from mazemage.common.io.documents import Source, read_document
from mazemage.common.io.schema import FORMAT, Format, Schema, Seed, Unchecked
from mazemage.envs.core.game import Game
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec

MAX_RECORD_BYTES = 64 * 2**20
"""Room for a game of the largest `max_turns`."""
Numbers = Annotated[list[int], Field(fail_fast=True)]


class Record(Schema):
    """A game as `Game.record` gives it."""

    format: Format = FORMAT
    game: str
    seed: Seed
    options: dict[str, Unchecked] = Field(default_factory=dict)
    setup: dict[str, Unchecked] = Field(default_factory=dict)
    rolls: Numbers = Field(default_factory=list)
    staged_rolls: Numbers = Field(default_factory=list)
    """Rolls that were fixed in advance and are still to come."""
    actions: Numbers = Field(default_factory=list)
    notes: dict[str, Any] = Field(default_factory=dict)
    """Anything else, such as who played. The engine does not read it."""


def read_record(record: Mapping[str, Any] | PathLike) -> tuple[Record, Source]:
    """Check a record, given as data or by path."""
    if isinstance(record, str | os.PathLike):
        data, source = read_document(record, MAX_RECORD_BYTES)
    else:
        data, source = record, Source("record")
    return Record.check(data, source), source


def _start(stored: Record, source: Source) -> Game:
    with source.blaming("game"):
        spec = game_spec(stored.game)
    options = spec.options.check(stored.options, source.under("options"), files=False)
    setup = spec.for_options(options).setup.check(stored.setup, source.under("setup"))
    with source.blaming("setup"):
        game_config = GameConfig(spec.name, options, setup)
    with source.blaming("rolls"):
        return Game(game_config, stored.seed, stored.rolls + stored.staged_rolls)


def replay(record: Mapping[str, Any] | PathLike, moves: int | None = None) -> Game:
    """Play a record again, to its end or for its first `moves` actions."""
    stored, source = read_record(record)
    if moves is not None:
        moves = whole_number(moves, "moves", 0, MAX_RECORD_BYTES)
    game = _start(stored, source)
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
