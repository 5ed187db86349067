"""`mazemage.sweep`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazemage.common.console import notify
from mazemage.common.errors import InputError, quoted, whole_number
from mazemage.common.extras import needs_extra
from mazemage.common.io.disk import PathLike, expanded
from mazemage.common.threads import MAX_THREADS
from mazemage.configs import config_path
from mazemage.eval.grid import Grid
from mazemage.eval.workers import check_ray
from mazemage.study.options import checked_mapping
from mazemage.train.sweep.plan import read_plan

if TYPE_CHECKING:
    from mazemage.train.sweep.driver import Listener
    from mazemage.train.sweep.result import SweepResult
    from mazemage.train.sweep.state import SweepState


def sweep(
    config: Mapping[str, Any] | PathLike,
    out: PathLike,
    grid: Grid | None = None,
    seeds: int | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    agents: Mapping[str, Any] | None = None,
    trials: int | None = None,
    resume: bool = True,
    threads: int | None = None,
    ray: str | None = None,
) -> "SweepResult":
    """Train a config on several seeds and each combination of a grid, as `mazemage sweep` does.

    `config` is a config or a search: a dict, a path or a shipped name. `grid` maps config keys to
    lists of values, and `overrides` is `--set`. `agents` maps names that the config may use to
    anything that `load_agent` takes. The other arguments are the command's flags, except that the
    same sweep in `out` is continued by default. The result can stand for its folder.
    """
    if not isinstance(config, Mapping | str) and not hasattr(config, "__fspath__"):
        raise InputError(f"config must be a dict, a path or a name, not {quoted(config)}.")
    workers = None if threads is None else whole_number(threads, "--threads", 1, MAX_THREADS)
    agents = checked_mapping(agents, "agents")
    plan = read_plan(
        config_path(config) if isinstance(config, str) else config,
        checked_mapping(overrides, "overrides"),
        config_path,
        seeds=seeds,
        trials=trials,
        grid=grid,
        agents=agents,
    )
    if plan.search:
        with needs_extra("optuna"):
            import optuna  # noqa: F401
    check_ray(ray)
    # The trainer takes seconds to import, so bad input is refused first.
    from mazemage.train.sweep.driver import Sweep
    from mazemage.train.sweep.result import SweepResult

    driver = Sweep(plan, expanded(out), resume=resume, agents=agents)
    try:
        with _progress_bar(driver.state) as listener:
            driver.run(listener, workers=workers, ray=ray)
    except KeyboardInterrupt:
        how = "Repeat it" if resume else "Add --resume"
        notify(f"Stopped. Each run is kept at its last checkpoint. {how} to continue.")
        raise
    return SweepResult(driver.state, Path(out))


@contextmanager
def _progress_bar(before: "SweepState") -> Iterator["Listener"]:
    from rich.console import Console
    from rich.progress import Progress

    from mazemage.train.sweep.result import score_in_words

    def runs_done(state: "SweepState") -> float:
        return sum(
            min(trial.steps / state.plan.base_of(trial.values).steps, 1)
            if trial.state == "unfinished"
            else 1
            for trial in state.trials
        )

    console = Console(stderr=True, markup=False, highlight=False, force_jupyter=False)
    hidden = not console.is_terminal or not console.file.isatty()
    with Progress(console=console, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task("Training", total=before.plan.count)
        bar.update(task, completed=runs_done(before))

        def show(state: "SweepState", number: int) -> None:
            bar.update(task, completed=runs_done(state))
            if (trial := state.trials[number]).state != "unfinished":
                row = {"score": trial.score, "values": trial.values}
                result = trial.error or " ".join(score_in_words(state.plan, row))
                line = f"{state.name(number)} {trial.state} at {trial.steps:,} steps: {result}"
                console.print(line, soft_wrap=True)

        yield show
