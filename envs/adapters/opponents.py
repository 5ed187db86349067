"""An env's opponents, and the `spec` that records them."""

from dataclasses import dataclass, replace
from typing import Any

from gymnasium.envs.registration import EnvSpec

from mazemage.envs.core.agent import Agent


@dataclass(frozen=True)
class EnvOpponents:
    """The `opponent` argument, loaded."""

    agents: list[Agent]
    """One for each other seat, or else those of a mix."""
    weights: tuple[float, ...]
    """Empty unless it is a mix."""
    argument: Any
    """The argument itself, with each SB3 model replaced by its agent."""


class CopyableSpec:
    """Keeps SB3 models out of `spec`: Gymnasium deep-copies it, and a model cannot be copied."""

    _opponents: EnvOpponents | None = None
    _spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        """What `gymnasium.make` needs to make this env again."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        if spec and self._opponents and "opponent" in spec.kwargs:
            spec = replace(spec, kwargs=spec.kwargs | {"opponent": self._opponents.argument})
        self._spec = spec
