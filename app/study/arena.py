"""`mazemage.arena`."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from mazemage.common.console import notify, progress_bar
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import PathLike, expanded
from mazemage.common.threads import apply_threads
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.arena import Arena
from mazemage.eval.entrants import Entrant, built_in_entry, game_of, load_baselines, load_entrants
from mazemage.eval.progress import Progress, progress_in
from mazemage.eval.regret import regrets
from mazemage.eval.report import tables
from mazemage.eval.report.files import write_report
from mazemage.eval.report.folder import ARENA_OUTPUTS
from mazemage.eval.report.formatting import name_of, options_in_words
from mazemage.eval.report.points import Chart, curve_points, point
from mazemage.eval.report.result import Block, Result
from mazemage.eval.report.sample_games import sample_games
from mazemage.eval.summary import Summary, summarise
from mazemage.eval.table import difference_rows
from mazemage.eval.workers import check_ray
from mazemage.study.arguments import checked_mapping, game_config_with, recorded_call
from mazemage.study.defaults import ARENA_GAMES
from mazemage.study.runs import as_list, entered, is_group, read_runs


def arena(
    agents: Any = None,
    game: str | None = None,
    games: int = ARENA_GAMES,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    *,
    deterministic: bool | None = None,
    regret: bool = True,
    out: PathLike | None = None,
    assume_unchanged: bool = False,
    ray: str | None = None,
    verbose: bool = False,
) -> Result:
    """Play all against all and rate the agents, as `mazemage arena` does.

    `agents` is a list of anything that `load_agent` takes, or [conditions](studies.md#conditions).
    `options` is `--set`, and the other arguments are the command's flags. `verbose` prints the
    options and the number of games before the first game.
    """
    apply_threads()
    options, given = checked_mapping(options, "options"), [] if agents is None else as_list(agents)
    runs = read_runs(given) if any(map(is_group, given)) else []
    game = game_of([run.given for run in runs] or given, game)
    entrants = entered(runs, game) if runs else load_entrants(given, game)
    game_config = _agreed_game_config(game, entrants, options)
    entrants = load_baselines(game_config) if agents is None else entrants
    round_robin = Arena(game_config, entrants, games, seed, deterministic)
    games, seed = round_robin.games, round_robin.seed
    check_ray(ray)
    keywords = {"game": game, "options": options, "games": games, "seed": seed}
    keywords |= {"deterministic": deterministic, "regret": regret, "out": out}
    call = recorded_call("arena", agents or [each.name for each in entrants], keywords)
    title = options_in_words(game_config)
    with ExitStack() as stack:
        folder = expanded(out) if out else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        plan, pairings = round_robin.plan(), len(round_robin.pairings)
        progress = stack.enter_context(progress_in(folder, plan, pairings, ARENA_OUTPUTS))
        _review_stored(round_robin, progress, assume_unchanged)
        if verbose:
            kind = ("pair" if game_config.players <= 2 else "pairing") + "s" * (pairings > 1)
            already = f" {progress.games:,} were played before." if progress.games else ""
            print(title)
            print(f"{pairings:,} {kind}, {games * pairings:,} games, seed {seed}.{already}")
        try:
            with progress_bar(games * pairings, progress.games) as advance:
                round_robin.play(progress, advance, ray)
        except KeyboardInterrupt:
            if out:
                how = "" if all(e.is_identified for e in entrants) else " with --assume-unchanged"
                notify(f"{progress.games:,} games are kept. The same command{how} continues.")
            raise
        summary = summarise(round_robin, progress.results, call)
        lost = regrets(game_config, round_robin.entrants, games, seed) if regret else {}
        summary["ladder"] = [row | lost.get(row["agent"], {}) for row in summary["ladder"]]
        result = _result(title, summary)
        if out:
            samples = sample_games(round_robin, progress.results, result.rows)
            write_report(folder, summary, result, samples)
    return result


def _agreed_game_config(
    game: str, entrants: Sequence[Entrant], options: Mapping[str, Any]
) -> GameConfig:
    """Take the options that the trained bots have of their own, if they agree after `options`."""
    trained = [each for each in entrants if each.agent.options]
    configs = [game_config_with(game, options, each.agent.options) for each in trained]
    for entrant, game_config in zip(trained[1:], configs[1:], strict=True):
        first, own = configs[0].options.in_full(), game_config.options.in_full()
        if keys := [key for key in first | own if first.get(key) != own.get(key)]:
            cause = f"{quoted(trained[0].name)} and {quoted(entrant.name)} were trained with other"
            raise InputError(f"{cause} options: {', '.join(keys)}. Choose with --set {keys[0]}=...")
    return configs[0] if configs else game_config_with(game, options, {})


def _review_stored(round_robin: Arena, progress: Progress, assume_unchanged: bool) -> None:
    """Discard the stored games of agents that have changed, or may have."""
    users = [each.name for each in round_robin.entrants if not each.is_identified]
    # Of the user's own agents the user's word counts, since their objects may hold any state.
    game = round_robin.game_config.spec.name
    changed = [name for name in progress.outdated if built_in_entry(name, game)]
    before = progress.games
    progress.discard(round_robin.pairings_of(changed))
    if discarded := before - progress.games:
        cause = f"{', '.join(changed)} has changed since"
        notify(f"{discarded:,} stored games are played again: {cause}.")
    before = progress.games
    progress.discard(round_robin.pairings_of([] if assume_unchanged else users))
    if discarded := before - progress.games:
        cause = "your own code took part in them, and it or a file that it loads may have changed"
        notify(f"{discarded:,} stored games are played again: {cause}.")
        notify("When nothing has changed, --assume-unchanged keeps such games.")


def _result(title: str, summary: Summary) -> Result:
    ladder, conditions = summary["ladder"], summary["conditions"]
    ratings = [
        tables.who(row)
        | tables.figure(row, "rating")
        | tables.counts(row, "games", "unfinished")
        | {"win rate": f"{row['win_rate']:.3f}"}
        | {"": "not told apart from the next" * bool(row["lead"] and row["lead"]["ci95"][0] <= 0)}
        for row in ladder
    ]
    blocks: list[Block] = [ratings, "Each agent's own counts per game, with 95% intervals:"]
    blocks.append([tables.who(row) | tables.behaviour(row) for row in ladder])
    blocks += tables.regret_blocks(ladder)
    blocks += tables.condition_blocks(conditions, "rating") if conditions else []
    blocks += tables.left_out_blocks(ladder)
    rating = {row["agent"]: row["rating"] for row in ladder}
    tidy = {"pairs": [pair | {"rating": rating[pair["agent"]]} for pair in summary["pairs"]]}
    tidy |= {"ladder": ladder, "conditions": conditions, "differences": difference_rows(conditions)}
    key = "condition" if conditions else "agent"
    dots = [point(row, "rating", name_of(row, key)) for row in conditions or ladder]
    return Result(title, ladder, tidy, blocks, Chart(dots, curve_points(summary["mean_curves"])))
