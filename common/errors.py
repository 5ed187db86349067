"""The error that bad input raises, and the words that go into it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from unicodedata import normalize

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value in a document."""
_LONGEST_NAME = 1000


@dataclass(frozen=True)
class Fault:
    """What is wrong in a document and where, for code that words the error itself."""

    source: str
    cause: str
    line: int | None = None
    place: Place = ()
    kind: str = ""
    """Pydantic's type for the error, or the name that a check gave it."""
    limit: float | None = None
    """The bound that the value broke."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the fix."""

    fault: Fault | None = None
    """For an error in a document, its first fault."""


class FaultError(ValueError):
    """Raised by a check that knows which value is wrong, but not which file it came from."""

    def __init__(
        self, message: str, *place: str | int, kind: str = "", limit: int | None = None
    ) -> None:
        super().__init__(message)
        self.place: Place = place
        self.kind, self.limit = kind, limit


def _text_of(value: object) -> str:
    try:
        return str(value)
    except (ValueError, RecursionError):  # Python will not print thousands of digits or levels
        return "..."


def printable(value: object, longest: int = 200) -> str:
    """Put a user's value on one short line, with no control characters."""
    text = _text_of(value)
    shown = "".join(char if char.isprintable() else "?" for char in text[:longest])
    return shown if len(text) <= longest else f"{shown}..."


def quoted(value: object) -> str:
    """Show a user's value within a message."""
    return f'"{printable(value)}"'


def plain_name(name: object) -> str:
    """Spell a name as we do, whatever its letter case and separators."""
    text = normalize("NFKC", _text_of(name)[:_LONGEST_NAME])
    return "_".join(text.lower().replace("-", " ").split())


def suggestion(wrong: object, known: Iterable[str]) -> str:
    """Say which known name is nearest, or list them when none is near."""
    names = list(known)
    near = get_close_matches(printable(wrong).lower(), names, n=1, cutoff=0.6)
    if near:
        return f"Did you mean {quoted(near[0])}?"
    return f"Choose from: {', '.join(names[:30])}." if names else ""


def known_name(name: object, known: Iterable[str], kind: str) -> str:
    """Return the known name that `name` spells, or refuse it and offer the nearest."""
    names = {plain_name(each): each for each in known}
    if plain_name(name) not in names:
        raise InputError(f"unknown {kind} {quoted(name)}. {suggestion(name, names.values())}")
    return names[plain_name(name)]


def whole_number(value: object, name: str, least: int, most: int) -> int:
    """Check an argument that counts something."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {quoted(value)}.")
    number: int = value.__index__()
    if not least <= number <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {printable(number)}.")
    return number


@contextmanager
def prefixed(where: str) -> Iterator[None]:
    """Start the message of any `InputError` with where it arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a missing optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        fix = f'In the mazemage checkout, run: pip install ".[{extra}]"'
        raise InputError(f'this needs "{error.name}", which is not installed. {fix}') from None
