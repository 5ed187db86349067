"""What the commands share. Like them, it loads the engine only when a command runs."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mazemage.common.console import notify as notify
from mazemage.common.console import progress_bar as progress_bar
from mazemage.common.extras import needs_extra as needs_extra
from mazemage.eval.report.formatting import options_in_words as options_in_words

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
AssumeUnchanged = Annotated[
    bool,
    typer.Option("--assume-unchanged", help="Keep stored work although your code has changed."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Threads = Annotated[
    int | None, typer.Option(help="Threads for the engine, torch and BLAS. Default: all cores.")
]
GameName = Annotated[
    str | None, typer.Option("--game", help="The game. A trained bot knows its own.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
Deterministic = Annotated[
    bool | None,
    typer.Option(
        "--deterministic/--sample",
        help="Have every network play its likeliest action, or sample. Default: each as it is.",
    ),
]
Regret = Annotated[
    bool,
    typer.Option(help="In a solved game, measure turns lost to best play. Solves it on first use."),
]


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
    from mazemage.study.options import game_config_with

    return game_config_with(game, parse_assignments(assignments or []), base or {})


@contextmanager
def only_json_on_stdout(as_json: bool) -> Iterator[None]:
    """Under `--json`, send all that the work prints, users' agents too, to standard error."""
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        yield


def print_json(value: Any) -> None:
    """Print the one value of `--json`."""
    print(json.dumps(value, indent=2, allow_nan=False))
