"""What spawned worker processes import."""

import multiprocessing
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from mazemage.common.errors import InputError


def import_in_spawned_workers() -> bool:
    """Have each spawned child import mazemage, even if its main module does not, as in a notebook.

    A child unpickles its parent's `_config`, and finding one of our classes there imports this
    package. That attribute is private, so this gives False where it is gone. The id
    `"mazemage:mazemage/Magia-v0"`, Gymnasium's own way to name a module, works regardless.
    """
    inherited = getattr(multiprocessing.current_process(), "_config", None)
    if isinstance(inherited, dict):
        inherited["mazemage"] = InputError
    return isinstance(inherited, dict)


@contextmanager
def children_skip_the_main_module() -> Iterator[None]:
    """Keep processes that are spawned here from running the user's script, which needs no guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
