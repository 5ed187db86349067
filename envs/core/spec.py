"""What a game must offer, and where registered games are looked up."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, known_name
from mazemage.envs.core.observation import Flat, Observation
from mazemage.envs.core.options import Options, Setup
from mazemage.envs.engine.compiler import CompiledFunction
from mazemage.envs.engine.state import CommonRules, FixedSetup, HiddenState, TurnState
from mazemage.envs.ids import game_ids

DEFAULT_OBSERVATION = "features"
REVEALED_OBSERVATION = "revealed"


@dataclass(frozen=True, eq=False)
class GameSpec:
    """One game. Pass it to `register_game`, which checks it."""

    name: str
    title: str
    env_id: str
    actions: tuple[str, ...]
    die: tuple[int, ...]
    counters: tuple[str, ...]
    """Names for the columns of `game.counters`."""
    default_opponent: str
    options: type[Options]
    setup: type[Setup]
    observations: Mapping[str, Observation]
    render_package: str
    """The package that holds the game's `narration`, `text` and `picture` modules."""

    public: type[TurnState]
    hidden: type[HiddenState]
    rules: type[CommonRules]
    fixed: type[FixedSetup]

    # Numba compiles these four.
    reset: Callable[..., None]
    """`reset(game, hidden, rules, fixed)` sets up zeroed rows whose generators are seeded."""
    play: Callable[..., None]
    """`play(game, hidden, rules, log, action)` plays a legal action, or rolls for NOTHING."""
    score: Callable[..., float]
    """`score(game, rules, seat)`. The shaped reward is the change in this."""
    imagine: Callable[..., None]
    """`imagine(game, hidden, rules)` draws a hidden row that agrees with `game`."""

    fill_rules: Callable[[Any, Any], None]
    """`fill_rules(options, rules)` writes the game's own fields of the rules row."""
    fill_fixed: Callable[[Any, Any, Any], Options]
    """`fill_fixed(options, setup, fixed)` writes a given set-up; returns the options in force."""
    describe: Callable[[Any, Any], dict[str, Any]]
    """`describe(game, options)` gives the game's own keys of `state()`."""
    describe_setup: Callable[[Any, Any], dict[str, Any]]
    """`describe_setup(hidden, options)` gives the game's own keys of a record's `setup`."""
    describe_event: Callable[[int, int, int, Any], dict[str, Any]]
    """`describe_event(kind, cell, value, options)` gives a logged event, JSON-ready."""
    progress: Callable[[Array, Any], Array] | None = None
    """`progress(games, options)` gives each seat's share of the way to winning, from 0 to 1, for an
    array of public rows. Only a game that has a task needs it."""
    size: int | None = None
    """In a game with the option `size`, the one that these rows and observations are for."""
    with_size: Callable[[int], "GameSpec"] | None = None
    """`with_size(size)` gives the spec for any size. The registered one is for the default."""

    def __reduce__(self) -> tuple[Any, ...]:
        is_sized = self.with_size and self is not REGISTERED_SPECS.get(self.name)
        return (self.with_size, (self.size,)) if is_sized else (game_spec, (self.name,))

    def for_options(self, options: Any) -> "GameSpec":
        """Give the spec whose rows, observations and set-up suit these options."""
        return (
            self.with_size(options.size) if self.with_size and options.size != self.size else self
        )

    def observation_name(self, name: str) -> str:
        """Check an observation's name, and give its usual spelling."""
        default = REGISTERED_SPECS.get(self.name, self)
        name = known_name(name, default.observations, "observation")
        if name not in self.observations:
            cause = f'"{name}" is made for size {default.size} alone, not for size {self.size}.'
            raise InputError(f"the observation {cause} Use: {', '.join(self.observations)}.")
        return name

    def observation(self, name: str) -> Observation:
        """Look an observation up by name."""
        if isinstance(name, str) and name in self.observations:
            return self.observations[name]
        return self.observations[self.observation_name(name)]

    def observer(self, name: str) -> CompiledFunction:
        """Give the function that writes an observation."""
        chosen = self.observation(name)
        out = Flat.dtype if chosen.flat else chosen.dtype
        return CompiledFunction(chosen.write, (self.public.dtype, self.rules.dtype, int, out))

    def render_module(self, name: str) -> Any:
        """Import `narration`, `text` or `picture`. The last loads Pillow."""
        return importlib.import_module(f"{self.render_package}.{name}")


REGISTERED_SPECS: dict[str, GameSpec] = {}


def game_spec(name: str) -> GameSpec:
    """Look a game up by name. A built-in game registers itself when it is first asked for."""
    try:
        name = known_name(name, game_ids(), "game")
    except InputError as error:
        raise InputError(f"{error} A game of your own needs --plugin MODULE.") from None
    if name not in REGISTERED_SPECS:
        importlib.import_module(f"mazemage.envs.{name}.spec")
    return REGISTERED_SPECS[name]
