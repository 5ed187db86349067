"""Copies of a batch's games, and the check that one fits the batch that it is restored into."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.batch import EngineBatch

NOT_A_SNAPSHOT = "restore() needs what snapshot() gave, from an env or game of the same kind."


@dataclass(frozen=True)
class Snapshot:
    """A copy of all that can change in a batch, hidden state included."""

    game_config: GameConfig
    arguments: dict[str, Any]
    """Whatever else gives the arrays their meaning, by the name that a user knows it under."""
    arrays: dict[str, Array]
    objects: dict[Any, Any]


def take_snapshot(
    batch: EngineBatch, game_config: GameConfig, arguments: dict[str, Any], objects: dict[Any, Any]
) -> Snapshot:
    """Copy a batch's games, and the Python objects that go with them."""
    with batch.lock:
        arrays = {name: array.copy() for name, array in batch.arrays().items()}
        return Snapshot(game_config, arguments, arrays, deepcopy(objects))


def restore_snapshot(
    snapshot: object, batch: EngineBatch, game_config: GameConfig, arguments: dict[str, Any]
) -> dict[Any, Any]:
    """Put a snapshot's games into a batch like the one that it is of, and give its objects."""
    if not isinstance(snapshot, Snapshot) or snapshot.arguments.keys() != arguments.keys():
        raise InputError(NOT_A_SNAPSHOT)
    theirs, ours = snapshot.arguments, arguments
    if snapshot.game_config is not game_config:
        theirs, ours = _described(snapshot.game_config) | theirs, _described(game_config) | ours
    for name in theirs | ours:
        if theirs.get(name) != ours.get(name):
            raise InputError(
                f'the snapshot is of another game, or other options or opponents: "{name}" '
                "differs. Restore it into an env that was made with the same arguments."
            )
    with batch.lock:
        for name, array in batch.arrays().items():
            array[...] = snapshot.arrays[name]
    return deepcopy(snapshot.objects)


def _described(game_config: GameConfig) -> dict[str, Any]:
    return {"game": game_config.spec.name, **game_config.options.in_full()}
