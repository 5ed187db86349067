"""Pig as the shared code sees it: its options, and its rows to and from plain data."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from mazemage.envs.core.compiler import Array, Row
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import members
from mazemage.envs.core.options import MaxTurns, Options, Setup
from mazemage.envs.core.spec import GameSpec
from mazemage.envs.pig import rules


class PigOptions(Options):
    """The options of Pig."""

    players: int = Field(2, ge=2, le=rules.MAX_PLAYERS)
    """How many play."""
    goal: int = Field(50, ge=1, le=1000)
    """How many banked points win the game."""
    max_turns: MaxTurns = 200
    """After so many turns, all seats counted, the game is cut off."""


class PigSetup(Setup):
    """A staged start of Pig."""

    trap: Annotated[int, Field(ge=min(rules.DIE), le=max(rules.DIE))] | None = None
    """The face that loses the pot."""


def _build_rules(options: PigOptions) -> Array:
    built = np.zeros(1, rules.RULES)
    built["terms"] = (options.players, options.max_turns, 1)
    built["goal"] = options.goal
    return built


def _stage(options: PigOptions, setup: PigSetup, staging: Array) -> PigOptions:
    staging["trap"] = NOTHING if setup.trap is None else setup.trap
    return options


def _describe(game: Row, options: PigOptions) -> dict[str, Any]:
    return {
        "pot": int(game["pot"]),
        "banked": game["banked"][: options.players].tolist(),
        "suspects": members(game["suspects"]),
    }


def _describe_event(kind: int, cell: int, value: int, options: PigOptions) -> dict[str, Any]:
    event = rules.Event(kind)
    return {"kind": event.name.lower(), "roll" if event == rules.Event.ROLL else "pot": value}


SPEC = GameSpec(
    name="pig",
    title="Pig",
    actions=tuple(action.name.lower() for action in rules.Action),
    die=rules.DIE,
    tallies=tuple(tally.name.lower() for tally in rules.Tally),
    default_opponent="steady",
    options=PigOptions,
    setup=PigSetup,
    observations={"features": rules.FEATURES},
    public=rules.PUBLIC,
    hidden=rules.HIDDEN,
    rules=rules.RULES,
    staging=rules.STAGING,
    deal=rules.deal,
    play=rules.play,
    score=rules.score,
    imagine=rules.imagine,
    build_rules=_build_rules,
    stage=_stage,
    describe=_describe,
    describe_setup=lambda secret, options: {"trap": int(secret["trap"])},
    describe_event=_describe_event,
)
