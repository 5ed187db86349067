"""YAML and JSON into plain data, with the line that each value came from."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import yaml

from mazemage.common.errors import Fault, InputError, Place, plain_name, printable, quoted
from mazemage.common.io.disk import PathLike, expanded, read_bytes, shown
from mazemage.common.io.text import MAX_DEPTH, TOO_DEEP, comma_doubt, scalar

MAX_BYTES = 2**20
MAX_VALUES = 100_000
"""Values in a typed file, counting each alias as all that it stands for."""
_TOO_MANY = f"over the limit of {MAX_VALUES:,} values, aliases and long text included."
_NOT_TEXT = "not plain text in UTF-8. Open it in an editor and save it as UTF-8."
_YAML_HINT = 'Check the colons and brackets, and for tabs, no-break spaces, "//" and "```".'
_CHARACTERS_A_VALUE = 20
"""Long text counts as several values, or aliases of it could stand for gigabytes."""
_LONG_JSON = 2**16
_MOVES = ("rolls", "staged_rolls", "actions")
_JSON_START = re.compile(rb'[\xef\xbb\xbf\xfe\xff\0\s]*\{[\0\s]*"')
# YAML takes these for letters, so a line that they indent would land in another section.
_ODD_SPACE = re.compile(r"(^|:|^-)[^\S \t\n]|[^\S \t\n]($|#)|^[\u200b\u2060\ufeff]")
_TAG = "tag:yaml.org,2002:"


@dataclass(frozen=True)
class Source:
    """Where data came from, for messages and for paths relative to it."""

    name: str = ""
    folder: Path | None = None
    lines: dict[Place, int] = field(default_factory=dict)
    blanks: set[Place] = field(default_factory=set)
    """The keys with nothing after them, which read as None just as `null` does."""

    def error(
        self, place: Place, message: str, kind: str = "", line: int = 0, limit: float | None = None
    ) -> InputError:
        """Make an error that starts with the file and a line, by default the nearest to `place`."""
        known = tuple(part if isinstance(part, int) else plain_name(part) for part in place)
        while known and known not in self.lines:
            known = known[:-1]
        at = line or (self.lines[known] if known else None)
        where = f"{shown(self.name)}, line {at}" if at else shown(self.name)
        error = InputError(f"{where}: {message}" if where else message)
        error.fault = Fault(self.name, message, at, place, kind, limit)
        return error

    @contextmanager
    def blaming(self, *place: str | int) -> Iterator[None]:
        """Give any `InputError` this file, and the line of `place`."""
        try:
            yield
        except InputError as error:
            raise self.error(place, str(error)) from None

    def under(self, *place: str | int) -> "Source":
        """Give the source of what one place holds, to check that part alone."""
        depth = len(place)
        lines = {at[depth:]: line for at, line in self.lines.items() if at[:depth] == place}
        return Source(self.name, self.folder, lines)


class _Loader(yaml.CSafeLoader):
    """Leaves unquoted values to `scalar`, since YAML 1.1 reads `1e-4` as text and `010` as 8."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - PyYAML's own table

    def construct_unquoted(self, node: Any) -> Any:
        return scalar(self.construct_scalar(node))


_Loader.add_implicit_resolver(f"{_TAG}merge", re.compile("<<$"), ["<"])
_Loader.add_implicit_resolver(f"{_TAG}null", re.compile(""), None)
for _kind in ("null", "bool", "int", "float", "merge"):
    _Loader.add_constructor(_TAG + _kind, _Loader.construct_unquoted)


def _walk(node: Any, place: Place, source: Source) -> Iterator[tuple[Any, Place]]:
    """Give every key and value, through aliases too, and note its line."""
    source.lines.setdefault(place, node.start_mark.line + 1)
    yield node, place
    if isinstance(node, yaml.SequenceNode):
        for at, item in enumerate(node.value):
            yield from _walk(item, (*place, at), source)
    for key, item in node.value if isinstance(node, yaml.MappingNode) else ():
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise source.error((), "a key must be a name.", line=line)
        if first := source.lines.get(inner := (*place, plain_name(key.value))):
            cause = f"{quoted(key.value)} is given twice, first on line {first}. Keep one."
            raise source.error((), cause, "key_twice", line)
        if item.value == "" and not item.style:
            source.blanks.add(inner)
        yield from _walk(key, inner, source)
        key.tag = key.tag if key.value == "<<" else f"{_TAG}str"
        yield from _walk(item, inner, source)


def _doubt(node: Any) -> str | None:
    """Describe what is valid YAML, but not plain data or hardly what was meant."""
    if not re.fullmatch(f"{_TAG}(null|bool|int|float|merge|str|seq|map)", node.tag):
        return f"the tag {quoted(node.tag)} is not read. Remove it."
    if isinstance(node, yaml.ScalarNode):
        is_odd = not node.style and _ODD_SPACE.search(node.value)
        return "there is a no-break or zero-width space here. Type a plain one." if is_odd else None
    items = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
    plain = [at for at in items if node.flow_style and at.id == "scalar" and not at.style]
    tight = {b for a, b in pairwise(plain) if b.start_mark.index == a.end_mark.index + 1}
    return comma_doubt("".join(("," if at in tight else ", ") + at.value for at in plain)[2:])


