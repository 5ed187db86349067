"""The `mazemage` command."""

import gc
import inspect
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from mazemage import __version__
from mazemage.cli import (
    arena,
    bench,
    evaluate,
    exploit,
    export,
    listing,
    play,
    replay,
    score,
    solve,
    sweep,
    train,
)
from mazemage.cli.common import Plugins, only_json_on_stdout
from mazemage.common.errors import InputError
from mazemage.common.plugins import load_plugins
from mazemage.common.streams import tolerate_output_errors

OUTPUT_LOST, BAD_INPUT = 1, 2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's default, a fifth of the time to import torch goes to the garbage collector."""
COMMANDS: dict[str, Callable[..., None]] = {
    "train": train.command,
    "eval": evaluate.command,
    "arena": arena.command,
    "score": score.command,
    "play": play.command,
    "replay": replay.command,
    "solve": solve.command,
    "sweep": sweep.command,
    "exploit": exploit.command,
    "export": export.command,
    "bench": bench.command,
    "list": listing.command,
}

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


def _with_plugin_option(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the option `--plugin`, which is applied before the command runs."""

    @wraps(command)
    def run(*, plugin: list[str] | None, **arguments: Any) -> None:
        with only_json_on_stdout(as_json=True):
            load_plugins(plugin or [])
        command(**arguments)

    signature = inspect.signature(command)
    option = inspect.Parameter(
        "plugin", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Plugins
    )
    vars(run)["__signature__"] = signature.replace(
        parameters=[*signature.parameters.values(), option]
    )
    run.__annotations__ = command.__annotations__ | {"plugin": Plugins}
    return run


for _name, _command in COMMANDS.items():
    app.command(_name)(_with_plugin_option(_command))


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
