"""Many games with the same options, and agents in some or all of the seats."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent, CompiledAgent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.snapshots import Snapshot, restore_snapshot, take_snapshot
from mazemage.envs.core.views import AgentInput, Views
from mazemage.envs.engine.batch import EngineBatch
from mazemage.envs.engine.episodes import CALLER
from mazemage.envs.engine.state import AgentState

Watcher = Callable[[Array, Array], None]
"""Called with the slots and the actions just before agents' moves are played."""


class Batch(EngineBatch):
    """Games that advance until a seat that the caller plays has to decide.

    `episodes["seat_agents"]` says who plays each seat: an index into `agents`, or CALLER.
    """

    _revealed = False
    """Whether the caller's observation shows hidden state."""

    def __init__(
        self,
        game_config: GameConfig,
        size: int,
        agents: Sequence[Agent] = (),
        *,
        watcher: Watcher | None = None,
    ) -> None:
        self.game_config, self.agents, self.watcher = game_config, list(agents), watcher
        for agent in self.agents:
            agent.check(game_config.public)
        policies = [
            agent.policy_for(game_config)
            if isinstance(agent, CompiledAgent) and not watcher
            else None
            for agent in self.agents
        ]
        state_sizes = (agent.state_dtype.itemsize for agent in self.agents)
        state_size = max(state_sizes, default=AgentState.dtype.itemsize)
        super().__init__(game_config.compiled, size, policies, state_size)
        self.has_python_agents = any(policy is None for policy in policies)
        self.objects: dict[Any, Any] = {}
        if any(isinstance(agent, CompiledAgent) and agent.slow for agent in self.agents):
            self.least_per_thread = 1

    @property
    def views(self) -> Views:
        """What is public in every game, as it changes."""
        return Views(self.game_config, self.public)

    def copy_views(self, slots: Array) -> Views:
        """Copy what is public now in some games, and what is hidden if the caller observes that."""
        hidden = self.hidden.take(slots) if self._revealed else None
        return Views(self.game_config.public, self.public.take(slots), hidden=hidden)

    def _set_observation(self, name: str) -> None:
        self.observation, self.shape = name, self.game_config.observation_shape(name)
        self._revealed = not self.game_config.spec.observation(name).fair

    def _add_hidden(self, observations: Array, hidden: Array) -> None:
        chosen = self.game_config.spec.observation(self.observation)
        chosen.add_hidden(observations, hidden, self.game_config.rules)

    def reset(self, seeds: Array | None = None, slots: Array | None = None) -> None:
        """Start games from these seeds, or from those that follow the last ones."""
        self.reset_games(seeds, self.slots if slots is None else slots)
        self.let_agents_move()

    def play(self, actions: Array, slots: Array | None = None) -> Array:
        """Play the caller's actions. Return which were illegal, and so replaced at random."""
        illegal = self.play_games(actions, self.slots if slots is None else slots)
        self.let_agents_move()
        return illegal

    def let_agents_move(self) -> None:
        """Ask the agents that decide in Python, a batch at a time, until none has to move."""
        if not self.has_python_agents:
            return
        players, legal, waiting = self.public["player"], self.public["legal"], self.slots
        while True:
            movers = self.episodes["seat_agents"][waiting, players[waiting]]
            due = (movers != CALLER) & (legal[waiting] != 0)
            waiting, movers = waiting[due], movers[due]
            if not len(waiting):
                return
            for index in np.unique(movers):
                self._ask(self.agents[index], waiting[movers == index])

    def choices_of(self, agent: Agent, slots: Array) -> Array:
        """Give what one of `agents` picks for the seat to move in each slot, and play nothing."""
        seats = self.public["player"][slots]
        inputs = AgentInput(
            self.game_config.public,
            self.public.take(slots),
            self.agent_states[slots, seats],
            slots,
            self.objects,
            hidden=None if agent.fair else self.hidden.take(slots),
        )
        actions = agent.decide(inputs)
        self.agent_states[slots, seats] = inputs.agent_states
        return actions

    def _ask(self, agent: Agent, slots: Array) -> None:
        actions = self.choices_of(agent, slots)
        if self.watcher:
            self.watcher(slots, actions)
        if self.play_games(actions, slots).any():
            raise InputError(f'the agent "{agent.name}" chose an action that is not legal.')

    def arguments(self) -> dict[str, Any]:
        """Give what a snapshot must have in common with this batch, beside the game's options."""
        return {"num_envs": self.size, "opponent": [agent.state_dtype for agent in self.agents]}

    def snapshot(self) -> Snapshot:
        """Copy the games in progress."""
        return take_snapshot(self, self.game_config, self.arguments(), self.objects)

    def restore(self, snapshot: object) -> None:
        """Go back, or forward, to a snapshot of a batch like this one."""
        self.objects = restore_snapshot(snapshot, self, self.game_config, self.arguments())
