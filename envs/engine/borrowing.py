"""Arrays without reference counts, whose atomic updates would slow a compiled function's loops."""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.extending import intrinsic

from mazemage.envs.engine.rows import JIT_ENABLED


def _borrowed(typing: Any, given: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def unowned(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                owner = context.data_model_manager[kind].get_field_position("meminfo")
                return builder.insert_value(value, value.type.elements[owner](None), owner)
            for at, member in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
                inner = unowned(member, builder.extract_value(value, at))
                value = builder.insert_value(value, inner, at)
            return value

        return unowned(given, values[0])

    return given(given), emit


borrowed: Callable[[Any], Any] = intrinsic(_borrowed) if JIT_ENABLED else lambda given: given
"""An argument, with no reference count on any array in it. The caller keeps those alive."""
