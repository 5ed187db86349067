"""A leg: one run trained from its checkpoint to the next, on any machine.

The checkpoint goes out with the job and all new files come back with the result. So workers need
no shared disk and no line to the sweep, which can prune, save or be killed between any two legs.
"""

import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from mazemage.agents.neural.bot import BEST, LAST
from mazemage.agents.neural.tensor_files import MAX_FILE_BYTES
from mazemage.common.errors import InputError
from mazemage.common.io.disk import read_bytes, write_file
from mazemage.envs.core.agent import Agent
from mazemage.train.callback import merit_of
from mazemage.train.config import Config
from mazemage.train.folder import ABOUT, CHECKPOINT, CONFIG, CURVE, TENSORBOARD
from mazemage.train.ppo import DivergedError
from mazemage.train.run import RunSummary, train

Files = dict[str, bytes]


@dataclass(frozen=True)
class Leg:
    """What a worker is sent."""

    number: int
    config: Config
    folder: Path
    """Where the sweep keeps this run. A worker uses it only in messages."""
    steps: int
    files: Files


@dataclass(frozen=True)
class Outcome:
    """What a worker sends back."""

    standing: dict[str, Any]
    """Changes to the run's entry in the ledger."""
    files: Files = field(default_factory=dict)
    """In the order to write them: the checkpoint is last, since it can make the others again."""
    refused: bool = False
    """Whether the trainer would not even start on this config."""


def files_to_send(folder: Path) -> Files:
    """Read what a run needs to go on, if it has begun."""
    names = (ABOUT, CHECKPOINT) if (folder / CHECKPOINT).exists() else ()
    return {name: read_bytes(folder / name, MAX_FILE_BYTES) for name in names}


def store(folder: Path, files: Files) -> None:
    """Put files in a run's folder."""
    for name, content in files.items():
        write_file(folder / name, content)


def _files_made(folder: Path, first_step: int) -> Files:
    # TensorBoard reads its files in the order of their names, and workers' clocks may differ.
    events = f"{TENSORBOARD}/events.out.tfevents.0{first_step:014}"
    paths = {ABOUT: folder / ABOUT, events: next(folder.glob(f"{TENSORBOARD}/*"), None)}
    paths |= {name: folder / name for name in (CONFIG, BEST, LAST, CURVE, CHECKPOINT)}
    return {name: path.read_bytes() for name, path in paths.items() if path and path.exists()}


def _train(leg: Leg, folder: Path, agents: Mapping[str, Agent]) -> RunSummary:
    abandoned, every = Event(), leg.config.checkpoint_every

    def goes_on(steps: int, win_rate: float | None, point: dict[str, Any] | None) -> bool:
        return not (point or steps // every > leg.steps // every or abandoned.is_set())

    # On the main thread `train` would take Ctrl-C for itself, and the sweep would carry on.
    with ThreadPoolExecutor(1) as aside:
        try:
            run = aside.submit(
                train, leg.config, folder, resume=True, agents=agents, listener=goes_on
            )
            return run.result()
        finally:
            abandoned.set()


def run_leg(leg: Leg, agents: Mapping[str, Agent], scratch: Path | None) -> Outcome:
    """Train in a temporary folder under `scratch`, or else wherever this machine keeps them."""
    with tempfile.TemporaryDirectory(prefix="mazemage-", dir=scratch) as temporary:
        folder = Path(temporary)
        store(folder, leg.files)
        try:
            run = _train(leg, folder, agents)
        except InputError as error:
            message = str(error).replace(temporary, str(leg.folder))
            refused = not (folder / ABOUT).exists()
            # Only these two are the fault of this run's settings, so that others may go on.
            if refused or isinstance(error, DivergedError):
                return Outcome({"state": "failed", "error": message}, refused=refused)
            raise InputError(message) from None
        standing = {
            "state": "finished" if run.finished else "unfinished",
            "steps": run.steps,
            "seconds": round(run.seconds, 2),
            "scores": [merit_of(point) for point in run.curve],
        }
        return Outcome(standing, _files_made(folder, leg.steps))
