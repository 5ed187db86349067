"""Time each game's ladder of all agents that do not search, and how time grows with the games.

    python benchmarks/ladder.py [GAME ...]

Run it on a quiet machine. Memory is that of the largest process.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

from mazemage.envs.ids import game_ids


def line_ups(game):
    """Name the agents that do not search, and the baselines."""
    from results import built_in, is_slow

    from mazemage.agents.registry import baselines

    return [name for name in built_in(game) if not is_slow(name, game)], baselines(game)


def arena(game, agents, games):
    """Run the command, report included, and give its seconds and peak mebibytes."""
    with tempfile.TemporaryDirectory() as folder:
        words = ["arena", *agents, "--game", game, "--games", str(games), "--out", folder]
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
    print("| game | agents | games a pair | seconds | peak MiB |\n|---|---|--:|--:|--:|")
    for game in sys.argv[1:] or game_ids():
        # A child's peak memory starts at its parent's, so the agents are not loaded here.
        with ProcessPoolExecutor(1) as elsewhere:
            fast, few = elsewhere.submit(line_ups, game).result()
        arena(game, fast, 2)  # Compiling and solving happen once a machine, so they are not timed.
        for kind, agents, games in [
            ("that do not search", fast, 10_000),
            ("baselines", few, 10_000),
            ("baselines", few, 100_000),
        ]:
            seconds, memory = arena(game, agents, games)
            cells = f"{game} | the {len(agents)} {kind} | {games:,} | {seconds:.0f} | {memory:.0f}"
            print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main()
