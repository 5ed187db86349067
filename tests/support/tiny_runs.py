"""Runs of a few hundred steps."""

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from mazemage.agents.neural.tensor_files import read_tensors
from mazemage.train.config import read_config
from mazemage.train.runner import Runner

ROLLOUT = 128


def tiny(**changes):
    config = {
        "game": "labyrinth",
        "options": {"tokens_to_win": 1, "max_turns": 12},
        "steps": 4 * ROLLOUT,
        "envs": 16,
        "opponents": "greedy",
        "network": {"hidden": [16]},
        "ppo": {"n_steps": 8, "batch_size": 64},
        "evaluation": {"games": 4, "against": ["greedy"], "every": 2 * ROLLOUT},
        "precision": "float32",
    }
    return config | changes


def runner_of(config, agents=None):
    return Runner(read_config(config), agents)


def same_tensors(first, second):
    one, other = read_tensors(first)[1], read_tensors(second)[1]
    return one.keys() == other.keys() and all(np.array_equal(one[k], other[k]) for k in one)


def stop_at(steps):
    return lambda now, win_rate, point: now < steps


def logged(run):
    events = EventAccumulator(str(run / "tensorboard"))
    events.Reload()
    return {
        tag: [(e.step, e.value) for e in events.Scalars(tag)] for tag in events.Tags()["scalars"]
    }


class At(BaseCallback):
    """Calls `act(model)` at one step count, and stops training if that gives False."""

    def __init__(self, steps, act):
        super().__init__()
        self.at, self.act = steps, act

    def _on_step(self):
        return self.num_timesteps != self.at or self.act(self.model) is not False
