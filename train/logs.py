"""A run's TensorBoard log."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, SupportsFloat

import torch
from stable_baselines3.common.logger import Logger as Logger
from stable_baselines3.common.logger import TensorBoardOutputFormat
from tensorboard.compat.proto.event_pb2 import Event, SessionLog  # type: ignore[import-untyped]

from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import writing

TENSORBOARD = "tensorboard"


def record_metrics(
    logger: Logger, metrics: Mapping[str, SupportsFloat] | None, section: str = "train"
) -> None:
    """Log numbers by name, under `section` unless the name has a section of its own."""
    try:
        for name, value in (metrics or {}).items():
            number = float(value.detach() if isinstance(value, torch.Tensor) else value)
            logger.record(name if "/" in name else f"{section}/{name}", number)
    except (AttributeError, TypeError, ValueError, RuntimeError):
        cause = f"update returned {quoted(metrics)}."
        raise InputError(f"{cause} Return a dict of single numbers by name, or None.") from None


class _ResumableOutput(TensorBoardOutputFormat):
    """Tells TensorBoard to drop what a killed run logged after its last checkpoint."""

    def __init__(self, folder: Path, steps: int) -> None:
        self.folder = folder
        # TensorBoard reads event files in the order of their names, which count whole seconds.
        time.sleep(1 if list(folder.glob(f"*.{int(time.time())}.*")) else 0)
        with writing(folder):
            super().__init__(str(folder))
            restart = Event(session_log=SessionLog(status=SessionLog.START))
            events: Any = self.writer.file_writer
            events.add_event(restart, steps + 1)

    def write(self, *arguments: Any, **keywords: Any) -> None:
        with writing(self.folder):
            super().write(*arguments, **keywords)

    def close(self) -> None:
        with writing(self.folder):
            super().close()


def _is_tensorboards(thread: threading.Thread | None) -> bool:
    return type(thread).__module__.startswith("tensorboard.")


@contextmanager
def _catching_writer_errors() -> Iterator[list[OSError]]:
    """Collect the errors of TensorBoard's writer thread, which would each print a traceback."""
    earlier_hook, earlier_threads = threading.excepthook, set(threading.enumerate())
    errors: list[OSError] = []

    def hook(failure: threading.ExceptHookArgs) -> None:
        if _is_tensorboards(failure.thread) and isinstance(failure.exc_value, OSError):
            errors.append(failure.exc_value)
        else:
            earlier_hook(failure)

    threading.excepthook = hook
    try:
        yield errors
    except InputError:
        # A writer that failed as it opened was never closed, and may not have ended yet.
        for thread in filter(_is_tensorboards, set(threading.enumerate()) - earlier_threads):
            thread.join(1)
        raise
    finally:
        threading.excepthook = earlier_hook


@contextmanager
def tensorboard_logger(run_folder: Path, steps: int) -> Iterator[Logger]:
    """Open a run's log after so many steps. A failure to write it raises `InputError`."""
    folder = run_folder / TENSORBOARD
    with _catching_writer_errors() as errors:
        output = _ResumableOutput(folder, steps)
        logger = Logger(str(run_folder), [output])
        try:
            yield logger
        except BaseException:
            with suppress(InputError):
                output.close()
            raise
        finally:
            logger.output_formats.remove(output)
        output.close()
        logger.close()
    if errors:
        with writing(folder):
            raise errors[0]
