"""Adding a game."""

import inspect
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.common.plugins import note_registration
from mazemage.envs.core.options import Options, Setup
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, REGISTERED_SPECS, GameSpec
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import (
    MAX_ACTIONS,
    MAX_COUNTERS,
    CommonRules,
    FixedSetup,
    HiddenState,
    TurnState,
)
from mazemage.envs.ids import BUILT_IN_IDS, game_ids, register_id

_BASES: dict[str, Any] = {
    "public": TurnState,
    "hidden": HiddenState,
    "rules": CommonRules,
    "fixed": FixedSetup,
    "options": Options,
    "setup": Setup,
}


def register_game(spec: GameSpec) -> None:
    """Make a game known to every command, function and Gymnasium, or say what is wrong with it."""
    for fault in chain(_name_faults(spec), _layout_faults(spec)):
        raise InputError(f"the game {quoted(spec.name)} cannot be registered: {fault}")
    REGISTERED_SPECS[spec.name] = spec
    register_id(spec.name, spec.env_id)
    if spec.name not in BUILT_IN_IDS:
        # As fields, since a spec pickles as its name.
        note_registration(("game", spec.name), partial(_register_once, vars(spec)), spec.play)


def _register_once(fields: dict[str, Any]) -> None:
    if fields["name"] not in REGISTERED_SPECS:
        register_game(GameSpec(**fields))


def _name_faults(spec: GameSpec) -> Iterator[str]:
    if not spec.name.isidentifier() or spec.name != plain_name(spec.name):
        yield '"name" must be lower-case letters, digits and underscores.'
    if spec.name in BUILT_IN_IDS and not spec.play.__module__.startswith("mazemage."):
        yield "a built-in game has that name."
    if REGISTERED_SPECS.get(spec.name, spec) is not spec:
        yield "another game has that name."
    if spec.env_id in (env_id for name, env_id in game_ids().items() if name != spec.name):
        yield f"another game has the id {quoted(spec.env_id)}."


def _layout_faults(spec: GameSpec) -> Iterator[str]:
    """Find what the engine cannot run. Numba itself reports a function of the wrong types."""
    for name, base in _BASES.items():
        given = getattr(spec, name)
        if not (isinstance(given, type) and issubclass(given, base)):
            yield f'"{name}" must be a subclass of {base.__name__}.'
        elif issubclass(given, Row):
            for field, layout in base.dtype.fields.items():
                if (given.dtype.fields or {})[field] != layout:
                    yield f'"{name}" moves or redeclares "{field}", a field of {base.__name__}.'
    if DEFAULT_OBSERVATION not in spec.observations:
        yield f'one observation must be named "{DEFAULT_OBSERVATION}".'
    if not 1 <= len(set(spec.actions)) == len(spec.actions) <= MAX_ACTIONS:
        yield f'"actions" must be 1 to {MAX_ACTIONS} different names.'
    if not spec.die or not all(isinstance(face, int) and face > 0 for face in spec.die):
        yield '"die" must list its faces, as whole numbers above 0.'
    if len(spec.counters) > MAX_COUNTERS:
        yield f'"counters" is over the limit of {MAX_COUNTERS} names.'
    for name in ("reset", "play", "score", "imagine"):
        if not inspect.isfunction(getattr(spec, name)):
            yield f'"{name}" must be a plain function, with no Numba decorator.'
