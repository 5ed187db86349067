"""The Labyrinth, for the page."""

from typing import Any

from mazemage.agents.labyrinth.beliefs import wall_probabilities
from mazemage.envs.core.game import View
from mazemage.envs.labyrinth.grid import EDGE_CELLS, NEIGHBOUR, SIDE, Action
from mazemage.envs.labyrinth.options import WALL_COUNTS, LabyrinthOptions
from mazemage.envs.labyrinth.render.symbols import SYMBOLS
from mazemage.play.web.games import Presenter, Way


def _scene(options: LabyrinthOptions) -> dict[str, Any]:
    return {"side": SIDE, "symbols": SYMBOLS}


def _ways(view: View) -> list[Way]:
    state = view.state()
    ends = [*NEIGHBOUR[state["positions"][view.player]].tolist(), state["last_free"]]
    return [
        {"actions": [action], "name": Action(action).name.lower(), "cell": ends[action]}
        for action in view.legal_actions()
    ]


def _beliefs(view: View) -> list[dict[str, Any]]:
    state = view.state()
    known = state["known_walls"] + state["known_open"]
    return [
        {"edge": edge, "chance": chance}
        for edge, chance in zip(EDGE_CELLS, wall_probabilities(view).tolist(), strict=True)
        if list(edge) not in known
    ]


PRESENTER = Presenter(
    {name: {"walls": count} for name, count in WALL_COUNTS.items()}, _scene, _ways, _beliefs
)
