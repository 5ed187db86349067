"""Why a request is refused: an English message for programs, and a code that the page words."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto
from http import HTTPStatus
from typing import Any

from mazemage.common.errors import Fault, InputError, printable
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
    FILE_BAD_SIZE = auto()
    FILE_BAD_WALL = auto()
    FILE_WALL_TWICE = auto()
    FILE_WALLED_OFF = auto()
    FILE_BAD_SIGN = auto()
    FILE_BAD_MOVE = auto()
    FILE_BAD_VALUE = auto()
    FILE_NOT_UTF8 = auto()
    FILE_KEY_TWICE = auto()
    FILE_TOO_COMPLEX = auto()
    FILE_NOT_PAIRS = auto()
    FILE_NOT_A_LIST = auto()
    FILE_NOT_A_NUMBER = auto()
    FILE_NOT_TEXT = auto()
    FILE_NUMBER_TOO_SMALL = auto()
    FILE_NUMBER_TOO_LARGE = auto()
    FILE_TOO_FEW = auto()
    FILE_TOO_MANY = auto()
    FILE_UNEVEN_ROWS = auto()
    FILE_ENTRY_ROW = auto()
    FILE_COLUMN_COUNT = auto()
    FILE_WALL_ROW = auto()
    FILE_ROW_TWICE = auto()
    FILE_NO_OPENING = auto()
    FILE_NO_COLUMNS = auto()
    FILE_ONE_ROW = auto()
    FILE_TRACK_NAME = auto()
    FILE_NO_MAIN = auto()
    FILE_MANY_CELLS = auto()
    FILE_BAD_THEN = auto()
    FILE_SIGN_FORM = auto()
    FILE_SIGN_AMOUNT = auto()
    FILE_LINE_END = auto()
    FILE_LINE_LENGTH = auto()
    FILE_MANY_TUNNELS = auto()
    FILE_STRAY_TUNNEL = auto()
    FILE_NO_MAIN_TUNNEL = auto()
    FILE_NO_BLACK_SQUARE = auto()
    FILE_NO_EXIT = auto()
    FILE_NO_DIAMOND = auto()
    FILE_NO_PROTECT = auto()
    FILE_NO_POWER = auto()
    FILE_TRAP = auto()
    FILE_ENDLESS_LINE = auto()
    FILE_ENDLESS_ROLLS = auto()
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
_FILE_CODES = {code.removeprefix("file_"): code for code in Code if code.startswith("file_")} | {
    "missing": Code.FILE_MISSING_KEY,
    **dict.fromkeys(("model_type", "dict_type"), Code.FILE_NOT_PAIRS),
    "list_type": Code.FILE_NOT_A_LIST,
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), Code.FILE_NOT_A_NUMBER),
    "string_type": Code.FILE_NOT_TEXT,
    "greater_than_equal": Code.FILE_NUMBER_TOO_SMALL,
    "less_than_equal": Code.FILE_NUMBER_TOO_LARGE,
    "too_short": Code.FILE_TOO_FEW,
    **dict.fromkeys(("too_long", "string_too_long"), Code.FILE_TOO_MANY),
}
"""By a fault's kind: our checks name theirs after the code, and the rest are pydantic's."""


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


def _file_code(fault: Fault, otherwise: Code) -> tuple[Code, dict[str, Any]]:
    match fault.kind, fault.place:
        case "value_error", ("format",):
            return Code.FILE_TOO_NEW, {}
        case _, ("actions", int(index)):
            return Code.FILE_BAD_MOVE, {"move": index + 1}
        case "value_error", ("walls", int(), *_):
            return Code.FILE_BAD_WALL, {}
        case _:
            return _FILE_CODES.get(fault.kind, otherwise), {}


def file_refusal(
    error: InputError, document: str, game: str | None = None, otherwise: Code = Code.FILE_BAD_VALUE
) -> RefusalError:
    """Describe a fault in an uploaded file. `document` is its option's name, or `record`."""
    fault = error.fault or Fault(document, str(error))
    code, values = _file_code(fault, otherwise)
    key = next((printable(part) for part in fault.place[::-1] if isinstance(part, str)), document)
    where = {"document": document, "game": game, "line": fault.line, "key": key}
    return RefusalError(code, str(error), cause=fault.cause, limit=fault.limit, **where, **values)


def parse_upload(content: bytes | str, source: Source, game: str | None = None) -> Any:
    """Parse an uploaded file, and note in `source` the line of each value."""
    try:
        data = parse(content, source)
    except InputError as error:
        raise file_refusal(error, source.name, game, Code.FILE_SYNTAX) from None
    if data is None:
        message = f"{source.name}: the file is empty."
        raise RefusalError(Code.FILE_EMPTY, message, document=source.name, game=game, line=None)
    return data
