"""Why a request is refused: an English message for programs, and a code that the page words."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto
from http import HTTPStatus
from typing import Any

from mazemage.common.errors import Fault, InputError
from mazemage.common.io.documents import Source, parse


class Code(StrEnum):
    """Each has a phrase `refusal.CODE` in `static/shared/refusal-words.js`."""

    BAD_REQUEST = auto()
    FOREIGN_REQUEST = auto()
    TOO_LARGE = auto()
    OUT_OF_RANGE = auto()
    BAD_OPTION = auto()
    NAME_TOO_LONG = auto()
    NAME_CONTROL_CHARACTER = auto()
    BOT_NOT_OFFERED = auto()
    BOT_CANNOT_PLAY = auto()
    BOT_FAILED = auto()
    FILE_EMPTY = auto()
    FILE_SYNTAX = auto()
    FILE_UNKNOWN_KEY = auto()
    FILE_MISSING_KEY = auto()
    FILE_TOO_NEW = auto()
    FILE_BAD_WALL = auto()
    FILE_BAD_SIGN = auto()
    FILE_BAD_MOVE = auto()
    FILE_BAD_VALUE = auto()
    RECORD_TOO_LONG = auto()
    NO_SUCH_GAME = auto()
    NO_SUCH_POSITION = auto()
    DAMAGED_GAME = auto()
    CANNOT_WRITE = auto()
    STALE_MOVE = auto()
    ILLEGAL_MOVE = auto()
    BOTS_TURN = auto()
    PERSONS_TURN = auto()
    IS_REPLAY = auto()
    GAME_OVER = auto()
    GAME_RUNNING = auto()
    MEMORY_MODE = auto()
    UNFAIR_COACH = auto()
    CANNOT_ANALYSE = auto()


_STATUSES = {
    Code.FOREIGN_REQUEST: HTTPStatus.FORBIDDEN,
    Code.NO_SUCH_GAME: HTTPStatus.NOT_FOUND,
    Code.NO_SUCH_POSITION: HTTPStatus.NOT_FOUND,
    Code.STALE_MOVE: HTTPStatus.CONFLICT,
    Code.BOTS_TURN: HTTPStatus.CONFLICT,
    Code.PERSONS_TURN: HTTPStatus.CONFLICT,
    Code.IS_REPLAY: HTTPStatus.CONFLICT,
    Code.GAME_RUNNING: HTTPStatus.CONFLICT,
    Code.MEMORY_MODE: HTTPStatus.CONFLICT,
    Code.TOO_LARGE: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    Code.CANNOT_WRITE: HTTPStatus.INSUFFICIENT_STORAGE,
}


class RefusalError(InputError):
    """Bad input with a code, and the values that its phrase needs."""

    def __init__(self, code: Code, message: str, /, **values: Any) -> None:
        super().__init__(message)
        self.code, self.values = code, values
        self.status = _STATUSES.get(code, HTTPStatus.BAD_REQUEST)


@contextmanager
def refusing(code: Code, **values: Any) -> Iterator[None]:
    """Give a code to any bad input that has none yet."""
    try:
        yield
    except RefusalError:
        raise
    except InputError as error:
        raise RefusalError(code, str(error), **values) from None


def _file_code(fault: Fault) -> tuple[Code, dict[str, Any]]:
    match fault.kind, fault.place:
        case "unknown_key", _:
            return Code.FILE_UNKNOWN_KEY, {}
        case "missing", (*_, key):
            return Code.FILE_MISSING_KEY, {"key": key}
        case "value_error", ("format",):
            return Code.FILE_TOO_NEW, {}
        case _, ("actions", int(index)):
            return Code.FILE_BAD_MOVE, {"move": index + 1}
        case _, ("walls", int(), *_):
            return Code.FILE_BAD_WALL, {}
        case "value_error", ("tracks", _, "cells", int()):
            return Code.FILE_BAD_SIGN, {}
        case _:
            return Code.FILE_BAD_VALUE, {}


def file_refusal(
    error: InputError, document: str, game: str | None = None, code: Code | None = None
) -> RefusalError:
    """Describe a fault in an uploaded file. `document` is its option's name, or `record`."""
    fault = error.fault or Fault(document, str(error))
    code, values = (code, {}) if code else _file_code(fault)
    where = {"document": document, "game": game, "line": fault.line}
    return RefusalError(code, str(error), cause=fault.cause, **where, **values)


def parse_upload(content: bytes | str, source: Source, game: str | None = None) -> Any:
    """Parse an uploaded file, and note in `source` the line of each value."""
    if isinstance(content, str):
        # A browser puts U+FFFD for bytes that are not UTF-8. The parser refuses a null alike.
        content = content.replace("\ufffd", "\0")
    try:
        data = parse(content, source)
    except InputError as error:
        raise file_refusal(error, source.name, game, Code.FILE_SYNTAX) from None
    if data is None:
        message = f"{source.name}: the file is empty."
        raise RefusalError(Code.FILE_EMPTY, message, document=source.name, game=game, line=None)
    return data
