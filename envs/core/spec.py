"""What a game's folder must offer, and a game with its options chosen."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mazemage.envs import game_ids
from mazemage.envs.core.compiler import Array, Hook
from mazemage.envs.core.flow import JOURNAL, NOTHING
from mazemage.envs.core.observation import Observation
from mazemage.envs.core.options import Options, Setup
from mazemage.envs.files.documents import Source
from mazemage.envs.files.errors import InputError, known_name, whole_number

DEFAULT_OBSERVATION = "features"


@dataclass(frozen=True, eq=False)
class GameSpec:
    """One game. Its folder's `spec.py` holds an instance named `SPEC`."""

    name: str
    title: str
    actions: tuple[str, ...]
    die: tuple[int, ...]
    tallies: tuple[str, ...]
    """Names for the columns of `flow.tallies`."""
    default_opponent: str
    options: type[Options]
    setup: type[Setup]
    observations: Mapping[str, Observation]

    public: np.dtype[np.void]
    """What all players know. It starts with `flow`."""
    hidden: np.dtype[np.void]
    """What nobody knows. It starts with `luck`."""
    rules: np.dtype[np.void]
    """The options as compiled code reads them. It starts with `terms`."""
    staging: np.dtype[np.void]
    """The parts of the set-up that are given rather than drawn. It has a field `first`."""

    deal: Callable[..., None]
    """`deal(game, secret, rules, staging)` sets up zeroed rows whose luck is seeded."""
    play: Callable[..., None]
    """`play(game, secret, rules, journal, action)` plays a legal action, or rolls for NOTHING."""
    score: Callable[..., float]
    """`score(game, rules, seat)`. The shaped reward is the change in this."""
    imagine: Callable[..., None]
    """`imagine(game, secret, rules)` draws a secret that agrees with `game`, from its own luck."""

    build_rules: Callable[[Any], Array]
    stage: Callable[[Any, Any, Array], Options]
    """`stage(options, setup, staging)` fills in the staging and returns the options in force."""
    describe: Callable[[Any, Any], dict[str, Any]]
    """`describe(game, options)` gives the game's own keys of `state()`."""
    describe_setup: Callable[[Any, Any], dict[str, Any]]
    """`describe_setup(secret, options)` gives the game's own keys of a record's `setup`."""
    describe_event: Callable[[int, int, int, Any], dict[str, Any]]
    """`describe_event(kind, cell, value, options)` gives a journal entry, JSON-ready."""

    def __reduce__(self) -> tuple[Any, ...]:
        return game_spec, (self.name,)

    @cached_property
    def hooks(self) -> dict[str, Hook]:
        """The rules, as the shared loops call them."""
        state = (self.public, self.hidden, self.rules)
        return {
            "deal": Hook(self.deal, (*state, self.staging)),
            "play": Hook(self.play, (*state, JOURNAL, int)),
            "score": Hook(self.score, (self.public, self.rules, int), float),
            "imagine": Hook(self.imagine, state),
        }

    def observation(self, name: str) -> Observation:
        """Look an observation up by name."""
        return self.observations[known_name(name, self.observations, "observation")]

    def observer(self, name: str) -> Hook:
        """Give the hook that writes an observation."""
        chosen = self.observation(name)
        return Hook(chosen.write, (self.public, self.rules, int, chosen.dtype))

    def module(self, name: str) -> Any:
        """Import a part of the game's folder that is loaded only on demand, such as `drawing`."""
        return importlib.import_module(f"mazemage.envs.{self.name}.{name}")


def game_spec(name: str) -> GameSpec:
    """Look a game up by name."""
    folder = known_name(name, game_ids(), "game")
    spec: GameSpec = importlib.import_module(f"mazemage.envs.{folder}.spec").SPEC
    return spec


class Setting:
    """A game with its options chosen, and perhaps part of its set-up. It never changes."""

    def __init__(
        self,
        game: str,
        options: Options | Mapping[str, Any] | None = None,
        setup: Setup | Mapping[str, Any] | None = None,
    ) -> None:
        self.spec = game_spec(game)
        chosen = self.spec.options.check(options or {}, Source("options"))
        staged = self.spec.setup.check(setup or {}, Source("setup"))
        if staged.first is not None and staged.first >= chosen.players:
            raise InputError(f'setup: "first" must be a seat from 0 to {chosen.players - 1}.')
        self.staging = np.zeros(1, self.spec.staging)
        self.staging["first"] = NOTHING if staged.first is None else staged.first
        self.options: Any = self.spec.stage(chosen, staged, self.staging)
        self.players: int = self.options.players
        self.rules = self.spec.build_rules(self.options)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Setting":
        return self

    @cached_property
    def public(self) -> "Setting":
        """The same setting with nothing staged and no secret in its options: what agents get."""
        return Setting(self.spec.name, self.options.without_secrets())

    def seat(self, value: object) -> int:
        """Check a seat number."""
        return whole_number(value, "seat", 0, self.players - 1)

    def observation_shape(self, name: str) -> tuple[int, ...]:
        """Give the shape of one observation."""
        return self.spec.observation(name).shape(self.rules)
