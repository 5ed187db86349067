"""The agents on offer. A request picks from these by name: it can never have anything loaded."""

import logging
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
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
from mazemage.play.web.refusals import Code, RefusalError, refusing


@dataclass(frozen=True)
class SessionAgent:
    """A copy of an agent for one game session, with its own state and random generator."""

    agent: Agent
    lock: AbstractContextManager[Any]
    """Held while the agent's code runs."""

    def choose(self, game: View) -> int:
        """Pick an action."""
        try:
            with self.lock:
                return self.agent.choose(game)
        except InputError as error:
            # The page cannot word an agent's own error, so its author reads it here.
            logging.getLogger(__name__).error("%s", error)
            raise

    def policy_and_value(self, game: View) -> tuple[list[float], float | None] | None:
        """Give each action's probability and the position's value, if the agent has them."""
        with self.lock:
            found = self.agent.policy_and_value(self.agent.input_for(game))
        if found is None:
            return None
        probabilities, values = found
        value = None if values is None else float(np.nan_to_num(values[0]))
        return probabilities[0].tolist(), value


class AgentCatalog:
    """The built-in levels and baselines, and the agents named on the command line."""

    def __init__(self, given: Sequence[Agent]) -> None:
        self._given = {agent.name: agent for agent in given}
        self._loaded: dict[tuple[str, str], Agent] = {}
        self._locks: defaultdict[object, Lock] = defaultdict(Lock)

    def on_offer(self, game: str) -> dict[str, dict[str, Any]]:
        """Describe a game's agents, weakest first and the user's own last."""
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

    def able_to_play(self, game_config: GameConfig) -> Iterator[dict[str, Any]]:
        """Describe the agents on offer that can play with these options."""
        for name, offer in self.on_offer(game_config.spec.name).items():
            with suppress(RefusalError):
                self.make(name, game_config)
                yield offer

    def stand_in(self, game: str) -> str:
        """Name the middling level that plays for a user's agent that this server was not given."""
        levels = [name for name, offer in self.on_offer(game).items() if offer["level"]]
        return levels[len(levels) // 2] if levels else next(iter(self.on_offer(game)))

    def or_stand_in(self, game: str, name: str) -> str:
        """Give `name` if that agent is on offer, and otherwise the stand-in's."""
        return name if name in self.on_offer(game) else self.stand_in(game)

    def make(self, name: str, game_config: GameConfig, seed: int | None = None) -> SessionAgent:
        """Copy an agent for one session, and check that it can play there."""
        game = game_config.spec.name
        if name not in (offers := self.on_offer(game)):
            cause = f"the bot {quoted(name)} is not on offer. {suggestion(name, offers)}"
            raise RefusalError(Code.BOT_NOT_OFFERED, cause)
        lock: AbstractContextManager[Any] = nullcontext()
        if offers[name]["own"]:
            # A user's code may not expect threads.
            original, lock = self._given[name], self._locks[name]
        else:
            with self._locks[game, name]:
                if (game, name) not in self._loaded:
                    self._loaded[game, name] = load_agent(name, game)
            original = self._loaded[game, name]
        with refusing(Code.BOT_CANNOT_PLAY):
            original.check(game_config.public)
        # Not the game's seed: an agent's choices must say nothing of the walls.
        return SessionAgent(
            original.with_seed(secrets.randbits(48) if seed is None else seed), lock
        )
