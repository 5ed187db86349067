"""Each game's named agents. A built-in game's package here registers them when first needed."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.plugins import note_registration
from mazemage.envs.core.agent import Agent, CompiledAgent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec
from mazemage.envs.core.views import Views
from mazemage.envs.ids import BUILT_IN_IDS


class RegretOracle(Protocol):
    """Knows the best play of a solved game, and what any other choice costs."""

    kinds: tuple[str, ...]
    """Names for the kinds of decision."""
    solitaire: GameConfig
    """The one-player game that regret is measured in."""

    def is_ready(self) -> bool:
        """Tell whether the solution is at hand. If not, the first question takes a while."""

    def optimum(self) -> float:
        """Give the least expected turns in `solitaire`: infinity if it may be lost for good."""

    def losses(self, views: Views, actions: Array) -> tuple[Array, Array]:
        """Give the expected turns that each action loses, and its place in `kinds`."""


@dataclass(frozen=True)
class AgentEntry:
    """One named agent."""

    summary: str
    make: Callable[..., Agent]
    """`make(name, game, **settings)`."""
    settings: tuple[str, ...] = ()
    """The keys that its name may carry, as in `search(budget=200)`."""
    baseline: bool = True
    """Whether it is fair and quick, so that `eval` and training compare with it by default."""
    level: str | None = None
    """How it is offered to people as an opponent, if it is."""
    revision: int = 1
    """Raised when it comes to play differently, so that a stored arena can tell."""


def scripted(policy: Callable[..., int], **keywords: Any) -> Callable[..., Agent]:
    """Give the `make` of an agent that is one compiled policy."""
    return lambda name, game: CompiledAgent(name, game, policy, **keywords)


def deferred(module: str, attribute: str) -> Callable[..., Any]:
    """Give a constructor that imports its module only when it is called."""

    def make(*arguments: Any, **keywords: Any) -> Any:
        return getattr(importlib.import_module(module), attribute)(*arguments, **keywords)

    return make


_entries: dict[str, dict[str, AgentEntry]] = {}
_regret_oracles: dict[str, Callable[[GameConfig], RegretOracle] | None] = {}


def register_agents(
    game: str,
    entries: Mapping[str, AgentEntry],
    *,
    regret_oracle: Callable[[GameConfig], RegretOracle] | None = None,
) -> None:
    """Name a game's agents, weakest first."""
    spec = game_spec(game)
    for needed in ("random", spec.default_opponent):
        if needed not in entries:
            raise InputError(f'the agents of "{spec.name}" must include "{needed}".')
    if spec.name not in BUILT_IN_IDS or spec.name in _entries:
        repeat = partial(register_agents, game, entries, regret_oracle=regret_oracle)
        note_registration(("agents", spec.name), repeat)
    _entries[spec.name], _regret_oracles[spec.name] = dict(entries), regret_oracle


def agents_of(game: str) -> dict[str, AgentEntry]:
    """Give a game's named agents, weakest first."""
    if game in BUILT_IN_IDS:
        importlib.import_module(f"mazemage.agents.{game}")
    if game not in _entries:
        raise InputError(f'"{game}" has no agents. Its plugin must call register_agents.')
    return _entries[game]


def regret_oracle_of(game_config: GameConfig) -> RegretOracle | None:
    """Give the regret oracle of a game that has been solved."""
    agents_of(game_config.spec.name)
    make = _regret_oracles[game_config.spec.name]
    return make(game_config) if make else None


def baselines(game: str) -> list[str]:
    """Name the agents to compare with by default."""
    return [name for name, entry in agents_of(game).items() if entry.baseline]
