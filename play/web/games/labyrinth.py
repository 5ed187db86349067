"""The Labyrinth, for the page."""

from collections import Counter
from copy import copy
from functools import cache
from typing import Any

from mazemage.agents.labyrinth.beliefs import wall_probabilities
from mazemage.agents.labyrinth.planner import Plan, WidePlan
from mazemage.agents.loading import load_agent
from mazemage.common.arrays import Array
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import View, setup_of, views_of
from mazemage.envs.engine.compiler import kernel
from mazemage.envs.engine.rows import Rows
from mazemage.envs.labyrinth.analysis.value_iteration import cost_at, step_cost
from mazemage.envs.labyrinth.grid import (
    MAX_SIZE,
    MIN_SIZE,
    STANDARD_SIZE,
    Action,
    edge_cells,
    grid_for,
)
from mazemage.envs.labyrinth.observations.forecast import extra_turns
from mazemage.envs.labyrinth.options import LabyrinthOptions, wall_counts
from mazemage.envs.labyrinth.render.symbols import symbols
from mazemage.play.web.games import Event, MemoryMode, Presenter, Way

_IMAGINED_GAMES, _IMAGINED_MAZES = 128, 400
_PRESETS = {
    size: {name: {"walls": count} for name, count in wall_counts(size).items()}
    for size in range(MIN_SIZE, MAX_SIZE + 1)
}


def _is_standard(view: View) -> bool:
    """Tell whether the estimates that were made by hand for one size apply."""
    return bool(view.options["size"] == STANDARD_SIZE)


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
    edges = edge_cells(view.options["size"])
    if _is_standard(view):
        chances = wall_probabilities(views_of(view))[0].tolist()
    else:
        mazes = (setup_of(view.imagine(seed))["walls"] for seed in range(_IMAGINED_MAZES))
        counts = Counter(tuple(wall) for walls in mazes for wall in walls)
        chances = [counts[edge] / _IMAGINED_MAZES for edge in edges]
    return [
        {"edge": edge, "chance": chance}
        for edge, chance in zip(edges, chances, strict=True)
        if list(edge) not in known
    ]


@kernel
def _planned(plans: Rows[Plan], left: int, here: int, home: int, action: int, cell: int) -> float:
    plan = plans[0].iteration
    if action == Action.STOP.value:
        return cost_at(plan, 0, cell)
    return float(step_cost(plan, left, here, action, cell - here, cost_at(plan, 0, home)))


def _turns_after(view: View) -> dict[int, float]:
    if _is_standard(view):
        turns = extra_turns(view.observe(observation="forecast"))
        return {action: float(turns[action]) for action in view.legal_actions()}
    # On other boards, the turns are those that `planner` counts while it chooses.
    planner, state = load_agent("planner", "labyrinth"), view.state()
    planner.decide(inputs := planner.input_for(view))
    plans = inputs.agent_states.view(WidePlan.dtype)[0]
    pawn = state["steps_left"], state["positions"][view.player], state["homes"][view.player]
    ends = {way["actions"][0]: way["cell"] for way in _ways(view)}
    return {action: _planned(plans, *pawn, action, cell) for action, cell in ends.items()}


@cache
def _searcher() -> Agent:
    return load_agent("search", "labyrinth")


def _win_chance(view: View) -> float:
    if not _is_standard(view):
        return float((_played_out(view)["place"][:, view.player] == 1).mean())
    # A fresh copy draws the same mazes each time, so that a position always gets one answer.
    searcher = copy(_searcher())
    found = searcher.policy_and_value(searcher.input_for(view))
    assert found is not None and found[1] is not None
    # The value is the expected outcome: +1 for a win, and -1 shared among the others.
    players: int = view.options["players"]
    return (float(found[1][0]) * (players - 1) + 1) / players


def _played_out(view: View) -> Array:
    """Let a script finish the game in imagined mazes, and give each one's last position."""
    # `planner` would take many seconds on a large board.
    name = "cautious" if view.options["size"] > STANDARD_SIZE else "planner"
    now, script = views_of(view), load_agent(name, "labyrinth")
    games = Batch(now.game_config, _IMAGINED_GAMES, [script])
    games.reset(games.slots)
    games.public[:] = now.public
    for seed in range(_IMAGINED_GAMES):
        games.hidden[seed] = now.game_config.compiled.sample_hidden(now.public, seed)[0]
    games.episodes["seat_agents"][:] = 0
    games.play(games.choices_of(script, games.slots))
    return games.public


def _turns_left(view: View) -> float:
    return float(_played_out(view)["turn"].mean() - view.state()["turn"])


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
    presets=_PRESETS[STANDARD_SIZE],
    presets_by_size=_PRESETS,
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
