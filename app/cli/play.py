"""`mazemage play` and `replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mazemage.cli.common import Assignments, game_config_from
from mazemage.common.errors import InputError
from mazemage.common.io.disk import expanded, shown, writing
from mazemage.envs.ids import game_ids
from mazemage.eval.report.formatting import options_in_words

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig
    from mazemage.play.terminal.seats import Seat

Web = Annotated[bool, typer.Option("--web", help="Use the browser instead of the terminal.")]
Port = Annotated[int | None, typer.Option(help="With --web. Default: 8765, or any that is free.")]
Host = Annotated[
    str | None, typer.Option(help="With --web: the address to listen on. Default: 127.0.0.1.")
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="With --web: only print the address.")]


def _server_arguments(
    web: bool, host: str | None, port: int | None, no_open: bool
) -> dict[str, Any]:
    """Check the flags that go with `--web`, and give them as the server takes them."""
    if not web and (host is not None or port is not None or no_open):
        raise InputError("--port, --host and --no-open are for the browser. Add --web.")
    return {"port": port, "open_browser": not no_open} | ({} if host is None else {"host": host})


def _first_preset(game: str) -> dict[str, Any]:
    """Give the `preset` option with which the page starts this game, if the game has one."""
    from mazemage.play.web.games import presented_games, presenter

    presets = presenter(game).presets.values() if game in presented_games() else ()
    return next(({"preset": each["preset"]} for each in presets if "preset" in each), {})


def _new_game_config(
    game: str, assignments: list[str] | None, opponents: list["Seat"], *, web: bool
) -> "GameConfig":
    """Start from a trained bot's own options, with a seat for each of several opponents."""
    own = next((seat.agent.options for seat in opponents if seat.agent and seat.agent.options), {})
    if web and not own:
        own = _first_preset(game)
    game_config = game_config_from(game, assignments, own)
    if len(opponents) > 1 and len(opponents) + 1 != game_config.players:
        return game_config_from(game, [f"players={len(opponents) + 1}", *(assignments or [])], own)
    return game_config


def _check_save(save: Path | None, resume: Path | None) -> None:
    if save is None:
        return
    with writing(save):
        is_taken = save.exists() and not (resume and save.samefile(resume))
    if is_taken:
        fix = "Continue it with --resume, or choose another name."
        raise InputError(f"--save: {shown(save)} exists, and is not overwritten. {fix}")


def play_command(
    game: Annotated[
        str | None, typer.Argument(help="The game's name. --resume and --web need none.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help="A name, a run, a bot, module:name or `person`. Several, with commas, take a "
            "seat each.",
        ),
    ] = None,
    assignments: Assignments = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same game.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game's record in a new file.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Continue a record, and save to it.")
    ] = None,
    web: Web = False,
    port: Port = None,
    host: Host = None,
    no_open: NoOpen = False,
) -> None:
    """Play against bots, in the terminal or the browser."""
    server = _server_arguments(web, host, port, no_open)
    if resume and (assignments or seed is not None):
        raise InputError("a record has its own options and seed. Leave out --set and --seed.")
    if web and save:
        raise InputError("the browser saves its games by itself. Leave out --save.")
    if not (game or resume or (web and not against and not assignments)):
        raise InputError(f"name a game: {' or '.join(game_ids())}.")

    from mazemage.agents.loading import split_names
    from mazemage.envs.core.game import Game
    from mazemage.envs.core.game_config import GameConfig
    from mazemage.envs.core.records import read_record, replay
    from mazemage.envs.core.spec import game_spec
    from mazemage.play.record_file import RecordFile
    from mazemage.play.terminal.displays import display_for
    from mazemage.play.terminal.narrator import Narrator
    from mazemage.play.terminal.seats import fill_seats, load_seat, noted_seats, notes_of
    from mazemage.play.terminal.terminal_game import TerminalGame
    from mazemage.play.web.forms import reseated

    save, resume = (path and expanded(path) for path in (save, resume))
    file = RecordFile(path) if (path := save or resume) else None
    resumed, notes = (replay(resume), read_record(resume)[0].notes) if resume else (None, {})
    if resume and resumed and game and game_spec(game).name != resumed.name:
        raise InputError(f"{shown(resume)} is a game of {resumed.name}. Leave out the game's name.")
    _check_save(save, resume)
    if not (game := resumed.name if resumed else game and game_spec(game).name):
        _serve(None, [], seed=seed, **server)
        return
    opponents = [
        load_seat(name, game, seed) for text in against or [] for name in split_names(text)
    ]
    game_config = (
        GameConfig(game, resumed.options)
        if resumed
        else _new_game_config(game, assignments, opponents, web=web)
    )
    seats = fill_seats(game_config, opponents, seed, noted_seats(notes, game_config.players))
    notes = reseated(notes, notes_of(seats), len(resumed.record()["actions"]) if resumed else 0)
    if web:
        record = resumed and resumed.record() | {"notes": notes}
        offered = seats if resumed else opponents
        _serve(game_config, offered, seed=seed, record=record, resume=bool(resumed), **server)
        return
    with display_for(Narrator(resumed or Game(game_config, seed))) as display:
        terminal_game = TerminalGame(display, seats, options_in_words(game_config), file, notes)
        if save:
            terminal_game.save()
        terminal_game.play(resumed=bool(resumed))


def _serve(game_config: "GameConfig | None", opponents: list["Seat"], **arguments: Any) -> None:
    from mazemage.play.web.launch import serve

    if game_config:
        print(options_in_words(game_config))
    serve(game_config, against=[seat.agent for seat in opponents], **arguments)


def replay_command(
    file: Annotated[Path, typer.Argument(help="A game's record.")],
    web: Web = False,
    port: Port = None,
    host: Host = None,
    no_open: NoOpen = False,
) -> None:
    """Step through a recorded game, or print all of it to a pipe."""
    server = _server_arguments(web, host, port, no_open)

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
