"""The Labyrinth in words: what happened, and what each action would do."""

from collections.abc import Mapping
from functools import partial
from string import ascii_lowercase
from typing import Any

from mazemage.common.drawing.words import counted
from mazemage.envs.core.game import View
from mazemage.envs.labyrinth.grid import COLOURS, Action, grid_for
from mazemage.envs.labyrinth.options import LabyrinthOptions
from mazemage.envs.labyrinth.render.symbols import symbols


def seat_names(options: LabyrinthOptions) -> list[str]:
    """Name the players."""
    return [colour.title() for colour in COLOURS[: options.players]]


def cell_name(size: int, cell: int) -> str:
    """Name a cell by its column and row, from a1 at the top left."""
    return f"{ascii_lowercase[cell % size]}{cell // size + 1}"


def goal(options: LabyrinthOptions) -> str:
    """Say how the game is won."""
    tokens = counted(options.tokens_to_win, "token")
    aim = f"Be the first to take {tokens}"
    if options.players == 1:
        aim = f"Take {tokens} in as few turns as you can"
    return f"{aim}, each by stepping onto the target. A step into a hidden wall sends you home."


def _direction(size: int, here: int, there: int) -> str:
    return Action(grid_for(size).neighbour[here, :].tolist().index(there)).name.lower()


def narrate(event: Mapping[str, Any], options: LabyrinthOptions) -> str:
    """Say what the event's seat does. A capital letter starts a sentence with its own subject."""
    name, symbol = partial(cell_name, options.size), symbols(options.size)
    match event:
        case {"kind": "roll", "roll": roll}:
            return f"rolls {roll}"
        case {"kind": "step", "from": here, "cell": there}:
            return f"goes {_direction(options.size, here, there)} to {name(there)}"
        case {"kind": "bump", "cell": here, "toward": there}:
            return f"bumps into a wall between {name(here)} and {name(there)}, goes home"
        case {"kind": "stop", "from": here, "cell": there}:
            stops = "stops on" if here == there else "is hemmed in, goes back to"
            return f"{stops} {name(there)}"
        case {"kind": "token", "cell": cell, "tokens": tokens}:
            return f"takes the {symbol[cell]} ({tokens} of {options.tokens_to_win})"
        case {"kind": "target", "cell": cell}:
            return f"The target is the {symbol[cell]} on {name(cell)}"
        case {"kind": "win"}:
            return "wins"
    return ""


def question(view: View, options: LabyrinthOptions) -> str:
    """Ask for the decision that is due."""
    return f"{counted(view.state()['steps_left'], 'step')} left: which way?"


def describe(view: View, action: int, options: LabyrinthOptions) -> str:
    """Say where a legal action leads, as far as anyone knows."""
    state, name = view.state(), partial(cell_name, options.size)
    if action == Action.STOP:
        return f"end the turn on {name(state['last_free'])}"
    here = state["positions"][view.player]
    there = int(grid_for(options.size).neighbour[here, action])
    edge = sorted((here, there))
    if edge in state["known_walls"]:
        return "into a known wall, and so home"
    target = ", the target" if there == state["target"] else ""
    return f"to {name(there)}{target} ({'open' if edge in state['known_open'] else 'untried'})"
