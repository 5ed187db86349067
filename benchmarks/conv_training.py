"""Measure training from the raw `map` with the `conv` network.

python benchmarks/conv_training.py goal     `labyrinth-map-quick` beside examples/single_file_ppo.py
python benchmarks/conv_training.py speed    steps a second, beside stock MaskablePPO, in float32

`conv` trains in float32. The example uses bfloat16 if the CPU has it, unless `--float32` is given.
"""

import argparse
import runpy
import statistics
import tempfile
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest import mock

import torch
from sb3_contrib import MaskablePPO

import mazemage
from mazemage.agents.neural.conv import encoder, trunk
from mazemage.agents.neural.networks import Network
from mazemage.agents.neural.parallel import dividing_batches
from mazemage.common.threads import get_threads, using_threads
from mazemage.configs import config_path
from mazemage.eval.matches import duel
from mazemage.train import train
from mazemage.train.config import read_config
from mazemage.train.devices import cpu_has_bfloat16
from mazemage.train.policy import NetworkPolicy
from mazemage.train.trainer import Trainer

EXAMPLE = Path(__file__).parents[1] / "examples" / "single_file_ppo.py"
SEEDS, GAMES, FRESH_SEED = (1, 2, 3), 10_000, 777
PATIENCE, ROUNDS = 5, 9


def quick(**changes):
    """Give `labyrinth-map-quick`."""
    return read_config(config_path("labyrinth-map-quick"), changes)


def timed_ours(seed, **changes):
    """Train our bot, and give it with the CPU seconds, its own evaluations included."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        train(quick(seed=seed, **changes), folder)
        return mazemage.load_agent(Path(folder) / "last.safetensors"), time.process_time() - start


def timed_example(seed, steps, bfloat16):
    """Train the example's network, and give it as an agent with the CPU seconds."""
    example, start = runpy.run_path(str(EXAMPLE)), time.process_time()
    envs = example["make_envs"](
        "mazemage/MagicLabyrinth-v0", observation="map", opponent="explorer"
    )
    network = example["train"](envs, steps, seed, bfloat16)
    return mazemage.policy_agent(network.act, observation="map"), time.process_time() - start


def print_result(name, seed, steps, agent, seconds):
    """Print a trained agent's row, from games that no training has seen."""
    explorer = mazemage.load_agent("explorer", "labyrinth")
    result = duel(quick().game_config, agent, explorer, GAMES, FRESH_SEED + seed)
    rate = "{:.3f} ({:.3f} to {:.3f})".format(result.win_rate, *result.ci95)
    print(f"| {name} | {seed} | {steps:,} | {seconds:.0f} | {rate} |", flush=True)


@using_threads(1)
def goal(bfloat16):
    """Give the example PATIENCE times our time, annealed over it, and at last its whole run."""
    timed_ours(0, steps=1, **{"evaluation.games": 1})
    example = partial(timed_example, bfloat16=bfloat16)
    example(0, 1)
    print("| trainer | seed | steps | CPU seconds | against `explorer` |\n|---|---|---|---|---|")
    sample = 8 * 4096
    for seed in SEEDS:
        bot, seconds = timed_ours(seed)
        print_result("`labyrinth-map-quick`", seed, quick().steps, bot, seconds)
        steps = round(PATIENCE * seconds * sample / example(seed, sample)[1])
        print_result("`single_file_ppo.py`", seed, steps, *example(seed, steps))
    print_result("`single_file_ppo.py`", 1, 4_000_000, *example(1, 4_000_000))


def stock(config):
    """Make stock MaskablePPO with our network, optimiser, settings and native batch."""
    arguments = {"observation": "map", "reward": "shaped", "opponent": "explorer"}
    return MaskablePPO(
        NetworkPolicy,
        mazemage.sb3_vec_env("labyrinth", config.envs, **arguments),
        policy_kwargs={"network": Network(config.network, config.game_config, "map")},
        **config.ppo.model_dump(exclude={"anneal_to"}),
    )


def steps_a_second(model, context):
    """Collect and learn from one rollout."""
    with context:
        start = time.perf_counter()
        model.learn(1, reset_num_timesteps=False)
        return model.n_steps * model.n_envs / (time.perf_counter() - start)


def multiply_adds_a_second(size=1024, repeats=8):
    """Measure the machine on large float32 matrix products, which is about its best."""
    matrix, start = torch.randn(size, size), time.perf_counter()
    for _ in range(repeats):
        matrix @ matrix
    return repeats * size**3 / (time.perf_counter() - start)


def speed():
    """Print medians of interleaved rounds, on one thread and on all."""
    config = quick(opponents="explorer", precision="float32")
    ours, plain, compiled = Trainer(config), stock(config), stock(config)
    ours.model.fills_locals = False
    layers = ours.network.encoder
    # A step is run once to act, and once to learn with a backward pass of twice the work.
    useful = 4 * (layers.cells * (layers.layers.numel() + layers.embed.numel()))
    print(
        "| threads | steps a second | against stock, layers in torch | against stock, compiled "
        "layers | share of the matrix-product rate |\n|---|---|---|---|---|"
    )
    for threads in sorted({1, get_threads()}):
        rounds = []
        with using_threads(threads):
            for _ in range(ROUNDS + 1):
                rate = steps_a_second(ours.model, dividing_batches(ours.network))
                in_torch = mock.patch.object(encoder, "trunk", trunk.plain_trunk)
                others = steps_a_second(plain, in_torch), steps_a_second(compiled, nullcontext())
                share = rate * useful / multiply_adds_a_second()
                rounds.append((rate, *(rate / other for other in others), share))
        medians = map(statistics.median, zip(*rounds[1:], strict=True))
        print("| {} | {:,.0f} | {:.2f}x | {:.2f}x | {:.2f} |".format(threads, *medians), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=("goal", "speed"))
    parser.add_argument("--float32", action="store_true")
    given = parser.parse_args()
    goal(cpu_has_bfloat16() and not given.float32) if given.what == "goal" else speed()
