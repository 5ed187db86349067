"""`mazemage train`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mazemage.cli.common import (
    AsJson,
    Assignments,
    AssumeUnchanged,
    only_json_on_stdout,
    print_json,
)
from mazemage.common.shell import command_line

if TYPE_CHECKING:
    from mazemage.train.runner import Listener

INTERRUPTED = 130


def _point_in_words(point: dict[str, Any]) -> str:
    rates = ", ".join(f"{name} {rate:.2f}" for name, rate in point["win_rate"].items())
    result = f"win rate against {rates}" if rates else f"{point['turns']:.1f} turns a game"
    return f"{point['steps']:>13,} steps, {point['seconds']:.0f} s: {result}"


@contextmanager
def progress_bar(total: int) -> Iterator["Listener"]:
    """Show a run's progress and its evaluations on standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    console = Console(stderr=True, markup=False, highlight=False)
    columns = (BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "left  {task.description}")
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("starting", total=total)

        def show(steps: int, win_rate: float | None, point: dict[str, Any] | None) -> None:
            words = None if win_rate is None else f"win rate in training {win_rate:.2f}"
            bar.update(task, completed=steps, description=words)
            if point:
                console.print(_point_in_words(point), soft_wrap=True)

        yield show


def command(
    config: Annotated[str, typer.Argument(help="A config file, or the name of a shipped one.")],
    out: Annotated[Path, typer.Option(help="The run's folder.")],
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run there.")] = False,
    assume_unchanged: AssumeUnchanged = False,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Train a bot. Ctrl-C saves and stops."""
    from mazemage.common.io.documents import parse_assignments
    from mazemage.configs import config_path
    from mazemage.train.config import read_config, refuse_unused_sections
    from mazemage.train.run import train

    overrides, resumed = parse_assignments(assignments or []), out.expanduser() if resume else None
    checked = read_config(config_path(config), overrides, resumed=resumed)
    refuse_unused_sections(overrides, [checked.algorithm])
    if not checked.fair:
        print(f'This bot is unfair: "{checked.observation}" shows hidden state.', file=sys.stderr)
    gc.freeze()  # Otherwise the exit walks all of torch's objects, several times.
    with only_json_on_stdout(as_json), progress_bar(checked.steps) as listener:
        run = train(
            checked, out, resume=resume, listener=listener, assume_unchanged=assume_unchanged
        )
    seconds = round(run.seconds, 2)
    if as_json:
        facts: dict[str, Any] = {"steps": run.steps, "seconds": seconds, "finished": run.finished}
        facts["inherited_steps"] = run.inherited_steps
        print_json(facts | {"out": str(out), "fair": checked.fair, "curve": run.curve})
    elif run.finished:
        print(f"Trained for {run.steps:,} steps in {seconds:.0f} s. Next:")
        print(f"  {command_line(['eval', out], game=checked.game)}")
        play = command_line(["play", checked.game], against=out)
        print(f"  {play}    (add --web for the browser)")
    else:
        print(f"Stopped and saved at {run.steps:,} steps. Add --resume to continue.")
    if not run.finished:
        raise typer.Exit(INTERRUPTED)
