"""`mazemage solve`: the exact optimum of a solitaire."""

import math
import time
from typing import Annotated

import typer

from mazemage.cli.common import Assignments, Output, Threads, game_config_from, use_threads
from mazemage.common.errors import InputError
from mazemage.eval.report.formatting import options_in_words

Cap = Annotated[
    int | None,
    typer.Option(
        help="Solve the game in which more triangles than this count as this many. "
        "Default: a cap so high that doubling it changes nothing."
    ),
]


def solve_command(
    game: Annotated[str, typer.Argument(help="The game: magia.")],
    assignments: Assignments = None,
    cap: Cap = None,
    threads: Threads = None,
) -> Output:
    """Find the least expected turns of Magia solitaire, with the walls visible."""
    from mazemage.agents.magia.solver.solution import GIVE_UP, Solution
    from mazemage.envs.core.spec import game_spec

    use_threads(threads)
    if (spec := game_spec(game)).name != "magia":
        raise InputError(f"{spec.title} has no exact solution. Try: mazemage solve magia")
    game_config = game_config_from(game, assignments, {"players": 1, "walls": "visible"})
    if game_config.players > 1:
        raise InputError(
            "the solution is for one hero alone. Leave players out, and choose the hero "
            "with --set heroes=monk."
        )
    started, solution = time.perf_counter(), Solution(game_config, cap)
    turns = solution.expected_turns
    if math.isinf(turns):
        raise InputError(
            "this board has no finite optimum: even the best play may reach a position that cannot "
            f"be won, or not within {GIVE_UP:,.0f} turns on average. Let heroes come back to the "
            "talismans that they miss, or require fewer."
        )
    space, seconds = solution.values.space, time.perf_counter() - started
    value = {"expected_turns": turns, "stopping_error": solution.stopping_error, "cap": space.cap}
    value |= {"positions": space.positions, "seconds": seconds}
    cap_note = f"triangles counted up to {space.cap}" if space.cap else "triangles buy nothing here"
    capped = "" if cap is None else " in the capped game"
    lines = (
        options_in_words(game_config),
        f"The best play takes {turns:.3f} turns on average{capped}.",
        f"Stopping error {solution.stopping_error:.1g}; {cap_note}.",
        f"{space.positions:,} positions, {seconds:.1f} s.",
    )
    return Output(value | {"options": game_config.options.in_full()}, "\n".join(lines))
