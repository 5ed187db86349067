"""Games on the disk: a folder of ordinary records, one a game."""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from mazemage.common.errors import InputError
from mazemage.common.io.disk import read_bytes, writing
from mazemage.common.io.schema import Schema
from mazemage.envs.core.records import MAX_RECORD_BYTES, write_record
from mazemage.envs.core.spec import game_spec
from mazemage.play.web.forms import memory_mode_in, seats_in
from mazemage.play.web.options_form import document_names
from mazemage.play.web.refusals import Code, RefusalError, refusing

MAX_GAMES = 200
_ID = re.compile("[0-9a-f]{16}")


class Summary(Schema):
    """What the list of games shows, kept in the record so that listing replays nothing."""

    is_replay: bool = False
    over: bool = False
    turn: int = 0


def new_id() -> str:
    """Draw an id, which says nothing of its game."""
    return secrets.token_hex(8)


def _no_such_game() -> RefusalError:
    return RefusalError(Code.NO_SUCH_GAME, "there is no such game. It may have been deleted.")


def _rules_in(record: dict[str, Any]) -> dict[str, Any]:
    """Give a record's options with its files by name alone, since a maze's walls are hidden."""
    options = given if isinstance(given := record.get("options"), dict) else {}
    documents = {}
    # A game from a plugin that is not loaded now is still listed.
    with suppress(InputError):
        documents = document_names(game_spec(str(record.get("game"))), options)
    return {
        "options": {name: value for name, value in options.items() if not isinstance(value, dict)},
        "documents": documents,
        "memory": memory_mode_in(record["notes"]),
    }


class GameFolder:
    """The folder `games` in the user's data folder, or in MAZEMAGE_DATA."""

    def __init__(self) -> None:
        home = os.environ.get("MAZEMAGE_DATA") or user_data_path("mazemage")
        self.path = Path(home).expanduser() / "games"

    def _file(self, id: str) -> Path:
        if not _ID.fullmatch(id):
            raise _no_such_game()
        return self.path / f"{id}.json"

    def _ids(self) -> list[str]:
        return [file.stem for file in self.path.glob("*.json") if _ID.fullmatch(file.stem)]

    def version(self, id: str) -> tuple[int, int]:
        """Give something that changes whenever the game is written."""
        try:
            status = self._file(id).stat()
        except OSError:
            raise _no_such_game() from None
        return status.st_mtime_ns, status.st_size

    def read(self, id: str) -> tuple[dict[str, Any], Summary]:
        """Read a game."""
        try:
            record = json.loads(read_bytes(self._file(id), MAX_RECORD_BYTES))
            return record, Summary.check(record["notes"]["summary"])
        except (ValueError, KeyError, TypeError):
            cause = f"{self._file(id)}: the file is damaged. Delete it."
            raise RefusalError(Code.DAMAGED_GAME, cause) from None

    def write(self, id: str, record: dict[str, Any]) -> None:
        """Store a game."""
        with refusing(Code.CANNOT_WRITE):
            write_record(self._file(id), record)

    def delete(self, id: str) -> None:
        """Remove a game."""
        self.version(id)
        with refusing(Code.CANNOT_WRITE), writing(self.path):
            self._file(id).unlink(missing_ok=True)

    def _summaries(self) -> Iterator[dict[str, Any]]:
        for id in self._ids():
            with suppress(InputError):
                record, summary = self.read(id)
                known = {"id": id, "game": record.get("game"), "saved": self.version(id)[0] / 1e9}
                seats = [seat.model_dump() for seat in seats_in(record["notes"])]
                yield known | summary.model_dump() | {"seats": seats} | _rules_in(record)

    def summaries(self) -> list[dict[str, Any]]:
        """Describe the games, the latest first."""
        return sorted(self._summaries(), key=lambda each: -each["saved"])

    def make_room(self) -> None:
        """At the limit, drop the oldest game that is over or only a replay, but never another."""
        if len(self._ids()) < MAX_GAMES or len(games := self.summaries()) < MAX_GAMES:
            return
        spare = [game["id"] for game in games if game["over"] or game["is_replay"]]
        if not spare:
            cause = f"{MAX_GAMES} unfinished games are stored, which is the limit. Delete one."
            raise RefusalError(Code.TOO_MANY_GAMES, cause, max=MAX_GAMES)
        self.delete(spare[-1])
