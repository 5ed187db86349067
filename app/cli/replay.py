"""`mazemage replay`."""

from pathlib import Path
from typing import Annotated

import typer

from mazemage.cli.common import options_in_words
from mazemage.cli.play import Host, NoOpen, Port, Web, server_arguments


def command(
    file: Annotated[Path, typer.Argument(help="A game's record.")],
    web: Web = False,
    port: Port = None,
    host: Host = None,
    no_open: NoOpen = False,
) -> None:
    """Step through a recorded game, or print all of it to a pipe."""
    server = server_arguments(web, host, port, no_open)

    from mazemage.envs.core.records import read_record, replay
    from mazemage.play.terminal.narrator import Narrator
    from mazemage.play.terminal.review import review
    from mazemage.play.terminal.seats import noted_seats, seats_in_words

    game, notes = replay(file), read_record(file)[0].notes
    narrator = Narrator(game)
    if web:
        from mazemage.play.web.launch import serve

        serve(narrator.game_config, record=game.record() | {"notes": notes}, **server)
        return
    players = seats_in_words(narrator.names, noted_seats(notes, narrator.game_config.players))
    review(game, [text for text in (options_in_words(narrator.game_config), players) if text])
