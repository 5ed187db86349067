"""The `mazemage` command."""

import gc
import inspect
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

from mazemage import __version__
from mazemage.cli import bench, export, listing, play, solve, study, train
from mazemage.cli.common import Output
from mazemage.common.errors import InputError
from mazemage.common.plugins import load_plugins
from mazemage.common.streams import tolerate_output_errors

OUTPUT_LOST, BAD_INPUT = 1, 2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's default, a fifth of the time to import torch goes to the garbage collector."""
COMMANDS: dict[str, Callable[..., Output | None]] = {
    "train": train.train_command,
    "eval": study.evaluate_command,
    "arena": study.arena_command,
    "score": study.score_command,
    "play": play.play_command,
    "replay": play.replay_command,
    "solve": solve.solve_command,
    "sweep": study.sweep_command,
    "exploit": train.exploit_command,
    "export": export.export_command,
    "bench": bench.bench_command,
    "list": listing.list_command,
}
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Plugins = Annotated[
    list[str] | None,
    typer.Option(metavar="MODULE", help="Import a module of your own registrations. Repeatable."),
]

app = typer.Typer(
    help="Train, evaluate and play agents for The Magic Labyrinth and Magia.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"mazemage {__version__}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version and exit."),
    ] = False,
) -> None:
    pass


def _with_shared_options(command: Callable[..., Output | None]) -> Callable[..., None]:
    """Give a command `--plugin` and, if it returns an `Output`, `--json`."""

    def run(*, as_json: AsJson = False, plugin: Plugins = None, **arguments: Any) -> None:
        with redirect_stdout(sys.stderr):
            load_plugins(plugin or [])
        # Under `--json`, all that the work prints, users' agents too, goes to standard error.
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            output = command(**arguments)
        if output:
            print(json.dumps(output.value, indent=2, allow_nan=False) if as_json else output.text)
            raise typer.Exit(output.status)

    own, shared = inspect.signature(command), inspect.signature(run).parameters
    names = ["as_json", "plugin"] if own.return_annotation is Output else ["plugin"]
    options = [*own.parameters.values(), *(shared[name] for name in names)]
    vars(run)["__signature__"] = own.replace(parameters=options)
    run.__annotations__ = {option.name: option.annotation for option in options}
    return run


for _name, _command in COMMANDS.items():
    app.command(_name, help=_command.__doc__)(_with_shared_options(_command))


def main() -> None:
    """Run a command. Bad input ends with a message and status 2, never a traceback."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    streams = sys.stdout, sys.stderr
    stdout = tolerate_output_errors()
    try:
        app(prog_name="mazemage")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        stdout.flush()
        if stdout.lost_output:
            print(f"error: standard output cannot be written: {stdout.error}.", file=sys.stderr)
        sys.stderr.flush()
        sys.stdout, sys.stderr = streams
        if stdout.lost_output:
            sys.exit(OUTPUT_LOST)
