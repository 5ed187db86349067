"""`mazemage train` and `exploit`."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mazemage.cli import common
from mazemage.cli.common import Output
from mazemage.common.console import notify, progress_bar
from mazemage.common.errors import whole_number
from mazemage.common.io.disk import expanded
from mazemage.common.io.documents import parse_assignments
from mazemage.common.shell import command_line
from mazemage.eval.report import tables
from mazemage.eval.report.formatting import name_of, options_in_words
from mazemage.eval.report.result import Block, as_text
from mazemage.eval.table import ResultRow

if TYPE_CHECKING:
    from mazemage.train.runner import Listener

_INTERRUPTED = 130
_STOPPED = "Stopped and saved at {:,} steps. Add --resume to continue."
_EXPLOIT_FILE = "exploit.json"


@contextmanager
def _run_progress(total: int) -> Iterator["Listener"]:
    """Show a run's progress and its evaluations on standard error."""

    def show(steps: int, win_rate: float | None, point: dict[str, Any] | None) -> None:
        words = None if win_rate is None else f"Training, win rate {win_rate:.2f}"
        advance(0, completed=steps, description=words)
        if point:
            rates = ", ".join(f"{name} {rate:.2f}" for name, rate in point["win_rate"].items())
            result = f"win rate against {rates}" if rates else f"{point['turns']:.1f} turns a game"
            notify(f"{point['steps']:>13,} steps, {point['seconds']:.0f} s: {result}")

    with progress_bar(total, doing="Training") as advance:
        yield show


def train_command(
    config: Annotated[str, typer.Argument(help="A config file, or the name of a shipped one.")],
    out: Annotated[Path, typer.Option(help="The run's folder.")],
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run there.")] = False,
    assume_unchanged: common.AssumeUnchanged = False,
    assignments: common.Assignments = None,
) -> Output:
    """Train a bot. Ctrl-C saves and stops."""
    from mazemage.train.config import read_config, refuse_unused_sections
    from mazemage.train.run import train

    overrides, resumed = parse_assignments(assignments), expanded(out) if resume else None
    checked = read_config(config, overrides, resumed=resumed)
    refuse_unused_sections(overrides, [checked.algorithm])
    if not checked.fair:
        notify(f'This bot is unfair: "{checked.observation}" shows hidden state.')
    gc.freeze()  # Otherwise the exit walks all of torch's objects, several times.
    with _run_progress(checked.steps) as listener:
        run = train(
            checked, out, resume=resume, listener=listener, assume_unchanged=assume_unchanged
        )
    seconds = round(run.seconds, 2)
    value = {"steps": run.steps, "seconds": seconds, "finished": run.finished, "out": str(out)}
    value |= {"inherited_steps": run.inherited_steps, "fair": checked.fair, "curve": run.curve}
    if not run.finished:
        return Output(value, _STOPPED.format(run.steps), _INTERRUPTED)
    lines = (
        f"Trained for {run.steps:,} steps in {seconds:.0f} s. Next:",
        f"  {command_line(['eval', out], game=checked.game)}",
        f"  {command_line(['play', checked.game], against=out)}    (add --web for the browser)",
    )
    return Output(value, "\n".join(lines))


def exploit_command(
    agent: Annotated[str, typer.Argument(help="A name, a run, a bot or module:name.")],
    out: Annotated[Path, typer.Option(help="The folder of the response's run.")],
    game: common.GameName = None,
    config: Annotated[
        str | None, typer.Option(help="Train the response by this config, not from the agent.")
    ] = None,
    games: Annotated[int, typer.Option(help="Fresh games to measure it on.")] = 20_000,
    seed: common.Seed = 0,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run there.")] = False,
    assume_unchanged: common.AssumeUnchanged = False,
    assignments: common.Assignments = None,
) -> Output:
    """Train a best response to a frozen agent: a lower bound on how far it can be exploited."""
    from mazemage.agents.neural.bot import load_bot
    from mazemage.common.io.schema import FORMAT
    from mazemage.envs.engine.rng import checked_seed
    from mazemage.eval.entrants import game_of, load_entrants
    from mazemage.eval.matches import MAX_GAMES
    from mazemage.eval.report.folder import write_results
    from mazemage.train.config import read_config
    from mazemage.train.exploit import measure, response_config
    from mazemage.train.run import train

    games, seed = whole_number(games, "--games", 1, MAX_GAMES), checked_seed(seed)
    overrides = parse_assignments(assignments)
    base = None if config is None else read_config(config)
    name = game_of([agent], game or (base.game if base else None))
    (target,) = load_entrants([agent], name)
    checked = response_config(agent, target.agent, name, overrides, base)
    print(options_in_words(checked.game_config))
    with _run_progress(checked.steps) as listener:
        run = train(
            checked,
            out,
            resume=resume,
            agents={agent: target.agent},
            listener=listener,
            assume_unchanged=assume_unchanged,
        )
    if not run.finished:
        notify(_STOPPED.format(run.steps))
        raise typer.Exit(_INTERRUPTED)
    result = {
        "agent": target.name,
        "fair": target.agent.fair,
        "options": checked.game_config.options.in_full(),
        "steps": run.steps,
        "inherited_steps": run.inherited_steps,
        "from_its_weights": checked.init == agent,
        "init": checked.init,
        "imitated": load_bot(run.folder).manifest.imitated,
        **measure(run.folder, target.agent, checked, games, seed),
    }
    text = json.dumps({"format": FORMAT} | result, indent=2) + "\n"
    write_results(expanded(out), {_EXPLOIT_FILE: text}, [_EXPLOIT_FILE])
    return Output(result | {"out": str(out)}, as_text(_exploit_blocks(result), styled=True))


def _exploit_blocks(result: ResultRow) -> Iterator[Block]:
    who = name_of(result)
    start = "its own weights" if result["from_its_weights"] else result["init"] or "scratch"
    if result["imitated"]:
        start += f", imitating {', '.join(result['imitated'])}"
    yield f"A response to {who}, trained for {result['steps']:,} steps from {start}."
    yield f"Fresh games, seats rotated, seed {result['seed']}:"
    cells = tables.counts(result, "games", "wins", "losses", "unfinished")
    cells |= tables.figure(result, "win_rate") | {"even share": f"{result['even']:.3f}"}
    yield [cells]
    if bound := result["exploitability_at_least"]:
        yield f"{who} can be beaten by at least {bound:.3f} more than an even share."
        yield "This is a lower bound: a stronger response may win more."
    else:
        yield f"This response does not clearly beat {who}, so the lower bound is 0."
        yield "That does not show that none can: try more steps, or another --config."
