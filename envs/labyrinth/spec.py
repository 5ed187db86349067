"""The Labyrinth as the shared code sees it: its rows to and from plain data."""

from typing import Any

import numpy as np

from mazemage.envs.core.compiler import Array, Row
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import members
from mazemage.envs.core.spec import GameSpec
from mazemage.envs.labyrinth import generator, rules, shaping
from mazemage.envs.labyrinth.facts import LOCAL, MAP, MAP_CENTRED
from mazemage.envs.labyrinth.features import FEATURES
from mazemage.envs.labyrinth.forecast import FORECAST
from mazemage.envs.labyrinth.grid import ALL_TOKENS, DIE, HOMES, Action
from mazemage.envs.labyrinth.options import LabyrinthOptions, LabyrinthSetup, edge_bits, edge_list
from mazemage.envs.labyrinth.state import HIDDEN, PUBLIC, RULES, STAGING, Event, Tally

_VALUE_NAMES = {
    Event.ROLL: "roll",
    Event.STEP: "from",
    Event.BUMP: "toward",
    Event.STOP: "from",
    Event.TOKEN: "tokens",
    Event.WIN: "place",
}


def _build_rules(options: LabyrinthOptions) -> Array:
    built = np.zeros(1, RULES)
    built["terms"] = (options.players, options.max_turns, 1)
    for name in ("walls", "tokens_to_win", "stop_early"):
        built[name] = getattr(options, name)
    built["homes"][0, : options.players] = HOMES[options.players]
    return built


def _stage(options: LabyrinthOptions, setup: LabyrinthSetup, staging: Array) -> LabyrinthOptions:
    staging["tokens_given"] = len(setup.bag)
    staging["bag"][0, : len(setup.bag)] = setup.bag
    fixed = options.maze.walls if options.maze else None
    walls = fixed if setup.walls is None else setup.walls
    if walls is None:
        return options
    staging["walls_given"], staging["walls"] = True, edge_bits(walls)
    maze = options.maze if walls == fixed else None
    return options.model_copy(update={"walls": len(walls), "maze": maze})


def _describe(game: Row, options: LabyrinthOptions) -> dict[str, Any]:
    target = None if game["target"] == NOTHING else int(game["target"])
    drawn = members(ALL_TOKENS & ~int(game["in_bag"]))
    return {
        "roll": int(game["roll"]),
        "steps_left": int(game["steps_left"]),
        "positions": game["positions"][: options.players].tolist(),
        "homes": list(HOMES[options.players]),
        "last_free": int(game["last_free"]),
        "tokens": game["tokens"][: options.players].tolist(),
        "tokens_to_win": options.tokens_to_win,
        "tokens_gone": [cell for cell in drawn if cell != target],
        "target": target,
        "wall_count": options.walls,
        "known_walls": edge_list(game["known_walls"]),
        "known_open": edge_list(game["known_open"]),
    }


def _describe_setup(secret: Row, options: LabyrinthOptions) -> dict[str, Any]:
    return {"walls": edge_list(secret["walls"]), "bag": secret["bag"].tolist()}


def _describe_event(kind: int, cell: int, value: int, options: LabyrinthOptions) -> dict[str, Any]:
    event: dict[str, Any] = {"kind": Event(kind).name.lower()}
    if cell != NOTHING:
        event["cell"] = cell
    if kind in _VALUE_NAMES:
        event[_VALUE_NAMES[Event(kind)]] = value
    return event


SPEC = GameSpec(
    name="labyrinth",
    title="The Magic Labyrinth",
    actions=tuple(action.name.lower() for action in Action),
    die=DIE,
    tallies=tuple(tally.name.lower() for tally in Tally),
    default_opponent="cautious",
    options=LabyrinthOptions,
    setup=LabyrinthSetup,
    observations={
        "features": FEATURES,
        "map": MAP,
        "map_centred": MAP_CENTRED,
        "local": LOCAL,
        "forecast": FORECAST,
    },
    public=PUBLIC,
    hidden=HIDDEN,
    rules=RULES,
    staging=STAGING,
    deal=generator.deal,
    play=rules.play,
    score=shaping.score,
    imagine=generator.imagine,
    build_rules=_build_rules,
    stage=_stage,
    describe=_describe,
    describe_setup=_describe_setup,
    describe_event=_describe_event,
)
