"""Measure the training path beside stock MaskablePPO, in one run.

python benchmarks/training.py speed     steps a second
python benchmarks/training.py curves    docs/images/curves.png: the quick configs over three seeds
"""

import argparse
import statistics
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import gymnasium
import torch
from matplotlib.figure import Figure
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import mazemage
from mazemage.agents.neural.parallel import dividing_batches
from mazemage.train import train
from mazemage.train.config import read_config
from mazemage.train.runner import Runner

SEEDS = (1, 2, 3)
STOCK_DEFAULTS = "stock MaskablePPO, its defaults, 8 `DummyVecEnv` envs"
STOCK_TUNED = "stock MaskablePPO, our hyperparameters, `sb3_vec_env`"
OURS_FLOAT32, OURS = "ours, `precision: float32`", "ours"


def quick(game="labyrinth", **changes):
    """Give a quick config."""
    return read_config(f"{game}-quick", changes)


def stock_defaults(seed):
    """Make stock MaskablePPO as its manual shows it."""

    def make():
        return gymnasium.make("mazemage/MagicLabyrinth-v0", reward="shaped")

    return MaskablePPO("MlpPolicy", DummyVecEnv([make] * 8), seed=seed)


def stock_tuned(seed):
    """Make stock MaskablePPO with our settings, network and native batch."""
    config = quick()
    return MaskablePPO(
        "MlpPolicy",
        mazemage.sb3_vec_env("labyrinth", config.envs, reward="shaped"),
        policy_kwargs={"net_arch": config.network.hidden, "activation_fn": torch.nn.ReLU},
        seed=seed,
        **config.settings.model_dump(exclude={"anneal_to"}),
    )


def ours(seed, **changes):
    """Make our model. It is trained a rollout at a time here, so nothing is annealed."""
    model = Runner(quick(seed=seed, **{"ppo.anneal_to": 1}, **changes)).algorithm
    model.has_callbacks = False  # as in a run with no callback
    return model


def timed(model, rollouts):
    """Collect and learn from some rollouts, and give the seconds."""
    network = getattr(model.policy, "network", None)
    with dividing_batches(network) if network else nullcontext():
        start = time.perf_counter()
        model.learn(rollouts * model.n_steps * model.n_envs, reset_num_timesteps=False)
        return time.perf_counter() - start


def speed():
    """Print each trainer's steps a second."""
    models = {
        STOCK_DEFAULTS: (stock_defaults(0), 1),
        STOCK_TUNED: (stock_tuned(0), 6),
        OURS_FLOAT32: (ours(0, precision="float32"), 6),
        OURS: (ours(0), 6),
    }
    rates = {name: [] for name in models}
    for _ in range(4):
        for name, (model, rollouts) in models.items():
            rates[name].append(rollouts * model.n_steps * model.n_envs / timed(model, rollouts))
    rate = {name: statistics.median(warm) for name, (_, *warm) in rates.items()}
    print(
        "| trainer | steps a second | against the first | against the second |\n|---|---|---|---|"
    )
    for name, each in rate.items():
        ratios = each / rate[STOCK_DEFAULTS], each / rate[STOCK_TUNED]
        print(f"| {name} | {each:,.0f} | {ratios[0]:.1f}x | {ratios[1]:.2f}x |", flush=True)


def curves():
    """Draw the learning curves."""
    figure = Figure((9, 3.2), dpi=110, layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    panels[0].set_ylabel("win rate")
    for game, panel in zip(("labyrinth", "magia"), panels, strict=True):
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as folder:
                changes = {"evaluation.every": quick(game).steps // 24}
                points = train(quick(game, seed=seed, **changes), folder).curve
            for colour, opponent in enumerate(points[0]["win_rate"]):
                steps = [point["steps"] / 1e6 for point in points]
                rates = [point["win_rate"][opponent] for point in points]
                label = opponent if seed == SEEDS[0] else None
                panel.plot(steps, rates, f"C{colour}", linewidth=1, label=label)
        panel.set(title=f"{game}-quick", xlabel="million steps", ylim=(0, 1.02))
        panel.legend(ncols=3, frameon=False, loc="lower right", fontsize=8)
        panel.grid(alpha=0.3)
    figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "curves.png")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (speed, curves)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=jobs)
    jobs[parser.parse_args().what]()
