"""`mazemage bench`."""

import sys
from typing import Annotated

import typer

from mazemage.cli.common import AsJson, print_json
from mazemage.common.errors import InputError, known_name
from mazemage.envs.ids import game_ids

_MOST_SECONDS = 3600


def command(
    game: Annotated[str | None, typer.Option(help="Measure this game only.")] = None,
    seconds: Annotated[float, typer.Option(help="Seconds of timed play, in all.")] = 15,
    as_json: AsJson = False,
) -> None:
    """Measure the environments' speed, memory and start-up on this machine."""
    games = list(game_ids()) if game is None else [known_name(game, game_ids(), "game")]
    if not 0 < seconds <= _MOST_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {_MOST_SECONDS}, not {seconds}.")
    from mazemage.bench.measures import measure
    from mazemage.bench.report import markdown

    results = measure(games, seconds, lambda stage: print(stage, file=sys.stderr))
    if as_json:
        print_json(results)
    else:
        print(markdown(results))
