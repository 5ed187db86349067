"""One training run, from its config to its folder."""

import signal
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from torch.utils.tensorboard import SummaryWriter

from mazemage.common.io.disk import PathLike
from mazemage.train.callback import Listener, TrainingCallback
from mazemage.train.config import Config, read_config
from mazemage.train.folder import CHECKPOINT, TENSORBOARD, check_usable, claimed, write_description
from mazemage.train.learner import Learner


@dataclass(frozen=True)
class RunSummary:
    """Where a run stands."""

    folder: Path
    steps: int
    seconds: float
    """Of the whole run, evaluations included."""
    finished: bool
    curve: list[dict[str, Any]]


class _ContinuedCurves(TensorBoardOutputFormat):
    """Tells TensorBoard to drop what a killed run logged after its last checkpoint."""

    def __init__(self, folder: Path, steps: int) -> None:
        # TensorBoard reads event files in the order of their names, which count whole seconds.
        time.sleep(1 if list(folder.glob(f"*.{int(time.time())}.*")) else 0)
        self.writer = SummaryWriter(str(folder), purge_step=steps + 1)
        self._is_closed = False


@contextmanager
def _stopping_on_signals(training_callback: TrainingCallback) -> Iterator[None]:
    """Let Ctrl-C or a polite kill finish the update and save. A second Ctrl-C stops at once."""

    def ask_to_stop(number: int, frame: Any) -> None:
        if training_callback.stop_asked and number == signal.SIGINT:
            raise KeyboardInterrupt
        training_callback.stop_asked = True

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
    callbacks: Sequence[BaseCallback] = (),
    listener: Listener | None = None,
) -> RunSummary:
    """Train a bot into the folder `out`. `callbacks` are Stable-Baselines3's.

    `agents` gives names that the config may use as opponents, for whatever `load_agent` takes.
    """
    config = config if isinstance(config, Config) else read_config(config)
    folder = Path(out).expanduser()
    check_usable(folder, config, resume=resume)
    learner = Learner(config, agents)
    training_callback = TrainingCallback(learner, folder, listener)
    with claimed(folder), _stopping_on_signals(training_callback):
        check_usable(folder, config, resume=resume)
        if (folder / CHECKPOINT).exists():
            learner.restore(folder / CHECKPOINT)
        if learner.steps < config.steps:
            write_description(folder, config, bfloat16=learner.model.bfloat16)
            _learn(learner, folder, [training_callback, *callbacks])
    steps = training_callback.seen_steps or learner.steps
    return RunSummary(folder, steps, learner.seconds, steps >= config.steps, learner.curve)


def _learn(learner: Learner, folder: Path, callbacks: list[BaseCallback]) -> None:
    logger = Logger(str(folder), [_ContinuedCurves(folder / TENSORBOARD, learner.steps)])
    learner.model.set_logger(logger)
    try:
        remaining = learner.config.steps - learner.steps
        learner.model.learn(remaining, callbacks, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
    finally:
        logger.close()
