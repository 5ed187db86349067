"""What the commands share. Like them, it loads the engine only when a command runs."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mazemage.common.errors import InputError

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig

Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override an option or a key. Repeatable."),
]
Plugins = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin", metavar="MODULE", help="Import a module of your own registrations. Repeatable."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Threads = Annotated[
    int | None, typer.Option(help="Threads for the engine, torch and BLAS. Default: all cores.")
]
GameName = Annotated[
    str | None, typer.Option("--game", help="The game. A trained bot knows its own.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
Regret = Annotated[
    bool,
    typer.Option(help="In a solved game, measure turns lost to best play. Solves it on first use."),
]


def notify(notice: str) -> None:
    """Print a notice on standard error, apart from the results."""
    print(notice, file=sys.stderr)


@contextmanager
def progress_bar(total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Show on a terminal how many games are left. Yield the function that advances it."""
    from rich.console import Console
    from rich.progress import Progress

    hidden = not sys.stderr.isatty()
    with Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=False, disable=hidden
    ) as bar:
        task = bar.add_task("Playing", total=total, completed=done)
        yield lambda games: bar.advance(task, games)


def use_threads(count: int | None) -> None:
    """Apply `--threads`."""
    from mazemage.common.threads import set_threads

    if count is not None:
        set_threads(count)


def game_config_from(
    game: str, assignments: list[str] | None, base: Mapping[str, Any] | None = None
) -> "GameConfig":
    """Apply `--set` to a game's defaults, or to a trained bot's own options."""
    from mazemage.common.io.documents import parse_assignments
    from mazemage.envs.core.game_config import GameConfig
    from mazemage.envs.core.spec import game_spec

    changes = parse_assignments(assignments or [])
    changes = {key.removeprefix("options."): value for key, value in changes.items()}
    return GameConfig(game, game_spec(game).options.check(base or {}).changed(changes))


def options_in_words(game_config: "GameConfig") -> str:
    """Put the options in force on one line. A user's board or maze goes by its name."""
    shown = []
    for key, value in game_config.options.in_full().items():
        text = value.get("name") if isinstance(value, dict) else value
        shown.append(f"{key}={','.join(text) if isinstance(text, list) else text}")
    return f"{game_config.spec.title}: {' '.join(shown)}"


@contextmanager
def only_json_on_stdout(as_json: bool) -> Iterator[None]:
    """Under `--json`, send all that the work prints, users' agents too, to standard error."""
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        yield


def print_json(value: Any) -> None:
    """Print the one value of `--json`."""
    print(json.dumps(value, indent=2, allow_nan=False))


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a missing optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        fix = f'In the mazemage checkout, run: pip install ".[{extra}]"'
        raise InputError(f'this needs "{error.name}", which is not installed. {fix}') from None
