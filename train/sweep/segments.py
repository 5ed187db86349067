"""A segment: one run trained from its checkpoint to the next, on any machine.

The checkpoint goes out with the job and all new files come back with the result. So workers need
no shared disk and no connection to the driver, which can prune or be killed between segments.
"""

import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from mazemage.agents.neural import BEST, LAST
from mazemage.common.errors import InputError
from mazemage.common.io.disk import read_bytes, write_file
from mazemage.envs.core.agent import Agent
from mazemage.train.checks import DivergedError
from mazemage.train.config import Config
from mazemage.train.folder import ABOUT, CHECKPOINT, CONFIG, CURVE
from mazemage.train.identity import Digests
from mazemage.train.logs import TENSORBOARD
from mazemage.train.run import RunSummary, run_in
from mazemage.train.selection import selection_score

Files = dict[str, bytes]


@dataclass(frozen=True)
class Segment:
    """What a worker is sent."""

    number: int
    config: Config
    folder: Path
    """Where the sweep keeps this run. A worker uses it only in messages."""
    steps: int
    files: Files
    digests: Digests = field(default_factory=dict)
    """As the driver found them."""


@dataclass(frozen=True)
class SegmentResult:
    """What a worker sends back."""

    changes: dict[str, Any]
    """Changes to the run's entry in `sweep.json`."""
    files: Files = field(default_factory=dict)
    """In the order to write them: the checkpoint is last, since it can make the others again."""
    refused: bool = False
    """Whether the trainer would not even start on this config."""


def files_to_send(folder: Path) -> Files:
    """Read what a run needs to continue, if it has begun."""
    names = (ABOUT, CHECKPOINT) if (folder / CHECKPOINT).exists() else ()
    return {name: read_bytes(folder / name) for name in names}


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


def _train(segment: Segment, folder: Path, agents: Mapping[str, Agent]) -> RunSummary:
    abandoned, every = Event(), segment.config.checkpoint_every

    def should_continue(steps: int, win_rate: float | None, point: dict[str, Any] | None) -> bool:
        return not (point or steps // every > segment.steps // every or abandoned.is_set())

    # On the main thread a run would take Ctrl-C for itself, and the sweep would carry on.
    with ThreadPoolExecutor(1) as executor:
        try:
            run = executor.submit(
                run_in, folder, segment.config, agents, segment.digests, should_continue
            )
            return run.result()
        finally:
            abandoned.set()


def run_segment(
    segment: Segment, agents: Mapping[str, Agent], scratch: Path | None
) -> SegmentResult:
    """Train in a temporary folder under `scratch`, or else wherever this machine keeps them."""
    with tempfile.TemporaryDirectory(prefix="mazemage-", dir=scratch) as temporary:
        folder = Path(temporary)
        store(folder, segment.files)
        try:
            run = _train(segment, folder, agents)
        except InputError as error:
            message = str(error).replace(temporary, str(segment.folder))
            refused = not (folder / ABOUT).exists()
            # Only these two come from this run's settings, so the other runs may continue.
            if refused or isinstance(error, DivergedError):
                return SegmentResult({"state": "failed", "error": message}, refused=refused)
            raise InputError(message) from None
        changes = {
            "state": "finished" if run.finished else "unfinished",
            "steps": run.steps,
            "inherited_steps": run.inherited_steps,
            "seconds": round(run.seconds, 2),
            "scores": [selection_score(point) for point in run.curve],
        }
        return SegmentResult(changes, _files_made(folder, segment.steps))
