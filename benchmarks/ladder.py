"""Time each game's whole fast ladder at 10,000 games a pair, and at ten times as many.

    python benchmarks/ladder.py [GAME ...]

Run it on a quiet machine. Memory is that of the largest process.
"""

import os
import subprocess
import sys
import tempfile
import time

from mazemage.agents.roster import baselines
from mazemage.envs import game_ids


def arena(game, games):
    """Run the command, report included, and give its seconds and peak mebibytes."""
    with tempfile.TemporaryDirectory() as folder:
        words = ["arena", "--game", game, "--games", str(games), "--out", folder]
        start = time.perf_counter()
        run = subprocess.Popen(
            [sys.executable, "-m", "mazemage", *words], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(run.pid, 0)
        if status:
            sys.exit(f"mazemage {' '.join(words)} failed.")
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return time.perf_counter() - start, usage.ru_maxrss / unit


def main():
    """Print the table of docs/evaluation.md."""
    print("| game | agents | games a pair | seconds | peak MiB |\n|---|--:|--:|--:|--:|")
    for game in sys.argv[1:] or game_ids():
        arena(game, 2)  # Compiling and solving happen once a machine, so they are not timed.
        for games in (10_000, 100_000):
            seconds, memory = arena(game, games)
            cells = f"{game} | {len(baselines(game))} | {games:,} | {seconds:.0f} | {memory:.0f}"
            print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main()
