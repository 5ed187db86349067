"""One training run, from its config to its folder."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback

from mazemage.agents.neural.parallel import dividing_batches
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import PathLike
from mazemage.common.threads import using_threads
from mazemage.train.callback import Listener, TrainingCallback
from mazemage.train.checkpoint import load_checkpoint
from mazemage.train.config import Config, read_config
from mazemage.train.folder import CHECKPOINT, check_usable, claimed, write_description
from mazemage.train.logs import tensorboard_logger
from mazemage.train.trainer import Trainer
from mazemage.train.warm_start import initial_bot

Callback = BaseCallback | Callable[[dict[str, Any], dict[str, Any]], bool]


@dataclass(frozen=True)
class RunSummary:
    """What `train` returns."""

    folder: Path
    steps: int
    """The steps that the saved bot has learnt from."""
    seconds: float
    """Of the whole run, evaluations included."""
    finished: bool
    """False if the run was stopped before the config's `steps`."""
    curve: list[dict[str, Any]]
    """The points of `curve.json`."""


@contextmanager
def _stopping_on_signals(training_callback: TrainingCallback) -> Iterator[None]:
    """Let Ctrl-C or SIGTERM finish the update and save. A second Ctrl-C stops at once."""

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


def _as_sb3_callbacks(callbacks: Callback | Iterable[Callback] | None) -> list[BaseCallback]:
    if callbacks is None:
        return []
    converted = []
    for each in callbacks if isinstance(callbacks, Iterable) else [callbacks]:
        if isinstance(each, type) or not (isinstance(each, BaseCallback) or callable(each)):
            raise InputError(
                f"{quoted(each)} is not a callback. Give an instance of SB3's BaseCallback, "
                "or a function of (locals, globals)."
            )
        converted.append(each if isinstance(each, BaseCallback) else ConvertCallback(each))
    return converted


def train(
    config: Config | Mapping[str, Any] | PathLike,
    out: PathLike,
    *,
    resume: bool = False,
    agents: Mapping[str, Any] | None = None,
    callbacks: Callback | Iterable[Callback] | None = (),
    listener: Listener | None = None,
) -> RunSummary:
    """Train a bot into the folder `out`. With `resume`, continue the run that is there.

    `agents` maps names that the config may use to anything that `load_agent` takes.
    `callbacks` is a Stable-Baselines3 callback or a list of them. `listener(steps, win_rate,
    point)` is called after each update. If either returns False, the run is saved and stops.
    """
    config = config if isinstance(config, Config) else read_config(config, agents=agents)
    folder, user_callbacks = Path(out).expanduser(), _as_sb3_callbacks(callbacks)
    check_usable(folder, config, resume=resume)
    with using_threads(config.threads):
        trainer = Trainer(config, agents)
        trainer.model.fills_locals = bool(user_callbacks)
        if not (folder / CHECKPOINT).exists() and (bot := initial_bot(config, agents or {})):
            trainer.start_from(bot)
        own = TrainingCallback(trainer, folder, listener, may_be_cut_short=bool(user_callbacks))
        with claimed(folder), _stopping_on_signals(own):
            check_usable(folder, config, resume=resume)
            if (folder / CHECKPOINT).exists():
                load_checkpoint(trainer, folder / CHECKPOINT)
            if trainer.steps < config.steps:
                write_description(folder, config, bfloat16=trainer.model.bfloat16)
                _learn(trainer, folder, [own, *user_callbacks])
    finished = trainer.steps >= config.steps
    return RunSummary(folder, trainer.steps, trainer.seconds, finished, trainer.curve)


def _learn(trainer: Trainer, folder: Path, callbacks: list[BaseCallback]) -> None:
    with tensorboard_logger(folder, trainer.steps) as logger, dividing_batches(trainer.network):
        trainer.model.set_logger(logger)
        remaining = trainer.config.steps - trainer.steps
        trainer.model.learn(remaining, callbacks, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
