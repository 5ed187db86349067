"""Checked data: a forgiving pydantic base, and its errors in plain words."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from mazemage.common.errors import FaultError, InputError, plain_name, printable, quoted, suggestion
from mazemage.common.io.disk import PathLike, expanded, read_bytes
from mazemage.common.io.documents import Source, parse_json, read_document
from mazemage.common.io.text import typed_number, untyped

FORMAT = 1
MAX_SEED = 2**63 - 1
_ERRORS_SHOWN = 3
_EMOJI_JOINER = "\u200d"


def _one_line(name: str) -> str:
    kept = (char if char.isprintable() or char == _EMOJI_JOINER else " " for char in name)
    return " ".join("".join(kept).split())


Format = Annotated[int, Field(ge=1)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Title = Annotated[str, Field(max_length=100), AfterValidator(_one_line)]
"""What a user calls a board or a maze. It is safe to print."""
Unchecked = Annotated[Any, "as typed"]
"""A value that meets its own schema later, such as a game's option in a config."""


def _alternatives(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is Annotated:
        yield from _alternatives(get_args(annotation)[0])
    elif get_origin(annotation) in (Union, UnionType):
        for each in get_args(annotation):
            yield from _alternatives(each)
    else:
        yield annotation


def _tidy_text(text: str, kinds: list[Any]) -> Any:
    choices = [each for kind in kinds if get_origin(kind) is Literal for each in get_args(kind)]
    for choice in choices:
        if plain_name(choice) == plain_name(text):
            return choice
    if int in kinds or float in kinds:
        number = typed_number(text, whole=float not in kinds)
        if number is not None:
            return number
    if choices and len(set(kinds) - {type(None)}) == 1:
        raise FaultError(f"{quoted(text)} is not a choice. {suggestion(text, map(str, choices))}")
    return untyped(text) if bool in kinds else text.strip()


def _tidy(value: Any, annotation: Any) -> Any:
    """Read a value as people type it, given what its field expects."""
    kinds = list(_alternatives(annotation))
    takes_number = int in kinds or float in kinds
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if Any in kinds:
        return value if annotation == Unchecked else untyped(value)
    if isinstance(value, bool) and takes_number and bool not in kinds:
        raise FaultError(f"a number is needed, not {quoted(value)}.", kind="int_type")
    for kind in kinds:
        if get_origin(kind) in (list, tuple) and isinstance(value, list | tuple):
            if get_args(kind)[0] is int and set(map(type, value)) <= {int}:
                return value  # a record may hold millions of these
            return [_tidy_at(at, item, get_args(kind)[0]) for at, item in enumerate(value)]
        if get_origin(kind) is dict and isinstance(value, Mapping):
            return {key: _tidy_at(key, item, get_args(kind)[1]) for key, item in value.items()}
    # One name may stand for a list of them, or for the one key of a mapping.
    takes_text = any(str in (kind, *get_args(kind)[:1]) for kind in kinds)
    if isinstance(value, int | float) and takes_text and not (takes_number or bool in kinds):
        value = str(value).lower()
    return _tidy_text(value, kinds) if isinstance(value, str) else value


def _tidy_at(key: str | int, value: Any, annotation: Any) -> Any:
    try:
        return _tidy(value, annotation)
    except FaultError as fault:
        fault.place = (key, *fault.place)
        raise


class _UnknownKeyError(FaultError):
    """Carries the hint alone: the message also needs the place, which is known later."""


class Schema(BaseModel):
    """Frozen, checked data. Keys may be in any letter case, and numbers may be text."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Fill in or convert values, once keys and spellings are tidy."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, data: Any, info: ValidationInfo) -> Any:
        if not isinstance(data, Mapping):
            return data
        fields = cls.model_fields
        tidy: dict[str, Any] = {}
        # A newer format may have new keys, so it is reported before any of them.
        for key in sorted(data, key=lambda key: plain_name(key) != "format"):
            name = plain_name(key)
            if name not in fields:
                raise _UnknownKeyError(suggestion(key, fields), str(key))
            if name in tidy:
                raise FaultError("the key is given twice. Keep one.", name)
            tidy[name] = _tidy_at(name, data[key], fields[name].annotation)
            if name == "format" and isinstance(tidy[name], int | float) and tidy[name] > FORMAT:
                cause = f"this is format {printable(tidy[name])}, and this mazemage reads up to"
                raise FaultError(f"{cause} format {FORMAT}. Upgrade mazemage to open it.", name)
        # A key with nothing after it means its default, unless None is a value of its own.
        given = {
            name: value
            for name, value in tidy.items()
            if value is not None or type(None) in _alternatives(fields[name].annotation)
        }
        return cls.prepare(given, info)

    @classmethod
    def check(cls, data: Any, source: Source | None = None, *, files: bool = True) -> Self:
        """Check data, raising `InputError`. With `files=False` no value may name a file."""
        source = source or Source()
        try:
            return cls.model_validate(data, context={"source": source, "files": files})
        except ValidationError as invalid:
            errors = invalid.errors(include_url=False)[:_ERRORS_SHOWN]
            explained = [_explain(each, source) for each in errors]
            error = InputError("\n".join(map(str, explained)))
            # A check may have blamed another file, such as the board that the options name.
            inner = errors[0].get("ctx", {}).get("error")
            error.fault = getattr(inner, "fault", None) or explained[0].fault
            raise error from None

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read and check a YAML or JSON file that a user may have typed."""
        return cls.check(*read_document(path))

    @classmethod
    def read_stored(cls, path: PathLike) -> Self:
        """Read and check a JSON file that mazemage wrote, whatever its size."""
        source = Source(str(path))
        return cls.check(parse_json(read_bytes(path), source), source)


def read_if_path(kind: type[Schema], value: Any, info: ValidationInfo, key: str) -> Any:
    """Load a value that names a file. A relative path is looked for beside its document first."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = str(value)
    if not isinstance(value, str | os.PathLike):
        return value
    context = info.context or {}
    if not context.get("files", True):
        raise FaultError("a file cannot be named here. Give its contents in full.", key)
    path = expanded(value)
    if folder := context["source"].folder if context else None:
        with suppress(OSError, ValueError):
            if (folder / path).exists() or not path.exists():
                path = folder / path
    try:
        return kind.read(path)
    except InputError as error:
        raise FaultError(str(error), key) from None


def _dotted(place: tuple[str | int, ...]) -> str:
    return quoted(".".join(map(str, place)))


def _explain(error: ErrorDetails, source: Source) -> InputError:
    cause = error.get("ctx", {}).get("error")
    place = (*error["loc"], *getattr(cause, "place", ()))
    under = f" under {_dotted(place[:-1])}" if len(place) > 1 else ""
    if isinstance(cause, _UnknownKeyError):
        return source.error(
            place, f"unknown key {quoted(place[-1])}{under}. {cause}", "unknown_key"
        )
    if error["type"] == "missing":
        return source.error(place, f"{quoted(place[-1])} is missing{under}. Add it.", "missing")
    if cause is not None:
        message = str(cause)
    elif error["type"] in ("model_type", "dict_type"):
        message = f'"key: value" pairs are needed, not {quoted(error["input"])}.'
    elif error["type"] == "too_long":
        most, given = error["ctx"]["max_length"], error["ctx"]["actual_length"] or "more"
        message = f"the limit is {most} items, and there are {given}."
    elif error["type"] == "too_short":
        message = f"too few items. Give {error['ctx']['min_length']} or more."
    else:
        wanted = error["msg"].removeprefix("Input ").replace("tuple", "list").split(", unable")[0]
        message = f"{wanted}, not {quoted(error['input'])}."
    message = f"{_dotted(place)}: {message}" if place else message
    if isinstance(cause, FaultError) and cause.kind:
        return source.error(place, message, cause.kind, limit=cause.limit)
    bounds = map(error.get("ctx", {}).get, ("max_length", "min_length", "ge", "le"))
    limit = next((bound for bound in bounds if bound is not None), None)
    return source.error(place, message, error["type"], limit=limit)
