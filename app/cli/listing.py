"""`mazemage list`."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Annotated, Literal, get_args, get_origin

import typer

from mazemage.cli.common import Output
from mazemage.common.errors import known_name
from mazemage.common.io.documents import read_document
from mazemage.configs import shipped_configs
from mazemage.envs.ids import game_ids
from mazemage.eval.report.formatting import observes
from mazemage.eval.table import ResultRow, grouped
from mazemage.eval.tasks import TASKS

_TASK_KEYS = (
    *("summary", "options", "training_options", "observation", "opponent"),
    *("reference", "steps", "games"),
)


def _games(game: str) -> Iterator[ResultRow]:
    from mazemage.envs.core.spec import game_spec

    yield {"name": game, "id": game_ids()[game], "summary": game_spec(game).title}


def _agents(game: str) -> Iterator[ResultRow]:
    from mazemage.agents.registry import agents_of
    from mazemage.eval.entrants import bot_facts

    for name, entry in agents_of(game).items():
        agent = entry.make(name, game)
        yield {
            "name": name,
            "fair": agent.fair,
            "settings": list(entry.settings),
            "summary": entry.summary,
            **bot_facts(agent),
        }


def _observations(game: str) -> Iterator[ResultRow]:
    from mazemage.envs.core.game_config import GameConfig

    game_config = GameConfig(game)
    for name, observation in game_config.spec.observations.items():
        shape = list(game_config.observation_shape(name))
        yield {
            "name": name,
            "shape": shape,
            "fair": observation.fair,
            "summary": observation.summary,
        }


def _options(game: str) -> Iterator[ResultRow]:
    from mazemage.envs.core.spec import game_spec

    options = game_spec(game).options
    defaults = options.check({}).in_full()
    for name, field in options.model_fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        summary = " ".join((field.description or "").split())
        yield {
            "name": name,
            "default": defaults.get(name),
            "choices": list(choices),
            "summary": summary,
        }


def _tasks(game: str) -> Iterator[ResultRow]:
    for task in TASKS.values():
        if task.game == game:
            fixed = {key: getattr(task, key) for key in _TASK_KEYS}
            yield {"name": task.name, "id": task.env_id} | fixed


def _configs(game: str) -> Iterator[ResultRow]:
    for name, file in shipped_configs().items():
        if read_document(file)[0].get("game") == game:
            comments = (line for line in file.read_text("utf-8").splitlines() if line[:1] == "#")
            yield {"name": name, "summary": next(comments, "").lstrip("# ")}


_TOPICS: dict[str, Callable[[str], Iterator[ResultRow]]] = {
    "games": _games,
    "agents": _agents,
    "observations": _observations,
    "options": _options,
    "tasks": _tasks,
    "configs": _configs,
}


def _cells(row: ResultRow) -> tuple[str, str, str]:
    """Give a row's name, its main value, and its summary."""
    fact = row.get("id", " x ".join(map(str, row.get("shape", ()))))
    if "default" in row:
        default = row["default"]
        fact = ",".join(default) if isinstance(default, list) else str(default).lower()
    if row.get("fair") is False:
        fact = f"{fact} UNFAIR".lstrip()
    extras = [
        f"{key.title()}: {', '.join(row[key])}." for key in ("settings", "choices") if row.get(key)
    ]
    if row.get("observation"):
        extras.append(f"Observes: {observes({'imitated': []} | row)}.")
    return row["name"], fact, " ".join([row["summary"], *extras])


def _as_text(listed: dict[str, list[ResultRow]]) -> str:
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, highlight=False)
    with console.capture() as captured:
        for topic, rows in listed.items():
            by_game = {"": rows} if topic == "games" else grouped(rows, itemgetter("game"))
            for game, own in by_game.items():
                columns = (Column(style=style, overflow="fold") for style in ("cyan", "yellow", ""))
                table = Table(*columns, box=None, show_header=False)
                for row in own:
                    table.add_row(*_cells(row))
                console.print(f"{topic.title()} of {game}" if game else "Games", style="bold")
                console.print(table, "")
    return captured.get().rstrip()


def list_command(
    topic: Annotated[
        str | None, typer.Argument(help=f"One of {', '.join(_TOPICS)}. Default: all.")
    ] = None,
    game: Annotated[str | None, typer.Option(help="Only what belongs to this game.")] = None,
) -> Output:
    """List the games, agents, observations, options, tasks and shipped configs."""
    topics = list(_TOPICS) if topic is None else [known_name(topic, _TOPICS, "topic")]
    games = list(game_ids()) if game is None else [known_name(game, game_ids(), "game")]
    listed = {
        each: [{"game": name} | row for name in games for row in _TOPICS[each](name)]
        for each in topics
    }
    return Output(listed, _as_text(listed))
