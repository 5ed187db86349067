"""Typed rows. One class gives both a structured dtype for Numba and field types for mypy.

    class Pawn(Row):
        cell: Int8
        talismans: Ints = array_of(np.int16, 8)

A subclass's fields follow its base's, so code compiled for the base can read either.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar, cast, get_type_hints, overload

import numba
import numpy as np

from mazemage.common.arrays import Array

JIT_ENABLED = not numba.config.DISABLE_JIT

# A plain `int` field has 64 bits, and so does a plain `float`.
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
UInt8 = Annotated[int, np.uint8]
UInt64 = Annotated[int, np.uint64]
Float32 = Annotated[float, np.float32]

_SCALAR_DTYPES = {int: np.int64, float: np.float64, bool: np.bool_}
_LOW_64_BITS = (1 << 64) - 1


@dataclass(frozen=True)
class ArrayField:
    """The element type and shape of a field that is an array."""

    dtype: Any
    shape: tuple[int, ...]


def array_of(element: Any, *shape: int) -> Any:
    """Declare an array field, of a NumPy scalar type or of a `Row` class."""
    return ArrayField(element.dtype if issubclass(element, Row) else element, shape)


class Row:
    """One element of a structured array. Compiled code reads and writes its fields in place."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        fields = [_field(cls, name, hint) for name, hint in hints.items() if name != "dtype"]
        cls.dtype = np.dtype(fields, align=True)

    @classmethod
    def zeros(cls, count: int = 1) -> Array:
        """Make an array of zeroed rows."""
        return np.zeros(count, cls.dtype)

    @classmethod
    def at(cls, rows: Array, index: int = 0) -> Self:
        """Give one row of an array to Python code, with the attributes that compiled code sees."""
        return cast("Self", RowView(rows[index]))


def _field(row: type[Row], name: str, hint: Any) -> tuple[Any, ...]:
    if isinstance(declared := getattr(row, name, None), ArrayField):
        return name, declared.dtype, declared.shape
    if metadata := getattr(hint, "__metadata__", None):
        return name, metadata[0]
    if isinstance(hint, type) and issubclass(hint, Row):
        return name, hint.dtype
    if hint not in _SCALAR_DTYPES:
        raise TypeError(f"{row.__name__}.{name} must be a number, a Row or `= array_of(...)`.")
    return name, _SCALAR_DTYPES[hint]


class Words(Row):
    """A bit set that one integer cannot hold, lowest word first. `wide.py` computes with it."""

    words: Array = array_of(np.int64, 5)


WideBits = Annotated[int, Words.dtype]
RowT = TypeVar("RowT", bound=Row)


class Rows(Protocol[RowT]):
    """An array of rows, as compiled code sees it."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[RowT]: ...
    @overload
    def __getitem__(self, index: int, /) -> RowT: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Rows[RowT]": ...
    def __setitem__(self, index: int, row: RowT, /) -> None: ...


class Ints(np.ndarray[Any, np.dtype[Any]]):
    """An array of integers. In Python its elements are `int`: NumPy's own would overflow early.

    `as_python` also views arrays of rows through it.
    """

    @overload  # type: ignore[override]
    def __getitem__(self, index: int | tuple[int, ...]) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: object) -> Array: ...
    def __getitem__(self, index: Any) -> Any:
        return as_python(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, _stored(value, self.dtype))


class RowView:
    """A row in Python: attributes read and write the array that it lies in."""

    __slots__ = ("_record",)
    _record: Any

    def __init__(self, record: Any) -> None:
        object.__setattr__(self, "_record", record)

    def __getattr__(self, name: str) -> Any:
        try:
            return as_python(self._record[name])
        except (ValueError, IndexError):
            raise AttributeError(f"this row has no field {name!r}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self._record[name] = _stored(value, self._record.dtype[name])

    def __dir__(self) -> list[str]:
        return list(self._record.dtype.names)

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={getattr(self, name)!r}' for name in self.__dir__())})"


def record_of(row: RowView) -> Any:
    """Give the NumPy record behind a row."""
    return row._record


def as_python(value: Any) -> Any:
    """Make a NumPy value behave in Python as it does in compiled code."""
    if isinstance(value, np.ndarray):
        return value.view(Ints) if value.dtype.kind in "iuV" else value
    if isinstance(value, np.void):
        is_set = value.dtype == Words.dtype
        return int.from_bytes(value.tobytes(), "little") if is_set else RowView(value)
    # Unsigned 64-bit arithmetic has to wrap round, so that type is kept.
    if isinstance(value, np.integer | np.bool_) and not isinstance(value, np.uint64):
        return value.item()
    return value


def _stored(value: Any, dtype: np.dtype[Any]) -> Any:
    """Give what an assignment stores: integers lose the bits that do not fit."""
    if isinstance(value, RowView):
        return record_of(value)
    if dtype == Words.dtype:
        return np.frombuffer(value.to_bytes(dtype.itemsize, "little"), dtype)[0]
    if dtype.kind in "iu" and isinstance(value, int | np.integer):
        return np.uint64(int(value) & _LOW_64_BITS).astype(dtype)
    return value


def lookup_table(table: Array) -> Array:
    """Mark a constant array of narrow integers whose elements compiled code computes with."""
    return table if JIT_ENABLED else table.view(Ints)
