"""Short vectors, which compiled code keeps in SIMD registers.

LLVM vectorises only long loops, and passes their results through memory. A `Vector` is for the few
places where that is too slow. It has `+ - * & == != < >`, with another vector or with a number,
which is converted to the vector's type. A comparison gives 1 or 0 in each lane. `vector[i]` reads a
lane. No index is checked. Without the JIT, vectors are NumPy arrays.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from mazemage.common.arrays import Array
from mazemage.envs.engine.rows import JIT_ENABLED, as_python
from mazemage.envs.engine.wide import bits_type

Vector: TypeAlias = Array

_PART = 16
"""Vectors are held in parts of so many lanes, as LLVM handles other large sizes lane by lane."""
_ARITHMETIC = {operator.add: "add", operator.sub: "sub", operator.mul: "mul", operator.and_: "and_"}
_COMPARISONS = {operator.eq: "==", operator.ne: "!=", operator.lt: "<", operator.gt: ">"}


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        super().__init__(f"Vector({dtype}, {lanes})")
        self.dtype, self.lanes = dtype, lanes
        self.spans = [range(at, min(at + _PART, lanes)) for at in range(0, lanes, _PART)]
        element = ir.FloatType() if dtype == types.float32 else ir.IntType(dtype.bitwidth)
        self.parts = [ir.VectorType(element, len(span)) for span in self.spans]


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.LiteralStructType(kind.parts))


def _shuffle(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    mask = ir.VectorType(cgutils.int32_t, len(lanes))(list(lanes))
    return builder.shuffle_vector(first, second, mask)


def _parts(context: Any, builder: Any, value: Any, given: Any, kind: _VectorType) -> list[Any]:
    """Give the parts of a vector, or those of a `kind` that is filled with a number."""
    if isinstance(given, _VectorType):
        return [builder.extract_value(value, at) for at in range(len(given.parts))]
    number = context.cast(builder, value, given, kind.dtype)
    first = builder.insert_element(kind.parts[0](None), number, cgutils.int32_t(0))
    return [_shuffle(builder, first, first, [0] * len(span)) for span in kind.spans]


def _on_each_part(build: Callable[..., Any]) -> Callable[..., Any]:
    """Make the code generator that applies `build(builder, *parts)` to its arguments."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        split = [_parts(context, builder, *pair, signature.return_type) for pair in pairs]
        results = [build(builder, *parts) for parts in zip(*split, strict=True)]
        return cgutils.make_anonymous_struct(builder, results)

    return emit


def _common_type(left: Any, right: Any) -> Any:
    kinds = {each for each in (left, right) if not isinstance(each, types.Number)}
    kind = kinds.pop() if len(kinds) == 1 else None
    return kind if isinstance(kind, _VectorType) else None


def _is_float(part: Any) -> bool:
    return isinstance(part.type.element, ir.FloatType)


def _compare(builder: Any, sign: str, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if _is_float(left) else builder.icmp_signed)(sign, left, right)


def _is_set(builder: Any, part: Any) -> Any:
    return _compare(builder, "!=", part, part.type(None))


def _define_operator(function: Any) -> None:
    def build(builder: Any, left: Any, right: Any) -> Any:
        if function in _ARITHMETIC:
            return getattr(builder, "f" * _is_float(left) + _ARITHMETIC[function])(left, right)
        holds = _compare(builder, _COMPARISONS[function], left, right)
        return (builder.uitofp if _is_float(left) else builder.zext)(holds, left.type)

    type_callable(function)(lambda context: _common_type)
    for kinds in (
        (_VectorType, _VectorType),
        (_VectorType, types.Number),
        (types.Number, _VectorType),
    ):
        lower_builtin(function, *kinds)(_on_each_part(build))


for _function in (*_ARITHMETIC, *_COMPARISONS):
    _define_operator(_function)


@type_callable(operator.getitem)  # type: ignore[untyped-decorator]
def _type_lane(context: Any) -> Any:
    def typer(source: Any, index: Any) -> Any:
        fits = isinstance(source, _VectorType) and isinstance(index, types.Integer)
        return source.dtype if fits else None

    return typer


@lower_builtin(operator.getitem, _VectorType, types.Integer)  # type: ignore[untyped-decorator]
def _read_lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    memory, element = (
        cgutils.alloca_once_value(builder, values[0]),
        signature.args[0].parts[0].element,
    )
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.load(builder.gep(builder.bitcast(memory, element.as_pointer()), [index]))


