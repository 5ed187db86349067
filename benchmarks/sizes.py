"""What the Labyrinth costs on each size of board, in CPU time on one thread.

python benchmarks/sizes.py
"""

import statistics
import time

import gymnasium as gym
import numpy as np
from against_commit import IDS, vector_stepper

import mazemage
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig

SIZES = (3, 4, 6, 9, 12)
ENVS, ROUNDS, STEPS_A_ROUND = 256, 15, 200


def env_stepper(size, observation):
    """Give a function that steps a vector env against `random` for a round."""
    options = {"size": size, "observation": observation, "opponent": "random", "copy": False}
    step = vector_stepper(gym.make_vec(IDS["labyrinth"], ENVS, **options))
    return lambda: np.sum([step() for _ in range(STEPS_A_ROUND)], axis=0)


def planner_stepper(size):
    """Give a function that lets `planner` play some whole solitaires."""
    game_config = GameConfig("labyrinth", {"size": size, "players": 1})
    batch = Batch(game_config, 16, [mazemage.load_agent("planner", "labyrinth")])
    batch.episodes["seat_agents"], batch.episodes["next_seed"] = 0, batch.slots

    def play():
        start = time.process_time()
        batch.reset()
        return batch.public["clock"].sum(), time.process_time() - start

    return play


def main():
    """Print the median microseconds of a step, over rounds in which the sizes take turns."""
    mazemage.set_threads(1)
    rows = {
        f"a step on `{name}`": [env_stepper(size, name) for size in SIZES]
        for name in ("features", "map", "local")
    }
    rows["a decision of `planner`"] = [planner_stepper(size) for size in SIZES]
    print("| µs, by size |", " | ".join(map(str, SIZES)), "|\n|---|" + "--:|" * len(SIZES))
    for name, steppers in rows.items():
        rounds = [[stepper() for stepper in steppers] for _ in range(ROUNDS + 1)][1:]
        costs = (
            statistics.median(1e6 * seconds / steps for steps, seconds in by_size)
            for by_size in zip(*rounds, strict=True)
        )
        print(f"| {name} |", " | ".join(f"{cost:.2f}" for cost in costs), "|", flush=True)


if __name__ == "__main__":
    main()
