"""A user's network as an agent that decides for whole batches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mazemage.agents.custom import UserAgent, require_call
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, plain_name, quoted, whole_number
from mazemage.common.plugins import running_users_code
from mazemage.envs.core.agent import MAX_MEMORY, Agent, state_with_memory
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import DEFAULT_OBSERVATION
from mazemage.envs.core.views import AgentInput

_SUM_TOLERANCE = 0.02
"""Allows for a softmax in bfloat16."""


class PolicyAgent(UserAgent):
    """Calls `act` once for all the games in which it has to move."""

    observation: str
    is_network = True
    is_named = False
    """Whether the user named it, as they name the seeds of one method alike."""
    stated_steps: int | None = None

    def __init__(self, name: str, act: Callable[..., Any], observation: str, memory: int) -> None:
        super().__init__(name, None)
        self.act, self.observation, self.memory = act, observation, memory
        self.state_dtype = state_with_memory(memory)

    def __deepcopy__(self, memo: dict[int, Any]) -> "PolicyAgent":
        # Gymnasium deep-copies an env's arguments, which would freeze a network that still trains.
        return self

    def made_of(self) -> tuple[Any, ...]:
        """Give the function, and how it is called."""
        return self.act, self.observation, self.memory, self.deterministic

    def check(self, game_config: GameConfig) -> None:
        """Refuse a game that has no such observation."""
        try:
            game_config.observation_shape(self.observation)
        except InputError as error:
            raise self._error(f"cannot play {game_config.spec.name}: {error}") from None

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        masks = inputs.masks()
        output, memory = self._call(inputs, masks)
        if self.memory:
            inputs.states_as(self.state_dtype)["memory"] = memory
        if output.ndim == 1:
            if self.deterministic is not None:
                fix = 'Return probabilities, or leave "deterministic" out.'
                raise self._error(f"returned actions, so it has made the choice itself. {fix}")
            return self._legal_actions(output, masks)
        probabilities = self._legal_probabilities(output, masks)
        if self.deterministic:
            likeliest: Array = probabilities.argmax(axis=1)
            return likeliest
        running = probabilities.cumsum(axis=1)
        sampled: Array = (running <= inputs.uniform()[:, None] * running[:, -1:]).sum(axis=1)
        return sampled

    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, None] | None:
        """Give each game's action probabilities, if `act` returns them."""
        masks = inputs.masks()
        output, _ = self._call(inputs, masks)
        return None if output.ndim == 1 else (self._legal_probabilities(output, masks), None)

    def _error(self, cause: str) -> InputError:
        return InputError(f"the agent {quoted(self.name)} {cause}")

    def _call(self, inputs: AgentInput, masks: Array) -> tuple[Array, Array | None]:
        """Give the actions or probabilities, and the next memory, both of the right shape."""
        # Copies: a view's `base` would lead to the agent's generator, and `act` may write to them.
        arguments = [inputs.observe(self.observation), masks.copy()]
        if self.memory:
            arguments.append(inputs.states_as(self.state_dtype)["memory"].copy())
        with running_users_code(f"the agent {quoted(self.name)}"):
            returned = self.act(*arguments)
        if not self.memory:
            return self._checked_output(returned, masks), None
        if not isinstance(returned, tuple) or len(returned) != 2:
            raise self._error("has a memory, so it must return a tuple: (actions, memory).")
        memory, shape = self._as_array(returned[1]), (len(masks), self.memory)
        if memory.shape != shape:
            raise self._error(f"returned a memory of shape {memory.shape}, not {shape}.")
        return self._checked_output(returned[0], masks), memory

    def _as_array(self, value: Any) -> Array:
        try:
            if hasattr(value, "detach"):  # A torch tensor. NumPy has no bfloat16.
                value = value.detach().cpu()
                value = value.float() if value.is_floating_point() else value
                return np.asarray(value.numpy())
            if (array := np.asarray(value)).dtype.kind in "biuf":
                return array
        except (TypeError, ValueError, RuntimeError):
            pass
        raise self._error(f"returned a {type(value).__name__}, which is not an array of numbers.")

    def _checked_output(self, value: Any, masks: Array) -> Array:
        output = self._as_array(value)
        kind = output.dtype.kind
        if (output.shape, kind in "iu") == (masks.shape[:1], True):
            return output
        if (output.shape, kind) == (masks.shape, "f"):
            return output
        raise self._error(
            f"returned {output.dtype} of shape {output.shape}. It must return integer actions of "
            f"shape {masks.shape[:1]}, or float probabilities of shape {masks.shape}."
        )

    def _legal_actions(self, actions: Array, masks: Array) -> Array:
        legal = (masks & (actions[:, None] == np.arange(masks.shape[1]))).any(axis=1)
        if not legal.all():
            row = int(legal.argmin())
            raise self._error(
                f"returned the illegal action {actions[row]} in row {row} of its batch, whose "
                f"mask allows {np.flatnonzero(masks[row]).tolist()}."
            )
        return actions.astype(np.int64)

    def _legal_probabilities(self, given: Array, masks: Array) -> Array:
        """Renormalise over the legal actions."""
        valid = (given >= 0).all(axis=1) & (np.abs(given.sum(axis=1) - 1) <= _SUM_TOLERANCE)
        legal = np.where(masks, given, 0).astype(np.float64)
        totals = legal.sum(axis=1, keepdims=True)
        for good, fault in (
            (valid, "are negative, NaN or do not sum to 1. For logits, apply a softmax."),
            (totals[:, 0] > 0, "are 0 for every legal action."),
        ):
            if not good.all():
                row = int(good.argmin())
                raise self._error(f"returned probabilities in row {row} of its batch that {fault}")
        probabilities: Array = legal / totals
        return probabilities


def policy_agent(
    act: Callable[..., Any],
    observation: str = DEFAULT_OBSERVATION,
    memory: int = 0,
    *,
    name: str | None = None,
    steps: int | None = None,
) -> Agent:
    """Make an agent of a function that decides for a whole batch of games, such as a network.

    `act(observations, masks)` returns actions or probabilities, and may keep a `memory` for each
    game and seat: see [the arrays](own-agents.md#a-network-on-whole-batches). `steps` are all those
    that trained it, which `score` reports, plots and holds against a task's budget.
    """
    is_named, name = bool(name), name or str(getattr(act, "__name__", type(act).__name__))
    memory = whole_number(memory, "memory", 0, MAX_MEMORY)
    if not isinstance(observation, str):
        raise InputError(f'observation must be a name, such as "map", not {quoted(observation)}.')
    arguments = ["observations", "masks", *["memory"] * bool(memory)]
    require_call(act, len(arguments), name, f"act({', '.join(arguments)})")
    agent = PolicyAgent(name, act, plain_name(observation), memory)
    agent.is_named = is_named
    agent.stated_steps = None if steps is None else whole_number(steps, "steps", 1, 10**13)
    return agent
