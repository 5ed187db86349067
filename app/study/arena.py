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
from mazemage.eval.entrants import Entrant, game_of, load_baselines
from mazemage.eval.progress import Progress, progress_in
from mazemage.eval.regret import regrets
from mazemage.eval.report.arena_result import ArenaResult
from mazemage.eval.report.files import ARENA_OUTPUTS, write_report
from mazemage.eval.report.formatting import options_in_words
from mazemage.eval.report.sample_games import sample_games
from mazemage.eval.report.summary import summarise
from mazemage.eval.workers import check_ray
from mazemage.study.defaults import ARENA_GAMES
from mazemage.study.groups import Group, as_list, groups_of, is_group, load_conditions
from mazemage.study.options import checked_mapping, game_config_with
from mazemage.study.recorded_call import recorded_call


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
) -> ArenaResult:
    """Play all against all and rate the agents, as `mazemage arena` does.

    `agents` is a list of anything that `load_agent` takes, by default the game's baselines. A
    sweep, its folder, an inner list of seeds or a dict that names such lists adds ratings by
    condition. `options` is `--set`, and the other arguments are the command's flags. With `out`,
    the report is written there and an interrupted arena continues. `verbose` prints the options
    and the number of games before the first game.
    """
    apply_threads()
    options, given = checked_mapping(options, "options"), [] if agents is None else as_list(agents)
    is_grouped = any(map(is_group, given))
    groups = groups_of(given) if is_grouped else [Group("", {}, [each]) for each in given]
    game = game_of([each for group in groups for each in group.agents], game)
    conditions = load_conditions(groups, game)
    entrants = [run for condition in conditions for run in condition.runs]
    game_config = _agreed_game_config(game, entrants, options)
    entrants = load_baselines(game_config, notify) if agents is None else entrants
    round_robin = Arena(game_config, entrants, games, seed, deterministic)
    check_ray(ray)
    keywords = {"game": game, "options": options, "games": games, "seed": seed}
    keywords |= {"deterministic": deterministic, "regret": regret, "out": out}
    call = recorded_call("arena", agents or [each.name for each in entrants], keywords)
    title = options_in_words(game_config)
    with ExitStack() as stack:
        folder = expanded(out) if out else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        progress = stack.enter_context(
            progress_in(folder, round_robin.plan(), len(round_robin.pairings), ARENA_OUTPUTS)
        )
        if not assume_unchanged:
            _discard_unidentified(round_robin, progress)
        if progress.outdated:
            cause = f"The stored games were played by an earlier {', '.join(progress.outdated)}"
            notify(f"{cause}, and are kept. For today's agents alone, choose another --out.")
        if verbose:
            print(title, _size_in_words(round_robin, progress), sep="\n")
        _play(round_robin, progress, ray, is_kept=bool(out))
        named = [each for each in conditions if is_grouped and each.name]
        summary = summarise(round_robin, progress.results, named, call, notify)
        if regret:
            measured = regrets(game_config, round_robin.entrants, games, seed, notify)
            for row in summary["ladder"]:
                row |= measured.get(row["agent"], {})
        if out:
            ratings = {row["agent"]: row["rating"] for row in summary["ladder"]}
            write_report(
                folder, summary, sample_games(round_robin, progress.results, ratings), title
            )
    return ArenaResult(summary, title)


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


def _discard_unidentified(round_robin: Arena, progress: Progress) -> None:
    before = progress.games
    progress.discard(round_robin.unidentified_pairings())
    if discarded := before - progress.games:
        cause = "your own code took part in them, and it or a file that it loads may have changed"
        notify(f"{discarded:,} stored games are played again: {cause}.")
        notify("When nothing has changed, --assume-unchanged keeps such games.")


def _size_in_words(round_robin: Arena, progress: Progress) -> str:
    count = len(round_robin.pairings)
    kind = ("pair" if len(round_robin.pairings[0]) == 2 else "pairing") + "s" * (count > 1)
    already = f" {progress.games:,} were played before." if progress.games else ""
    return (
        f"{count:,} {kind}, {round_robin.games * count:,} games, seed {round_robin.seed}.{already}"
    )


def _play(round_robin: Arena, progress: Progress, ray: str | None, *, is_kept: bool) -> None:
    try:
        with progress_bar(round_robin.games * len(round_robin.pairings), progress.games) as advance:
            round_robin.play(progress, advance, ray)
    except KeyboardInterrupt:
        if is_kept:
            how = " with --assume-unchanged" if round_robin.unidentified_pairings() else ""
            notify(f"Stopped with {progress.games:,} games kept. The same command{how} continues.")
        raise
