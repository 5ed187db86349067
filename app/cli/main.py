"""The `mazemage` command."""

import sys
from collections.abc import Callable

import typer

from mazemage.cli import (
    arena,
    bench,
    evaluate,
    exploit,
    export,
    listing,
    play,
    replay,
    solve,
    sweep,
    train,
)
from mazemage.envs.files.errors import InputError

BAD_INPUT = 2
COMMANDS: dict[str, Callable[..., None]] = {
    "train": train.command,
    "eval": evaluate.command,
    "arena": arena.command,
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
for _name, _command in COMMANDS.items():
    app.command(_name)(_command)


def main() -> None:
    """Run a command. Bad input ends with a message and status 2, never a traceback."""
    try:
        app(prog_name="mazemage")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
