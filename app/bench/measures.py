"""Takes the measurements: speeds in interleaved rounds, memory, and start-up times."""

import platform
import re
import subprocess
import sys
import tracemalloc
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from timeit import repeat
from typing import Any

from mazemage.bench import subjects
from mazemage.bench.subjects import BATCH, CARTPOLE, LARGE_BATCH, Subject
from mazemage.bench.timing import Timing
from mazemage.common.console import notify
from mazemage.common.plugins import loaded_plugins
from mazemage.common.threads import available_cores, using_threads
from mazemage.envs.ids import game_ids
from mazemage.eval.report.result import as_text

Figures = dict[str, Any]
Rounds = list[dict[str, Timing]]
_MAX_ROUNDS = 9
_MIN_INTERVAL_SECONDS = 0.15
_METHOD = (
    "Each env plays random legal actions against `random`, on one core unless stated. Figures are "
    "medians of {rounds} interleaved round(s), and count only the time inside the env, but for "
    '"with picking", which adds the time to sample a legal action.'
)
_FIRST_STEP = "import gymnasium, mazemage; env = gymnasium.make({!r}); env.reset(); env.step(0)"
_LOAD_PLUGINS = "from mazemage.common.plugins import load_plugins; load_plugins({!r})\n"


def _machine() -> dict[str, str]:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            processor = found[1]
    libraries = {name: version(name) for name in ("mazemage", "numba", "numpy", "gymnasium")}
    hardware = f"{processor}, {available_cores()} core(s), {platform.system()}"
    return {"hardware": hardware, "python": platform.python_version()} | libraries


def _bytes_a_game(game: str) -> float:
    """Count all that a large vector env holds after a step, less its observations."""
    tracemalloc.start()
    try:
        env = subjects.batch_of(game, LARGE_BATCH)
        env.reset(seed=0)
        result = env.step(env.action_space.sample())
        held: int = tracemalloc.get_traced_memory()[0] - result[0].nbytes
    finally:
        tracemalloc.stop()
    return held / LARGE_BATCH


def _process_seconds(repeats: int, *arguments: str) -> float:
    """Time a whole Python process. The median leaves out a first run that had to compile."""
    run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
    return median(repeat(run, repeat=min(repeats, 5), number=1))


def _time_rounds(timed: Sequence[Subject], seconds: float) -> Rounds:
    """Time every subject once in each round, so that changes in load affect them all alike."""
    count = max(1, min(_MAX_ROUNDS, int(seconds / len(timed) / _MIN_INTERVAL_SECONDS)))
    rounds: Rounds = [{} for _ in range(count + 1)]
    for number, timings in enumerate(rounds):
        notify(f"round {number} of {count}" if number else "warming up")
        for subject in timed:
            with using_threads(subject.threads):
                timings[subject.name] = subject.play(seconds / len(timed) / count)
    return rounds[1:]


def speed(rounds: Rounds, subject: Subject) -> Figures:
    """Give one subject's steps a second, over the rounds."""
    timings = [each[subject.name] for each in rounds]
    rates = [timing.rate for timing in timings]
    return {
        "name": subject.name,
        "step": subject.step,
        "steps_per_second": median(rates),
        "range": [min(rates), max(rates)],
        "with_picking": median(timing.steps / timing.elapsed for timing in timings),
    }


def _target(
    measure: str, value: float, unit: str, least: float | None = None, most: float | None = None
) -> Figures:
    """Give one measure. Its bounds are not printed, but are public keys of `--json`."""
    bounds = {"least": least, "most": most, "met": (least or 0) <= value <= (most or value)}
    return {"measure": measure, "value": value, "unit": unit} | bounds


def ratios(rounds: Rounds, game: str, peers: Sequence[str]) -> Iterator[Figures]:
    """Compare a game's speeds with CartPole's, the peers' and each other, within each round."""

    def against(way: str, other: str) -> float:
        return median(each[f"{game}: {way}"].rate / each[other].rate for each in rounds)

    vector, large = f"vector env of {BATCH:,}", f"{game}: {subjects.LARGE}"
    yield _target("single env against CartPole", against(subjects.SINGLE, CARTPOLE), "x", least=1)
    yield _target("PettingZoo env against CartPole", against(subjects.AEC, CARTPOLE), "x", least=1)
    yield _target(f"{vector} against CartPole", against(subjects.VECTOR, CARTPOLE), "x", least=15)
    for peer in peers:
        yield _target(f"{vector} against {peer}", against(subjects.VECTOR, peer), "x", least=1)
    if f"{game}: {subjects.TWO_CORES}" in rounds[0]:
        gain = against(subjects.TWO_CORES, large)
        yield _target(f"two cores against one, {LARGE_BATCH:,} envs", gain, "x", least=1.7)
    growth = against(subjects.REUSED, large)
    yield _target(f"cost of a step at {LARGE_BATCH:,} envs against {BATCH:,}", growth, "x", most=2)


def measure(games: Sequence[str], seconds: float, peers: Sequence[Subject] = ()) -> Figures:
    """Measure these games beside CartPole and any peers, with so many seconds of timed play.

    The vector env is compared with the first peer. The results are JSON-ready.
    """
    notify("making the envs")
    timed, two_cores = [subjects.cartpole(), *peers], available_cores() >= 2
    for game in games:
        timed += subjects.game_subjects(game, min(seconds / 20, 2), two_cores=two_cores)
    rounds, targets = _time_rounds(timed, seconds), {}
    notify("memory and start-up")
    help_seconds = _process_seconds(len(rounds), "-m", "mazemage", "--help")
    setup = _LOAD_PLUGINS.format(loaded_plugins()) if loaded_plugins() else ""
    for game in games:
        start_up = _process_seconds(len(rounds), "-c", setup + _FIRST_STEP.format(game_ids()[game]))
        targets[game] = [
            *ratios(rounds, game, [peer.name for peer in peers[:1]]),
            _target("memory a game, observations apart", _bytes_a_game(game), " B", most=2000),
            _target("a new process, to its first step", start_up, " s", most=2),
            _target("`mazemage --help`", help_seconds, " s", most=0.5),
        ]
    speeds = [speed(rounds, subject) for subject in timed]
    return {"machine": _machine(), "rounds": len(rounds), "speeds": speeds, "targets": targets}


def report(results: Figures) -> str:
    """Lay the results out as two tables, with the hardware and the method."""
    speeds = [
        {
            "environment": row["name"],
            "steps a second": f"{row['steps_per_second']:,.0f}",
            "range": " to ".join(f"{end:,.0f}" for end in row["range"]),
            "with picking": f"{row['with_picking']:,.0f}",
            "a step is": row["step"],
        }
        for row in results["speeds"]
    ]
    measures: dict[str, dict[str, str]] = {}
    for game, targets in results["targets"].items():
        for target in targets:
            cells = measures.setdefault(target["measure"], {"measure": target["measure"]})
            cells[game] = f"{target['value']:.4g}{target['unit']}"
    machine = "; ".join(f"{name} {text}" for name, text in results["machine"].items())
    return as_text([machine, _METHOD.format_map(results), speeds, list(measures.values())])
