"""Many games of one setting, with agents in some or all of the seats."""

import secrets
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from mazemage.envs.core import loops
from mazemage.envs.core.agent import PLAIN_MIND, Agent, CompiledAgent
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.flow import JOURNAL
from mazemage.envs.core.loops import CALLER, DESK, MAX_AGENTS, NO_LEARNER, TABLE, address_of
from mazemage.envs.core.spec import Setting
from mazemage.envs.core.views import Decisions, Views
from mazemage.envs.files.errors import InputError, whole_number
from mazemage.envs.files.schema import MAX_SEED
from mazemage.envs.threads import in_parallel

MAX_GAMES = 2**20
_GAMES_WORTH_A_THREAD = 2048

Watcher = Callable[[Array, Array], None]
"""Told the slots and the actions just before agents' moves are played."""


def checked_seed(seed: object) -> int:
    """Check a seed, or draw one from the system for None."""
    return secrets.randbits(48) if seed is None else whole_number(seed, "seed", 0, MAX_SEED)


@dataclass(frozen=True)
class Snapshot:
    """A copy of all that can change in a batch, hidden state included."""

    setting: Setting
    arrays: dict[str, Array]
    objects: dict[Any, Any]


class Batch:
    """Games that advance until a seat that the caller plays has to decide.

    `tables["cast"]` says who plays each seat: a place in `agents`, or CALLER.
    """

    def __init__(
        self,
        setting: Setting,
        size: int,
        agents: Sequence[Agent] = (),
        *,
        watcher: Watcher | None = None,
    ) -> None:
        self.setting = setting
        self.size = whole_number(size, "the number of games in a batch", 1, MAX_GAMES)
        self.agents = list(agents)
        whole_number(len(self.agents), "the number of agents", 0, MAX_AGENTS)
        for agent in self.agents:
            agent.check(setting.public)
        self.watcher = watcher
        mind_size = max([PLAIN_MIND.itemsize, *(agent.mind.itemsize for agent in self.agents)])
        self.public = np.zeros(size, setting.spec.public)
        self.hidden = np.zeros(size, setting.spec.hidden)
        self.minds = np.zeros((size, setting.players, mind_size), np.uint8)
        self.tables = np.zeros(size, TABLE)
        self.tables["cast"] = CALLER
        self.journal = np.zeros(1, JOURNAL)
        self.objects: dict[Any, Any] = {}
        self.slots = np.arange(size, dtype=np.int64)
        self.least_per_thread = _GAMES_WORTH_A_THREAD
        if any(isinstance(agent, CompiledAgent) and agent.slow for agent in self.agents):
            self.least_per_thread = 1
        self.python_agents = [
            number
            for number, agent in enumerate(self.agents)
            if watcher or not isinstance(agent, CompiledAgent)
        ]

    def __getstate__(self) -> dict[str, Any]:
        # Addresses mean nothing to a copy.
        return {key: value for key, value in vars(self).items() if key != "desk"}

    @cached_property
    def desk(self) -> Array:
        """This batch as the compiled loops see it."""
        desk = np.zeros(1, DESK)
        self._fill_desk(desk[0])
        return desk

    def _fill_desk(self, desk: Any) -> None:
        for name in ("deal", "play"):
            desk[name] = self.setting.spec.hooks[name].address
        for name, array in self.arrays().items():
            desk[name] = address_of(array)
        desk["journal"] = address_of(self.journal)
        desk["rules"] = address_of(self.setting.rules)
        desk["staging"] = address_of(self.setting.staging)
        desk["public_size"], desk["hidden_size"] = self.public.itemsize, self.hidden.itemsize
        desk["mind_size"] = self.minds.shape[2]
        desk["learner_seat"] = NO_LEARNER
        for number, agent in enumerate(self.agents):
            if isinstance(agent, CompiledAgent) and number not in self.python_agents:
                desk["policy"][number] = agent.hook(self.setting).address
                desk["settings"][number] = address_of(agent.settings)

    def arrays(self) -> dict[str, Array]:
        """Give the arrays that hold the games in progress. They are not copies."""
        return {name: getattr(self, name) for name in ("public", "hidden", "minds", "tables")}

    @property
    def views(self) -> Views:
        """What is public in every game, as it changes."""
        return Views(self.setting, self.public)

    def deal(self, seeds: Array | None = None, slots: Array | None = None) -> None:
        """Start games from these seeds, or from those that follow the last ones."""
        slots = self.slots if slots is None else np.array(slots, np.int64)
        if seeds is not None:
            self.tables["next_seed"][slots] = seeds
        in_parallel(partial(loops.deal_games, self.desk, slots), len(slots), self.least_per_thread)
        self.let_agents_move()

    def play(self, actions: Array, slots: Array | None = None) -> Array:
        """Play the caller's actions. Return which were illegal, and so replaced at random."""
        illegal = self._play(actions, self.slots if slots is None else slots)
        self.let_agents_move()
        return illegal

    def _play(self, actions: Array, slots: Array) -> Array:
        slots, actions = np.array(slots, np.int64), np.array(actions, np.int64)
        if actions.shape != slots.shape:
            raise InputError(f"{len(slots)} actions are needed, not shape {actions.shape}.")
        illegal = np.empty(len(slots), np.bool_)
        work = partial(loops.play_games, self.desk, slots, actions, illegal)
        in_parallel(work, len(slots), self.least_per_thread)
        return illegal

    def let_agents_move(self) -> None:
        """Ask the agents that decide in Python, a batch at a time, until none has to move."""
        if not self.python_agents:
            return
        flow, cast, waiting = self.public["flow"], self.tables["cast"], self.slots
        while True:
            movers = cast[waiting, flow["player"][waiting]]
            due = (movers != CALLER) & (flow["legal"][waiting] != 0)
            waiting, movers = waiting[due], movers[due]
            if not len(waiting):
                return
            for number in np.unique(movers):
                self._ask(self.agents[number], waiting[movers == number])

    def _ask(self, agent: Agent, slots: Array) -> None:
        seats = self.public["flow"]["player"][slots]
        decisions = Decisions(
            self.setting.public,
            self.public.take(slots),
            self.minds[slots, seats],
            slots,
            self.objects,
            None if agent.fair else self.hidden.take(slots),
        )
        actions = agent.decide(decisions)
        self.minds[slots, seats] = decisions.minds
        if self.watcher:
            self.watcher(slots, actions)
        if self._play(actions, slots).any():
            raise InputError(f'the agent "{agent.name}" chose an action that is not legal.')

    def snapshot(self) -> Snapshot:
        """Copy the games in progress."""
        arrays = {name: array.copy() for name, array in self.arrays().items()}
        return Snapshot(self.setting, arrays, deepcopy(self.objects))

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot of a batch like this one."""
        own = self.arrays()
        if snapshot.setting.options.in_full() != self.setting.options.in_full() or any(
            np.shape(snapshot.arrays.get(name, ())) != array.shape for name, array in own.items()
        ):
            raise InputError("the snapshot is of another game, or other options or opponents.")
        for name, array in own.items():
            array[...] = snapshot.arrays[name]
        self.objects = deepcopy(snapshot.objects)
