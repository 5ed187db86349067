"""Games on the disk: a folder of ordinary records, one a game."""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from mazemage.common.errors import InputError
from mazemage.common.io.disk import read_bytes, writing
from mazemage.common.io.schema import Schema
from mazemage.envs.core.records import MAX_RECORD_BYTES, write_record
from mazemage.play.web.forms import RefusalError, seats_in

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
    return RefusalError(HTTPStatus.NOT_FOUND, "there is no such game. It may have been deleted.")


class Store:
    """The folder `games` in the user's data folder, or in MAZEMAGE_DATA."""

    def __init__(self) -> None:
        home = os.environ.get("MAZEMAGE_DATA") or user_data_path("mazemage")
        self.folder = Path(home).expanduser() / "games"

    def _path(self, id: str) -> Path:
        if not _ID.fullmatch(id):
            raise _no_such_game()
        return self.folder / f"{id}.json"

    def _ids(self) -> list[str]:
        return [path.stem for path in self.folder.glob("*.json") if _ID.fullmatch(path.stem)]

    def version(self, id: str) -> tuple[int, int]:
        """Give something that changes whenever the game is written."""
        try:
            status = self._path(id).stat()
        except OSError:
            raise _no_such_game() from None
        return status.st_mtime_ns, status.st_size

    def read(self, id: str) -> tuple[dict[str, Any], Summary]:
        """Read a game."""
        try:
            record = json.loads(read_bytes(self._path(id), MAX_RECORD_BYTES))
            return record, Summary.check(record["notes"]["summary"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._path(id)}: the file is damaged. Delete it.") from None

    def write(self, id: str, record: dict[str, Any]) -> None:
        """Store a game."""
        try:
            write_record(self._path(id), record)
        except InputError as error:
            raise RefusalError(HTTPStatus.INSUFFICIENT_STORAGE, str(error)) from None

    def delete(self, id: str) -> None:
        """Remove a game."""
        self.version(id)
        with writing(self.folder):
            self._path(id).unlink(missing_ok=True)

    def _summaries(self) -> Iterator[dict[str, Any]]:
        for id in self._ids():
            with suppress(InputError):
                record, summary = self.read(id)
                known = {"id": id, "game": record.get("game"), "saved": self.version(id)[0] / 1e9}
                seats = [seat.model_dump() for seat in seats_in(record["notes"])]
                yield known | summary.model_dump() | {"seats": seats}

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
            raise RefusalError(HTTPStatus.CONFLICT, cause)
        self.delete(spare[-1])
