"""`get_attr`, `set_attr` and method calls for a native batch, which holds no single envs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from mazemage.common.errors import InputError, quoted
from mazemage.envs.adapters.arguments import refuse_change
from mazemage.envs.adapters.common import SPACE_LABEL

_SHARED = ("observation_space", "action_space", "metadata", "spec", "np_random")
_METHODS = ("action_masks", "render", "view", "reset", "step", "close")


class SubEnvAttributes(ABC):
    """Gives each env of a batch the attributes of a single env, and keeps those that users set."""

    num_envs: int
    render_mode: str | None

    @property
    def _game(self) -> str:
        game: str = getattr(self._shared_attributes()["observation_space"], SPACE_LABEL)[0]
        return game

    @abstractmethod
    def _shared_attributes(self) -> dict[str, Any]:
        """Give the attributes that are the same for all envs."""

    @abstractmethod
    def _own_attributes(self) -> dict[str, Callable[[int], Any]]:
        """Give the attributes and methods that differ, each as a function of the env's index."""

    @cached_property
    def _assigned(self) -> dict[str, dict[int, Any]]:
        return {}

    def _get_sub_env_attribute(self, name: str, indices: Sequence[int]) -> list[Any]:
        shared, own = self._shared_attributes(), self._own_attributes()
        assigned = self._assigned.get(name, {})
        if name in own:
            return [own[name](index) for index in indices]
        if name in shared:
            return [assigned.get(index, shared[name]) for index in indices]
        if any(index not in assigned for index in indices):
            known = ", ".join([*shared, *own])
            raise AttributeError(f"a native batch's envs have no {quoted(name)}, only: {known}.")
        return [assigned[index] for index in indices]

    def _set_sub_env_attribute(self, name: str, values: Mapping[int, Any]) -> None:
        refuse_change(self._game, name)
        if name in (*_SHARED, *_METHODS):
            raise InputError(f"{quoted(name)} cannot be set on the envs of a native batch.")
        if name != "render_mode":
            self._assigned.setdefault(name, {}).update(values)
        elif len(values) == self.num_envs and len(set(values.values())) == 1:
            self.render_mode = values[0]
        else:
            raise InputError('the envs of a native batch share one "render_mode". Set it for all.')
