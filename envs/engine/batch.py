"""The arrays of a batch of games, and the only way into the loops that change them."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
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
from mazemage.envs.engine.intrinsics import address_of
from mazemage.envs.engine.state import AgentState, EventLog

MAX_BATCH_SIZE = 2**20
NOT_A_SNAPSHOT = "restore() needs what snapshot() gave, from an env or game of the same kind."

_GAMES_WORTH_A_THREAD = 2048


@dataclass(frozen=True)
class Snapshot:
    """A copy of all that can change in a batch, hidden state included."""

    arguments: dict[str, Any]
    arrays: dict[str, Array]
    objects: dict[Any, Any]


class LearnerSetup(NamedTuple):
    """How the loops treat the one seat of each game that the caller plays."""

    seat: int
    """A seat, or RANDOM_SEAT."""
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
        self.size = size
        self.public = np.zeros(size, game.public)
        self.hidden = np.zeros(size, game.hidden)
        self.agent_states = np.zeros((size, game.players, agent_state_size), np.uint8)
        self.episodes = EpisodeInfo.zeros(size)
        self.episodes["seat_agents"] = CALLER
        self.results = StepResult.zeros(0)
        """Of the latest `step_learners`. Empty in a batch that has no learners."""
        self.objects: dict[Any, Any] = {}
        """What agents that decide in Python keep for the games in progress."""
        self.arguments = game.arguments
        """What gives the arrays their meaning, by the names that users know."""
        self.log = EventLog.zeros()
        self.slots = np.arange(size, dtype=np.int64)
        self.least_per_thread = _GAMES_WORTH_A_THREAD
        self.lock = CopyableLock()
        self._game, self._policies = game, list(policies)
        self._learner: LearnerSetup | None = None

    def __getstate__(self) -> dict[str, Any]:
        # These hold addresses, which mean nothing to a copy.
        return {key: value for key, value in vars(self).items() if not key.startswith("_bound")}

    def set_learner(self, learner: LearnerSetup) -> None:
        """Say what the caller observes and where it sits. Call this before the first reset."""
        self._learner = learner
        self.results = StepResult.zeros(self.size)

    def arrays(self) -> dict[str, Array]:
        """Give the arrays that hold the games in progress. They are not copies."""
        names = ["public", "hidden", "agent_states", "episodes"]
        return {name: getattr(self, name) for name in names + ["results"] * bool(len(self.results))}

    def snapshot(self) -> Snapshot:
        """Copy the games in progress."""
        with self.lock:
            arrays = {name: array.copy() for name, array in self.arrays().items()}
            return Snapshot(self.arguments, arrays, deepcopy(self.objects))

    def restore(self, snapshot: object) -> None:
        """Go back, or forward, to a snapshot of a batch like this one."""
        if not isinstance(snapshot, Snapshot):
            raise InputError(NOT_A_SNAPSHOT)
        theirs, ours = snapshot.arguments, self.arguments
        if theirs != ours:
            name = next(key for key in theirs | ours if theirs.get(key) != ours.get(key))
            raise InputError(
                f'the snapshot is of another game, or other options or opponents: "{name}" '
                "differs. Restore it into an env that was made with the same arguments."
            )
        with self.lock:
            for name, array in self.arrays().items():
                array[...] = snapshot.arrays[name]
            self.objects = deepcopy(snapshot.objects)

    @cached_property
    def _bound(self) -> int:
        """The address of this batch's `BatchPointers`."""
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
        if learner:
            pointers.observe = learner.observer.address
            pointers.score = game.score.address if learner.shaped else 0
            if weights := learner.opponent_weights:
                pointers.mix_size = len(weights)
                pointers.mix_shares[: len(weights)] = np.cumsum(weights) / sum(weights)
        for index, policy in enumerate(self._policies):
            if policy:
                pointers.policy[index] = policy.function.address
                pointers.settings[index] = address_of(policy.settings)
        self._bound_row = row  # keeps the address valid
        return address_of(row)

    def _run(self, loop: Callable[..., None], count: int, *arguments: Any) -> None:
        with self.lock:
            in_parallel(partial(loop, self._bound, *arguments), count, self.least_per_thread)

    def reset_games(self, seeds: Array | None, slots: Array) -> None:
        """Start games from these seeds, or from those that follow the last ones."""
        with self.lock:
            if seeds is not None:
                self.episodes["next_seed"][slots] = seeds
            self._run(loops.reset_games, len(slots), np.array(slots, np.int64))

    def play_games(self, actions: Array, slots: Array) -> Array:
        """Play an action in each slot. Return which were illegal, and so replaced at random."""
        slots, actions = np.array(slots, np.int64), np.array(actions, np.int64)
        if actions.shape != slots.shape:
            raise InputError(f"{len(slots)} actions are needed, not shape {actions.shape}.")
        illegal = np.empty(len(slots), np.bool_)
        self._run(loops.play_games, len(slots), slots, actions, illegal)
        return illegal

    def play_first_game(self, action: int) -> None:
        """Play an action that is known to be legal in slot 0, or roll there for NOTHING."""
        with self.lock:
            loops.play_first_game(self._bound, action)

    def step_learners(self, phases: int, *arrays: Array) -> None:
        """Do some `StepPhase`s of a step, with the C-contiguous arrays that its loop takes."""
        self._run(loops.step_learners, self.size, phases, *arrays)

    def bind_step(self, phases: int, *arrays: Array) -> Callable[[], None]:
        """Give `step_learners` on one thread, with no Python between the caller and the loop.

        The caller holds `lock` during each call, and keeps this batch alive. It cannot be copied.
        """
        arguments: tuple[Any, ...] = self._bound, phases, *arrays, 0, self.size
        return partial(loops.step_learners, *arguments)

    def bind_play(self, actions: Array, illegal: Array) -> Callable[[], None]:
        """Give `play_games` for all slots, on the terms of `bind_step`."""
        return partial(loops.play_games, self._bound, self.slots, actions, illegal, 0, self.size)
