"""Pig in words: what happened, and what each action would do."""

from collections.abc import Mapping
from typing import Any

from mazemage.envs.core.game import View

from .rules import Action
from .spec import PigOptions


def seat_names(options: PigOptions) -> list[str]:
    """Name the players."""
    return ["Red", "Blue", "Yellow", "Green"][: options.players]


def goal(options: PigOptions) -> str:
    """Say how the game is won."""
    return f"Be the first to bank {options.goal}. Each roll adds to the pot, but one face loses it."


def narrate(event: Mapping[str, Any], options: PigOptions) -> str:
    """Say what the event's seat does."""
    phrases = {"roll": "rolls {roll}", "bust": "hits the trap, loses {pot}", "bank": "banks {pot}"}
    return phrases[event["kind"]].format_map(event)


def question(view: View, options: PigOptions) -> str:
    """Ask for the decision that is due."""
    return "roll again?"


def describe(view: View, action: int, options: PigOptions) -> str:
    """Say what a legal action does."""
    return f"{'risk' if action == Action.ROLL else 'bank'} {view.state()['pot']}"
