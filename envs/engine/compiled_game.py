"""A game's compiled functions, bound to one set of options and called with plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.threads import in_parallel
from mazemage.envs.engine import loops
from mazemage.envs.engine.compiler import CompiledFunction
from mazemage.envs.engine.intrinsics import address_of, addresses_of

Observe = Callable[[Array, Array], None]


class CompiledPolicy(NamedTuple):
    """An agent that the loops can call without returning to Python."""

    function: CompiledFunction
    settings: Array
    """One row, which is passed as the function's last argument."""


@dataclass(frozen=True, eq=False)
class CompiledGame:
    """All that the loops need of a game. It never changes, so copies of a batch share it."""

    public: np.dtype[np.void]
    hidden: np.dtype[np.void]
    rules: Array
    fixed: Array
    reset: CompiledFunction
    play: CompiledFunction
    score: CompiledFunction
    imagine: CompiledFunction
    arguments: dict[str, Any]
    """The game's name and options."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @property
    def players(self) -> int:
        """The number of seats."""
        return int(self.rules["players"][0])

    def bind_observer(self, observer: CompiledFunction, public: Array) -> Observe:
        """Give `write(seats, out)`, which writes each game's flat observation for an int64 seat."""
        addresses = observer.address, address_of(self.rules), addresses_of(public)
        return partial(loops.observe_games, *addresses)

    def totals(self, public: Array, *, shaped: bool) -> Array:
        """Give each seat's score in each game, or else its outcome."""
        out = np.empty((len(public), self.players), np.float64)
        score = self.score.address if shaped else 0
        loops.score_games(score, address_of(self.rules), addresses_of(public), out)
        return out

    def decide(
        self, policy: CompiledPolicy, public: Array, agent_states: Array, least_per_thread: int
    ) -> Array:
        """Give a policy's action in each game. It may update `agent_states`."""
        actions = np.empty(len(public), np.int64)
        shared = policy.function.address, address_of(self.rules), address_of(policy.settings)
        arguments = *shared, addresses_of(public), addresses_of(agent_states), actions
        in_parallel(
            lambda *span: loops.decide_games(*arguments, *span), len(actions), least_per_thread
        )
        return actions

    def sample_hidden(self, public: Array, seed: int) -> Array:
        """Draw a hidden row that agrees with one public row."""
        hidden = np.zeros(1, self.hidden)
        game, out = address_of(public), address_of(hidden)
        loops.imagine_game(self.imagine.address, address_of(self.rules), game, out, seed)
        return hidden


def draw_uniform(agent_states: Array) -> Array:
    """Draw a number in [0, 1) from each agent state's generator."""
    drawn = np.empty(len(agent_states), np.float64)
    loops.draw_uniform(addresses_of(agent_states), drawn)
    return drawn
