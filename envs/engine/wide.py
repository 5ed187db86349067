"""Wide bit sets in compiled code: a `WideBits` field reads as one integer of 320 bits.

It has `& | - ~ << >> == !=`, with another or with an ordinary integer, so code that is written for
64-bit sets compiles for wide ones too. But `1 << member` has only 64 bits: shift a wide 1 instead.
Without the JIT, such a field reads as a Python integer.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
)

from mazemage.envs.engine.rows import JIT_ENABLED, Words, record_of

_INSTRUCTIONS = {"and": "and_", "or": "or_", "sub": "sub", "lshift": "shl", "rshift": "ashr"}
_COMPARISONS = {operator.eq: "==", operator.ne: "!="}


class _WideType(types.Type):  # type: ignore[misc]
    bitwidth = 8 * Words.dtype.itemsize

    def can_convert_from(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None


WIDE = _WideType("WideBits")
_LLVM_TYPE = ir.IntType(WIDE.bitwidth)


@register_model(_WideType)
class _WideModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _WideType) -> None:
        super().__init__(manager, kind, _LLVM_TYPE)


@lower_cast(types.Integer, _WideType)  # type: ignore[untyped-decorator]
def _widen(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return builder.sext(context.cast(builder, value, given, types.int64), _LLVM_TYPE)


def _define_operator(function: Any, result: Any, build: Callable[..., Any]) -> None:
    def typer(left: Any, right: Any) -> Any:
        others = {each for each in (left, right) if not isinstance(each, types.Integer)}
        return result if others == {WIDE} else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return build(builder, *(context.cast(builder, *pair, WIDE) for pair in pairs))

    type_callable(function)(lambda context: typer)
    for kinds in ((_WideType, _WideType), (_WideType, types.Integer), (types.Integer, _WideType)):
        lower_builtin(function, *kinds)(emit)


for _name, _instruction in _INSTRUCTIONS.items():
    for _form in (f"__{_name}__", f"__i{_name}__"):
        _define_operator(getattr(operator, _form), WIDE, getattr(ir.IRBuilder, _instruction))
for _function, _sign in _COMPARISONS.items():
    _define_operator(
        _function, types.boolean, lambda builder, *two, sign=_sign: builder.icmp_signed(sign, *two)
    )
type_callable(operator.invert)(lambda context: lambda bits: WIDE if bits == WIDE else None)
lower_builtin(operator.invert, _WideType)(lambda _, builder, __, values: builder.not_(*values))


def bits_type(given: Any) -> Any:
    """Give the type in which an intrinsic takes a bit set of this type."""
    return WIDE if given == WIDE else types.int64


class _WideRow(types.Record):  # type: ignore[misc]
    @property
    def dtype(self) -> np.dtype[Any]:
        """Only its length: NumPy has no type for a wide field."""
        return np.dtype((np.void, self.size))


register_model(_WideRow)(models.RecordModel)


def _is_wide(row: np.dtype[Any]) -> bool:
    return any(row[name] == Words.dtype for name in row.names or ())


def row_type(row: np.dtype[Any]) -> Any:
    """Give the Numba type of a row."""
    record = numba.from_dtype(row)
    if not _is_wide(row):
        return record
    fields = [
        (name, {"type": WIDE if row[name] == Words.dtype else field.type, "offset": field.offset})
        for name, field in record.fields.items()
    ]
    # LLVM would take a wide integer to be aligned to more than the 8 bytes of its words.
    return _WideRow(fields, record.size, aligned=False)


def _if_wide(typing: Any, row: Any, wide: Any, narrow: Any) -> Any:
    chosen = 1 if isinstance(row, _WideRow) else 2

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return values[chosen]

    return (row, wide, narrow)[chosen](row, wide, narrow), emit


if_wide: Callable[[Any, Any, Any], Any] = (
    intrinsic(_if_wide)
    if JIT_ENABLED
    else lambda row, wide, narrow: wide if _is_wide(record_of(row).dtype) else narrow
)
"""The second argument if the first is a row with a wide field, else the third.

The choice is made while compiling, so the two may be rows or functions of different types."""
