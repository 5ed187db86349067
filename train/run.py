"""`train`: a run in its folder."""

import signal
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mazemage.agents.neural.tensor_files import read_tensors
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import PathLike, claimed, expanded
from mazemage.common.threads import using_threads
from mazemage.train.checkpoint import algorithm_arrays, load_checkpoint, save_run
from mazemage.train.config import Config, read_config
from mazemage.train.folder import CHECKPOINT, check_usable, write_description
from mazemage.train.identity import Digests, digests_of
from mazemage.train.runner import Listener, Runner
from mazemage.train.warm_start import initial_bot

_SAME_SIGNAL_SECONDS = 1
"""`timeout` and some schedulers send SIGTERM twice: to the process, and to its group."""


@dataclass(frozen=True)
class RunSummary:
    """What `train` returns."""

    folder: Path
    """The run's folder."""
    steps: int
    """The steps that the saved bot has learnt from."""
    seconds: float
    """Of the whole run, evaluations included."""
    finished: bool
    """False if the run was stopped before the config's `steps`."""
    curve: list[dict[str, Any]]
    """The points of `curve.json`."""
    inherited_steps: int | None
    """Those that trained the bots that `init` and `imitate` name. None if not known."""


@contextmanager
def _stopping_on_signals(runner: Runner) -> Iterator[None]:
    """Let Ctrl-C or SIGTERM finish the update and save. A second one stops at once."""
    asked_at = 0.0

    def ask_to_stop(number: int, frame: Any) -> None:
        nonlocal asked_at
        if not runner.stop_asked:
            runner.stop_asked, asked_at = True, time.monotonic()
        elif number == signal.SIGINT or time.monotonic() > asked_at + _SAME_SIGNAL_SECONDS:
            raise KeyboardInterrupt

    in_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    earlier = {number: signal.signal(number, ask_to_stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def train(
    config: Config | Mapping[str, Any] | PathLike,
    out: PathLike,
    *,
    resume: bool = False,
    agents: Mapping[str, Any] | None = None,
    callbacks: Any = (),
    listener: Listener | None = None,
    assume_unchanged: bool = False,
) -> RunSummary:
    """Train a bot into the folder `out`. With `resume`, continue the run that is there.

    `config` is a dict, a path or a shipped config's name.
    `agents` maps names that the config may use to anything that `load_agent` takes.
    `callbacks` are [Stable-Baselines3's](algorithms.md#callbacks), for `ppo` only.
    `listener(steps, win_rate, point)` is called after each update. If either returns False, the
    run is saved and stops. `assume_unchanged` resumes although your code or an agent has changed.
    """
    folder = expanded(out)
    if not isinstance(config, Config):
        config = read_config(config, agents=agents, resumed=folder if resume else None)
    if not isinstance(callbacks, Iterable):
        callbacks = [] if callbacks is None else [callbacks]
    if unused := [name for name in agents or {} if name not in config.agent_names()]:
        raise InputError(f"agents has {quoted(unused[0])}, which the config does not name.")
    check_usable(folder, config, resume=resume)
    with digests_of([config], agents or {}) as digests:
        keywords = {"resume": resume, "assume_unchanged": assume_unchanged}
        return run_in(folder, config, agents or {}, digests, listener, list(callbacks), **keywords)


def run_in(
    folder: Path,
    config: Config,
    agents: Mapping[str, Any],
    digests: Digests,
    listener: Listener | None,
    callbacks: Sequence[Any] = (),
    *,
    resume: bool = True,
    assume_unchanged: bool = True,
) -> RunSummary:
    """Start or continue a run whose config has been read."""
    with using_threads(config.threads):
        has_begun, imitate = (folder / CHECKPOINT).exists(), config.imitate
        start = None if has_begun else initial_bot(config, agents)
        taught = (
            has_begun and imitate and read_tensors(folder / CHECKPOINT)[0]["steps"] >= imitate.steps
        )
        runner = Runner(config, agents, start, callbacks, digests, bool(taught))
        algorithm_arrays(runner)  # refuses now what the first checkpoint would
        with claimed(folder), _stopping_on_signals(runner):
            check_usable(folder, config, resume=resume)
            if (folder / CHECKPOINT).exists():
                load_checkpoint(runner, folder / CHECKPOINT, assume_unchanged=assume_unchanged)
            if runner.steps < config.steps:
                write_description(
                    folder, config, runner.collector.compute.bfloat16, runner.ancestry
                )
                runner.run(folder, partial(save_run, runner, folder), listener)
    finished = runner.steps >= config.steps
    inherited = runner.ancestry["inherited_steps"]
    return RunSummary(folder, runner.steps, runner.seconds, finished, runner.curve, inherited)
