"""Random legal play against the clock.

This file needs only NumPy: the peers' benchmark runs it too, so that all are timed by one code.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np


class Timing(NamedTuple):
    """One timed interval of play."""

    steps: int
    stepping: float
    """Seconds inside the environment: steps, observations, masks and resets."""
    elapsed: float
    """Seconds in all, with the picking of actions."""

    @property
    def rate(self) -> float:
        """Steps a second inside the environment."""
        return self.steps / self.stepping


@dataclass
class Player:
    """An environment in play. `step(actions)` gives what `pick` needs to choose the next ones."""

    legal: Any
    pick: Callable[[Any], Any]
    step: Callable[[Any], Any]
    envs: int = 1

    def play(self, seconds: float) -> Timing:
        """Play for so long, or one step if that takes longer."""
        pick, step, legal = self.pick, self.step, self.legal
        calls, stepping = 0, 0.0
        start = now = perf_counter()
        while now < start + seconds or not calls:
            actions = pick(legal)
            before = perf_counter()
            legal = step(actions)
            now = perf_counter()
            stepping += now - before
            calls += 1
        self.legal = legal
        return Timing(calls * self.envs, stepping, now - start)


def one_picker() -> Callable[[Any], int]:
    """Make a function that picks uniformly from one mask."""
    choice = random.Random(0).choice
    return lambda mask: choice(mask.nonzero()[0].tolist())


def batch_picker() -> Callable[[Any], Any]:
    """Make a function that picks uniformly from each row of masks."""
    draw = np.random.default_rng(0).random
    return lambda masks: (draw(masks.shape, np.float32) + masks).argmax(axis=1)


def gymnasium_player(env: Any) -> Player:
    """Play a Gymnasium env. Where `info` has no mask, every action is legal."""
    every = np.ones(env.action_space.n, np.int8)

    def step(action: int) -> Any:
        _, _, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            _, info = env.reset()
        return info.get("action_mask", every)

    return Player(env.reset(seed=0)[1].get("action_mask", every), one_picker(), step)


def vector_player(env: Any, info: dict[str, Any]) -> Player:
    """Play a vector env that resets by itself, from the state that `info` belongs to."""

    def step(actions: Any) -> Any:
        return env.step(actions)[4]["action_mask"]

    return Player(info["action_mask"], batch_picker(), step, env.num_envs)


def pettingzoo_player(env: Any) -> Player:
    """Play every agent of an AEC env."""
    env.reset(seed=0)

    def legal() -> Any:
        observation, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.reset()
            observation = env.last()[0]
        return observation["action_mask"]

    def step(action: int) -> Any:
        env.step(action)
        return legal()

    return Player(legal(), one_picker(), step)
