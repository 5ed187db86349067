"""Magia, for the page."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from mazemage.envs.core.game import Game, View, setup_of
from mazemage.envs.magia.layout import layout_of
from mazemage.envs.magia.options import PRESETS, MagiaOptions
from mazemage.envs.magia.terms import POWERS, SPIRITS
from mazemage.play.web.games import Presenter, Way

_WALKS = ("labyrinth", "arrow")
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
            }
            for cell in board.cells.values()
        ],
        "links": [link._asdict() for link in layout.links],
        "areas": layout.areas,
        "tracks": list(layout.tracks.items()),
        "pyramid": layout.pyramid,
        "spirits": SPIRITS,
        "powers": POWERS,
    }


def _unseen_sides(view: View, rows: int) -> list[tuple[str, int, int]]:
    """List the sides of labyrinth cells that nobody has seen, as (side, row, column)."""
    unseen = []
    for at, column in enumerate(view.state()["columns"]):
        right, below = column["open"] + column["shut"], column["wall_below"] + column["clear_below"]
        unseen += [("right", row, at) for row in range(rows) if row not in right]
        unseen += [("below", row, at) for row in range(rows - 1) if row not in below]
    return unseen


def _rows(view: View) -> int:
    return view._setting.options.board.rows  # type: ignore[no-any-return]


def _foggy_cells(view: View) -> set[str]:
    """Name the cells from which the way on is not known."""
    return {
        f"labyrinth.{row + lower}.{column}"
        for side, row, column in _unseen_sides(view, _rows(view))
        for lower in ((0, 1) if side == "below" else (0,))
    }


def _walks(game: Game, fog: set[str], steps: int, so_far: Way) -> Iterator[Way]:
    """Follow each way on to the roll's end, or to where it would rest on imagined walls."""
    before, told = game.snapshot(), len(game.events())
    for action in game.legal_actions():
        game.play(action)
        path, ended = so_far["path"][:], False
        for event in game.events(told):
            if event["kind"] == "step":
                path.append(event["cell"])
            if ended := event["kind"] == "land" or path[-1] in fog:
                break
        way = {
            "actions": [*so_far["actions"], action],
            "name": so_far.get("name", game.action_name(action)),
            "path": path,
        }
        if ended:
            yield way | {"cell": path[-1], "steps_beyond": (steps - len(path)) * (path[-1] in fog)}
        else:
            yield from _walks(game, fog, steps, way)
        game.restore(before)


def _ways(view: View) -> list[Way]:
    state = view.state()
    if state["decision"] in _WALKS:
        start: Way = {"actions": [], "path": []}
        return list(_walks(view.imagine(0), _foggy_cells(view), state["steps_left"], start))
    cells = dict(state["targets"])
    if cells:
        cells["decline"] = state["pawns"][view.player]["cell"]
    names = {action: view.action_name(action) for action in view.legal_actions()}
    return [
        {"actions": [action], "name": name, "cell": cells.get(name)}
        for action, name in names.items()
    ]


def _beliefs(view: View) -> list[dict[str, Any]]:
    unseen = _unseen_sides(view, _rows(view))
    walls: Counter[tuple[str, int, int]] = Counter()
    for seed in range(_MAZES_IMAGINED if unseen else 0):
        columns = setup_of(view.imagine(seed)._batch, 0)["columns"]
        walls.update(
            (side, row, at)
            for side, row, at in unseen
            if (
                row not in columns[at]["open"]
                if side == "right"
                else row == columns[at].get("wall_below")
            )
        )
    return [
        {"side": side, "row": row, "column": at, "chance": walls[side, row, at] / _MAZES_IMAGINED}
        for side, row, at in unseen
    ]


_SHORTEST_FIRST = {name: {"preset": name} | PRESETS[name] for name in reversed(PRESETS)}
PRESENTER = Presenter(_SHORTEST_FIRST, _scene, _ways, _beliefs)
