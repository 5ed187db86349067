"""The Labyrinth in words: what happened, and what each action would do."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any

from mazemage.common.drawing.words import counted
from mazemage.envs.core.game import View
from mazemage.envs.labyrinth.grid import COLOURS, NEIGHBOUR, SIDE, Action
from mazemage.envs.labyrinth.options import LabyrinthOptions
from mazemage.envs.labyrinth.render.symbols import SYMBOLS

COLUMN_NAMES = ascii_lowercase[:SIDE]


def seat_names(options: LabyrinthOptions) -> list[str]:
    """Name the players."""
    return [colour.title() for colour in COLOURS[: options.players]]


def cell_name(cell: int) -> str:
    """Name a cell by its column and row, from a1 at the top left."""
    return f"{COLUMN_NAMES[cell % SIDE]}{cell // SIDE + 1}"


def goal(options: LabyrinthOptions) -> str:
    """Say how the game is won."""
    tokens = counted(options.tokens_to_win, "token")
    aim = f"Be the first to take {tokens}"
    if options.players == 1:
        aim = f"Take {tokens} in as few turns as you can"
    return f"{aim}, each by stepping onto the target. A step into a hidden wall sends you home."


def _direction(here: int, there: int) -> str:
    return Action(NEIGHBOUR[here].tolist().index(there)).name.lower()


def narrate(event: Mapping[str, Any], options: LabyrinthOptions) -> str:
    """Say what the event's seat does. A capital letter starts a sentence with its own subject."""
    match event:
        case {"kind": "roll", "roll": roll}:
            return f"rolls {roll}"
        case {"kind": "step", "from": here, "cell": there}:
            return f"goes {_direction(here, there)} to {cell_name(there)}"
        case {"kind": "bump", "cell": here, "toward": there}:
            return f"bumps into a wall between {cell_name(here)} and {cell_name(there)}, goes home"
        case {"kind": "stop", "from": here, "cell": there}:
            stops = "stops on" if here == there else "is hemmed in, goes back to"
            return f"{stops} {cell_name(there)}"
        case {"kind": "token", "cell": cell, "tokens": tokens}:
            return f"takes the {SYMBOLS[cell]} ({tokens} of {options.tokens_to_win})"
        case {"kind": "target", "cell": cell}:
            return f"The target is the {SYMBOLS[cell]} on {cell_name(cell)}"
        case {"kind": "win"}:
            return "wins"
    return ""


def question(view: View, options: LabyrinthOptions) -> str:
    """Ask for the decision that is due."""
    return f"{counted(view.state()['steps_left'], 'step')} left: which way?"


def describe(view: View, action: int, options: LabyrinthOptions) -> str:
    """Say where a legal action leads, as far as anyone knows."""
    state = view.state()
    if action == Action.STOP:
        return f"end the turn on {cell_name(state['last_free'])}"
    here = state["positions"][view.player]
    there = int(NEIGHBOUR[here, action])
    edge = sorted((here, there))
    if edge in state["known_walls"]:
        return "into a known wall, and so home"
    target = ", the target" if there == state["target"] else ""
    return f"to {cell_name(there)}{target} ({'open' if edge in state['known_open'] else 'untried'})"
