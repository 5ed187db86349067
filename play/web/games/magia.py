"""Magia, for the page."""

from collections.abc import Iterator
from itertools import product
from statistics import fmean
from typing import Any

from mazemage.agents.magia.solver.solution import solution_of
from mazemage.common.drawing.ansi import OPEN, UNKNOWN
from mazemage.envs.core.game import Game, View, game_config_of, setup_of, views_of
from mazemage.envs.magia.constants import POWERS, SPIRITS
from mazemage.envs.magia.options import PRESETS, MagiaOptions
from mazemage.envs.magia.render.layout import layout_of
from mazemage.envs.magia.render.preview import (
    Outcome,
    domain_of,
    next_arrow,
    play_for_outcome,
    sides_of,
)
from mazemage.play.web.games import Presenter, Way

_WALKS = ("labyrinth", "arrow")
_SIDES = ("right", "below")
_MAZES_IMAGINED = 400


def _scene(options: MagiaOptions) -> dict[str, Any]:
    board, layout = options.board, layout_of(options.board)
    return {
        "width": layout.width,
        "height": layout.height,
        "rows": board.rows,
        "columns": board.columns,
        "entry_row": board.labyrinth.entry_row,
        "cells": [
            {
                "name": cell.name,
                "sign": cell.sign.name.lower(),
                "words": cell.words,
                "at": layout.places[cell.name],
                "to_pyramid": layout.leads_to_pyramid(cell),
            }
            for cell in board.cells.values()
        ],
        "links": [link._asdict() for link in layout.links],
        "areas": layout.areas,
        "tracks": list(layout.tracks.items()),
        "pyramid": layout.pyramid,
        "domains": layout.domains,
        "spirits": SPIRITS,
        "powers": POWERS,
    }


def _unseen_sides(view: View) -> list[tuple[int, int, int]]:
    """List the sides of labyrinth cells that nobody has seen, as (index in _SIDES, row, column)."""
    state, board = view.state(), game_config_of(view).options.board
    return [
        (side, row, column)
        for column, side in product(range(board.columns), range(len(_SIDES)))
        for row in range(board.rows - side)
        if sides_of(state, None, row, column)[side] == UNKNOWN
    ]


def _foggy_cells(view: View) -> set[str]:
    """Name the cells from which the way on is not known."""
    return {
        f"labyrinth.{row + lower}.{column}"
        for side, row, column in _unseen_sides(view)
        for lower in range(side + 1)
    }


def _effects(outcome: Outcome) -> dict[str, Any]:
    """Give an outcome without the walk that comes before its sign."""
    events = [event for event in outcome.events if event["kind"] not in ("step", "dead_end")]
    return {"events": events, "decision": outcome.decision}


def _walks(game: Game, fog: set[str], steps: int, so_far: Way) -> Iterator[Way]:
    """Follow each way to the roll's end, or to the first cell that has an unseen side."""
    before = game.snapshot()
    for action in game.legal_actions():
        outcome = play_for_outcome(game, action)
        path, has_landed = so_far["path"][:], False
        for event in outcome.events:
            has_landed = event["kind"] == "land"
            if has_landed or (path and path[-1] in fog):
                break
            if event["kind"] == "step":
                path.append(event["cell"])
        names = [*so_far["action_names"], game.action_name(action)]
        way = {
            "actions": [*so_far["actions"], action],
            "action_names": names,
            "name": names[0],
            "path": path,
            "cell": path[-1],
        }
        if has_landed:
            yield way | {"steps_beyond": 0, "outcome": _effects(outcome)}
        elif path[-1] in fog:
            yield way | {"steps_beyond": steps - len(path), "outcome": None}
        else:
            yield from _walks(game, fog, steps, way)
        game.restore(before)


def _single_action(view: View, action: int) -> Way:
    """Describe a choice that is no walk: of a spirit, a tunnel, a line's cell or the portrait."""
    state, name, options = view.state(), view.action_name(action), game_config_of(view).options
    here = state["pawns"][view.player]["cell"]
    cell = state["targets"].get(name, here) if state["targets"] else None
    outcome = _effects(play_for_outcome(view.imagine(0), action))
    way = {"actions": [action], "name": name, "cell": cell, "outcome": outcome}
    if name.startswith("spirit "):
        way["domain"] = domain_of(name.removeprefix("spirit "), here, options)._asdict()
    elif cell and state["decision"] != "line" and (arrow := next_arrow(cell, options)):
        way["arrow"] = arrow._asdict()
    return way


def _ways(view: View) -> list[Way]:
    state = view.state()
    if state["decision"] in _WALKS:
        start: Way = {"actions": [], "action_names": [], "path": []}
        return list(_walks(view.imagine(0), _foggy_cells(view), state["steps_left"], start))
    return [_single_action(view, action) for action in view.legal_actions()]


def _beliefs(view: View) -> list[dict[str, Any]]:
    state, unseen = view.state(), _unseen_sides(view)
    setups = [setup_of(view.imagine(seed)) for seed in range(_MAZES_IMAGINED if unseen else 0)]
    beliefs = []
    for side, row, column in unseen:
        chance = fmean(sides_of(state, setup, row, column)[side] != OPEN for setup in setups)
        beliefs.append({"side": _SIDES[side], "row": row, "column": column, "chance": chance})
    return beliefs


def _turns_after(view: View) -> dict[int, float]:
    views = views_of(view)
    solution = solution_of(views.game_config, view.player)
    turns = solution.safe_turns_after(views.game_config, views.public)[0]
    return {action: float(turns[action]) for action in view.legal_actions()}


_SHORTEST_FIRST = {name: {"preset": name} | PRESETS[name] for name in reversed(PRESETS)}
# The printed game has its walls in view. The option's own default is our variant, fog.
_SHORTEST_FIRST["rules"]["walls"] = "visible"
PRESENTER = Presenter(_SHORTEST_FIRST, _scene, _ways, _beliefs, _turns_after)
