"""Measure mazemage beside its peers, in one run. Linux only, since the peers are held to one core.

python -m venv peers && peers/bin/pip install -r benchmarks/requirements.txt
python benchmarks/compare.py peers
"""

import argparse
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from mazemage.bench.measures import measure, report
from mazemage.bench.subjects import Subject
from mazemage.bench.timing import Timing
from mazemage.common.console import notify
from mazemage.envs.ids import game_ids


def answer_of(worker):
    """Read the peers' next line."""
    line = worker.stdout.readline()
    if not line:
        sys.exit("error: the peers stopped. Install benchmarks/requirements.txt in their folder.")
    return json.loads(line)


def play_peer(worker, name, seconds):
    """Have one peer play, while this process waits."""
    print(json.dumps([name, seconds]), file=worker.stdin, flush=True)
    return Timing(*answer_of(worker))


def main():
    """Print the tables of `mazemage bench`, with the peers in them."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peers", type=Path, help="the virtual environment that holds the peers")
    parser.add_argument("--seconds", type=float, default=80, help="of timed play, in all")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    arguments = parser.parse_args()
    python = arguments.peers / "bin" / "python"
    if not python.exists():
        parser.error(f"{python} does not exist. See --help for how to make it.")
    notify("starting the peers")
    command = [python, Path(__file__).with_name("peers.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as worker:
        listed = answer_of(worker)
        peers = [
            Subject(name, step, partial(play_peer, worker, name))
            for name, step in listed["steps"].items()
        ]
        results = measure(list(game_ids()), arguments.seconds, peers)
    results["machine"] |= listed["versions"]
    print(json.dumps(results, indent=2) if arguments.json else report(results))


if __name__ == "__main__":
    main()