def _part_of(builder: Any, numbers: Sequence[Any]) -> Any:
    part = ir.VectorType(numbers[0].type, len(numbers))(None)
    for lane, number in enumerate(numbers):
        part = builder.insert_element(part, number, cgutils.int32_t(lane))
    return part


def _overlaps(typing: Any, sets: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        each = _part_of(builder, cgutils.unpack_tuple(builder, values[0]))
        common = builder.and_(each, _part_of(builder, [values[1]] * len(sets)))
        part = builder.zext(_is_set(builder, common), signature.return_type.parts[0])
        return cgutils.make_anonymous_struct(builder, [part])

    return _VectorType(types.int64, len(sets))(sets, sets.dtype), emit


def _pointers(context: Any, builder: Any, signature: Any, values: Any, kind: Any) -> list[Any]:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    first = builder.gep(array.data, [values[1]])
    return [
        builder.bitcast(builder.gep(first, [cgutils.int32_t(span.start)]), part.as_pointer())
        for span, part in zip(kind.spans, kind.parts, strict=True)
    ]


def _load(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = _pointers(context, builder, signature, values, signature.return_type)
        return cgutils.make_anonymous_struct(
            builder, [builder.load(at, align=1) for at in pointers]
        )

    if array.layout != "C" or not isinstance(lanes, types.IntegerLiteral):
        return None
    return _VectorType(array.dtype, lanes.literal_value)(array, types.int64, lanes), emit


def _store(typing: Any, array: Any, start: Any, stored: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for at, pointer in enumerate(_pointers(context, builder, signature, values, stored)):
            builder.store(builder.extract_value(values[2], at), pointer, align=1)
        return context.get_dummy_value()

    fits = array.layout == "C" and array.dtype == stored.dtype
    return (types.void(array, types.int64, stored), emit) if fits else None


def _bit_values(typing: Any, bits: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, parts = signature.return_type, []
        for span, part in zip(kind.spans, kind.parts, strict=True):
            own = builder.lshr(values[0], values[0].type(span.start))
            own = builder.trunc(own, ir.IntType(len(span)))
            flags = builder.bitcast(own, ir.VectorType(cgutils.bool_t, len(span)))
            parts.append(builder.uitofp(flags, part))
        return cgutils.make_anonymous_struct(builder, parts)

    if not isinstance(lanes, types.IntegerLiteral):
        return None
    return _VectorType(types.float32, lanes.literal_value)(bits_type(bits), lanes), emit


def _byte_values(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        each = builder.bitcast(values[0], ir.VectorType(cgutils.int8_t, 8))
        part = builder.uitofp(each, signature.return_type.parts[0])
        return cgutils.make_anonymous_struct(builder, [part])

    return _VectorType(types.float32, 8)(types.int64), emit


def _as_float32(typing: Any, integers: Any) -> Any:
    def build(builder: Any, part: Any) -> Any:
        return builder.sitofp(part, ir.VectorType(ir.FloatType(), part.type.count))

    return _VectorType(types.float32, integers.lanes)(integers), _on_each_part(build)


def _where(typing: Any, condition: Any, chosen: Any, other: Any) -> Any:
    def build(builder: Any, condition: Any, chosen: Any, other: Any) -> Any:
        return builder.select(_is_set(builder, condition), chosen, other)

    kind = _common_type(chosen, other) or condition
    return kind(condition, chosen, other), _on_each_part(build)


def _minimum(typing: Any, left: Any, right: Any) -> Any:
    def build(builder: Any, left: Any, right: Any) -> Any:
        return builder.select(_compare(builder, "<", left, right), left, right)

    return _common_type(left, right)(left, right), _on_each_part(build)


def _call_llvm(builder: Any, name: str, *parts: Any, flags: Sequence[str] = ()) -> Any:
    kind = parts[0].type
    signature = ir.FunctionType(kind, [kind] * len(parts))
    function = cgutils.get_or_insert_function(
        builder.module, signature, f"llvm.{name}.v{kind.count}f32"
    )
    return builder.call(function, parts, fastmath=flags)


def _multiply_add(typing: Any, first: Any, second: Any, added: Any) -> Any:
    def build(builder: Any, *parts: Any) -> Any:
        return _call_llvm(builder, "fmuladd", *parts)

    return first(first, second, added), _on_each_part(build)


def _inverse_root(typing: Any, source: Any) -> Any:
    def build(builder: Any, part: Any) -> Any:
        # These flags allow the CPU's estimate and a Newton step, which take a fifth of the time.
        flags = ("afn", "arcp", "contract", "reassoc")
        root = _call_llvm(builder, "sqrt", part, flags=flags)
        return builder.fdiv(part.type([1.0] * part.type.count), root, flags=flags)

    return source(source), _on_each_part(build)


def _any_set(typing: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        found = cgutils.false_bit
        for part in _parts(context, builder, values[0], source, source):
            bits = builder.bitcast(_is_set(builder, part), ir.IntType(part.type.count))
            found = builder.or_(found, cgutils.is_true(builder, bits))
        return found

    return types.boolean(source), emit


def _either(compiled: Callable[..., Any], python: Callable[..., Any]) -> Any:
    return intrinsic(compiled) if JIT_ENABLED else python


def shuffler(sources: Sequence[int | None], fill: float) -> Callable[[Vector], Vector]:
    """Make a compiled function that gives each lane the one in `sources`, or `fill` for None."""
    lanes = tuple(-1 if source is None else source for source in sources)

    def shuffled(typing: Any, source: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kind, results = signature.return_type, []
            for span, part in zip(kind.spans, kind.parts, strict=True):
                result, wanted = part([fill] * len(span)), lanes[span.start : span.stop]
                for number in sorted({lane // _PART for lane in wanted if lane >= 0}):
                    held, read = source.spans[number], builder.extract_value(values[0], number)
                    picks = [lane % _PART if lane in held else 0 for lane in wanted]
                    blend = [at + len(span) * (lane in held) for at, lane in enumerate(wanted)]
                    result = _shuffle(builder, result, _shuffle(builder, read, read, picks), blend)
                results.append(result)
            return cgutils.make_anonymous_struct(builder, results)

        return _VectorType(source.dtype, len(lanes))(source), emit

    def in_python(source: Vector) -> Vector:
        return np.append(source, source.dtype.type(fill))[list(lanes)]

    chosen: Callable[[Vector], Vector] = _either(shuffled, in_python)
    return chosen


overlaps: Callable[[tuple[int, ...], int], Vector] = _either(
    _overlaps, lambda sets, bits: as_python(np.array([int(each & bits != 0) for each in sets]))
)
"""For each of up to 16 bit sets, 1 if it shares a member with the last argument, else 0."""
load: Callable[[Array, int, int], Vector] = _either(
    _load, lambda array, start, lanes: array.flat[start : start + lanes]
)
"""Read a constant number of values from a C-contiguous array, from a flat index on."""
store: Callable[[Array, int, Vector], None] = _either(
    _store, lambda array, start, stored: array.put(range(start, start + len(stored)), stored)
)
"""Write to a C-contiguous array of the same type, from a flat index on."""
bit_values: Callable[[int, int], Vector] = _either(
    _bit_values,
    lambda bits, lanes: np.array([int(bits) >> at & 1 for at in range(lanes)], np.float32),
)
"""A constant number of an integer's lowest bits, each as a float32."""
byte_values: Callable[[int], Vector] = _either(
    _byte_values, lambda bits: (int(bits) >> 8 * np.arange(8) & 255).astype(np.float32)
)
"""An integer's eight bytes, lowest first, each as a float32."""
as_float32: Callable[[Vector], Vector] = _either(
    _as_float32, lambda each: np.array(each, np.float32)
)
"""Convert a vector of integers."""
where: Callable[[Vector, Any, Any], Vector] = _either(
    _where, lambda *each: as_python(np.where(*each))
)
"""The second where the first is not 0, else the third."""
minimum: Callable[[Any, Any], Vector] = _either(_minimum, np.minimum)
"""The lesser value in each lane. There must be no NaN."""
multiply_add: Callable[[Vector, Any, Any], Vector] = _either(
    _multiply_add, lambda first, second, added: first * second + added
)
"""The first times the second, plus the third, in one instruction where the CPU has it."""
inverse_root: Callable[[Vector], Vector] = _either(_inverse_root, lambda each: each**-0.5)
"""One over the square root, to about seven digits."""
any_set: Callable[[Vector], bool] = _either(_any_set, lambda each: bool(each.any()))
"""Whether any lane is not 0."""
