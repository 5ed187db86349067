"""`mazemage bench`."""

from typing import Annotated

import typer

from mazemage.cli.common import Output
from mazemage.common.errors import InputError, known_name
from mazemage.envs.ids import game_ids

_MOST_SECONDS = 3600


def bench_command(
    game: Annotated[str | None, typer.Option(help="Measure this game only.")] = None,
    seconds: Annotated[float, typer.Option(help="Seconds of timed play, in all.")] = 15,
) -> Output:
    """Measure the environments' speed, memory and start-up on this machine."""
    games = list(game_ids()) if game is None else [known_name(game, game_ids(), "game")]
    if not 0 < seconds <= _MOST_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {_MOST_SECONDS}, not {seconds}.")
    from mazemage.bench.measures import measure, report

    results = measure(games, seconds)
    return Output(results, report(results))
