"""`mazemage export`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mazemage.cli import common
from mazemage.cli.common import Output
from mazemage.common.console import progress_bar
from mazemage.common.drawing.words import counted
from mazemage.common.errors import (
    InputError,
    known_name,
    needs_extra,
    plain_name,
    quoted,
    whole_number,
)
from mazemage.common.io.disk import expanded, shown
from mazemage.eval.report.formatting import options_in_words

if TYPE_CHECKING:
    from mazemage.agents.neural.bot import Bot

_DEFAULT_GAMES = 1000
_FLAGS = {
    "onnx": ("game", "set", "force"),
    "sb3": ("game", "set", "force"),
    "minari": ("game", "against", "games", "seed", "observation", "reward", "set"),
    "gif": ("reveal", "force"),
}
"""Each kind of export, and the flags that mean something to it."""
Written = tuple[dict[str, Any], str]
"""What was written: for `--json`, and in words."""


def export_command(
    kind: Annotated[str, typer.Argument(help="onnx, sb3, minari or gif.")],
    source: Annotated[
        str, typer.Argument(help="onnx and sb3: a trained bot. minari: any agent. gif: a record.")
    ],
    out: Annotated[Path, typer.Option(help="The file. minari: a folder such as my-games-v0.")],
    game: common.GameName = None,
    against: Annotated[
        str | None, typer.Option(help="minari: the opponent. Default: the game's default.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help=f"minari: games to play. Default: {_DEFAULT_GAMES:,}.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="minari: seeds the games. Default: 0.")] = None,
    observation: Annotated[
        str | None, typer.Option(help="minari: what is stored. Default: a bot's own, or features.")
    ] = None,
    reward: Annotated[
        str | None, typer.Option(help="minari: outcome (the default) or shaped.")
    ] = None,
    assignments: common.Assignments = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="gif: show all walls.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
) -> Output:
    """Write a bot as ONNX or for SB3, games as a Minari dataset, or a record as a GIF."""
    kind, path = known_name(kind, _FLAGS, "kind of export"), expanded(out)
    playing = dict(against=against, games=games, seed=seed, observation=observation, reward=reward)  # noqa: C408
    playing = {flag: value for flag, value in playing.items() if value is not None}
    others = {"game": game, "set": assignments, "reveal": reveal, "force": force}
    for flag in [*playing, *filter(others.get, others)]:
        if flag not in _FLAGS[kind]:
            raise InputError(f"--{flag} means nothing to `export {kind}`. Leave it out.")
    if os.path.lexists(path) and not force:
        fix = "Choose another --out" + (", or add --force." if "force" in _FLAGS[kind] else ".")
        raise InputError(f"{shown(path)} already exists. {fix}")
    _check_is_not(path, expanded(source))
    if kind == "minari":
        facts, words = _minari(source, path, game, assignments, **playing)  # type: ignore[arg-type]
    elif kind == "gif":
        facts, words = _gif(source, path, reveal=reveal)
    else:
        bot = _at_size(_bot(source, game, path), assignments)
        facts, words = (_onnx if kind == "onnx" else _sb3)(bot, path)
    return Output({"kind": kind, "out": str(out)} | facts, f"Wrote {shown(out)}: {words}")


def _check_is_not(path: Path, source: Path) -> None:
    if os.path.exists(source) and os.path.realpath(source) == os.path.realpath(path):  # noqa: PTH110
        raise InputError(f"{shown(path)} is what is being exported. Choose another --out.")


def _bot(source: str, game: str | None, path: Path) -> "Bot":
    from mazemage.agents.neural.bot import Bot
    from mazemage.eval.entrants import game_of, load_entrants

    (entrant,) = load_entrants([source], game_of([source], game))
    if not isinstance(entrant.agent, Bot):
        cause = f"{quoted(source)} does not play from a network alone."
        raise InputError(f"{cause} Give a run, a bot or ppo; or export its games, as minari.")
    if entrant.file:
        _check_is_not(path, entrant.file)
    return entrant.agent


def _at_size(bot: "Bot", assignments: list[str] | None) -> "Bot":
    """Give the bot as it reads another size of board, since an export reads only one."""
    from mazemage.agents.neural.bot import Bot

    if not assignments:
        return bot
    if any(
        plain_name(each.partition("=")[0]).removeprefix("options.") != "size"
        for each in assignments
    ):
        raise InputError("only --set size=N means something to a network's export.")
    game_config = common.game_config_from(bot.manifest.game, assignments, bot.options)
    bot.check(game_config)
    manifest = bot.manifest.model_copy(update={"options": game_config.options.in_brief()})
    return Bot(bot.name, manifest, bot.network_in(game_config), game_config)


def _about(bot: "Bot") -> dict[str, Any]:
    return bot.manifest.model_dump(include={"game", "options", "observation", "deterministic"})


def _onnx(bot: "Bot", path: Path) -> Written:
    with needs_extra("onnx"):
        from mazemage.export.to_onnx import write_onnx

    names = write_onnx(bot, path)
    words = f"{', '.join(names['inputs'])} -> {', '.join(names['outputs'])}."
    words += f'\nIt reads the "{bot.observation}" observation of {bot.game}.'
    if not bot.manifest.deterministic:
        words += " This bot samples: draw from the probabilities to play as it does."
    return _about(bot) | names, words


def _sb3(bot: "Bot", path: Path) -> Written:
    from mazemage.export.to_sb3 import write_sb3

    write_sb3(bot, path)
    call = f"predict(observation, action_masks=mask, deterministic={bot.manifest.deterministic})"
    words = f'a MaskablePPO for the "{bot.observation}" observation of {bot.game}.'
    return _about(bot), f"{words}\nTo play as the bot does, call {call}."


def _gif(source: str, path: Path, *, reveal: bool) -> Written:
    from mazemage.play.animation import record_to_gif

    frames = record_to_gif(source, path, reveal)
    return {"frames": frames}, f"{counted(frames, 'frame')}."


def _minari(
    source: str,
    folder: Path,
    game: str | None,
    assignments: list[str] | None,
    *,
    against: str | None = None,
    games: int = _DEFAULT_GAMES,
    seed: int = 0,
    observation: str | None = None,
    reward: str = "outcome",
) -> Written:
    with needs_extra("minari"):
        from mazemage.export.to_minari import write_minari
    from mazemage.agents.loading import load_agent
    from mazemage.envs.core.rewards import reward_name
    from mazemage.envs.core.spec import DEFAULT_OBSERVATION
    from mazemage.envs.engine.rng import checked_seed
    from mazemage.eval.entrants import game_of
    from mazemage.eval.matches import MAX_GAMES
    from mazemage.export.to_minari import Demonstration

    games, seed = whole_number(games, "--games", 1, MAX_GAMES), checked_seed(seed)
    game = game_of([source], game)
    agent = load_agent(source, game)
    game_config = common.game_config_from(game, assignments, agent.options)
    if game_config.players == 1 and against is not None:
        raise InputError("a game for one player has no opponent. Leave --against out.")
    opponent = None if game_config.players == 1 else against or game_config.spec.default_opponent
    observed = observation or agent.for_game(game_config).observation or DEFAULT_OBSERVATION
    demonstration = Demonstration(
        game_config,
        agent,
        load_agent(opponent, game) if opponent else None,
        game_config.spec.observation_name(observed),
        reward_name(reward),
    )
    print(options_in_words(game_config))
    with progress_bar(games) as advance:
        facts = write_minari(
            demonstration, folder, opponent=opponent, games=games, seed=seed, advance=advance
        )
    return facts, f"{games:,} game{'s' * (games > 1)}, {facts['steps']:,} steps."
