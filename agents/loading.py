"""Loading agents from names, paths and users' own objects."""

import os
import re
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

from mazemage.agents.custom import import_agent, is_model, wrap
from mazemage.agents.registry import agents_of
from mazemage.common.errors import InputError, known_name, plain_name, quoted, whole_number
from mazemage.common.io.disk import expanded, missing, shown
from mazemage.common.io.documents import parse_assignments
from mazemage.common.io.text import untyped
from mazemage.envs.adapters.arguments import EnvOpponents
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec
from mazemage.envs.engine.episodes import MAX_AGENTS
from mazemage.envs.engine.rng import checked_seed

_MAX_WEIGHT = 10**6
_WITH_SETTINGS = re.compile(r"([\w -]+)\((.*)\)")
_IN_MODULE = re.compile(r"(\w[\w.]*|.+\.py):([\w.]+)")


def split_names(text: str) -> list[str]:
    """Split a list of agents at its commas, but not at those inside brackets."""
    return [name.strip() for name in re.split(r",(?![^(]*\))", text) if name.strip()]


def _built_in(text: str, game: str) -> Agent:
    call = _WITH_SETTINGS.fullmatch(text)
    name = known_name(call[1] if call else text, agents_of(game), f"{game} agent")
    settings = untyped(parse_assignments(split_names(call[2]))) if call else {}
    entry = agents_of(game)[name]
    for key in settings:
        if not entry.settings:
            raise InputError(f'the agent "{name}" has no settings.')
        known_name(key, entry.settings, f'setting of "{name}":')
    agent = entry.make(text if settings else name, game, **settings)
    agent.revision = entry.revision
    return agent


def _from_text(text: str, game: str | None) -> Agent:
    if game and plain_name(text.partition("(")[0]) in agents_of(game):
        return _built_in(text, game)
    if os.path.exists(expanded(text)):  # noqa: PTH110 - this never raises
        return _from_path(Path(text))
    if found := _IN_MODULE.fullmatch(text):
        return import_agent(*found.groups())
    if re.search(r"[/\\.]", text):
        raise missing(expanded(text))
    if game is None:
        raise InputError(f"{quoted(text)} is not a path. For a built-in agent, name the game too.")
    return _built_in(text, game)


def _from_path(path: Path) -> Agent:
    if not os.path.exists(path := expanded(path)):  # noqa: PTH110
        raise missing(path)
    if path.suffix == ".py":
        raise InputError(f"{shown(path)}: name the agent in it too, as in {shown(path)}:NAME.")
    if path.suffix == ".zip":
        raise InputError(
            f"{shown(path)}: an SB3 file is a pickle, which mazemage never opens. Load it with "
            "MaskablePPO.load in a module of your own, and give that as MODULE:NAME."
        )
    from mazemage.agents.neural.bot import load_bot

    return load_bot(path)


class _NotGiven(int):
    """The default seed, which an agent that is already loaded does not take."""


_DEFAULT_SEED = _NotGiven(0)


def _with_deterministic(agent: Agent, deterministic: bool) -> Agent:
    if not isinstance(deterministic, bool):
        raise InputError(f"deterministic must be True, False or None, not {quoted(deterministic)}.")
    if not agent.is_network:
        cause = f"{quoted(agent.name)} is not a network, so it has no likeliest action to play"
        raise InputError(f'{cause} and no policy to sample. Leave "deterministic" out.')
    changed = agent.with_seed(agent.seed)
    changed.deterministic = deterministic
    return changed


def load_agent(
    agent: Any,
    game: str | None = None,
    seed: int | None = _DEFAULT_SEED,
    *,
    deterministic: bool | None = None,
) -> Agent:
    """Load an agent, which can `choose` actions, or be an opponent in an env or a match.

    `agent` is a built-in name, perhaps with settings as in `search(budget=200)`; the path of a run
    or a bot; `module:name`; a function of a game's view, or a class or object with such a
    `choose`; a `policy_agent`; a MaskablePPO model; or a loaded agent. `seed` seeds its choices in
    `choose`. `deterministic` makes a network play its likeliest action (True) or sample (False).
    A loaded agent is returned as it is or, if either is given, as a copy.
    """
    game = game and game_spec(game).name
    if isinstance(agent, Agent):
        loaded = agent if seed is _DEFAULT_SEED else agent.with_seed(checked_seed(seed))
    else:
        if isinstance(agent, str):
            loaded = _from_text(agent.strip(), game)
        elif isinstance(agent, os.PathLike):
            loaded = _from_path(Path(agent))
        else:
            loaded = wrap(agent)
        loaded.seed = checked_seed(seed)
    if game and loaded.game not in (None, game):
        raise InputError(f'"{loaded.name}" was made for {loaded.game}, so it cannot play {game}.')
    return loaded if deterministic is None else _with_deterministic(loaded, deterministic)


def _checked_weight(agent: Agent, weight: Any) -> float:
    is_number = isinstance(weight, Real) and not isinstance(weight, bool)
    if not is_number or not 0 < weight <= _MAX_WEIGHT:
        wanted = f"a number above 0 and up to {_MAX_WEIGHT:,}, not {quoted(weight)}"
        raise InputError(f"the weight of the opponent {quoted(agent.name)} must be {wanted}.")
    return float(weight)


def load_opponents(opponent: Any, game_config: GameConfig) -> EnvOpponents:
    """Load an env's `opponent`: one agent, a list with one for each other seat, or a mix."""
    seats, game = game_config.players - 1, game_config.spec.name
    if isinstance(opponent, str) or not isinstance(opponent, Sequence | Mapping):
        agent = load_agent(
            game_config.spec.default_opponent if opponent is None else opponent, game
        )
        return EnvOpponents([agent] * seats, (), agent if is_model(opponent) else opponent)
    if isinstance(opponent, Mapping):
        if not seats:
            raise InputError('a game for one player has no opponent. Leave "opponent" out.')
        whole_number(len(opponent), "the number of opponents in a mix", 1, MAX_AGENTS)
    elif len(opponent) != seats:
        cause = f"{game_config.players} players need {seats} opponent(s), not {len(opponent)}."
        fix = "Give one for each other seat, a single one for all, or a dict of weights for a mix."
        raise InputError(f"{cause} {fix}")
    agents = [load_agent(each, game) for each in opponent]
    given = [
        agent if is_model(each) else each for each, agent in zip(opponent, agents, strict=True)
    ]
    if not isinstance(opponent, Mapping):
        return EnvOpponents(agents, (), given)
    weights = tuple(map(_checked_weight, agents, opponent.values()))
    return EnvOpponents(agents, weights, dict(zip(given, weights, strict=True)))
