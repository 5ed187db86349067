"""Train the convolutional networks over three seeds, and print the tables of docs/networks.md.

python benchmarks/networks.py OUT [map] [local] [local-no-memory] [imitation]

Runs are kept in the folder OUT, and what is already there is not done again.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from mazemage.configs import config_path
from mazemage.train import train
from mazemage.train.config import read_config

SEEDS = (1, 2, 3)
GAMES = 4000
OPPONENTS = ("explorer", "planner", "greedy")
NETWORKS = {
    "map": ("labyrinth-map", {}),
    "local": ("labyrinth-local", {}),
    "local-no-memory": ("labyrinth-local", {"network.memory": 0}),
}


def trained(folder, name, changes):
    """Train a shipped config on one thread, or finish doing so."""
    config = read_config(config_path(name), changes | {"threads": 1})
    start = time.process_time()
    summary = train(config, folder, resume=folder.exists())
    print(f"{folder.name}: {time.process_time() - start:.0f} CPU seconds", file=sys.stderr)
    if not summary.finished:
        sys.exit(f"{folder} was stopped. Run this again to go on.")
    return summary


def evaluated(folder, seed):
    """Give the rows of `mazemage eval` for a run's last bot, which no evaluation picked."""
    file = folder.with_suffix(".json")
    if not file.exists():
        command = [sys.executable, "-m", "mazemage", "eval", folder / "last.safetensors", "--json"]
        command += ["--against", ",".join(OPPONENTS), "--games", GAMES, "--seed", seed]
        command += ["--threads", 1, "--no-regret"]
        file.write_bytes(subprocess.check_output([str(word) for word in command]))
    return json.loads(file.read_bytes())


def strength(out, network):
    """Print each seed's win rates with their 95% intervals."""
    print(f"| network | seed | {' | '.join(OPPONENTS)} |\n|---|---|---|---|---|")
    name, changes = NETWORKS[network]
    for seed in SEEDS:
        folder = trained(out / f"{network}-{seed}", name, changes | {"seed": seed}).folder
        cells = [
            "{:.3f} ({:.3f} to {:.3f})".format(row["win_rate"], *row["ci95"])
            for row in evaluated(folder, seed)
        ]
        print(f"| {network} | {seed} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("what", nargs="*")
    arguments = parser.parse_args()
    for what in arguments.what or NETWORKS:
        strength(arguments.out, what)