def _parse_yaml(content: bytes, source: Source) -> Any:
    # libyaml's composer recurses with no check, so the depth is measured before it runs.
    depth = 0
    event: Any
    for count, event in enumerate(yaml.parse(content, _Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or count > 2 * MAX_VALUES:
            cause = TOO_DEEP if depth > MAX_DEPTH else _TOO_MANY
            raise source.error((), cause, "too_complex", event.start_mark.line + 1)
    loader, values, nodes = _Loader(content), 0, {}
    if (root := loader.get_single_node()) is None:
        return None
    for node, place in _walk(root, (), source):
        values += 1 + len(node.value) // _CHARACTERS_A_VALUE
        if len(place) > MAX_DEPTH or values > MAX_VALUES:
            cause = TOO_DEEP if len(place) > MAX_DEPTH else _TOO_MANY
            raise source.error(place, cause, "too_complex")
        nodes[id(node)] = node
    for node in nodes.values():
        if doubt := _doubt(node):
            raise yaml.MarkedYAMLError(problem=doubt, problem_mark=node.start_mark)
    return loader.construct_document(root)


def parse_json(content: bytes | str, source: Source) -> Any:
    """Parse JSON of any size, with no lines. This is for the files that mazemage writes."""

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(built := dict(pairs)) < len(pairs):
            twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise ValueError(f"{quoted(twice)} is given twice")
        return built

    try:
        return json.loads(content, object_pairs_hook=mapping)
    except RecursionError:
        raise source.error((), TOO_DEEP, "too_complex") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise source.error((), _NOT_TEXT, "not_utf8", line) from None
    except ValueError as error:
        cause = f"not valid JSON: {printable(error)}. Is it cut short, or a comma or quote amiss?"
        raise source.error((), cause, line=getattr(error, "lineno", 0)) from None


def _parse_long_json(content: bytes, source: Source) -> Any:
    # Lists, mappings and text take far more room in memory than in the file, so count them first.
    if sum(map(content.count, (b"[", b"{", b'"'))) <= MAX_VALUES:
        data = parse_json(content, source)
        # A record's rolls and actions are not counted, since a long game has millions.
        moves = [at for at in map(data.get, _MOVES) if isinstance(at, list)]
        exempt = sum(len(at) for at in moves if set(map(type, at)) == {int})
        if content.count(b",") - exempt <= MAX_VALUES:
            return data
    raise source.error((), _TOO_MANY, "too_complex")


def parse(text: bytes | str, source: Source) -> Any:
    """Parse a typed file, YAML or JSON, and note in `source` the line of each value."""
    content = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    may_be_json = _JSON_START.match(content)
    # Long JSON is a program's work, such as a record: speed matters there, and lines do not.
    if may_be_json and len(content) > _LONG_JSON:
        return _parse_long_json(content, source)
    if len(content) > MAX_BYTES:
        raise source.error((), f"only JSON may be over the limit of {MAX_BYTES / 2**20:g} MiB.")
    try:
        return _parse_yaml(content, source)
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise source.error((), _NOT_TEXT, "not_utf8", line) from None
    except yaml.MarkedYAMLError as error:
        if may_be_json:  # YAML 1.1 lacks JSON's escapes for emoji, and doubts some of its commas
            return parse_json(content, source)
        cause = printable(", ".join(filter(None, (error.context, error.problem))), 400)
        if type(error) is not yaml.MarkedYAMLError:  # the parser raises its subclasses
            cause = f"not valid YAML: {cause}. {_YAML_HINT}"
        raise source.error((), cause, line=getattr(error.problem_mark, "line", -1) + 1) from None


def read_document(path: PathLike, limit: int = MAX_BYTES) -> tuple[Any, Source]:
    """Read a YAML or JSON file that a user may have typed."""
    source = Source(str(path), expanded(path).parent)
    data = parse(read_bytes(path, limit), source)
    if data is None:
        raise source.error((), "the file is empty.")
    return data, source


def parse_assignments(assignments: Iterable[str] | None) -> dict[str, Any]:
    """Read `KEY=VALUE` pairs from a command line. Keys keep their dots."""
    values: dict[str, Any] = {}
    for assignment in assignments or ():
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
        return os.fspath(part) if isinstance(part, os.PathLike) else part.tolist()  # NumPy's

    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    try:
        return json.dumps(value, default=plain, ensure_ascii=False)
    except (AttributeError, TypeError, ValueError, RecursionError):
        fix = "Give numbers, text, lists and dicts only."
        raise InputError(f"{quoted(value)} cannot be a value here. {fix}") from None
