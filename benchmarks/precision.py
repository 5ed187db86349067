"""Compare training in bfloat16 with float32, in interleaved rounds, beside what `auto` picks.

python benchmarks/precision.py [--rounds N]
"""

import argparse
import statistics
import time

from mazemage.agents.neural.parallel import dividing_batches
from mazemage.common.threads import using_threads
from mazemage.configs import config_path
from mazemage.train.config import read_config
from mazemage.train.devices import uses_bfloat16
from mazemage.train.trainer import Trainer

SECONDS_A_SPELL = 0.4
CASES = (
    ("labyrinth-quick", {}),
    ("labyrinth-quick", {"envs": 256, "ppo.batch_size": 512}),
    ("labyrinth-quick", {"envs": 64, "ppo.batch_size": 256}),
    ("labyrinth-quick", {"envs": 16, "ppo.batch_size": 64}),
    ("labyrinth-quick", {"ppo.batch_size": 64}),
    ("labyrinth-quick", {"network.hidden": [32]}),
    ("magia-quick", {}),
    ("MagiaShort", {}),
    ("labyrinth-memory", {}),
    ("labyrinth-map", {}),
)


def steps_a_second(trainer, threads):
    """Train for a spell."""
    with using_threads(threads), dividing_batches(trainer.network):
        steps, start = trainer.steps, time.perf_counter()
        while (seconds := time.perf_counter() - start) < SECONDS_A_SPELL:
            trainer.model.learn(1, log_interval=None, reset_num_timesteps=False)
    return (trainer.steps - steps) / seconds


def make_trainer(name, changes):
    """Make a trainer as a run with no callback has it, and warm it up."""
    trainer = Trainer(read_config(config_path(name), changes))
    trainer.model.fills_locals = False
    steps_a_second(trainer, None)
    return trainer


def main():
    """Print a row of medians and quartiles for each case."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = range(parser.parse_args().rounds)
    print("| config | `auto` picks | one thread | all cores |\n|---|---|---|---|")
    for name, changes in CASES:
        short, full = (
            make_trainer(name, changes | {"precision": each}) for each in ("bfloat16", "float32")
        )
        auto = read_config(config_path(name), changes | {"precision": "auto"})
        cells = [
            ", ".join([f"`{name}`", *(f"`{key}={value}`" for key, value in changes.items())]),
            "bfloat16" if uses_bfloat16(auto, full.network) else "float32",
        ]
        for threads in (1, None):
            ratios = [
                steps_a_second(short, threads) / steps_a_second(full, threads) for _ in rounds
            ]
            low, median, high = statistics.quantiles(ratios)
            cells.append(f"{median:.2f}x ({low:.2f} to {high:.2f})")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
