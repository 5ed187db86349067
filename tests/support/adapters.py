"""What the tests of the environments share."""

from functools import partial

import gymnasium as gym
import numpy as np

import mazemage
from mazemage.envs.core.spec import game_spec

IDS = {"labyrinth": "mazemage/MagicLabyrinth-v0", "magia": "mazemage/Magia-v0"}
GAMES = list(IDS)
PLAYERS = {"labyrinth": range(1, 5), "magia": range(1, 7)}
OBSERVATIONS = [(game, name) for game in GAMES for name in game_spec(game).observations]
FAIR_OBSERVATIONS = [case for case in OBSERVATIONS if case[1] != "revealed"]
SHORT = {
    "labyrinth": {"tokens_to_win": 2, "walls": 8},
    "magia": {"preset": "short", "protections": 1, "powers": 0},
}
"""Options under which even random play ends soon."""

# The first seat walks from cell 0 onto the only token needed: right, then down.
WIN_IN_TWO_STEPS = {"tokens_to_win": 1, "setup": {"first": 0, "walls": [], "bag": [7]}}
UP, RIGHT, DOWN, LEFT = range(4)


def single(game, **keywords):
    return gym.make(IDS[game], **keywords)


def vector(game, num_envs=4, **keywords):
    return gym.make_vec(IDS[game], num_envs=num_envs, **keywords)


def seed_with_first_roll(roll, **options):
    """Find a seed, since an env takes no staged rolls."""
    games = ((seed, mazemage.new_game("labyrinth", seed, **options)) for seed in range(100))
    return next(seed for seed, game in games if game.state()["steps_left"] == roll)


def any_legal(masks, rng):
    masks = np.asarray(masks)
    return (rng.random(masks.shape) + masks).argmax(axis=-1)


def mask_of(view):
    mask = np.zeros(len(game_spec(view.name).actions), np.int8)
    mask[view.legal_actions()] = 1
    return mask


class Driver:
    """Steps any adapter with legal actions, and gives all that it returned."""

    def __init__(self, env):
        self.env = env
        self.kind = type(env.unwrapped).__name__

    def reset(self, seed):
        if self.kind == "GameVecEnv":
            self.env.seed(seed)
            return self.env.reset()
        return self.env.reset(seed=seed)

    def step(self, rng):
        env = self.env
        if self.kind == "GameAECEnv":
            observation, _, terminated, truncated, _ = env.last()
            env.step(
                None if terminated or truncated else any_legal(observation["action_mask"], rng)
            )
            if not env.agents:
                env.reset()
            return env.agent_selection, env.last()
        result = env.step(any_legal(env.unwrapped.action_masks(), rng))
        return (result, env.reset()) if self.kind == "GameEnv" and any(result[2:4]) else result

    def play(self, steps, seed=0):
        rng = np.random.default_rng(seed)
        return [self.step(rng) for _ in range(steps)]


ADAPTERS = {
    "single": single,
    "vector": vector,
    "same_step": lambda game, **keywords: vector(game, autoreset_mode="same_step", **keywords),
    "sb3": lambda game, **keywords: mazemage.sb3_vec_env(game, 4, **keywords),
    "aec": lambda game, **keywords: mazemage.aec_env(game, **keywords),
    "self_play": lambda game, **keywords: mazemage.self_play_env(game, 4, **keywords),
}


def started(adapter, game, seed=1, **keywords):
    driver = Driver(ADAPTERS[adapter](game, **SHORT[game] | keywords))
    driver.reset(seed)
    return driver


def same(first, second, equal=np.array_equal):
    """Compare nested results, by default exactly."""
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(
            same(first[k], second[k], equal) for k in first
        )
    if isinstance(first, list | tuple) or getattr(first, "dtype", None) == np.dtype(object):
        return len(first) == len(second) and all(map(partial(same, equal=equal), first, second))
    return equal(first, second)
