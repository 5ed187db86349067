"""Time a first run with an empty compile cache, here and at another commit, in interleaved rounds.

python benchmarks/first_run.py COMMIT [--rounds N] [--only TEXT] [--cached]

Each run is a new process, timed by the clock from its start to its exit. With `--cached`, a
run before the timed ones fills the cache.
"""

import argparse
import compileall
import statistics
import subprocess
import sys
import tempfile
import time

from against_commit import IDS, both_sides

FIRST_STEP = "import gymnasium, mazemage; env = gymnasium.make({!r}); env.reset(); env.step(0)"
TRAINING = ["-m", "mazemage", "train", "labyrinth-quick", "--set", "steps=40000", "--out", "run"]
RUNS = {
    f"{game}: `gym.make` and a step": ["-c", FIRST_STEP.format(env_id)]
    for game, env_id in IDS.items()
} | {"training `labyrinth-quick` for 40,000 steps": TRAINING}


def seconds(arguments, variables, cached):
    """Run Python in an empty folder, which is also its cache unless that is kept."""
    with tempfile.TemporaryDirectory() as folder:
        cache = f"{variables['PYTHONPATH']}/cache" if cached else folder
        variables = variables | {"MAZEMAGE_CACHE": cache, "NUMBA_CACHE_DIR": cache}
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        subprocess.run(command, env=variables, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start


def main():
    """Print each run's median seconds on both sides, and their ratio in each round."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="time the runs whose name has this text")
    parser.add_argument("--cached", action="store_true")
    given = parser.parse_args()
    print(f"| first run | here | {given.commit} | speed-up, by round |\n|---|---|---|---|")
    with both_sides(given.commit) as sides:
        for side in sides:
            compileall.compile_dir(side["PYTHONPATH"], quiet=1)  # as pip does
        for name in (name for name in RUNS if given.only in name):
            rounds = [
                [seconds(RUNS[name], side, given.cached) for side in sides]
                for _ in range(given.cached + given.rounds)
            ][given.cached :]
            here, there = map(statistics.median, zip(*rounds, strict=True))
            ratios = ", ".join(f"{theirs / ours:.2f}x" for ours, theirs in rounds)
            print(f"| {name} | {here:.1f} s | {there:.1f} s | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
