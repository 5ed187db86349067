"""`mazemage solve`: the exact optimum of a solitaire."""

import math
import time
from typing import TYPE_CHECKING, Annotated

import typer

from mazemage.cli.common import (
    AsJson,
    Assignments,
    Threads,
    game_config_from,
    options_in_words,
    print_json,
    use_threads,
)
from mazemage.common.errors import InputError

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig

Cap = Annotated[
    int | None,
    typer.Option(
        help="Solve the game in which more triangles than this count as this many. "
        "Default: a cap so high that doubling it changes nothing."
    ),
]


def _solitaire(game: str, assignments: list[str] | None) -> "GameConfig":
    from mazemage.envs.core.spec import game_spec

    if (spec := game_spec(game)).name != "magia":
        raise InputError(f"{spec.title} has no exact solution. Try: mazemage solve magia")
    game_config = game_config_from(game, assignments, {"players": 1, "walls": "visible"})
    if game_config.players > 1:
        raise InputError(
            "the solution is for one hero alone. Leave players out, and choose the hero "
            "with --set heroes=monk."
        )
    return game_config


def command(
    game: Annotated[str, typer.Argument(help="The game: magia.")],
    assignments: Assignments = None,
    cap: Cap = None,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Find the least expected turns of Magia solitaire, with the walls visible."""
    use_threads(threads)
    game_config, started = _solitaire(game, assignments), time.perf_counter()

    from mazemage.agents.magia.solver.solution import GIVE_UP, Solution

    solution = Solution(game_config, cap)
    turns = solution.expected_turns
    if math.isinf(turns):
        raise InputError(
            "this board has no finite optimum: even the best play may reach a position that cannot "
            f"be won, or not within {GIVE_UP:,.0f} turns on average. Let heroes come back to the "
            "talismans that they miss, or require fewer."
        )
    space, seconds = solution.values.space, time.perf_counter() - started
    if as_json:
        figures = {"expected_turns": turns, "stopping_error": solution.stopping_error}
        sizes = {"cap": space.cap, "positions": space.positions, "seconds": seconds}
        print_json(figures | sizes | {"options": game_config.options.in_full()})
        return
    cap_note = f"triangles counted up to {space.cap}" if space.cap else "triangles buy nothing here"
    print(options_in_words(game_config))
    capped = "" if cap is None else " in the capped game"
    print(f"The best play takes {turns:.3f} turns on average{capped}.")
    print(f"Stopping error {solution.stopping_error:.1g}; {cap_note}.")
    print(f"{space.positions:,} positions, {seconds:.1f} s.")
