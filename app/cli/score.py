"""`mazemage score`."""

from typing import Annotated

import typer

from mazemage.cli import common
from mazemage.eval.tasks import ALL_TASKS, TASKS


def command(
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="Names, runs, bots, sweeps or module:name. Seeds of one config count as one.",
        ),
    ],
    task: Annotated[str, typer.Option(help=f"One of {', '.join(TASKS)}; or {ALL_TASKS}.")],
    games: Annotated[
        int | None, typer.Option(help="Play so many games instead of the task's own number.")
    ] = None,
    threads: common.Threads = None,
    as_json: common.AsJson = False,
) -> None:
    """Score agents on a benchmark task: 0 is random play, and 1 the task's reference."""
    from mazemage.eval.report.result import as_text
    from mazemage.study.score import score

    common.use_threads(threads)
    with common.only_json_on_stdout(as_json):
        result = score(agents, task, games=games)
    if as_json:
        common.print_json(result.rows)
    else:
        print(as_text([result.title, *result.blocks], styled=True))
