"""`mazemage arena`."""

from pathlib import Path
from typing import Annotated

import typer

from mazemage.cli import common
from mazemage.common.io.disk import expanded
from mazemage.study.defaults import ARENA_GAMES


def command(
    out: Annotated[Path, typer.Option(help="The report's folder. An arena there is continued.")],
    agents: Annotated[
        list[str] | None,
        typer.Argument(help="Names, runs, bots, sweeps or module:name. Default: the baselines."),
    ] = None,
    game: common.GameName = None,
    games: Annotated[
        int, typer.Option(help="Games for each pair, or each larger pairing.")
    ] = ARENA_GAMES,
    seed: common.Seed = 0,
    assignments: common.Assignments = None,
    deterministic: common.Deterministic = None,
    regret: common.Regret = True,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on a running Ray cluster.")
    ] = None,
    assume_unchanged: common.AssumeUnchanged = False,
    threads: common.Threads = None,
    as_json: common.AsJson = False,
) -> None:
    """Play all against all, rate the agents, and write a report."""
    from mazemage.common.io.documents import parse_assignments
    from mazemage.eval.report.result import as_text
    from mazemage.study.arena import arena

    common.use_threads(threads)
    with common.only_json_on_stdout(as_json):
        result = arena(
            agents or None,
            game,
            games,
            seed,
            parse_assignments(assignments or []),
            deterministic=deterministic,
            regret=regret,
            out=out,
            assume_unchanged=assume_unchanged,
            ray=ray,
            verbose=True,
        )
        if not as_json:
            print(as_text(result.blocks, styled=True))
        print(f"Report: {expanded(out) / 'report.html'}")
    if as_json:
        common.print_json(result.rows)
