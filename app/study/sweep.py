"""`mazemage.sweep`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mazemage.common.console import notify, progress_bar
from mazemage.common.errors import InputError, needs_extra, printable, quoted, whole_number
from mazemage.common.io.disk import PathLike, expanded
from mazemage.common.io.documents import assigned_text
from mazemage.common.shell import command_line
from mazemage.common.threads import MAX_THREADS
from mazemage.eval.curves import CONFIG, by_opponent, mean_curves, read_curve
from mazemage.eval.grid import Grid
from mazemage.eval.report import tables
from mazemage.eval.report.formatting import options_in_words
from mazemage.eval.report.points import Chart, curve_points
from mazemage.eval.report.result import Block, Result
from mazemage.eval.table import ResultRow, grouped, picked
from mazemage.eval.workers import check_ray
from mazemage.study.arguments import checked_mapping
from mazemage.train.config import refuse_unused_sections
from mazemage.train.sweep.listing import StoredSweep, is_sweep, listed_runs
from mazemage.train.sweep.plan import Plan, read_plan

_SEEDS_TO_CONFIRM = 5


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
    assume_unchanged: bool = False,
) -> Result:
    """Train a config on several seeds and each combination of a grid, as `mazemage sweep` does.

    `config` is a config or a search: a dict, a path or a shipped name. `grid` maps config keys to
    lists of values, and `overrides` is `--set`. `agents` is as in `train`. The other arguments are
    the command's flags, except that the same sweep in `out` is continued by default. The result can
    stand for its folder.
    """
    if not isinstance(config, Mapping | str) and not hasattr(config, "__fspath__"):
        raise InputError(f"config must be a dict, a path or a name, not {quoted(config)}.")
    workers = None if threads is None else whole_number(threads, "--threads", 1, MAX_THREADS)
    agents = checked_mapping(agents, "agents")
    overrides, folder = checked_mapping(overrides, "overrides"), expanded(out)
    # Its first run says what `init` gave, in case that bot is gone.
    has_one_init = resume and is_sweep(folder) and "init" not in (grid or {})
    first = (
        next((Path(row["folder"]) for row in listed_runs(folder)), None) if has_one_init else None
    )
    plan = read_plan(
        config,
        overrides,
        seeds=seeds,
        trials=trials,
        grid=grid,
        agents=agents,
        resumed=first,
    )
    keys = [*overrides, *(grid or {}), *(plan.search.search if plan.search else ())]
    refuse_unused_sections(keys, {each.algorithm for each in plan.configs()})
    if plan.search:
        with needs_extra("optuna"):
            import optuna  # noqa: F401
    check_ray(ray)
    from mazemage.train.sweep.driver import Sweep

    driver = Sweep(plan, folder, resume=resume, agents=agents, assume_unchanged=assume_unchanged)
    total = sum(plan.base_of(plan.values_of(number)).steps for number in range(plan.count))
    done = sum(trial.steps for trial in driver.state.trials)
    try:
        with progress_bar(total, done, "Training") as advance:

            def show(row: ResultRow, steps: int) -> None:
                advance(steps)
                if row["state"] != "unfinished":
                    outcome = row["error"] or " ".join(*_score(plan, row).items())
                    notify(f"{row['name']} {row['state']} at {row['steps']:,} steps: {outcome}")

            driver.run(show, workers=workers, ray=ray)
    except KeyboardInterrupt:
        how = "Repeat it" if resume else "Add --resume"
        notify(f"Stopped. Each run is kept at its last checkpoint. {how} to continue.")
        raise
    return _result(plan, driver.state, Path(out))


def _score(plan: Plan, row: ResultRow) -> dict[str, str]:
    """Write a run's `score` under the name of what it measures."""
    if (score := row["score"]) is None:
        return {"win rate": ""}
    if plan.base_of(row["values"]).game_config.players == 1:
        return {"turns": f"{-score:.1f}"}
    return {"win rate": f"{score:.3f}"}


def _rank(row: ResultRow) -> tuple[bool, float]:
    return row["state"] != "finished", -max(row["scores"], default=-float("inf"))


def _result(plan: Plan, state: StoredSweep, out: Path) -> Result:
    """List a search's best runs first, and other runs by condition and seed."""
    rows = [state.row(number, out) for number in range(len(state.trials))]
    rows = sorted(rows, key=_rank) if plan.search else rows
    conditions = grouped(rows, lambda row: row.get("condition", ""))
    rows, table, curves = [row for runs in conditions.values() for row in runs], [], []
    for name, runs in conditions.items():
        failed = sum(row["state"] == "failed" for row in runs)
        name = f"{name} ({failed} of {len(runs)} failed)".strip() if failed else name
        for row in runs:
            curve = read_curve(expanded(row["folder"]))
            # The last of the best evaluations is that of the bot that the folder loads as.
            best = [p for p, s in zip(curve, row["scores"], strict=False) if s == row["score"]]
            results = by_opponent(best[-1]) if best else [{}]
            table += [row | picked(each, ("opponent", "win_rate", "turns")) for each in results]
            curves += [(name, curve)] if plan.search or row["state"] == "finished" else []
    blocks, points = list(_blocks(plan, rows, out)), curve_points(mean_curves(curves))
    title = options_in_words(plan.base.game_config)
    return Result(title, rows, {"runs": table}, blocks, Chart([], points), out)


def _blocks(plan: Plan, rows: list[ResultRow], out: Path) -> Iterator[Block]:
    """Give the runs, their errors, and the command to go on with."""
    table = []
    for row in rows:
        cells = {"run": row["name"], "state": row["state"]} | tables.counts(row, "steps")
        cells |= tables.counts(row, "inherited_steps") if row["inherited_steps"] else {}
        cells |= {"seconds": f"{row['seconds']:.0f}"} | _score(plan, row)
        for key, value in row["values"].items() if plan.search else ():
            text = f"{value:.4g}" if isinstance(value, float) else assigned_text(value)
            cells["planned " * (key in cells) + printable(key)] = printable(text, 40)
        table.append(cells)
    yield table
    yield from (f"{r['name']} failed: {printable(r['error'], 1000)}" for r in rows if r["error"])
    if best := next((row for row in rows if row["state"] == "finished"), None):
        purpose, command = "measure on fresh games", command_line(["eval", out])
        if plan.search:
            purpose, config = f"try {best['name']} on other seeds", Path(best["folder"], CONFIG)
            flags = {"seeds": _SEEDS_TO_CONFIRM, "set": f"seed={plan.base.seed + 1}"}
            command = command_line(["sweep", config], **flags, out=out / "confirmed")
        yield f"Each figure is a run's best evaluation, so it is optimistic. To {purpose}:"
        yield f"  {command}"
