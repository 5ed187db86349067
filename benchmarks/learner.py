"""Measure the learner on one core, in interleaved rounds. Each ratio is taken within a round.

python benchmarks/learner.py rejax PYTHON   the MLP beside Rejax's PPO, which that Python has
python benchmarks/learner.py conv           multiply-adds a second, beside a large matrix product
python benchmarks/learner.py sooner COMMIT  CPU time to a score of 0.95, beside that commit's run

Rejax installs with jax 0.6.2, flax 0.10.7, optax 0.2.5, chex 0.1.90, distrax 0.1.5 and
tensorflow-probability 0.25, then gymnax 0.0.9 and rejax 0.1.3 with --no-deps.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from against_commit import both_sides
from threadpoolctl import threadpool_limits
from torch.utils.flop_counter import FlopCounterMode
from training import ours, quick, timed

import mazemage
from mazemage.train.config import read_config
from mazemage.train.runner import Runner

ROUNDS, ROLLOUTS, SIDE = 9, 4, 1024
RUN = """
import sys, time, mazemage.configs
from mazemage.train import train
from mazemage.train.config import read_config
changes = {"threads": 1, "seed": int(sys.argv[2]), **({"steps": 1} if sys.argv[3:] else {})}
config = read_config(mazemage.configs.config_path("LabyrinthSoloMap"), changes)
start = time.process_time()
train(config, sys.argv[1], listener=lambda steps, rate, point: (point or {}).get("score", 0) < 0.95)
print(time.process_time() - start)
"""


def report(name, ratios):
    """Print the median and the quartiles. The first round, which compiles, is left out."""
    low, median, high = statistics.quantiles(ratios[1:])
    print(f"{name}: {median:.2f} (quartiles {low:.2f} to {high:.2f})", flush=True)


def rejax(python):
    """Print our steps a second, with the real env, over Rejax's with one that costs nothing."""
    config, models = quick(), {each: ours(0, precision=each) for each in ("float32", "auto")}
    network, settings = models["auto"].policy.network, config.settings
    sizes = {
        "env": [network.observation_size, len(config.game_config.spec.actions)],
        "agent_kwargs": {"hidden_layer_sizes": config.network.hidden, "activation": "relu"},
        "num_envs": config.envs,
        "num_steps": settings.n_steps,
        "num_minibatches": config.envs * settings.n_steps // settings.batch_size,
        "num_epochs": settings.n_epochs,
        "max_grad_norm": settings.max_grad_norm,
    }
    command = [python, Path(__file__).with_name("rejax_peer.py"), json.dumps(sizes)]
    ratios = {precision: [] for precision in models}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        for _ in range(ROUNDS + 1):
            print(ROLLOUTS, file=peer.stdin, flush=True)
            theirs = float(peer.stdout.readline())
            for precision, model in models.items():
                ratios[precision].append(theirs / timed(model, ROLLOUTS))
    for precision, each in ratios.items():
        report(f"steps a second over Rejax's, precision {precision}", each)


def conv(name):
    """Print the share of the matrix rate: four forward passes a step, over all of training's time.

    One pass plays, and three learn. A pass is counted on torch's form of the network.
    """
    model = Runner(read_config(name or "labyrinth-map")).algorithm
    model.has_callbacks, network, games = False, model.policy.network, 1024
    observations = torch.zeros(games, network.observation_size, requires_grad=True)
    with FlopCounterMode(display=False) as counter:
        network(observations, torch.zeros(games, network.memory_size))
    work = 4 * counter.get_total_flops() / 2 / games * ROLLOUTS * model.n_steps * model.n_envs
    matrix, ratios = np.ones((SIDE, SIDE), np.float32), []
    for _ in range(ROUNDS + 1):
        start = time.perf_counter()
        for _ in range(8):
            matrix @ matrix
        rate = 8 * SIDE**3 / (time.perf_counter() - start)
        ratios.append(work / timed(model, ROLLOUTS) / rate)
    report("share of the matrix rate", ratios)


def sooner(commit):
    """Print our CPU seconds to a validation score of 0.95, over the commit's for its whole run."""

    def seconds(variables, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-c", RUN, folder, *arguments]
            return float(subprocess.check_output(command, env=variables, cwd=folder))

    with both_sides(commit) as (here, there):
        for side in (here, there):
            seconds(side, "1", "compile")
        first, theirs, *later = (
            seconds(side, seed)
            for side, seed in zip((here, there, here, here), "1123", strict=True)
        )
    for own in (first, *later):
        print(f"{own:.0f} s over {theirs:.0f} s: {own / theirs:.2f}")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (rejax, conv, sooner)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=jobs)
    parser.add_argument("argument", nargs="?")
    given = parser.parse_args()
    if given.what != "conv" and not given.argument:
        parser.error(f"{given.what} needs an argument")
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])  # JAX has no other way to one core
    mazemage.set_threads(1)
    with threadpool_limits(1):
        jobs[given.what](given.argument)
