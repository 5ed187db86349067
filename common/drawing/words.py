"""Wording that every game's text and pictures use."""

from collections.abc import Mapping, Sequence
from typing import Any


def counted(number: int, noun: str) -> str:
    """Give `1 step` or `2 steps`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def status(state: Mapping[str, Any], names: Sequence[str]) -> str:
    """Say whose turn it is, or how the game ended."""
    if not state["over"]:
        return f"Turn {state['turn'] + 1}: {names[state['player']]} to move"
    turns = counted(state["turn"], "turn")
    if state["winners"]:
        return f"{names[state['winners'][0]]} wins after {turns}"
    return f"Cut off after {turns}"


def roll_left(state: Mapping[str, Any]) -> str:
    """Say what was rolled and how much of it is left; nothing once the game is over."""
    if state["over"]:
        return ""
    left = f", {counted(state['steps_left'], 'step')} left" if state["steps_left"] else ""
    return f"Rolled {state['roll']}{left}"
