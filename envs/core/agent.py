"""What an opponent must offer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from mazemage.envs.core import loops
from mazemage.envs.core.chance import STREAM, Purpose, derived_seeds
from mazemage.envs.core.compiler import Array, Hook, layout
from mazemage.envs.core.loops import address_of, addresses_of
from mazemage.envs.core.spec import Setting
from mazemage.envs.core.views import Decisions
from mazemage.envs.files.errors import InputError
from mazemage.envs.threads import in_parallel

if TYPE_CHECKING:
    from mazemage.envs.core.game import View


def mind_layout(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    """Lay out what an agent keeps for one seat of one game: its stream, then these fields."""
    return layout(("chance", STREAM), *fields)


PLAIN_MIND = mind_layout()
NO_SETTINGS = np.zeros(1, layout(("unused", np.int64)))


class Agent(ABC):
    """Picks actions, for many games at once.

    What it remembers lives with each game, so one agent can sit in any number of seats.
    """

    fair = True
    """False for an agent that is handed the hidden state."""
    mind: np.dtype[np.void] = PLAIN_MIND
    options: Mapping[str, Any] = MappingProxyType({})
    """The game options that it was trained with, where they differ from the defaults."""

    def __init__(self, name: str, game: str | None) -> None:
        self.name = name
        self.game = game
        """The game that it plays, or None for any."""
        self.seed = 0
        """Seeds `choose`. In an env or a match, each game's own seed is used instead."""
        self._games_met = 0
        self._memories: WeakKeyDictionary[Any, dict[int, Any]] = WeakKeyDictionary()

    def __repr__(self) -> str:
        return f"<agent {self.name}>"

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_memories"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _memories=WeakKeyDictionary())

    def check(self, setting: Setting) -> None:
        """Raise `InputError` if this agent cannot play this game with these options."""
        if self.game not in (None, setting.spec.name):
            raise InputError(f'"{self.name}" plays {self.game}, not {setting.spec.name}.')

    @abstractmethod
    def decide(self, decisions: Decisions) -> Array:
        """Give one legal action for each game."""

    def appraise(self, decisions: Decisions) -> tuple[Array, Array] | None:
        """Give each game's action probabilities and value, if this agent has such a thing."""
        return None

    def facing(self, game: "View") -> Decisions:
        """Give the decision that is due in one game, with this agent's memory of that game."""
        if game.over:
            raise InputError("the game is over, so there is nothing to choose.")
        self.check(game._setting.public)
        seats = self._memories.setdefault(game._identity, {})
        if game.player not in seats:
            minds = np.zeros((1, self.mind.itemsize), np.uint8)
            stream = derived_seeds(self.seed, Purpose.AGENT, 1, self._games_met)
            minds[:, : STREAM.itemsize] = stream.view(np.uint8)
            self._games_met += 1
            seats[game.player] = minds, {}
        minds, objects = seats[game.player]
        hidden = None if self.fair else game._truth()
        public = game._views.public.copy()
        return Decisions(
            game._setting.public, public, minds, np.zeros(1, np.int64), objects, hidden
        )

    def choose(self, game: "View") -> int:
        """Pick an action for the seat that is to move."""
        return int(self.decide(self.facing(game))[0])


class CompiledAgent(Agent):
    """A fair agent that the engine calls without leaving compiled code.

    `policy(game, rules, mind, settings)` is a plain function that Numba can compile.
    """

    def __init__(
        self,
        name: str,
        game: str | None,
        policy: Callable[..., int],
        *,
        mind: np.dtype[np.void] = PLAIN_MIND,
        settings: Array = NO_SETTINGS,
        slow: bool = False,
    ) -> None:
        super().__init__(name, game)
        self.policy = policy
        self.mind = mind
        self.settings = settings
        self.slow = slow
        """Whether even a few decisions are worth sharing among threads."""

    def hook(self, setting: Setting) -> Hook:
        """Give the policy, typed for this game."""
        spec = setting.spec
        return Hook(self.policy, (spec.public, spec.rules, self.mind, self.settings.dtype), int)

    def decide(self, decisions: Decisions) -> Array:
        """Give one legal action for each game."""
        actions = np.empty(len(decisions), np.int64)
        arguments = (
            self.hook(decisions.setting).address,
            address_of(decisions.setting.rules),
            address_of(self.settings),
            addresses_of(decisions.public),
            addresses_of(decisions.minds),
            actions,
        )
        least = 1 if self.slow else 4096
        in_parallel(lambda *span: loops.decide_games(*arguments, *span), len(actions), least)
        return actions
