"""Adding a game: `register_game` checks its spec, and `check_game` plays it."""

import importlib.util
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from gymnasium.envs.registration import parse_env_id
from gymnasium.error import Error as GymnasiumError

from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.common.plugins import note_registration
from mazemage.envs.core.conformance import random_play_checks
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.observation import Observation, ObservationField
from mazemage.envs.core.options import Options, Setup
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, REGISTERED_SPECS, GameSpec
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import (
    MAX_ACTIONS,
    MAX_COUNTERS,
    CommonRules,
    EventLog,
    FixedSetup,
    HiddenState,
    TurnState,
)
from mazemage.envs.ids import BUILT_IN_IDS, game_ids, register_id

_CHECKED_GAMES = 8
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
    for check in (_name_faults, _class_faults, _limit_faults, _function_faults):
        for fault in check(spec):
            raise InputError(f"the game {quoted(spec.name)} cannot be registered: {fault}")
    REGISTERED_SPECS[spec.name] = spec
    register_id(spec.name, spec.env_id)
    if spec.name not in BUILT_IN_IDS:
        # As fields, since a spec pickles as its name.
        note_registration(("game", spec.name), partial(_register_once, vars(spec)), spec.play)


def _register_once(fields: dict[str, Any]) -> None:
    if fields["name"] not in REGISTERED_SPECS:
        register_game(GameSpec(**fields))


def check_game(name: str, **options: Any) -> None:
    """Play random games, and raise `InputError` at the first rule of the engine that they break."""
    game_config = GameConfig(name, options)
    for seed in range(_CHECKED_GAMES):
        for rule, holds in random_play_checks(game_config, seed):
            if not holds:
                raise InputError(f"the game {quoted(name)} fails a check: {rule} (seed {seed}).")


def _name_faults(spec: GameSpec) -> Iterator[str]:
    if not spec.name.isidentifier() or spec.name != plain_name(spec.name):
        yield '"name" must be lower-case letters, digits and underscores.'
    if spec.name in BUILT_IN_IDS and not spec.play.__module__.startswith("mazemage."):
        yield "a built-in game has that name."
    if REGISTERED_SPECS.get(spec.name, spec) is not spec:
        yield "another game has that name."
    if spec.env_id in (env_id for name, env_id in game_ids().items() if name != spec.name):
        yield f"another game has the id {quoted(spec.env_id)}."
    try:
        has_version = parse_env_id(spec.env_id)[2] is not None
    except GymnasiumError:
        has_version = False
    if not has_version:
        yield '"env_id" must be a Gymnasium id with a version, such as "mine/Pig-v0".'
    try:
        has_package = importlib.util.find_spec(spec.render_package) is not None
    except (ImportError, ValueError):
        has_package = False
    if not has_package:
        yield f'"render_package" names {quoted(spec.render_package)}, which cannot be imported.'


def _class_faults(spec: GameSpec) -> Iterator[str]:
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
    for name, observation in spec.observations.items():
        if not isinstance(observation, Observation) or not all(
            isinstance(getattr(observation.row, field, None), ObservationField)
            for field in observation.row.dtype.names or ()
        ):
            yield f'"{name}" must be an Observation whose fields are declared with `values`.'


def _limit_faults(spec: GameSpec) -> Iterator[str]:
    if not 1 <= len(set(spec.actions)) == len(spec.actions) <= MAX_ACTIONS:
        yield f'"actions" must be 1 to {MAX_ACTIONS} different names.'
    if not spec.die or not all(isinstance(face, int) and face > 0 for face in spec.die):
        yield '"die" must list its faces, as whole numbers above 0.'
    if len(spec.counters) > MAX_COUNTERS:
        yield f'"counters" is over the limit of {MAX_COUNTERS} names.'


def _function_faults(spec: GameSpec) -> Iterator[str]:
    public, hidden, rules = spec.public, spec.hidden, spec.rules
    arguments: dict[str, tuple[Any, ...]] = {
        "reset": (public, hidden, rules, spec.fixed),
        "play": (public, hidden, rules, EventLog, int),
        "score": (public, rules, int),
        "imagine": (public, hidden, rules),
        "fill_rules": (spec.options, rules),
        "fill_fixed": (spec.options, spec.setup, spec.fixed),
        "describe": (public, spec.options),
        "describe_setup": (hidden, spec.options),
        "describe_event": (int, int, int, spec.options),
    }
    for name, passed in arguments.items():
        yield from _signature_faults(name, getattr(spec, name), passed)
    for name, observation in spec.observations.items():
        passed = public, rules, int, observation.row
        yield from _signature_faults(f"{name}.write", observation.write, passed)


def _signature_faults(
    name: str, function: Callable[..., Any], passed: tuple[type, ...]
) -> Iterator[str]:
    if not inspect.isfunction(function):
        yield f'"{name}" must be a plain function, with no Numba decorator.'
        return
    declared = [each.annotation for each in inspect.signature(function).parameters.values()]
    if len(declared) != len(passed) or any(
        isinstance(hint, type) and issubclass(hint, Row) and not issubclass(kind, hint)
        for hint, kind in zip(declared, passed, strict=True)
    ):
        yield f'"{name}" must take ({", ".join(kind.__name__ for kind in passed)}), in that order.'
