"""The built-in agents. Each game's folder here lists its own in `ROSTER`, weakest first."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from mazemage.envs.core.agent import Agent, CompiledAgent
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.spec import Setting
from mazemage.envs.core.views import Views


@dataclass(frozen=True)
class Entry:
    """One built-in agent."""

    summary: str
    make: Callable[..., Agent]
    """`make(name, game, **settings)`."""
    settings: tuple[str, ...] = ()
    """The keys that its name may carry, as in `search(budget=200)`."""
    baseline: bool = True
    """Whether it is fair and quick, so that `eval` and training compare with it by default."""
    level: str | None = None
    """How it is offered to people as an opponent, if it is."""


def scripted(policy: Callable[..., int], **keywords: Any) -> Callable[..., Agent]:
    """Give the `make` of an agent that is one compiled policy."""
    return lambda name, game: CompiledAgent(name, game, policy, **keywords)


def deferred(module: str, attribute: str) -> Callable[..., Agent]:
    """Give a `make` that imports its module only when that agent is wanted."""

    def make(name: str, game: str, **settings: Any) -> Agent:
        agent: Agent = getattr(importlib.import_module(module), attribute)(name, game, **settings)
        return agent

    return make


def roster(game: str) -> dict[str, Entry]:
    """Give a game's built-in agents."""
    entries: dict[str, Entry] = importlib.import_module(f"mazemage.agents.{game}").ROSTER
    return entries


def baselines(game: str) -> list[str]:
    """Name the agents to compare with by default."""
    return [name for name, entry in roster(game).items() if entry.baseline]


class Judge(Protocol):
    """Knows the best play of a solved game, and what any other choice costs."""

    kinds: tuple[str, ...]
    """Names for the kinds of decision."""
    solitaire: Setting
    """The one-player game, with nothing hidden, that the solution is exact for."""

    def is_ready(self) -> bool:
        """Tell whether the solution is at hand. If not, the first question takes a while."""

    def optimum(self) -> float:
        """Give the least expected turns in `solitaire`: infinity if it may be lost for good."""

    def turns_after(self, views: Views) -> Array:
        """Give the mover's expected turns after each action; infinity for an illegal one."""

    def losses(self, views: Views, actions: Array) -> tuple[Array, Array]:
        """Give the expected turns that each action loses, and its place in `kinds`."""


def judge_of(setting: Setting) -> Judge | None:
    """Give the judge of a game whose folder here has a `judge(setting)`."""
    make = getattr(importlib.import_module(f"mazemage.agents.{setting.spec.name}"), "judge", None)
    return make(setting) if make else None
