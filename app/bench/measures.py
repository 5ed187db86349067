"""Takes the measurements: speeds in interleaved rounds, memory, and start-up times."""

import platform
import re
import subprocess
import sys
import tracemalloc
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from statistics import median
from time import perf_counter

from mazemage.bench import subjects
from mazemage.bench.subjects import LARGE_BATCH, Subject
from mazemage.bench.timing import Timing, batch_picker
from mazemage.common.plugins import loaded_plugins
from mazemage.common.threads import available_cores, get_threads, set_threads
from mazemage.envs.ids import game_ids

_MAX_ROUNDS = 9
_MIN_INTERVAL_SECONDS = 0.15
_STEPS_COMPARED = 4
_FIRST_STEP = "import gymnasium, mazemage; env = gymnasium.make({!r}); env.reset(); env.step(0)"


@dataclass
class Measurements:
    """All that one run found."""

    machine: dict[str, str]
    games: list[str]
    steps: dict[str, str]
    """What a step is, for each subject."""
    rounds: list[dict[str, Timing]]
    bytes_a_game: dict[str, float] = field(default_factory=dict)
    same_on_two_cores: dict[str, bool] = field(default_factory=dict)
    first_step_seconds: dict[str, float] = field(default_factory=dict)
    help_seconds: float = 0.0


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


def _checksum(game: str, threads: int) -> int:
    """Checksum all that a large batch returns in its first steps."""
    set_threads(threads)
    env, pick, checksum = subjects.batch_of(game, LARGE_BATCH), batch_picker(), 0
    _, info = env.reset(seed=0)
    for _ in range(_STEPS_COMPARED):
        *arrays, info = env.step(pick(info["action_mask"]))
        for array in (*arrays, info["action_mask"]):
            checksum = zlib.crc32(array, checksum)
    return checksum


def _process_seconds(repeats: int, *arguments: str) -> float:
    """Time a whole Python process. The median leaves out a first run that had to compile."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(perf_counter() - start)
    return median(times)


def _with_plugins(script: str) -> str:
    if plugins := loaded_plugins():
        return (
            f"from mazemage.common.plugins import load_plugins; load_plugins({plugins!r})\n{script}"
        )
    return script


def _time_rounds(
    timed: Sequence[Subject], seconds: float, notify: Callable[[str], None]
) -> list[dict[str, Timing]]:
    """Time every subject once in each round, so that changes in load affect them all alike."""
    count = max(1, min(_MAX_ROUNDS, int(seconds / len(timed) / _MIN_INTERVAL_SECONDS)))
    interval = seconds / len(timed) / count
    rounds = []
    for number in range(count + 1):
        notify(f"round {number} of {count}" if number else "warming up")
        rounds.append({subject.name: subject.play(interval) for subject in timed})
    return rounds[1:]


def measure(
    games: Sequence[str],
    seconds: float,
    notify: Callable[[str], None],
    peers: Sequence[Subject] = (),
) -> Measurements:
    """Measure these games beside CartPole and any peers, with so many seconds of timed play."""
    threads, two_cores = get_threads(), available_cores() >= 2
    try:
        notify("making the envs")
        timed = [subjects.cartpole(), *peers]
        for game in games:
            timed += subjects.game_subjects(game, min(seconds / 20, 2), two_cores=two_cores)
        steps = {subject.name: subject.step for subject in timed}
        found = Measurements(_machine(), list(games), steps, _time_rounds(timed, seconds, notify))
        notify("memory and start-up")
        repeats = min(len(found.rounds), 5)
        for game in games:
            found.bytes_a_game[game] = _bytes_a_game(game)
            if two_cores:
                found.same_on_two_cores[game] = _checksum(game, 1) == _checksum(game, 2)
            script = _with_plugins(_FIRST_STEP.format(game_ids()[game]))
            found.first_step_seconds[game] = _process_seconds(repeats, "-c", script)
        found.help_seconds = _process_seconds(repeats, "-m", "mazemage", "--help")
    finally:
        set_threads(threads)
    return found
