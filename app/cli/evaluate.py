"""`mazemage eval`."""

from pathlib import Path
from typing import Annotated

import typer

from mazemage.cli import common
from mazemage.common.io.disk import expanded
from mazemage.study.defaults import EVALUATION_GAMES, MOST_EVALUATION_GAMES


def command(
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="A name, a run, a bot or module:name. Or the seeds of one method, or a sweep.",
        ),
    ],
    game: common.GameName = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Opponents. Default: the baselines.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            help=f"Games against each opponent: {EVALUATION_GAMES:,} by default. With --precision "
            f"or --until-decided, the most to play: {MOST_EVALUATION_GAMES:,} by default."
        ),
    ] = None,
    seed: common.Seed = 0,
    assignments: common.Assignments = None,
    precision: Annotated[
        float | None, typer.Option(help="Play until the win rate is known to plus or minus this.")
    ] = None,
    until_decided: Annotated[
        bool, typer.Option("--until-decided", help="Play until a sequential test gives a verdict.")
    ] = False,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUES", help="Vary an option: 2,3,4 or 0..25. Repeatable."),
    ] = None,
    deterministic: common.Deterministic = None,
    regret: common.Regret = True,
    out: Annotated[
        Path | None, typer.Option(help="A folder for eval.html, eval.json, eval.csv and eval.svg.")
    ] = None,
    threads: common.Threads = None,
    as_json: common.AsJson = False,
) -> None:
    """Measure an agent, or each condition of a sweep, against baselines or other opponents."""
    from mazemage.common.io.documents import parse_assignments
    from mazemage.eval.grid import grid_from_flags
    from mazemage.eval.report.result import as_text
    from mazemage.study.evaluate import evaluate

    common.use_threads(threads)
    with common.only_json_on_stdout(as_json):
        result = evaluate(
            agents,
            game,
            against or None,
            games,
            seed,
            parse_assignments(assignments or []),
            precision=precision,
            until_decided=until_decided,
            grid=grid_from_flags(grid or []),
            deterministic=deterministic,
            regret=regret,
            out=out,
            verbose=True,
        )
        if not as_json:
            print(as_text(result.blocks, styled=True))
        if out:
            print(f"Report: {expanded(out) / 'eval.html'}, with its plot and data beside it.")
        elif grid or "condition" in result.rows[0]:
            print("For a plot, add --out DIR.")
    if as_json:
        common.print_json(result.rows)
