"""What a request may say, and how it is refused."""

from collections.abc import Mapping
from http import HTTPStatus
from itertools import zip_longest
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from mazemage.common.errors import FaultError, InputError
from mazemage.common.io.schema import Schema, Seed
from mazemage.envs.engine.state import MAX_SEATS

MAX_NAME = 40


class RefusalError(InputError):
    """Bad input with a status of its own. Any other `InputError` is a 400."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def _printable(text: str) -> str:
    if not text.isprintable():
        raise FaultError("a name cannot hold control characters.")
    return text


Count = Annotated[int, Field(ge=0, le=10**9)]


class Seat(Schema):
    """Who sits in one seat."""

    name: Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_printable)] = ""
    bot: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    """One of the bots on offer, or None for a person."""


class Seating(Schema):
    """Who plays."""

    seats: list[Seat] = Field(min_length=1, max_length=MAX_SEATS)


def notes_on(seats: list[Seat]) -> dict[str, Any]:
    """Say who plays, for a record's `notes`. The terminal reads and writes the same."""
    return {"seats": [seat.bot for seat in seats], "names": [seat.name for seat in seats]}


def seats_in(notes: Mapping[str, Any]) -> list[Seat]:
    """Read who plays from a record's `notes`, which may say anything. If unclear, nobody."""
    try:
        pairs = zip_longest(notes["seats"], notes.get("names", ()))
        return Seating.check({"seats": [{"bot": bot, "name": name} for bot, name in pairs]}).seats
    except (KeyError, TypeError, InputError):
        return []


class NewGame(Seating):
    """A game to deal. The seats set the number of players."""

    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    documents: dict[str, Any] = Field(default_factory=dict)
    """Options that are files: a file's text, or true for the one given on the command line."""
    seed: Seed | None = None


class TakeOver(Seating):
    """A new game that starts from a position of another."""

    moves: Count


class Move(Schema):
    """A person's move."""

    moves: Count
    """How many moves the page has seen, which tells a stale or repeated move from a new one."""
    action: int


class BotsTurn(Schema):
    """A request to let the bots move."""

    moves: Count
    single: bool = False
    """Whether to stop after one move."""
