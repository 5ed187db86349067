"""`mazemage eval`, `arena`, `score` and `sweep`, which call the functions of a study."""

from pathlib import Path
from typing import Annotated

import typer

from mazemage.cli import common
from mazemage.cli.common import Output
from mazemage.common.console import notify
from mazemage.common.io.disk import expanded
from mazemage.common.io.documents import parse_assignments
from mazemage.eval.grid import grid_from_flags
from mazemage.eval.report.result import as_text
from mazemage.eval.tasks import ALL_TASKS, TASKS, TEST
from mazemage.study.defaults import ARENA_GAMES, EVALUATION_GAMES, MOST_EVALUATION_GAMES

_ALL_FAILED = 1


def evaluate_command(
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
) -> Output:
    """Measure an agent, or each condition of a sweep, against baselines or other opponents."""
    from mazemage.study.evaluate import evaluate

    common.use_threads(threads)
    result = evaluate(
        agents,
        game,
        against or None,
        games,
        seed,
        parse_assignments(assignments),
        precision=precision,
        until_decided=until_decided,
        grid=grid_from_flags(grid),
        deterministic=deterministic,
        regret=regret,
        out=out,
        verbose=True,
    )
    if out:
        result.blocks.append(
            f"Report: {expanded(out) / 'eval.html'}, with its plot and data beside it."
        )
    elif grid or "condition" in result.rows[0]:
        result.blocks.append("For a plot, add --out DIR.")
    return Output(result.rows, as_text(result.blocks, styled=True))


def arena_command(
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
) -> Output:
    """Play all against all, rate the agents, and write a report."""
    from mazemage.study.arena import arena

    common.use_threads(threads)
    result = arena(
        agents or None,
        game,
        games,
        seed,
        parse_assignments(assignments),
        deterministic=deterministic,
        regret=regret,
        out=out,
        assume_unchanged=assume_unchanged,
        ray=ray,
        verbose=True,
    )
    report = f"Report: {expanded(out) / 'report.html'}"
    return Output(result.rows, as_text([*result.blocks, report], styled=True))


def score_command(
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="Names, runs, bots, sweeps, module:name, result files or reference/METHOD. "
            "Seeds of one config count as one.",
        ),
    ],
    task: Annotated[str, typer.Option(help=f"One of {', '.join(TASKS)}; or {ALL_TASKS}.")],
    games: Annotated[
        int | None, typer.Option(help="Play so many games instead of the task's own number.")
    ] = None,
    split: Annotated[str, typer.Option(help="The games: test or validation.")] = TEST,
    out: Annotated[Path | None, typer.Option(help="A new .json file for the results.")] = None,
    threads: common.Threads = None,
) -> Output:
    """Score agents on a benchmark task: 0 is random play, and 1 the task's reference."""
    from mazemage.study.score import score

    common.use_threads(threads)
    result = score(agents, task, games=games, split=split, out=out)
    return Output(result.rows, as_text([result.title, *result.blocks], styled=True))


def sweep_command(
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
) -> Output:
    """Train a config on several seeds and a grid of values, or search for its best settings."""
    from mazemage.study.sweep import sweep

    result = sweep(
        config,
        out,
        grid_from_flags(grid),
        seeds,
        overrides=parse_assignments(assignments),
        trials=trials,
        resume=resume,
        threads=threads,
        ray=ray,
        assume_unchanged=assume_unchanged,
    )
    finished = [row for row in result.rows if row["state"] == "finished"]
    if not finished:
        notify("No run finished.")
    best = next((row for row in finished if row["name"].startswith("trial-")), None)
    value = {"out": str(out), "runs": result.rows, "best": best}
    text = as_text([result.title, *result.blocks], styled=True)
    return Output(value, text, 0 if finished else _ALL_FAILED)
