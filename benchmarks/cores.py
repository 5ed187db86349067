"""Measure how training uses two cores, and how it shares them, in interleaved rounds. Linux only.

python benchmarks/cores.py [--rounds N] [--only TEXT]

Each trainer is a process of its own, with the default threads unless one thread is asked for.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack

SECONDS_A_SPELL = 1.0
NETWORKS = {
    "`mlp`, `precision: auto`": ("labyrinth-quick", "auto"),
    "`mlp`, float32": ("labyrinth-quick", "float32"),
    "`conv`, float32": ("labyrinth-map", "float32"),
}
ONE_THREAD, DEFAULT, BUSY, WAIT = "1", "default", "busy", None
SITUATIONS = {
    "two cores": (DEFAULT, WAIT),
    "beside a busy process": (DEFAULT, BUSY),
    "each of two trainers": (DEFAULT, DEFAULT),
    "each of two, with one thread": (ONE_THREAD, ONE_THREAD),
}
"""What each of two processes does."""


def serve(name, precision):
    """Answer each line on standard input with a spell of work, and its steps a second."""
    from training_rate import make_trainer, steps_a_second

    trainer = make_trainer(name, {"precision": precision})
    for work in map(str.strip, sys.stdin):
        rate = 0
        if work == BUSY:
            end = time.perf_counter() + 2 * SECONDS_A_SPELL
            while time.perf_counter() < end:
                pass
        else:
            rate = steps_a_second(trainer, 1 if work == ONE_THREAD else None, SECONDS_A_SPELL)
        print(rate, flush=True)


def spell(processes, works):
    """Have the processes work at once, and give the mean rate of those that train."""
    working = [(process, work) for process, work in zip(processes, works, strict=True) if work]
    for process, work in working:
        print(work, file=process.stdin, flush=True)
    rates = [float(process.stdout.readline()) for process, _ in working]
    return statistics.mean(filter(None, rates))


def measure(arguments, rounds):
    """Give the one-thread rates, and each situation's rates over them."""
    command = [sys.executable, __file__, "--serve", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        processes = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(2)]
        spell(processes, (DEFAULT, DEFAULT))
        alone, ratios = [], {name: [] for name in SITUATIONS}
        for _ in range(rounds):
            for name, works in SITUATIONS.items():
                alone.append(spell(processes, (ONE_THREAD, WAIT)))
                ratios[name].append(spell(processes, works) / alone[-1])
    return alone, ratios


def main():
    """Print a row of medians and quartiles for each network."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="time the networks whose name has this text")
    given = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(f"| network | steps a second, one thread | {' | '.join(SITUATIONS)} |")
    print("|---" * (2 + len(SITUATIONS)) + "|")
    for name in (name for name in NETWORKS if given.only in name):
        alone, ratios = measure(NETWORKS[name], given.rounds)
        spreads = map(statistics.quantiles, ratios.values())
        cells = " | ".join(f"{mid:.2f}x ({low:.2f} to {high:.2f})" for low, mid, high in spreads)
        print(f"| {name} | {statistics.median(alone):,.0f} | {cells} |", flush=True)


if __name__ == "__main__":
    serve(*sys.argv[2:]) if sys.argv[1:2] == ["--serve"] else main()
