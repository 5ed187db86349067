"""Making mazemage's Gymnasium ids known in spawned worker processes."""

import multiprocessing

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
