"""`mazemage sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from mazemage.cli import common

_ALL_FAILED = 1


def command(
    config: Annotated[
        str,
        typer.Argument(
            help="A config or a shipped one's name, with --seeds or --grid. Else a search."
        ),
    ],
    out: Annotated[Path, typer.Option(help="The sweep's folder. Each run gets one inside it.")],
    seeds: Annotated[
        int | None, typer.Option(help="Train so many seeds, from the config's own upward.")
    ] = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUES", help="Vary a config key: map,local. Repeatable."),
    ] = None,
    trials: Annotated[int | None, typer.Option(help="Override a search's trials.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the sweep there.")] = False,
    assume_unchanged: common.AssumeUnchanged = False,
    assignments: common.Assignments = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Train on a running Ray cluster.")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(help="Runs at once, each on one thread. Default: all cores.")
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Train a config on several seeds and a grid of values, or search for its best settings."""
    from mazemage.common.io.documents import parse_assignments
    from mazemage.eval.grid import grid_from_flags
    from mazemage.eval.report.result import as_text
    from mazemage.study.sweep import sweep

    with common.only_json_on_stdout(as_json):
        result = sweep(
            config,
            out,
            grid_from_flags(grid or []),
            seeds,
            overrides=parse_assignments(assignments or []),
            trials=trials,
            resume=resume,
            threads=threads,
            ray=ray,
            assume_unchanged=assume_unchanged,
        )
    finished = [row for row in result.rows if row["state"] == "finished"]
    if as_json:
        best = next((row for row in finished if row["name"].startswith("trial-")), None)
        common.print_json({"out": str(out), "runs": result.rows, "best": best})
    else:
        print(as_text([result.title, *result.blocks], styled=True))
    if not finished:
        common.notify("No run finished.")
        raise typer.Exit(_ALL_FAILED)
