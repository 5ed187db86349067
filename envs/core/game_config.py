"""A game with its options chosen."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from mazemage.common.errors import InputError, whole_number
from mazemage.common.io.documents import Source
from mazemage.envs.core.options import Options, Setup
from mazemage.envs.core.spec import game_spec
from mazemage.envs.engine.compiled_game import CompiledGame
from mazemage.envs.engine.compiler import CompiledFunction
from mazemage.envs.engine.state import MAX_SEATS, NOTHING, EventLog


class GameConfig:
    """A game, its options, and perhaps a fixed part of its set-up. It never changes."""

    def __init__(
        self,
        game: str,
        options: Options | Mapping[str, Any] | None = None,
        setup: Setup | Mapping[str, Any] | None = None,
    ) -> None:
        chosen = game_spec(game).options.check(options or {}, Source("options"))
        self.spec = spec = game_spec(game).for_options(chosen)
        whole_number(chosen.players, "players", 1, MAX_SEATS)
        given = spec.setup.check(setup or {}, Source("setup"))
        if given.first is not None and given.first >= chosen.players:
            raise InputError(f'setup: "first" must be a seat from 0 to {chosen.players - 1}.')
        self.fixed, self.rules = spec.fixed.zeros(), spec.rules.zeros()
        fixed, rules = spec.fixed.at(self.fixed), spec.rules.at(self.rules)
        fixed.first = NOTHING if given.first is None else given.first
        self.options: Any = spec.fill_fixed(chosen, given, fixed)
        self.players: int = self.options.players
        rules.players, rules.max_turns, rules.places = self.players, self.options.max_turns, 1
        spec.fill_rules(self.options, rules)

    def __deepcopy__(self, memo: dict[int, Any]) -> "GameConfig":
        return self

    @cached_property
    def public(self) -> "GameConfig":
        """The same game with no fixed set-up and no hidden fact in its options: what agents get."""
        return GameConfig(self.spec.name, self.options.without_hidden())

    @cached_property
    def compiled(self) -> CompiledGame:
        """The game as the engine runs it."""
        spec = self.spec
        public, hidden, rules = spec.public.dtype, spec.hidden.dtype, spec.rules.dtype
        return CompiledGame(
            public,
            hidden,
            self.rules,
            self.fixed,
            reset=CompiledFunction(spec.reset, (public, hidden, rules, spec.fixed.dtype)),
            play=CompiledFunction(spec.play, (public, hidden, rules, EventLog.dtype, int)),
            score=CompiledFunction(spec.score, (public, rules, int), float),
            imagine=CompiledFunction(spec.imagine, (public, hidden, rules)),
            arguments={"game": spec.name, **self.options.in_full()},
        )

    def seat(self, value: object) -> int:
        """Check a seat number."""
        return whole_number(value, "seat", 0, self.players - 1)

    def observation_shape(self, name: str) -> tuple[int, ...]:
        """Give the shape of one observation."""
        return self.spec.observation(name).shape(self.rules)
