"""YAML and JSON into plain data, with the line that each value came from.

Only the parser's events are used, so no tag is ever constructed and nothing is evaluated.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import yaml

from mazemage.common.errors import Fault, InputError, Place, plain_name, printable, quoted
from mazemage.common.io.disk import PathLike, expanded, read_bytes, shown
from mazemage.common.io.spelling import (
    AmbiguousList,
    SpelledMapping,
    ambiguous_pair,
    comma_message,
    is_decimal,
    without_spelling,
)
from mazemage.common.io.text import decode, first_tabbed_line, plain_number, scalar, tab_readings

MAX_BYTES = 2**20
MAX_DEPTH = 20
MAX_VALUES = 100_000
"""Values in a document, counting each alias as all that it stands for."""
_CHARACTERS_A_VALUE = 20
"""Long text counts as several values, or aliases of it could stand for gigabytes."""
_LONG_JSON = 2**16
_JSON_START = re.compile(r'\s*\{\s*"')
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels."
_TOO_MANY = f"over the limit of {MAX_VALUES:,} values, aliases and long text included."


@dataclass(frozen=True)
class Source:
    """Where data came from, for messages and for paths relative to it."""

    name: str = ""
    folder: Path | None = None
    lines: dict[Place, int] = field(default_factory=dict)
    blanks: set[Place] = field(default_factory=set)
    """The keys with nothing after them, which read as None just as `null` does."""

    def error(self, place: Place, message: str, kind: str = "") -> InputError:
        """Make an error that starts with the file and the line nearest to `place`."""
        known = tuple(part if isinstance(part, int) else plain_name(part) for part in place)
        while known and known not in self.lines:
            known = known[:-1]
        return self.error_on(self.lines[known] if known else None, message, place, kind)

    def error_on(
        self, line: int | None, message: str, place: Place = (), kind: str = ""
    ) -> InputError:
        """Make an error that starts with the file and this line."""
        where = shown(self.name) if line is None else f"{shown(self.name)}, line {line}"
        error = InputError(f"{where}: {message}" if where else message)
        error.fault = Fault(self.name, message, line, place, kind)
        return error

    def under(self, *place: str | int) -> "Source":
        """Give the source of what one place holds, to check that part alone."""
        depth = len(place)
        lines = {at[depth:]: line for at, line in self.lines.items() if at[:depth] == place}
        return Source(self.name, self.folder, lines)


def _levels(value: Any) -> Iterator[list[Any]]:
    """Give a value, then all that it holds, then all that those hold, and so on."""
    level = [value]
    while level:
        yield level
        holders = (each for each in level if isinstance(each, dict | list))
        inner = (each.values() if isinstance(each, dict) else each for each in holders)
        level = list(islice(chain.from_iterable(inner), MAX_VALUES + 1))


def _line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _extra_size(value: Any) -> int:
    return len(value) // _CHARACTERS_A_VALUE if isinstance(value, str) else 0


def _is_plain(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not event.style


def _is_empty(event: Any) -> bool:
    return _is_plain(event) and not event.value


def _only_comma_between(first: Any, second: Any) -> bool:
    if not (_is_plain(first) and _is_plain(second)):
        return False
    end, start = first.end_mark, second.start_mark
    return bool((end.line, end.column + 1) == (start.line, start.column))


def _is_json(text: str) -> bool:
    try:
        return bool(_JSON_START.match(text) and json.loads(text))
    except (ValueError, RecursionError):
        return False


class _Builder:
    """Builds plain data from YAML events, within the limits."""

    def __init__(self, events: Iterator[yaml.Event], source: Source, *, is_json: bool) -> None:
        self.events = events
        self.is_json = is_json
        """In JSON a comma always separates values."""
        self.source = source
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def refuse(self, event: Any, message: str) -> InputError:
        return self.source.error_on(_line_of(event), message)

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, ())
                if found is not None and value is not None:
                    raise self.refuse(event, "a second document starts here. Keep one to a file.")
                found = value if found is None else found
        return found

    def value(self, event: Any, place: Place) -> Any:
        if len(place) > MAX_DEPTH:
            raise self.refuse(event, _TOO_DEEP)
        self.source.lines.setdefault(place, _line_of(event))
        before = self.values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refuse(event, f"the alias {quoted(event.anchor)} has no anchor above.")
            built, size = self.anchors[event.anchor]
            if len(place) + sum(1 for _ in _levels(built)) - 1 > MAX_DEPTH:
                raise self.refuse(event, _TOO_DEEP)
        else:
            built = self.node(event, place)
            size = 1 + _extra_size(built)
        self.values += size
        if self.values > MAX_VALUES:
            raise self.refuse(event, _TOO_MANY)
        if event.anchor:
            self.anchors[event.anchor] = built, self.values - before
        return built

    def node(self, event: Any, place: Place) -> Any:
        tag = event.tag and event.tag.removeprefix("tag:yaml.org,2002:")
        if tag not in (None, "str", "int", "float", "bool", "null", "map", "seq"):
            raise self.refuse(event, f"the tag {quoted(event.tag)} is not read. Remove it.")
        if isinstance(event, yaml.ScalarEvent):
            if not (event.value or event.style):
                self.source.blanks.add(place)
            return event.value if event.style or tag == "str" else scalar(event.value)
        if isinstance(event, yaml.SequenceStartEvent):
            return self.sequence(event, place)
        return self.mapping(place)

    def sequence(self, start: Any, place: Place) -> list[Any]:
        built: list[Any] = []
        groups: list[list[str]] = []
        previous = None
        for item in self.children():
            built.append(self.value(item, (*place, len(built))))
            if _only_comma_between(previous, item):
                groups[-1].append(item.value)
            elif _is_plain(item):
                groups.append([item.value])
            previous = item
        if self.is_json:
            return built
        if pair := ambiguous_pair(groups):
            raise self.refuse(start, comma_message(pair))
        if len(groups) > 1 and (pair := next(filter(is_decimal, map(",".join, groups)), None)):
            built = AmbiguousList(built)
            built.pair = pair
        return built

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, place: Place) -> dict[str, Any]:
        built, previous = SpelledMapping(), None
        built.booleans = {}
        for key in self.children():
            if not isinstance(key, yaml.ScalarEvent):
                raise self.refuse(key, "a key must be a name.")
            item: Any = next(self.events)
            if previous and _only_comma_between(previous, key) and _is_empty(item):
                pair = f"{previous.value},{key.value}"
                if plain_number(pair.replace(",", ".")) is not None:
                    fix = "Write the number with no comma, as in 0.01 or 1024, or put it in quotes."
                    raise self.refuse(key, f"{quoted(pair)} is split at its comma. {fix}")
            inner = (*place, plain_name(key.value))
            if inner in self.source.lines:
                first = self.source.lines[inner]
                twice = f"{quoted(key.value)} is given twice, first on line {first}. Keep one."
                raise self.refuse(key, twice)
            self.source.lines[inner] = _line_of(key)
            self.values += _extra_size(key.value)
            built[key.value] = self.value(item, inner)
            if _is_plain(item) and isinstance(built[key.value], bool):
                built.booleans[key.value] = item.value
            previous = item
        merged = built.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise self.source.error((*place, "<<"), '"<<" takes the alias of a mapping.')
            built.update({key: value for key, value in defaults.items() if key not in built})
        return built if built.booleans else dict(built)


def _check_json_size(data: dict[str, Any], source: Source) -> None:
    # A top-level list of whole numbers, such as a record's moves, may be as long as the file.
    counted = [
        value
        for value in data.values()
        if not (isinstance(value, list) and set(map(type, value)) <= {int})
    ]
    values = 0
    for depth, level in enumerate(_levels(counted)):
        values += len(level) + sum(map(_extra_size, level))
        if depth > MAX_DEPTH or values > MAX_VALUES:
            raise source.error((), _TOO_DEEP if depth > MAX_DEPTH else _TOO_MANY)


def _parse_json(text: str, source: Source) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        built: dict[str, Any] = {}
        for key, value in pairs:
            if key in built:
                raise source.error((), f"{quoted(key)} is given twice. Keep one.")
            built[key] = value
        return built

    # Lists, mappings and text take far more room in memory than in the file, so count them first.
    if text.count("[") + text.count("{") + text.count('"') // 4 > MAX_VALUES:
        raise source.error((), _TOO_MANY)
    try:
        data = json.loads(text, object_pairs_hook=mapping)
    except json.JSONDecodeError as error:
        cut = text.rstrip()[-1] != "}" or error.pos >= len(text.rstrip())
        hint = "Is the file cut short?" if cut else "Check the commas, quotes and brackets here."
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise source.error_on(error.lineno, f"not valid JSON: {cause}. {hint}") from None
    except RecursionError:
        raise source.error((), _TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:
        raise source.error((), "holds a number with too many digits.") from None
    _check_json_size(data, source)
    return data


def _parse_yaml(text: str, source: Source) -> Any:
    try:
        events = yaml.parse(text, Loader=_LOADER)
        return _Builder(events, source, is_json=_is_json(text)).document()
    except (yaml.YAMLError, UnicodeError) as error:
        if _JSON_START.match(text):
            return _parse_json(text, source)
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            cause = "not plain text: it holds control characters. Save it as YAML or JSON."
            raise source.error((), cause) from None
        fix = "Check the indentation, colons and brackets here and just above."
        cause = f"not valid YAML: {printable(error.problem)}. {fix}"
        raise source.error_on(error.problem_mark.line + 1, cause) from None


def parse(text: str, source: Source) -> Any:
    """Parse YAML or JSON, and note in `source` the line of each value."""
    # Long JSON is a program's work: speed matters there, and line numbers do not.
    if len(text) > _LONG_JSON and _JSON_START.match(text):
        return _parse_json(text, source)
    if len(text) > MAX_BYTES:
        raise source.error((), f"only JSON may be over the limit of {MAX_BYTES / 2**20:g} MiB.")
    meanings, errors = [], []
    for reading in tab_readings(text):
        attempt = replace(source, lines={})
        try:
            meanings.append(_parse_yaml(reading, attempt))
        except InputError as error:
            errors.append(error)
        else:
            source.lines.update(attempt.lines)
    if not meanings:
        raise errors[0]
    if any(each != meanings[0] for each in meanings[1:]):
        cause = "the meaning depends on the width of a tab. Indent with spaces alone."
        raise source.error_on(first_tabbed_line(text), cause)
    return meanings[0]


def read_document(path: PathLike, limit: int = MAX_BYTES) -> tuple[Any, Source]:
    """Read a YAML or JSON file, however it was saved."""
    source = Source(str(path), expanded(path).parent)
    data = parse(decode(read_bytes(path, limit)), source)
    if data is None:
        raise source.error((), "the file is empty.")
    return data, source


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `KEY=VALUE` pairs from a command line. Keys keep their dots."""
    values: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not key:
            raise InputError(f"--set takes KEY=VALUE, such as players=3, not {quoted(assignment)}.")
        structured = text.startswith(("[", "{", '"', "'"))
        value = parse(text, Source(f"--set {printable(key)}")) if structured else scalar(text)
        values[plain_name(key)] = value
    return values


def assigned_text(value: Any) -> str:
    """Spell a Python value as it would follow `=` on a command line. Text stays as it is."""

    def plain(part: Any) -> Any:
        if isinstance(part, os.PathLike):
            return os.fspath(part)
        if hasattr(part, "tolist"):  # NumPy's numbers and arrays
            return part.tolist()
        raise TypeError

    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str) or without_spelling(value) is not value:
        return str(value)
    try:
        return json.dumps(value, default=plain, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        fix = "Give numbers, text, lists and dicts only."
        raise InputError(f"{quoted(value)} cannot be a value here. {fix}") from None
