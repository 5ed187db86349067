"""The rewards that an env can give: the two built-in ones, and those that users register."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, known_name, plain_name, quoted
from mazemage.common.plugins import (
    load_plugins,
    loaded_plugins,
    note_registration,
    running_users_code,
)
from mazemage.envs.core.views import Views

BUILT_IN_REWARDS = ("outcome", "shaped")


@dataclass(frozen=True, eq=False)
class Transitions:
    """One step of a batch, as a reward function sees it. Each array has a row for each transition.

    A transition is one seat's step in one game. All of it is public, and all arrays are copies.
    """

    _seats: Array = field(repr=False)
    _observation: str = field(repr=False)
    _before: Views = field(repr=False)
    _after: Views = field(repr=False)
    outcome: Array
    """The built-in `outcome` reward: 0 unless this step ends the game."""
    shaped: Array
    """The built-in `shaped` reward."""
    terminated: Array
    """Whether this step ends the game with a result for this seat."""
    truncated: Array
    """Whether this step ends the game at `max_turns`, with no result for this seat."""
    actions: Array
    """The action that the caller gave, or -1 for a seat that did not move in this step."""
    illegal: Array
    """Whether that action was illegal, and so replaced by a random one."""
    counters: dict[str, Array]
    """By name, how much each of the game's counters, such as `bumps`, rose for this seat."""

    def __len__(self) -> int:
        return len(self._seats)

    @cached_property
    def observations(self) -> Array:
        """The seat's observation before the step. It is computed only if it is read."""
        return self._before.observe(self._observation, self._seats)

    @cached_property
    def next_observations(self) -> Array:
        """The seat's observation after the step: at an episode's end, its final observation."""
        return self._after.observe(self._observation, self._seats)

    @property
    def seats(self) -> Array:
        """The seat that gets the reward."""
        return self._seats.copy()


@dataclass(frozen=True)
class CustomReward:
    """A user's reward function, with the checks on what it returns."""

    name: str
    function: Callable[[Transitions], Any]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # By name, since a lambda does not pickle.
        return _from_plugins, (self.name, loaded_plugins())

    def __call__(self, transitions: Transitions) -> Array:
        """Give a finite float32 reward for each transition, or raise `InputError`."""
        count = len(transitions)
        function = getattr(self.function, "__qualname__", type(self.function).__qualname__)
        label = f"the reward {quoted(self.name)} ({function})"
        with running_users_code(label):
            result = self.function(transitions)
            returned = np.asarray(result)
        if returned.shape != (count,) or returned.dtype.kind not in "biuf":
            found = f"{returned.dtype} of shape {returned.shape}"
            raise InputError(
                f"{label} returned {found if returned.ndim else quoted(result)}. "
                f"It must return a number for each transition, in shape ({count},)."
            )
        with np.errstate(over="ignore"):
            rewards = returned.astype(np.float32)
        if not (finite := np.isfinite(rewards)).all():
            row = int(finite.argmin())
            cause = f"{label} returned {returned[row]} in row {row}."
            raise InputError(f"{cause} It must be a finite float32.")
        return rewards


_registered: dict[str, CustomReward] = {}


def register_reward(name: str, fn: Callable[[Transitions], Any]) -> None:
    """Make `reward=name` known to every env and to training configs.

    `fn(transitions)` is called once for each step of a batch. It is handed `Transitions`, and
    returns an array with a reward for each row. It should keep no state: snapshots hold none.
    Registering a name again replaces its function in the envs that are made afterwards.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"a reward's name must be letters, digits, _ and -, not {quoted(name)}.")
    if plain_name(name) in BUILT_IN_REWARDS:
        raise InputError(f"{quoted(name)} is a built-in reward. Choose another name.")
    if not callable(fn):
        raise InputError(f"the reward {quoted(name)} must be a function, not {quoted(fn)}.")
    _registered[plain_name(name)] = CustomReward(name, fn)
    note_registration(("reward", plain_name(name)), partial(register_reward, name, fn), fn)


def reward_name(name: object) -> str:
    """Check the name of a reward, and give it as it was registered."""
    known = [*BUILT_IN_REWARDS, *(reward.name for reward in _registered.values())]
    try:
        return known_name(name, known, "reward")
    except InputError as error:
        raise InputError(
            f"{error} If it is your own, its plugin is missing: import the module that calls "
            "mazemage.register_reward, or give --plugin MODULE."
        ) from None


def custom_reward(name: str) -> CustomReward | None:
    """Give the registered reward of this name, or None for a built-in one."""
    return _registered.get(plain_name(reward_name(name)))


def _from_plugins(name: str, plugins: list[str]) -> CustomReward | None:
    if plain_name(name) not in _registered:
        load_plugins(plugins)
    return custom_reward(name)
