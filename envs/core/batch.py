"""Many games with the same options, and agents in some or all of the seats."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, whole_number
from mazemage.envs.core.agent import Agent, CompiledAgent
from mazemage.envs.core.game import View
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.rewards import Transitions, custom_reward, reward_name
from mazemage.envs.core.views import AgentInput, Views
from mazemage.envs.engine.batch import MAX_BATCH_SIZE, EngineBatch
from mazemage.envs.engine.episodes import CALLER, EpisodeInfo
from mazemage.envs.engine.state import AgentState

MAX_BATCH_BYTES = 8 * 2**30
Watcher = Callable[[Array, Array], None]
"""Called with the slots and the actions just before agents' moves are played."""


class Batch(EngineBatch):
    """Games that advance until a seat that the caller plays has to decide.

    `episodes["seat_agents"]` says who plays each seat: an index into `agents`, or CALLER.
    """

    def __init__(
        self,
        game_config: GameConfig,
        size: int,
        agents: Sequence[Agent] = (),
        *,
        watcher: Watcher | None = None,
        observed_values: int = 0,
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
        states = [agent.state_dtype_in(game_config) for agent in self.agents]
        state_size = max((each.itemsize for each in states), default=AgentState.dtype.itemsize)
        size = whole_number(size, "the number of games in a batch", 1, MAX_BATCH_SIZE)
        self._check_memory(size, state_size, observed_values)
        super().__init__(game_config.compiled, size, policies, state_size)
        self.has_python_agents = any(policy is None for policy in policies)
        self.arguments = self.arguments | {"num_envs": size, "opponent": states}
        if any(isinstance(agent, CompiledAgent) and agent.slow for agent in self.agents):
            self.least_per_thread = 1

    def _check_memory(self, size: int, state_size: int, observed_values: int) -> None:
        config, seen = self.game_config, filter(None, (each.observation for each in self.agents))
        values = max((prod(config.observation_shape(name)) for name in seen), default=0)
        rows = sum(row.dtype.itemsize for row in (config.spec.public, config.spec.hidden))
        # A decision copies the mover's state out of the batch, to the network and back.
        states = (config.players + 3) * state_size
        each = rows + EpisodeInfo.dtype.itemsize + states + 4 * (observed_values + values)
        if size * each > MAX_BATCH_BYTES:
            raise InputError(
                f"{size:,} games at once would take {size * each / 2**30:,.1f} GiB, over the limit "
                f"of {MAX_BATCH_BYTES >> 30}. Use at most {MAX_BATCH_BYTES // each:,} envs, a "
                "smaller observation, or agents with less memory."
            )

    @property
    def views(self) -> Views:
        """What is public in every game, as it changes."""
        return Views(self.game_config, self.public)

    def view(self, slot: int) -> View:
        """Copy what is public in one game."""
        return View(self.game_config.public, self.public[slot : slot + 1].copy())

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


class EnvBatch(Batch):
    """A batch whose caller is given observations and rewards."""

    def __init__(
        self,
        game_config: GameConfig,
        size: int,
        agents: Sequence[Agent],
        observation: str,
        reward: str,
        same_step: bool,
    ) -> None:
        self.observation, self.shape = observation, game_config.observation_shape(observation)
        self.width, self.same_step = prod(self.shape), same_step
        self.reward, self._custom_reward = reward_name(reward), custom_reward(reward)
        self.revealed = not game_config.spec.observation(observation).fair
        # This step's and the last one's; the final ones; and those around a custom reward.
        copies = 2 + same_step + 2 * bool(self._custom_reward)
        super().__init__(game_config, size, agents, observed_values=copies * self.width)
        self.arguments |= {"reward": self.reward, "autoreset_mode": same_step}

    def copy_views(self, slots: Array) -> Views:
        """Copy what is public now in some games, and what is hidden if the caller observes that."""
        hidden = self.hidden.take(slots) if self.revealed else None
        return Views(self.game_config.public, self.public.take(slots), hidden=hidden)

    def _add_hidden(self, observations: Array, hidden: Array) -> None:
        chosen = self.game_config.spec.observation(self.observation)
        chosen.add_hidden(observations, hidden, self.game_config.rules)

    def _transitions(
        self, before: Views, after: Views, seats: Array, first: Array, **fields: Any
    ) -> Transitions:
        """Describe a step to a custom reward. An episode's `first` step counts from the reset."""
        rows = np.arange(len(seats))
        start = np.where(first[:, None], 0, before.public["counters"][rows, seats])
        changes = (after.public["counters"][rows, seats] - start).astype(np.int64)
        fields["counters"] = dict(zip(self.game_config.spec.counters, changes.T, strict=False))
        return Transitions(seats, self.observation, before, after, **fields)
