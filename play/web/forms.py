"""What a request may say, and what a record's notes say of the players."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby, zip_longest
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Base64Bytes, Field

from mazemage.common.errors import FaultError, InputError
from mazemage.common.io.schema import MAX_SEED, Schema, Seed
from mazemage.envs.engine.state import MAX_SEATS
from mazemage.play.web.refusals import Code, RefusalError

MAX_NAME = 40
SEATING_NOTES = {"seats", "names", "earlier_seats"}
_CONTROL_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
# These would turn round the text that follows a name.
_DIRECTION_OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def _checked_name(name: str) -> str:
    # Not `str.isprintable`: it refuses no-break spaces, and joined or recent emoji.
    for char in name:
        if (
            unicodedata.category(char) in _CONTROL_CATEGORIES
            or unicodedata.bidirectional(char) in _DIRECTION_OVERRIDES
        ):
            raise FaultError("a name cannot hold control characters.")
    return name


Count = Annotated[int, Field(ge=0, le=10**9)]


class Form(Schema):
    """A request's body."""

    @classmethod
    def from_request(cls, data: Any) -> Self:
        """Check a body. A fault in what a player types is refused with a code of its own."""
        try:
            return cls.check(data)
        except InputError as error:
            values: dict[str, Any]
            match error.fault and (error.fault.kind, *error.fault.place):
                case ("string_too_long", "seats", int(seat), "name"):
                    code, values = Code.NAME_TOO_LONG, {"player": seat + 1, "max": MAX_NAME}
                case ("value_error" | "string_unicode", "seats", int(seat), "name"):
                    code, values = Code.NAME_CONTROL_CHARACTER, {"player": seat + 1}
                case (_, "seed"):
                    # As text, since a JavaScript number would round it.
                    values = {"field": "seed", "min": 0, "max": str(MAX_SEED)}
                    code = Code.OUT_OF_RANGE
                case _:
                    raise
            raise RefusalError(code, str(error), **values) from None


class Seat(Schema):
    """Who sits in one seat."""

    name: Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_checked_name)] = ""
    bot: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    """The name of an agent on offer, or None for a person."""


class Seating(Form):
    """Who plays."""

    seats: list[Seat] = Field(min_length=1, max_length=MAX_SEATS)


def notes_on(seats: list[Seat], *, memory: bool = False) -> dict[str, Any]:
    """Say who plays, for a record's `notes`. The terminal reads and writes the same."""
    notes = {"seats": [seat.bot for seat in seats], "names": [seat.name for seat in seats]}
    return notes | ({"memory": True} if memory else {})


def seats_in(notes: Mapping[str, Any]) -> list[Seat]:
    """Read who plays from a record's `notes`, which may say anything. If unclear, nobody."""
    try:
        pairs = zip_longest(notes["seats"], notes.get("names", ()))
        return Seating.check({"seats": [{"bot": bot, "name": name} for bot, name in pairs]}).seats
    except (KeyError, TypeError, InputError):
        return []


def seats_by_move(notes: Mapping[str, Any], moves: int) -> list[list[Seat]]:
    """Read who held the seats at each of a game's first moves."""
    held: list[list[Seat]] = []
    with suppress(KeyError, TypeError):
        for earlier in notes["earlier_seats"]:
            held += [seats_in(earlier)] * (min(earlier["until"], moves) - len(held))
    return held + [seats_in(notes)] * (moves - len(held))


def reseated(notes: Mapping[str, Any], seating: Mapping[str, Any], moves: int) -> dict[str, Any]:
    """Give the notes of a game that goes on after so many moves, with the seats in `seating`."""
    earlier, until = [], 0
    for seats, run in groupby(seats_by_move(notes, moves)):
        until += len(list(run))
        if until < moves or seats != seats_in(seating):
            earlier.append({"until": until} | notes_on(seats))
    kept = {key: value for key, value in notes.items() if key != "earlier_seats"}
    return {**kept, **seating} | ({"earlier_seats": earlier} if earlier else {})


def memory_mode_in(notes: Mapping[str, Any]) -> bool:
    """Tell from a record's `notes` whether its game is in memory mode."""
    return notes.get("memory") is True


class Upload(Schema):
    """A file's bytes."""

    base64: Base64Bytes


class NewGame(Seating):
    """A game to start. The seats set the number of players."""

    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    documents: dict[str, Any] = Field(default_factory=dict)
    """Options that are files: text, an `Upload`, or true for the one on the command line."""
    seed: Seed | None = None
    memory: bool = False
    """Whether the players must remember what has been found, as at a real board."""


class TakeOver(Seating):
    """A new game that starts from a position of another."""

    moves: Count


class Move(Form):
    """A person's move."""

    moves: Count
    """How many moves the page has seen, which tells a stale or repeated move from a new one."""
    action: int | list[int]
    """One action, or all those of a way."""


class BotsTurn(Form):
    """A request to let the bots move."""

    moves: Count
    single: bool = False
    """Whether to stop after one move."""
