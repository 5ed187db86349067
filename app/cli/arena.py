"""`mazemage arena`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mazemage.cli import common
from mazemage.cli.common import notify
from mazemage.cli.tables import OBSERVES, print_behaviour, print_regret, print_table
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import expanded
from mazemage.common.shell import command_line
from mazemage.eval.rows import ResultRow

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig
    from mazemage.eval.arena import Arena
    from mazemage.eval.entrants import Entrant
    from mazemage.eval.progress import Progress


def command(
    out: Annotated[Path, typer.Option(help="The report's folder. An arena there is continued.")],
    agents: Annotated[
        list[str] | None,
        typer.Argument(help="Names, runs, bots or module:name. Default: the baselines."),
    ] = None,
    game: common.GameName = None,
    games: Annotated[int, typer.Option(help="Games for each pair, or each larger pairing.")] = 2000,
    seed: common.Seed = 0,
    assignments: common.Assignments = None,
    regret: common.Regret = True,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on a running Ray cluster.")
    ] = None,
    assume_unchanged: Annotated[
        bool,
        typer.Option(
            "--assume-unchanged", help="Keep the stored games of your own code's agents too."
        ),
    ] = False,
    threads: common.Threads = None,
    as_json: common.AsJson = False,
) -> None:
    """Play all against all, rate the agents, and write a report."""
    from mazemage.eval.arena import Arena
    from mazemage.eval.entrants import game_of, load_baselines, load_entrants
    from mazemage.eval.progress import progress_in
    from mazemage.eval.report.files import ARENA_OUTPUTS, PAGE
    from mazemage.eval.workers import check_ray_address

    common.use_threads(threads)
    with common.only_json_on_stdout(as_json):
        name, folder = game_of(agents or [], game), expanded(out)
        entrants = load_entrants(agents or [], name)
        game_config = _agreed_game_config(name, entrants, assignments)
        arena = Arena(game_config, entrants or load_baselines(game_config, notify), games, seed)
        if ray is not None:
            with common.needs_extra("ray"):
                import ray as _  # noqa: F401
            check_ray_address(ray)
        command_text = command_line(
            ["arena", *(agents or [each.name for each in arena.entrants])],
            **{"game": name, "set": assignments, "games": games, "seed": seed},
            **{"no_regret": not regret, "out": out},
        )
        print(common.options_in_words(game_config))
        with progress_in(folder, arena.plan(), len(arena.pairings), ARENA_OUTPUTS) as progress:
            if not assume_unchanged:
                _discard_unidentified(arena, progress)
            _play(arena, progress, ray)
            ladder = _report(arena, progress, folder, command_text, regret=regret)
        if not as_json:
            _print_ladder(ladder)
            print_regret(ladder)
        print(f"Report: {folder / PAGE}")
    if as_json:
        common.print_json(ladder)


def _agreed_game_config(
    game: str, entrants: Sequence["Entrant"], assignments: list[str] | None
) -> "GameConfig":
    """Take the options that the trained bots have of their own, if they agree after `--set`."""
    trained = [each for each in entrants if each.agent.options]
    configs = [common.game_config_from(game, assignments, each.agent.options) for each in trained]
    for entrant, game_config in zip(trained[1:], configs[1:], strict=True):
        first, own = configs[0].options.in_full(), game_config.options.in_full()
        if keys := [key for key in first | own if first.get(key) != own.get(key)]:
            cause = f"{quoted(trained[0].name)} and {quoted(entrant.name)} were trained with other"
            raise InputError(f"{cause} options: {', '.join(keys)}. Choose with --set {keys[0]}=...")
    return configs[0] if configs else common.game_config_from(game, assignments)


def _discard_unidentified(arena: "Arena", progress: "Progress") -> None:
    before = progress.games
    progress.discard(arena.unidentified_pairings())
    if discarded := before - progress.games:
        cause = "your own code took part in them, and it or a file that it loads may have changed"
        notify(f"{discarded:,} stored games are played again: {cause}.")
        notify("When nothing has changed, --assume-unchanged keeps such games.")


def _play(arena: "Arena", progress: "Progress", ray: str | None) -> None:
    total, pairings = arena.games * len(arena.pairings), len(arena.pairings)
    kind = "pair" if len(arena.pairings[0]) == 2 else "pairing"
    already = f" {progress.games:,} were played before." if progress.games else ""
    print(
        f"{pairings:,} {kind}{'s' * (pairings > 1)}, {total:,} games, seed {arena.seed}.{already}"
    )
    try:
        with common.progress_bar(total, progress.games) as on_progress:
            arena.play(progress, on_progress, ray)
    except KeyboardInterrupt:
        how = " with --assume-unchanged" if arena.unidentified_pairings() else ""
        notify(f"Stopped with {progress.games:,} games kept. The same command{how} continues.")
        raise


def _report(
    arena: "Arena", progress: "Progress", folder: Path, command_text: str, *, regret: bool
) -> list[ResultRow]:
    from mazemage.eval.regret import regrets
    from mazemage.eval.report.files import write_report
    from mazemage.eval.report.sample_games import sample_games
    from mazemage.eval.report.summary import summarise

    summary = summarise(arena, progress.results, command_text, notify)
    ladder: list[ResultRow] = summary["ladder"]
    if regret:
        measured = regrets(arena.game_config, arena.entrants, arena.games, arena.seed, notify)
        for row in ladder:
            row |= measured.get(row["agent"], {})
    games = sample_games(arena, progress.results, {row["agent"]: row["rating"] for row in ladder})
    write_report(folder, summary, games, common.options_in_words(arena.game_config))
    return ladder


def _print_ladder(ladder: Sequence[ResultRow]) -> None:
    from mazemage.eval.entrants import label
    from mazemage.eval.report.formatting import observes, span

    rows = [
        [
            label(row["agent"], row["fair"]),
            observes(row),
            f"{row['rating']:.0f}",
            span(row["ci95"], 0),
            f"{row['games']:,}",
            f"{row['unfinished']:,}",
            f"{row['win_rate']:.3f}",
            "not told apart from the next" if row["lead"] and row["lead"]["ci95"][0] <= 0 else "",
        ]
        for row in ladder
    ]
    heads = ["agent", OBSERVES, "rating", "95% interval", "games", "unfinished", "win rate", ""]
    print_table(heads, rows, words=[0, 1, 7])
    print("Each agent's own counts per game, with 95% intervals:")
    print_behaviour(heads[:2], [row[:2] for row in rows], ladder)
