"""Compare a vector env on two threads with one, and with two processes, in interleaved rounds.

python benchmarks/two_cores.py [--rounds N]

Two processes share nothing, so they show what the machine's second core can give.
"""

import argparse
import multiprocessing
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import mazemage
from mazemage.bench.subjects import BATCH, LARGE_BATCH, batch_of, filled_from
from mazemage.bench.timing import vector_player
from mazemage.envs.ids import BUILT_IN_IDS

SECONDS = 0.4


@cache
def player_of(game, size):
    """Give a batch of games in mid-play."""
    small = batch_of(game, BATCH)
    vector_player(small, small.reset(seed=0)[1]).play(1)
    return filled_from(small, batch_of(game, size))


def rate(game, size, threads):
    """Give the steps a second inside the env."""
    mazemage.set_threads(threads)
    timing = player_of(game, size).play(SECONDS)
    return timing.steps / timing.stepping


def speed_ups(other, game, size):
    """Give the rates of two threads and of two processes, each over that of one thread."""
    one, two = rate(game, size, 1), rate(game, size, 2)
    beside = other.submit(rate, game, size, 1)
    return two / one, (rate(game, size, 1) + beside.result()) / one


def main():
    """Print the median speed-ups, with their quartiles."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    print("| against one thread | two threads | two processes |\n|---|---|---|")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        for game in BUILT_IN_IDS:
            for size in (8 * BATCH, LARGE_BATCH):
                found = [speed_ups(other, game, size) for _ in range(rounds + 1)][1:]
                spreads = map(statistics.quantiles, zip(*found, strict=True))
                cells = (f"{mid:.2f}x ({low:.2f} to {high:.2f})" for low, mid, high in spreads)
                print(f"| {game}, {size:,} envs | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
