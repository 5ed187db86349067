"""The arrays of a batch of games, and the only way into the loops that change them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, whole_number
from mazemage.common.locks import CopyableLock
from mazemage.common.threads import in_parallel
from mazemage.envs.engine import loops
from mazemage.envs.engine.compiled_game import CompiledGame, CompiledPolicy
from mazemage.envs.engine.compiler import CompiledFunction
from mazemage.envs.engine.episodes import CALLER, MAX_AGENTS, NO_LEARNER, EpisodeInfo, StepResult
from mazemage.envs.engine.intrinsics import address_of, addresses_of
from mazemage.envs.engine.state import AgentState, EventLog

MAX_BATCH_SIZE = 2**20

_GAMES_WORTH_A_THREAD = 2048
_ADDRESSES = ("_pointers", "_pointers_row", "_observe_arguments")


class LearnerSetup(NamedTuple):
    """How the loops treat the one seat of each game that the caller plays."""

    seat: int
    """A seat, RANDOM_SEAT or NO_LEARNER."""
    observer: CompiledFunction
    shaped: bool
    opponent_weights: tuple[float, ...] = ()
    """If given, one agent is drawn by these for each episode, and plays all the other seats."""


class EngineBatch:
    """Games that advance until no compiled policy can move.

    The loops run without the GIL, so each call holds `lock`. Hold it also across calls that
    belong together, and while reading the arrays.
    """

    def __init__(
        self,
        game: CompiledGame,
        size: int,
        policies: Sequence[CompiledPolicy | None] = (),
        agent_state_size: int = AgentState.dtype.itemsize,
    ) -> None:
        whole_number(len(policies), "the number of agents", 0, MAX_AGENTS)
        self.size = size = whole_number(size, "the number of games in a batch", 1, MAX_BATCH_SIZE)
        self.public = np.zeros(size, game.public)
        self.hidden = np.zeros(size, game.hidden)
        self.agent_states = np.zeros((size, game.players, agent_state_size), np.uint8)
        self.episodes = EpisodeInfo.zeros(size)
        self.episodes["seat_agents"] = CALLER
        self.results = StepResult.zeros(0)
        """Of the latest `step_learners`. Empty in a batch that has no learners."""
        self.log = EventLog.zeros()
        self.slots = np.arange(size, dtype=np.int64)
        self.least_per_thread = _GAMES_WORTH_A_THREAD
        self.lock = CopyableLock()
        self._game, self._policies = game, list(policies)
        self._learner: LearnerSetup | None = None

    def __getstate__(self) -> dict[str, Any]:
        # Addresses mean nothing to a copy.
        return {key: value for key, value in vars(self).items() if key not in _ADDRESSES}

    def set_learner(self, learner: LearnerSetup) -> None:
        """Say what the caller observes and where it sits. Call this before the first reset."""
        self._learner = learner
        if learner.seat != NO_LEARNER:
            self.results = StepResult.zeros(self.size)

    def arrays(self) -> dict[str, Array]:
        """Give the arrays that hold the games in progress. They are not copies."""
        names = ["public", "hidden", "agent_states", "episodes"]
        return {name: getattr(self, name) for name in names + ["results"] * bool(len(self.results))}

    @cached_property
    def _pointers(self) -> int:
        game, learner, row = self._game, self._learner, loops.BatchPointers.zeros()
        for name, array in self.arrays().items():
            row[name] = address_of(array)
        pointers = loops.BatchPointers.at(row)
        pointers.reset, pointers.play = game.reset.address, game.play.address
        pointers.rules, pointers.fixed = address_of(game.rules), address_of(game.fixed)
        pointers.log = address_of(self.log)
        pointers.public_size, pointers.hidden_size = self.public.itemsize, self.hidden.itemsize
        pointers.agent_state_size = self.agent_states.shape[2]
        pointers.learner_seat = learner.seat if learner else NO_LEARNER
        if learner and learner.seat != NO_LEARNER:
            pointers.observe = learner.observer.address
            pointers.score = game.score.address if learner.shaped else 0
            if weights := learner.opponent_weights:
                pointers.mix_size = len(weights)
                pointers.mix_shares[: len(weights)] = np.cumsum(weights) / sum(weights)
        for index, policy in enumerate(self._policies):
            if policy:
                pointers.policy[index] = policy.function.address
                pointers.settings[index] = address_of(policy.settings)
        self._pointers_row = row  # keeps the address valid
        return address_of(row)

    def reset_games(self, seeds: Array | None, slots: Array) -> None:
        """Start games from these seeds, or from those that follow the last ones."""
        slots = np.array(slots, np.int64)
        with self.lock:
            if seeds is not None:
                self.episodes["next_seed"][slots] = seeds
            work = partial(loops.reset_games, self._pointers, slots)
            in_parallel(work, len(slots), self.least_per_thread)

    def play_games(self, actions: Array, slots: Array) -> Array:
        """Play an action in each slot. Return which were illegal, and so replaced at random."""
        slots, actions = np.array(slots, np.int64), np.array(actions, np.int64)
        if actions.shape != slots.shape:
            raise InputError(f"{len(slots)} actions are needed, not shape {actions.shape}.")
        illegal = np.empty(len(slots), np.bool_)
        with self.lock:
            work = partial(loops.play_games, self._pointers, slots, actions, illegal)
            in_parallel(work, len(slots), self.least_per_thread)
        return illegal

    def play_first_game(self, action: int) -> None:
        """Play an action that is known to be legal in slot 0, or roll there for NOTHING."""
        with self.lock:
            loops.play_first_game(self._pointers, action)

    def step_learners(
        self, phases: int, actions: Array, observations: Array, final: Array, masks: Array
    ) -> None:
        """Do some `StepPhase`s of a step. All arrays are C-contiguous, with a row for each game."""
        with self.lock:
            arrays = actions, observations, final, masks
            work = partial(loops.step_learners, self._pointers, phases, *arrays)
            in_parallel(work, self.size, self.least_per_thread)

    def bind_step(
        self, phases: int, actions: Array, observations: Array, final: Array, masks: Array
    ) -> Callable[[], None]:
        """Give `step_learners` on one thread, with no Python between the caller and the loop.

        The caller holds `lock` during each call, and keeps this batch alive. It cannot be copied.
        """
        arrays = actions, observations, final, masks
        return partial(loops.step_learners, self._pointers, phases, *arrays, 0, self.size)

    def bind_play(self, actions: Array, illegal: Array) -> Callable[[], None]:
        """Give `play_games` for all slots, on the terms of `bind_step`."""
        return partial(loops.play_games, self._pointers, self.slots, actions, illegal, 0, self.size)

    def bind_observe(self, seats: Array, out: Array) -> Callable[[], None]:
        """Give `observe_seats` into an array that is reused, on the terms of `bind_step`."""
        return partial(loops.observe_games, *self._observe_arguments, seats, out)

    @cached_property
    def _observe_arguments(self) -> tuple[int, int, Array]:
        if self._learner is None:
            raise TypeError("this batch has no observation: call set_learner first.")
        rules = address_of(self._game.rules)
        return self._learner.observer.address, rules, addresses_of(self.public)

    def observe_seats(self, seats: Array | int, width: int) -> Array:
        """Give each game's flat observation for one seat of it."""
        out, seats = np.empty((self.size, width), np.float32), np.full(self.size, seats, np.int64)
        with self.lock:
            self.bind_observe(seats, out)()
        return out
