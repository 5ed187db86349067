"""The public functions: they turn names and keywords into game configs, agents and envs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from mazemage.agents.batch_policy import policy_agent
from mazemage.agents.loading import load_agent, load_opponents
from mazemage.agents.neural.registry import register_network
from mazemage.common.errors import InputError, plain_name, quoted, suggestion
from mazemage.common.threads import apply_threads, set_threads
from mazemage.envs.adapters.arguments import SHARED_ARGUMENTS, EnvArguments, EnvOpponents
from mazemage.envs.adapters.single import GameEnv
from mazemage.envs.adapters.vector import GameVectorEnv
from mazemage.envs.core.game import Game, View
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.records import replay
from mazemage.envs.core.rewards import Transitions, register_reward
from mazemage.envs.core.spec import game_spec
from mazemage.envs.engine.rng import checked_seed

if TYPE_CHECKING:
    from mazemage.envs.adapters.aec import GameAECEnv
    from mazemage.envs.adapters.sb3 import GameVecEnv
    from mazemage.envs.adapters.self_play import SelfPlayEnv

__all__ = [
    "Game",
    "Transitions",
    "View",
    "load_agent",
    "policy_agent",
    "register_network",
    "register_reward",
    "replay",
    "set_threads",
]

# This module loads on first use, by when a script has imported torch if it is going to.
apply_threads()

_HINTS = {
    "max_episode_steps": 'Use "max_turns", which truncates a game after so many turns.',
}


class UnknownArgumentError(InputError, TypeError):
    """A keyword that nothing takes. Like Python's own error for that, it is a `TypeError`."""


def _by_known_names(keywords: Mapping[str, Any], known: Sequence[str]) -> dict[str, Any]:
    """Spell each keyword as it is known, or refuse it."""
    named: dict[str, Any] = {}
    for key, value in keywords.items():
        name = plain_name(key)
        if name not in known:
            # TorchRL tries keywords, and looks for Python's own words in the error.
            cause = f"unknown argument {quoted(key)} (unexpected keyword argument {key!r})."
            raise UnknownArgumentError(f"{cause} {_HINTS.get(name) or suggestion(key, known)}")
        if name in named:
            raise InputError(f"the argument {quoted(name)} is given twice. Keep one.")
        named[name] = value
    return named


def _env_arguments(game: str, keywords: Mapping[str, Any], *own: str) -> EnvArguments:
    """Separate the game's options from the arguments of an env that also takes those in `own`."""
    names = [*SHARED_ARGUMENTS, *own]
    named = _by_known_names(keywords, [*names, "setup", *game_spec(game).options.model_fields])
    arguments = {name: named.pop(name) for name in names if name in named}
    setup = named.pop("setup", None)
    game_config, opponents = GameConfig(game, named, setup), EnvOpponents()
    if "opponent" in own:
        opponents = load_opponents(arguments.pop("opponent", None), game_config)
    return EnvArguments(game_config, opponents, **arguments)


def new_game(
    game: str,
    seed: int | None = None,
    *,
    setup: Mapping[str, Any] | None = None,
    rolls: Sequence[int] | None = None,
    **options: Any,
) -> Game:
    """Start a game. `setup` and `rolls` fix a position; all else is drawn from the seed."""
    options = _by_known_names(options, list(game_spec(game).options.model_fields))
    return Game(GameConfig(game, options, setup), seed, () if rolls is None else rolls)


def make_env(game: str, **keywords: Any) -> GameEnv:
    """Make a Gymnasium env. This is the entry point of `gymnasium.make`."""
    return GameEnv(_env_arguments(game, keywords, "opponent", "seat", "fixed_info"))


def make_vector_env(game: str, **keywords: Any) -> GameVectorEnv:
    """Make a native batch. This is the entry point of `gymnasium.make_vec`."""
    own = "opponent", "seat", "num_envs", "autoreset_mode", "copy"
    return GameVectorEnv(_env_arguments(game, keywords, *own))


# Gymnasium reads these before it makes an env.
vars(make_env)["metadata"] = GameEnv.metadata
vars(make_vector_env)["metadata"] = GameVectorEnv.metadata


def sb3_vec_env(
    game: str, num_envs: int = 1, *, opponent: Any = None, seed: int | None = None, **keywords: Any
) -> "GameVecEnv":
    """Make a native batch as a Stable-Baselines3 `VecEnv`, from the arguments of `gym.make`."""
    keywords |= {"opponent": opponent, "num_envs": num_envs}
    arguments = _env_arguments(game, keywords, "opponent", "seat", "num_envs")
    from mazemage.envs.adapters.sb3 import GameVecEnv

    env = GameVecEnv(GameVectorEnv(replace(arguments, autoreset_mode="same_step")))
    if seed is not None:
        env.seed(checked_seed(seed))
    return env


def aec_env(game: str, **keywords: Any) -> "GameAECEnv":
    """Make a PettingZoo environment, in which the caller plays every seat."""
    from mazemage.envs.adapters.aec import GameAECEnv

    return GameAECEnv(_env_arguments(game, keywords))


def self_play_env(game: str, num_envs: int = 1, **keywords: Any) -> "SelfPlayEnv":
    """Make a native batch in which the caller plays every seat."""
    from mazemage.envs.adapters.self_play import SelfPlayEnv

    keywords["num_envs"] = num_envs
    return SelfPlayEnv(_env_arguments(game, keywords, "num_envs", "autoreset_mode"))
