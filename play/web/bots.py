"""The bots on offer. A request picks from these by name: it can never have anything loaded."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np

from mazemage.agents.loading import load_agent
from mazemage.agents.registry import agents_of
from mazemage.common.errors import InputError, quoted, suggestion
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game import View
from mazemage.envs.core.game_config import GameConfig


@dataclass(frozen=True)
class Bot:
    """An agent at one table, with a memory and a random stream of its own."""

    agent: Agent
    turn: AbstractContextManager[Any]
    """Held while it thinks."""

    def choose(self, game: View) -> int:
        """Pick an action."""
        with self.turn:
            return self.agent.choose(game)

    def policy_and_value(self, game: View) -> tuple[list[float], float] | None:
        """Give each action's probability and the position's value, if the agent has them."""
        with self.turn:
            found = self.agent.policy_and_value(self.agent.input_for(game))
        return None if found is None else (found[0][0].tolist(), float(np.nan_to_num(found[1][0])))


class Bots:
    """The built-in levels and baselines, and those named on the command line."""

    def __init__(self, given: Sequence[Agent]) -> None:
        self._given = {agent.name: agent for agent in given}
        self._loaded: dict[tuple[str, str], Agent] = {}
        self._locks: defaultdict[object, Lock] = defaultdict(Lock)

    def on_offer(self, game: str) -> dict[str, dict[str, Any]]:
        """Describe a game's bots, weakest first and the user's own last."""
        offers = {
            name: {"name": name, "level": entry.level, "fair": True, "own": False}
            for name, entry in agents_of(game).items()
            if entry.level or entry.baseline
        }
        for name, agent in self._given.items():
            if agent.game in (None, game):
                level = offers.get(name, {}).get("level")
                offers[name] = {"name": name, "level": level, "fair": agent.fair, "own": True}
        return offers

    def seat(self, name: str, game_config: GameConfig, seed: int | None = None) -> Bot:
        """Give a bot for one table, and check that it can play there."""
        game = game_config.spec.name
        if name not in (offers := self.on_offer(game)):
            raise InputError(f"the bot {quoted(name)} is not on offer. {suggestion(name, offers)}")
        turn: AbstractContextManager[Any] = nullcontext()
        if name in self._given and self._given[name].game in (None, game):
            # A user's code may not expect threads.
            original, turn = self._given[name], self._locks[name]
        else:
            with self._locks[game, name]:
                if (game, name) not in self._loaded:
                    self._loaded[game, name] = load_agent(name, game)
            original = self._loaded[game, name]
        original.check(game_config.public)
        agent = copy(original)
        # Not the game's seed: a bot's choices must say nothing of the walls.
        agent.seed = secrets.randbits(48) if seed is None else seed
        return Bot(agent, turn)
