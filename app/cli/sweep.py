"""`mazemage sweep`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mazemage.cli import common
from mazemage.cli.common import notify
from mazemage.cli.tables import print_table
from mazemage.common.errors import printable, whole_number
from mazemage.common.interrupts import INTERRUPTED
from mazemage.common.io.disk import expanded
from mazemage.common.shell import command_line
from mazemage.eval.rows import ResultRow

if TYPE_CHECKING:
    from mazemage.train.sweep.driver import Listener
    from mazemage.train.sweep.state import SweepState

_ALL_FAILED = 1
_SEEDS_TO_CONFIRM = 5


def command(
    config: Annotated[
        str, typer.Argument(help="With --seeds, a config or a shipped one's name. Else a search.")
    ],
    out: Annotated[Path, typer.Option(help="The sweep's folder. Each run gets one inside it.")],
    seeds: Annotated[
        int | None, typer.Option(help="Train so many seeds, from the config's own upward.")
    ] = None,
    trials: Annotated[int | None, typer.Option(help="Override a search's trials.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the sweep there.")] = False,
    assignments: common.Assignments = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Train on a running Ray cluster.")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(help="Runs at once, each on one thread. Default: all cores.")
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Train several seeds of a config, or search for its best settings."""
    from mazemage.common.io.documents import parse_assignments
    from mazemage.common.threads import MAX_THREADS
    from mazemage.configs import config_path
    from mazemage.eval.workers import check_ray_address
    from mazemage.train.sweep.plan import read_plan

    workers = None if threads is None else whole_number(threads, "--threads", 1, MAX_THREADS)
    overrides = parse_assignments(assignments or [])
    plan = read_plan(config_path(config), overrides, config_path, seeds=seeds, trials=trials)
    if plan.search:
        with common.needs_extra("optuna"):
            import optuna  # noqa: F401
    if ray is not None:
        with common.needs_extra("ray"):
            import ray as _  # noqa: F401
        check_ray_address(ray)
    from mazemage.train.sweep.driver import Sweep

    with common.only_json_on_stdout(as_json):
        sweep = Sweep(plan, expanded(out), resume=resume)
        try:
            with _progress_bar(sweep.state) as listener:
                sweep.run(listener, workers=workers, ray=ray)
        except KeyboardInterrupt:
            notify("Stopped. Each run is kept at its last checkpoint. Add --resume to continue.")
            raise typer.Exit(INTERRUPTED) from None
    rows = _rows(sweep.state, out)
    finished = [row for row in rows if row["state"] == "finished"]
    if as_json:
        best = finished[0] if finished and plan.search else None
        common.print_json({"out": str(out), "runs": rows, "best": best})
    else:
        _print_summary(sweep.state, rows, finished, out)
    if not finished:
        notify("No run finished.")
        raise typer.Exit(_ALL_FAILED)


def _score_in_words(state: "SweepState", score: float | None) -> tuple[str, str]:
    """Give what a score measures, and its figure."""
    if state.plan.base.game_config.players == 1:
        return "turns", "" if score is None else f"{-score:.1f}"
    return "win rate", "" if score is None else f"{score:.3f}"


@contextmanager
def _progress_bar(before: "SweepState") -> Iterator["Listener"]:
    from rich.console import Console
    from rich.progress import Progress

    def runs_done(state: "SweepState") -> float:
        steps = state.plan.base.steps
        return sum(min(t.steps / steps, 1) if t.state == "unfinished" else 1 for t in state.trials)

    console = Console(stderr=True, markup=False, highlight=False)
    hidden = not console.is_terminal
    with Progress(console=console, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task("Training", total=before.plan.count)
        bar.update(task, completed=runs_done(before))

        def show(state: "SweepState", number: int) -> None:
            bar.update(task, completed=runs_done(state))
            if (trial := state.trials[number]).state != "unfinished":
                result = trial.error or " ".join(_score_in_words(state, trial.score))
                line = f"{state.name(number)} {trial.state} at {trial.steps:,} steps: {result}"
                console.print(line, soft_wrap=True)

        yield show


def _rows(state: "SweepState", out: Path) -> list[ResultRow]:
    """List a search's trials best first, and seeds in their order."""
    numbers = state.ranking() if state.plan.search else range(len(state.trials))
    return [
        {"name": state.name(number), "folder": str(out / state.name(number))}
        | {"score": state.trials[number].score}
        | state.trials[number].model_dump(mode="json")
        for number in numbers
    ]


def _value_in_words(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return printable(value if isinstance(value, str) else json.dumps(value), 40)


def _print_summary(
    state: "SweepState", rows: list[ResultRow], finished: list[ResultRow], out: Path
) -> None:
    plan, measure = state.plan, _score_in_words(state, None)[0]
    keys = list(plan.search.search) if plan.search else []
    table = [
        [row["name"], row["state"], f"{row['steps']:,}", f"{row['seconds']:.0f}"]
        + [_score_in_words(state, row["score"])[1]]
        + [_value_in_words(row["values"][key]) for key in keys]
        for row in rows
    ]
    print(common.options_in_words(plan.base.game_config))
    print_table(["run", "state", "steps", "seconds", measure, *map(printable, keys)], table, [0, 1])
    for row in rows:
        if row["error"]:
            print(f"{row['name']} failed: {printable(row['error'], 1000)}")
    if not finished:
        return
    print("Each figure is a run's best evaluation, so it is optimistic.", end=" ")
    if plan.search:
        print(f"To try {finished[0]['name']} on other seeds:")
        words = ["sweep", Path(finished[0]["folder"], "config.yaml")]
        flags = {"seeds": _SEEDS_TO_CONFIRM, "set": f"seed={plan.base.seed + 1}"}
        print(f"  {command_line(words, **flags, out=out / 'confirmed')}")
    else:
        print("To measure on fresh games:")
        print(f"  {command_line(['eval', *(row['folder'] for row in finished)])}")
