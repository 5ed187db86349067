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
    from mazemage.play.terminal.review import review
    from mazemage.play.terminal.seats import noted_seats, seats_in_words
    from mazemage.play.terminal.teller import Teller

    game, notes = replay(file), read_record(file)[0].notes
    teller = Teller(game)
    if web:
        from mazemage.play.web.launch import serve

        serve(teller.setting, record=game.record() | {"notes": notes}, **server)
        return
    players = seats_in_words(teller.names, noted_seats(notes, teller.setting.players))
    review(game, [text for text in (options_in_words(teller.setting), players) if text])
