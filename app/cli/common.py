"""What the commands share. Like them, it loads the engine only when a command runs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from mazemage.common.io.documents import parse_assignments
from mazemage.common.threads import set_threads

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig

Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override an option or a key. Repeatable."),
]
AssumeUnchanged = Annotated[
    bool,
    typer.Option("--assume-unchanged", help="Keep stored work although your code has changed."),
]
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


class Output(NamedTuple):
    """How a command that has `--json` ends."""

    value: Any
    """What it prints with `--json`."""
    text: str
    """What it prints without."""
    status: int = 0


def use_threads(count: int | None) -> None:
    """Apply `--threads`."""
    if count is not None:
        set_threads(count)


def game_config_from(
    game: str, assignments: list[str] | None, base: Mapping[str, Any] | None = None
) -> "GameConfig":
    """Apply `--set` to a game's defaults, or to a trained bot's own options."""
    from mazemage.study.arguments import game_config_with

    return game_config_with(game, parse_assignments(assignments), base or {})
