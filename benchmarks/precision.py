"""Compare training in bfloat16 with float32, in interleaved rounds, beside what `auto` picks.

python benchmarks/precision.py [--rounds N]
"""

import argparse
import statistics
from functools import partial

from training_rate import make_trainer, steps_a_second

from mazemage.configs import config_path
from mazemage.train.config import read_config
from mazemage.train.devices import uses_bfloat16

CASES = (
    ("labyrinth-quick", {}),
    ("labyrinth-quick", {"envs": 256, "ppo.batch_size": 512}),
    ("labyrinth-quick", {"envs": 64, "ppo.batch_size": 256}),
    ("labyrinth-quick", {"envs": 16, "ppo.batch_size": 64}),
    ("labyrinth-quick", {"ppo.batch_size": 64}),
    ("labyrinth-quick", {"network.hidden": [32]}),
    ("magia-quick", {}),
    ("MagiaShort", {"network.optimizer": "adam"}),
    ("labyrinth-memory", {}),
    ("labyrinth-map", {}),
)

rate = partial(steps_a_second, least_seconds=0.4)


def main():
    """Print a row of medians and quartiles for each case."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = range(parser.parse_args().rounds)
    print("| config | `auto` picks | one thread | all cores |\n|---|---|---|---|")
    for name, changes in CASES:
        in_bfloat16, in_float32 = (
            make_trainer(name, changes | {"precision": each}) for each in ("bfloat16", "float32")
        )
        for trainer in (in_bfloat16, in_float32):
            rate(trainer, None)  # A warm-up.
        auto = read_config(config_path(name), changes | {"precision": "auto"})
        cells = [
            ", ".join([f"`{name}`", *(f"`{key}={value}`" for key, value in changes.items())]),
            "bfloat16" if uses_bfloat16(auto, in_float32.network) else "float32",
        ]
        for threads in (1, None):
            ratios = [rate(in_bfloat16, threads) / rate(in_float32, threads) for _ in rounds]
            low, median, high = statistics.quantiles(ratios)
            cells.append(f"{median:.2f}x ({low:.2f} to {high:.2f})")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
