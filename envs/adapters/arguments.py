"""An env's arguments. They are fixed when it is made, and the usual ways to change one refuse."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from gymnasium.vector import AutoresetMode

from mazemage.common.errors import InputError, known_name, quoted
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.multi_agent import MultiAgentBatch
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, game_spec

SHARED_ARGUMENTS = ("observation", "reward", "on_illegal", "render_mode", "reveal")
_MODES = {name: mode for mode in AutoresetMode for name in (mode.name.lower(), mode.value)}
# Minari's collector passes its own option on, and PettingZoo's `api_test` sends {"options": 1}.
_LIBRARIES_OPTIONS = ("minari_autoseed", "options")


class EnvOpponents(NamedTuple):
    """The `opponent` argument, loaded."""

    agents: Sequence[Agent] = ()
    """One for each other seat, or else those of a mix."""
    weights: tuple[float, ...] = ()
    """Empty unless it is a mix."""
    argument: Any = None
    """The argument itself, with each SB3 model replaced by its agent."""


@dataclass(frozen=True)
class EnvArguments:
    """What an env is made from. Each kind of env takes only some of the keywords."""

    game_config: GameConfig
    opponents: EnvOpponents
    num_envs: int = 1
    seat: int | None = None
    observation: str = DEFAULT_OBSERVATION
    reward: str = "outcome"
    on_illegal: str = "random"
    render_mode: str | None = None
    reveal: bool = False
    autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP
    copy: bool = True
    fixed_info: bool = False

    @property
    def mode(self) -> AutoresetMode:
        """The `autoreset_mode`, checked."""
        name = getattr(self.autoreset_mode, "value", self.autoreset_mode)
        return _MODES[known_name(name, _MODES, "autoreset_mode")]

    def single_agent_batch(self) -> SingleAgentBatch:
        """Make the games of an env in which the caller has one seat."""
        return SingleAgentBatch(
            self.game_config,
            self.num_envs,
            self.opponents.agents,
            seat=self.seat,
            observation=self.observation,
            reward=self.reward,
            same_step=self.mode is AutoresetMode.SAME_STEP,
            weights=self.opponents.weights,
        )

    def multi_agent_batch(self) -> MultiAgentBatch:
        """Make the games of an env in which the caller has every seat."""
        config, same_step = self.game_config, self.mode is AutoresetMode.SAME_STEP
        return MultiAgentBatch(config, self.num_envs, (), self.observation, self.reward, same_step)


_FIXED = {"game", "opponent", "setup", *(each.name for each in fields(EnvArguments))}
_FIXED -= {"game_config", "opponents", "render_mode", "copy"}


def refuse_change(game: str, name: object) -> None:
    """Raise `InputError` if this names an argument of the env or an option of its game."""
    if name in _FIXED or name in game_spec(game).options.model_fields:
        raise InputError(
            f"{quoted(name)} is fixed when an env is made. Make another with {name}=... instead."
        )


def check_reset_options(game: str, options: object, used: Collection[str] = ()) -> None:
    """Refuse an option that would change the game, and warn of any other that is not `used`."""
    if options is None:
        return
    if not isinstance(options, Mapping):
        raise InputError(f'"options" must be a dict, not {quoted(options)}.')
    for name in options:
        refuse_change(game, name)
        if name not in (*used, *_LIBRARIES_OPTIONS):
            # Not an error, since a wrapper may have read it.
            warnings.warn(f"this env has no reset option {quoted(name)}.", stacklevel=4)
