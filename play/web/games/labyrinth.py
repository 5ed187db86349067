"""The Labyrinth, for the page."""

from copy import copy
from functools import cache
from typing import Any

from mazemage.agents.labyrinth.beliefs import wall_probabilities
from mazemage.agents.loading import load_agent
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import View, views_of
from mazemage.envs.labyrinth.grid import STANDARD_SIZE, Action, grid_for
from mazemage.envs.labyrinth.observations.forecast import extra_turns
from mazemage.envs.labyrinth.options import LabyrinthOptions, wall_counts
from mazemage.envs.labyrinth.render.symbols import symbols
from mazemage.envs.labyrinth.standard import EDGE_CELLS
from mazemage.play.web.games import Event, MemoryMode, Presenter, Way

_IMAGINED_GAMES = 128


def _scene(options: LabyrinthOptions) -> dict[str, Any]:
    return {"side": options.size, "symbols": symbols(options.size)}


def _ways(view: View) -> list[Way]:
    state = view.state()
    neighbours = grid_for(view.options["size"]).neighbour[state["positions"][view.player], :]
    ends = [*neighbours.tolist(), state["last_free"]]
    return [
        {"actions": [action], "name": Action(action).name.lower(), "cell": ends[action]}
        for action in view.legal_actions()
    ]


def _beliefs(view: View) -> list[dict[str, Any]]:
    state = view.state()
    known = state["known_walls"] + state["known_open"]
    chances = wall_probabilities(views_of(view))[0].tolist()
    return [
        {"edge": edge, "chance": chance}
        for edge, chance in zip(EDGE_CELLS, chances, strict=True)
        if list(edge) not in known
    ]


def _turns_after(view: View) -> dict[int, float]:
    turns = extra_turns(view.observe(observation="forecast"))
    return {action: float(turns[action]) for action in view.legal_actions()}


@cache
def _searcher() -> Agent:
    return load_agent("search", "labyrinth")


def _win_chance(view: View) -> float:
    # A fresh copy draws the same mazes each time, so that a position always gets one answer.
    searcher = copy(_searcher())
    found = searcher.policy_and_value(searcher.input_for(view))
    assert found is not None and found[1] is not None
    # The value is the expected outcome: +1 for a win, and -1 shared among the others.
    players: int = view.options["players"]
    return (float(found[1][0]) * (players - 1) + 1) / players


def _turns_left(view: View) -> float:
    """Let `planner` finish a solitaire in imagined mazes, and average its turns."""
    now, planner = views_of(view), load_agent("planner", "labyrinth")
    games = Batch(now.game_config, _IMAGINED_GAMES, [planner])
    games.reset(games.slots)
    games.public[:] = now.public
    for seed in range(_IMAGINED_GAMES):
        games.hidden[seed] = now.game_config.compiled.sample_hidden(now.public, seed)[0]
    games.episodes["seat_agents"][:, 0] = 0
    games.play(games.choices_of(planner, games.slots))
    return float((games.public["turn"] - now.public["turn"]).mean())


def _bumps_known_wall(view: View, events: list[Event]) -> bool:
    bumped = [sorted((each["cell"], each["toward"])) for each in events if each["kind"] == "bump"]
    return any(edge in view.state()["known_walls"] for edge in bumped)


def _without_known_edges(state: dict[str, Any]) -> dict[str, Any]:
    return state | {"known_walls": [], "known_open": []}


def _without_places(events: list[Event]) -> list[Event]:
    return [
        {"seat": each["seat"], "kind": each["kind"]} if each["kind"] in ("bump", "stop") else each
        for each in events
        if each["kind"] != "step"
    ]


PRESENTER = Presenter(
    presets={name: {"walls": count} for name, count in wall_counts(STANDARD_SIZE).items()},
    scene=_scene,
    ways=_ways,
    beliefs=_beliefs,
    turns_after=_turns_after,
    win_chance=_win_chance,
    turns_left=_turns_left,
    reviews_whole_turns=True,
    bumps_known_wall=_bumps_known_wall,
    memory_mode=MemoryMode(_without_known_edges, _without_places),
)
