"""A lock for objects that can be copied and pickled."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


class CopyableLock(type(threading.RLock())):  # type: ignore[misc]
    """A re-entrant lock whose copy is a new, free one."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()


def locked(method: Method) -> Method:
    """Hold `self._lock` during a method, so that threads which share the object take turns."""

    @wraps(method)
    def holding_lock(self: Any, *arguments: Any, **keywords: Any) -> Any:
        with self._lock:
            return method(self, *arguments, **keywords)

    return cast("Method", holding_lock)
