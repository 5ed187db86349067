"""YAML and JSON into plain data, with the line that each value came from.

Only the parser's events are used, so no tag is ever constructed and nothing is evaluated.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from mazemage.envs.files.disk import PathLike, read_bytes
from mazemage.envs.files.errors import InputError, Place, plain_name, quoted
from mazemage.envs.files.text import decode, plain_number

MAX_BYTES = 2**20
MAX_DEPTH = 20
MAX_VALUES = 100_000
"""Values in a YAML document, counting each alias as all that it stands for."""
_LONG_JSON = 2**16
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Source:
    """Where data came from, for messages and for paths relative to it."""

    name: str = ""
    folder: Path | None = None
    lines: dict[Place, int] = field(default_factory=dict)

    def error(self, place: Place, message: str) -> InputError:
        """Make an error that starts with the file and the line nearest to `place`."""
        known = tuple(part if isinstance(part, int) else plain_name(part) for part in place)
        while known and known not in self.lines:
            known = known[:-1]
        where = f"{self.name}, line {self.lines[known]}" if known else self.name
        return InputError(f"{where}: {message}" if where else message)


class _Builder:
    """Builds plain data from YAML events, within the limits."""

    def __init__(self, events: Iterator[yaml.Event], source: Source) -> None:
        self.events = events
        self.source = source
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def refuse(self, event: Any, message: str) -> InputError:
        return InputError(f"{self.source.name}, line {event.start_mark.line + 1}: {message}")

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
            raise self.refuse(event, f"nested deeper than the limit of {MAX_DEPTH} levels.")
        self.source.lines.setdefault(place, event.start_mark.line + 1)
        before = self.values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refuse(event, f"the alias {quoted(event.anchor)} has no anchor above.")
            built, size = self.anchors[event.anchor]
        else:
            built, size = self.node(event, place), 1
        self.values += size
        if self.values > MAX_VALUES:
            raise self.refuse(event, f"over the limit of {MAX_VALUES:,} values, aliases included.")
        if event.anchor:
            self.anchors[event.anchor] = built, self.values - before
        return built

    def node(self, event: Any, place: Place) -> Any:
        if event.tag and not event.tag.endswith((":str", ":int", ":float", ":map", ":seq")):
            raise self.refuse(event, f"the tag {quoted(event.tag)} is not read. Remove it.")
        if isinstance(event, yaml.ScalarEvent):
            return event.value if event.style else _scalar(event.value)
        if isinstance(event, yaml.SequenceStartEvent):
            return [self.value(item, (*place, at)) for at, item in enumerate(self.children())]
        return self.mapping(place)

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, place: Place) -> dict[str, Any]:
        built: dict[str, Any] = {}
        for key in self.children():
            if not isinstance(key, yaml.ScalarEvent):
                raise self.refuse(key, "a key must be a name.")
            inner = (*place, plain_name(key.value))
            if inner in self.source.lines:
                first = self.source.lines[inner]
                twice = f"{quoted(key.value)} is given twice, first on line {first}. Keep one."
                raise self.refuse(key, twice)
            self.source.lines[inner] = key.start_mark.line + 1  # type: ignore[union-attr]
            built[key.value] = self.value(next(self.events), inner)
        merged = built.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise self.source.error((*place, "<<"), '"<<" takes the alias of a mapping.')
            built = defaults | built
        return built


def _scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    number = plain_number(text)
    return text if number is None else number


def _parse_json(text: str, source: Source) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        built: dict[str, Any] = {}
        for key, value in pairs:
            if key in built:
                raise source.error((), f"{quoted(key)} is given twice. Keep one.")
            built[key] = value
        return built

    try:
        return json.loads(text, object_pairs_hook=mapping)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg}. Is the file cut short?"
        raise InputError(f"{source.name}, line {error.lineno}: {cause}") from None
    except RecursionError:
        raise source.error((), f"nested deeper than the limit of {MAX_DEPTH} levels.") from None
    except InputError:
        raise
    except ValueError:
        raise source.error((), "holds a number with too many digits.") from None


def parse(text: str, source: Source) -> Any:
    """Parse YAML or JSON, and note in `source` the line of each value."""
    looks_like_json = text.lstrip().startswith("{") and text.lstrip("{ \n").startswith('"')
    # Long JSON is a program's work: speed matters there, and line numbers do not.
    if looks_like_json and len(text) > _LONG_JSON:
        return _parse_json(text, source)
    try:
        return _Builder(yaml.parse(text, Loader=_LOADER), source).document()
    except (yaml.YAMLError, UnicodeError) as error:
        if looks_like_json:
            return _parse_json(text, source)
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            raise source.error((), "not a text file. Save it as YAML or JSON.") from None
        raise InputError(
            f"{source.name}, line {error.problem_mark.line + 1}: not valid YAML: {error.problem}. "
            "Check the indentation, colons and brackets here and just above."
        ) from None


def read_document(path: PathLike, limit: int = MAX_BYTES) -> tuple[Any, Source]:
    """Read a YAML or JSON file, however it was saved."""
    source = Source(str(path), Path(path).expanduser().parent)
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
        value = parse(text, Source(f"--set {key}")) if structured else _scalar(text)
        values[plain_name(key)] = value
    return values
