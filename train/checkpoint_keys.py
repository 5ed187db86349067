"""The keys under which a checkpoint stores the games in progress.

They are part of the file format, so they stay as they are when a field is renamed in the code.
"""

from collections.abc import Iterator, Mapping
from math import nan

from mazemage.common.arrays import Array
from mazemage.envs.engine.batch import EngineBatch
from mazemage.envs.engine.rng import Rng
from mazemage.envs.engine.state import TurnState

_STORED_ARRAYS = {"agent_states": "minds", "episodes": "tables", "results": "reports"}
_STORED_FIELDS = {
    **{f"public.{name}": f"public.flow.{name}" for name in TurnState.dtype.names or ()},
    "public.counters": "public.flow.tallies",
    "hidden.setup_rng.counter": "hidden.luck.setup.counter",
    "hidden.dice_rngs.counter": "hidden.luck.dice",
    "tables.rng.counter": "tables.chance.counter",
    "tables.seat_agents": "tables.cast",
    "tables.opponents": "tables.rivals",
    "tables.just_reset": "tables.fresh",
    "reports.opponent": "reports.rival",
}
_DEFAULTS = {".reports.counters": 0, "monitor.returns": nan, "monitor.lengths": 1}
"""By their endings, the keys that older checkpoints lack, and the values to use there."""


def _plain_fields(name: str, array: Array) -> Iterator[tuple[str, Array]]:
    if array.dtype.names is None:
        yield name, array
    for field in array.dtype.names or ():
        yield from _plain_fields(f"{name}.{field}", array[field])


def stored_arrays(batch: EngineBatch) -> dict[str, Array]:
    """Give a view of each field by its key, so that a file does not depend on the rows' layout."""
    return {
        _STORED_FIELDS.get(name, name): field
        for kind, array in batch.arrays().items()
        for name, field in _plain_fields(_STORED_ARRAYS.get(kind, kind), array)
    }


def restore_array(array: Array, key: str, tensors: Mapping[str, Array]) -> None:
    """Fill an array from a checkpoint, which may be an older one."""
    defaults = [value for ending, value in _DEFAULTS.items() if key.endswith(ending)]
    if defaults and key not in tensors:
        array[...] = defaults[0]
        return
    stored = tensors[key]
    if key.endswith(_STORED_ARRAYS["agent_states"]) and stored.shape != array.shape:
        # An opponent has another memory by now, so all begin with empty ones.
        array[...] = 0
        array, stored = (each[..., : Rng.dtype.itemsize] for each in (array, stored))
    array[...] = stored
