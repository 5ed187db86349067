"""Train the convolutional networks over three seeds, and print the tables of docs/networks.md.

python benchmarks/networks.py OUT [map] [local] [local-no-memory] [imitation]

Runs are kept in the folder OUT, and what is already there is not done again.
"""

import argparse
import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from mazemage import load_agent
from mazemage.configs import config_path
from mazemage.train import train
from mazemage.train.config import read_config

SEEDS = (1, 2, 3)
GAMES, GOAL = 4000, 0.55
OPPONENTS = ("explorer", "planner", "greedy")
NETWORKS = {
    "map": ("labyrinth-map", {}),
    "local": ("labyrinth-local", {}),
    "local-no-memory": ("labyrinth-local", {"network.memory": 0}),
}
STARTS = {"ppo": {}, "imitate": {"imitate": {"agent": "planner", "steps": 80_000}}}


def trained(folder, name, changes, listener=None):
    """Train a shipped config on one thread, or go on doing so."""
    config = read_config(config_path(name), changes | {"threads": 1})
    start = time.process_time()
    summary = train(config, folder, resume=folder.exists(), listener=listener)
    print(f"{folder.name}: {time.process_time() - start:.0f} CPU seconds", file=sys.stderr)
    if not (summary.finished or (listener and summary.curve and reached(summary.curve[-1]))):
        sys.exit(f"{folder} was stopped. Run this again to go on.")


def evaluated(folder, seed, opponents):
    """Give cells of `mazemage eval` for a run's last bot, which no evaluation picked."""
    file = folder.with_suffix(".json")
    if not file.exists():
        command = [sys.executable, "-m", "mazemage", "eval", folder / "last.safetensors", "--json"]
        command += ["--against", ",".join(opponents), "--games", GAMES, "--seed", seed]
        command += ["--threads", 1, "--no-regret"]
        file.write_bytes(subprocess.check_output([str(word) for word in command]))
    return " | ".join(
        "{:.3f} ({:.3f} to {:.3f})".format(row["win_rate"], *row["ci95"])
        + (f", {row['unfinished']:,} unfinished" if row["unfinished"] else "")
        for row in json.loads(file.read_bytes())
    )


def reached(point):
    """Tell whether an evaluation in training met the goal."""
    return point is not None and point["win_rate"]["explorer"] >= GOAL


def strength(out, network):
    """Print each seed's win rates with their 95% intervals."""
    print(f"| network | seed | {' | '.join(OPPONENTS)} |\n|---|---|---|---|---|")
    name, changes = NETWORKS[network]
    for seed in SEEDS:
        folder = out / f"{network}-{seed}"
        trained(folder, name, changes | {"seed": seed})
        print(f"| {network} | {seed} | {evaluated(folder, seed, OPPONENTS)} |", flush=True)


def imitation(out):
    """Print the steps that `labyrinth-map` takes to reach the goal, with a teacher and without."""
    print("| start | seed | steps | explorer, on fresh games |\n|---|---|---|---|")
    evaluation = {"against": "explorer", "games": 2000, "every": 8192}
    for start, changes in STARTS.items():
        for seed in SEEDS:
            folder = out / f"{start}-{seed}"
            if not folder.with_suffix(".json").exists():
                changed = changes | {"seed": seed, "evaluation": evaluation}
                trained(folder, "labyrinth-map", changed, lambda _, __, point: not reached(point))
            steps = load_agent(folder / "last.safetensors").manifest.steps
            rate = evaluated(folder, seed, ["explorer"])
            print(f"| {start} | {seed} | {steps:,} | {rate} |", flush=True)


if __name__ == "__main__":
    jobs = {name: partial(strength, network=name) for name in NETWORKS} | {"imitation": imitation}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("what", nargs="*")
    arguments = parser.parse_args()
    if not set(arguments.what) <= jobs.keys():
        parser.error(f"choose from: {', '.join(jobs)}")
    for what in arguments.what or jobs:
        jobs[what](arguments.out)
