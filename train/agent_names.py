"""From a name in a config to an agent."""

import os
import re
from collections.abc import Mapping
from typing import Any

from mazemage.agents.loading import load_agent
from mazemage.agents.neural.bot import Bot
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import expanded
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig


def agent_named(name: str, game: str, given: Mapping[str, Any]) -> Agent:
    """Give the agent that a config names: one of those `given`, a built-in one, or a bot."""
    if name in given:
        return load_agent(given[name], game)
    text = name.strip()
    if re.search(r":[\w.]+$", text) and not os.path.exists(expanded(text)):  # noqa: PTH110
        fix = "From Python, pass it as train(config, out, agents={NAME: agent})."
        raise InputError(f"{quoted(name)}: a config cannot import code. {fix}")
    return load_agent(text, game)


def bot_named(name: str, game_config: GameConfig, given: Mapping[str, Any]) -> Bot:
    """Give the agent that a config names, which must be a trained network."""
    agent = agent_named(name, game_config.spec.name, given).for_game(game_config)
    if not isinstance(agent, Bot):
        raise InputError(
            f"{quoted(name)} is not a trained bot, so it has no weights to start from. "
            'Give a run, a bot\'s file or a shipped bot, or learn its choices with "imitate".'
        )
    return agent
