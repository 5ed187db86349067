"""Games on the disk: a folder of ordinary records, one a game."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from mazemage.common.errors import InputError
from mazemage.common.io.disk import expanded, read_bytes, writing
from mazemage.common.io.documents import Source, parse_json
from mazemage.common.io.schema import Schema
from mazemage.envs.core.records import MAX_RECORD_BYTES, Record
from mazemage.envs.core.spec import game_spec
from mazemage.play.record_file import RecordFile
from mazemage.play.web.forms import memory_mode_in, seats_in
from mazemage.play.web.options_form import document_names
from mazemage.play.web.refusals import Code, RefusalError, refusing

_ID = re.compile("[0-9a-f]{16}")


class Summary(Schema):
    """What the list of games shows, kept in the record so that listing replays nothing."""

    is_replay: bool = False
    over: bool = False
    turn: int = 0


def _rules_in(record: dict[str, Any]) -> dict[str, Any]:
    """Give a record's options with its files by name alone, since a maze's walls are hidden."""
    options, documents = record.get("options") or {}, {}
    # A game from a plugin that is not loaded now is still listed.
    with suppress(InputError):
        documents = document_names(game_spec(str(record.get("game"))), options)
    return {
        "options": {name: value for name, value in options.items() if not isinstance(value, dict)},
        "documents": documents,
        "memory": memory_mode_in(record["notes"]),
    }


class GameFolder:
    """`games` in the user's data folder or in MAZEMAGE_DATA. Only `delete` drops a game."""

    def __init__(self) -> None:
        home = os.environ.get("MAZEMAGE_DATA") or user_data_path("mazemage")
        self.path = expanded(home) / "games"
        self.unplayable: dict[str, RecordFile] = {}
        """The games whose damage showed only when they were opened: listing replays nothing."""

    def new_file(self) -> RecordFile:
        """Give the file for a new game. Its name is the id, which says nothing of the game."""
        return RecordFile(self.path / f"{secrets.token_hex(8)}.json")

    def path_of(self, id: str) -> Path:
        """Find a stored game."""
        if not (_ID.fullmatch(id) and (path := self.path / f"{id}.json").exists()):
            cause = "there is no such game. It may have been deleted."
            raise RefusalError(Code.NO_SUCH_GAME, cause)
        return path

    def read(self, id: str) -> tuple[dict[str, Any], Summary]:
        """Read a game."""
        path = self.path_of(id)
        try:
            record = parse_json(read_bytes(path, MAX_RECORD_BYTES), Source())
            Record.check(record)
            return record, Summary.check(record["notes"]["summary"])
        except (InputError, KeyError, TypeError):
            raise RefusalError(Code.DAMAGED_GAME, f"{path}: the file is damaged.") from None

    def delete(self, id: str) -> None:
        """Remove a game."""
        with refusing(Code.CANNOT_WRITE), writing(self.path):
            self.path_of(id).unlink(missing_ok=True)

    def _summary(self, id: str) -> dict[str, Any]:
        saved = self.path_of(id).stat().st_mtime
        damaged = id in self.unplayable and self.unplayable[id].is_current()
        try:
            record, summary = self.read(id)
        except InputError:
            record, summary, damaged = {"notes": {}}, Summary(), True
        seats = [seat.model_dump() for seat in seats_in(record["notes"])]
        known = {"id": id, "game": record.get("game"), "saved": saved, "damaged": damaged}
        return known | summary.model_dump() | {"seats": seats} | _rules_in(record)

    def summaries(self) -> list[dict[str, Any]]:
        """Describe the games, the latest first."""
        games = []
        for path in self.path.glob("*.json"):
            with suppress(RefusalError, FileNotFoundError):
                games.append(self._summary(path.stem))
        return sorted(games, key=lambda each: -each["saved"])
