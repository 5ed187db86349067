"""Pig as the shared code sees it: its options, and its rows to and from plain data."""

from typing import Annotated, Any

from pydantic import Field

from mazemage.envs.core.options import MaxTurns, Options, Setup
from mazemage.envs.core.spec import GameSpec
from mazemage.envs.engine.bits import members
from mazemage.envs.engine.state import NOTHING

from .rules import (
    DIE,
    FEATURES,
    MAX_PLAYERS,
    Action,
    CounterId,
    Event,
    Fixed,
    Hidden,
    Public,
    Rules,
    imagine,
    play,
    reset,
    score,
)


class PigOptions(Options):
    """The options of Pig."""

    players: int = Field(2, ge=2, le=MAX_PLAYERS)
    """How many play."""
    goal: int = Field(50, ge=1, le=1000)
    """How many banked points win the game."""
    max_turns: MaxTurns = 200
    """After so many turns, all seats counted, the game is cut off."""


class PigSetup(Setup):
    """The parts of a set-up that can be given."""

    trap: Annotated[int, Field(ge=min(DIE), le=max(DIE))] | None = None
    """The face that loses the pot."""


def _fill_rules(options: PigOptions, rules: Rules) -> None:
    rules.goal = options.goal


def _fill_fixed(options: PigOptions, setup: PigSetup, fixed: Fixed) -> PigOptions:
    fixed.trap = NOTHING if setup.trap is None else setup.trap
    return options


def _describe(game: Public, options: PigOptions) -> dict[str, Any]:
    return {
        "pot": game.pot,
        "banked": game.banked[: options.players].tolist(),
        "suspects": members(game.suspects),
    }


def _describe_event(kind: int, cell: int, value: int, options: PigOptions) -> dict[str, Any]:
    event = Event(kind)
    return {"kind": event.name.lower(), "roll" if event == Event.ROLL else "pot": value}


SPEC = GameSpec(
    name="pig",
    title="Pig",
    env_id="mazemage/Pig-v0",
    actions=tuple(action.name.lower() for action in Action),
    die=DIE,
    counters=tuple(counter.name.lower() for counter in CounterId),
    default_opponent="steady",
    options=PigOptions,
    setup=PigSetup,
    observations={"features": FEATURES},
    render_package=__package__,
    public=Public,
    hidden=Hidden,
    rules=Rules,
    fixed=Fixed,
    reset=reset,
    play=play,
    score=score,
    imagine=imagine,
    fill_rules=_fill_rules,
    fill_fixed=_fill_fixed,
    describe=_describe,
    describe_setup=lambda hidden, options: {"trap": hidden.trap},
    describe_event=_describe_event,
)
