"""Magia as the shared code sees it: its rows to and from plain data."""

from typing import Any

import numpy as np

from mazemage.envs.core.compiler import Array, Row
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import members
from mazemage.envs.core.spec import GameSpec
from mazemage.envs.files.errors import FaultError, InputError
from mazemage.envs.magia import generator, prospects, rules
from mazemage.envs.magia.board import check_columns
from mazemage.envs.magia.facts import LOCAL, MAP
from mazemage.envs.magia.features import FEATURES
from mazemage.envs.magia.guide import guide_for
from mazemage.envs.magia.options import MagiaOptions, MagiaSetup
from mazemage.envs.magia.state import HIDDEN, PUBLIC, RULES, STAGING, Event, Tally
from mazemage.envs.magia.terms import (
    ACTION_NAMES,
    DIE,
    HEROES,
    MAX_SIDE,
    POWERS,
    SPIRITS,
    Action,
    Decision,
    Heading,
)

_NUMBER_NAMES = {
    Event.ROLL: "roll",
    Event.TRIANGLES: "change",
    Event.MUST_SKIP: "turns",
    Event.SKIP: "turns",
    Event.MAGE: "place",
}


def _build_rules(options: MagiaOptions) -> Array:
    built = np.zeros(1, RULES)
    places = options.players if options.end == "all" else 1
    built["terms"] = (options.players, options.max_turns, places)
    for name in ("protections", "powers", "triangles"):
        built[name] = getattr(options, name)
    built["turn_on_any_step"] = options.arrows == "pass"
    built["stop_at_apex"] = options.apex == "stop"
    built["walls_visible"] = options.walls == "visible"
    built["heroes"][0, : options.players] = [HEROES.index(hero) for hero in options.heroes]
    built["board"] = options.routes.tables()
    built["guide"] = guide_for(options.routes, stop_at_apex=options.apex == "stop")
    return built


def _stage(options: MagiaOptions, setup: MagiaSetup, staging: Array) -> MagiaOptions:
    board, columns = options.board, setup.columns
    if columns is None and options.walls == "visible":
        columns = board.labyrinth.columns
    if columns is None:
        return options
    try:
        check_columns(columns, board.rows, board.columns, board.labyrinth.entry_row)
    except FaultError as fault:
        raise InputError(f'setup: "{".".join(map(str, fault.place))}": {fault}') from None
    staging["walls_given"] = True
    for at, column in enumerate(columns):
        walls = [] if column.wall_below is None else [column.wall_below]
        for name, rows in (("open_right", column.open), ("wall_below", walls)):
            staging[name] |= np.int64(sum(1 << row for row in rows)) << at * MAX_SIDE
    return options


def _rows(cells: int, column: int, count: int) -> list[int]:
    rows = int(cells) >> column * MAX_SIDE
    return [row for row in range(count) if rows >> row & 1]


def _describe_pawn(game: Row, options: MagiaOptions, seat: int) -> dict[str, Any]:
    heading = Heading(game["heading"][seat])
    return {
        "hero": options.heroes[seat],
        "cell": options.board.cells[int(game["cell"][seat])].name,
        "triangles": int(game["triangles"][seat]),
        "protections": [SPIRITS[spirit] for spirit in members(game["protections"][seat])],
        "powers": [POWERS[power] for power in members(game["powers"][seat])],
        "portrait": bool(game["portrait"][seat]),
        "skip": int(game["skip"][seat]),
        "heading": heading.name.lower() if heading else None,
        "turned_back": bool(game["turned_back"][seat]),
    }


def _describe_targets(game: Row, options: MagiaOptions) -> dict[str, str]:
    actions = [each for each in members(game["flow"]["legal"]) if each >= Action.TARGET]
    jumps = options.routes.jumps(int(game["cell"][game["flow"]["player"]])) if actions else []
    return {ACTION_NAMES[at]: options.board.cells[jumps[at - Action.TARGET]].name for at in actions}


def _describe(game: Row, options: MagiaOptions) -> dict[str, Any]:
    rows = options.board.rows
    return {
        "decision": Decision(game["decision"]).name.lower() if game["decision"] else None,
        "roll": int(game["roll"]),
        "steps_left": int(game["steps_left"]),
        "targets": _describe_targets(game, options),
        "required": {"protections": options.protections, "powers": options.powers},
        "pawns": [_describe_pawn(game, options, seat) for seat in range(options.players)],
        "columns": [
            {
                "open": _rows(game["open_right"], at, rows),
                "shut": _rows(game["seen_right"] & ~game["open_right"], at, rows),
                "wall_below": _rows(game["wall_below"], at, rows - 1),
                "clear_below": _rows(game["seen_below"] & ~game["wall_below"], at, rows - 1),
            }
            for at in range(options.board.columns)
        ],
    }


def _describe_setup(secret: Row, options: MagiaOptions) -> dict[str, Any]:
    rows = options.board.rows
    return {
        "columns": [
            {"open": _rows(secret["open_right"], at, rows)}
            | dict(zip(["wall_below"], _rows(secret["wall_below"], at, rows), strict=False))
            for at in range(options.board.columns)
        ]
    }


def _describe_event(kind: int, cell: int, value: int, options: MagiaOptions) -> dict[str, Any]:
    cells = options.board.cells
    event: dict[str, Any] = {"kind": Event(kind).name.lower()}
    if cell != NOTHING:
        event["cell"] = cells[cell].name
    if kind in _NUMBER_NAMES:
        event[_NUMBER_NAMES[Event(kind)]] = value
    elif kind == Event.LAND:
        event["sign"] = cells[cell].text
    elif kind in (Event.JUMP, Event.EXILE):
        event["from"] = cells[value].name
    elif kind in (Event.PROTECTION, Event.PROTECTION_LOST):
        event["spirit"] = SPIRITS[value]
    elif kind == Event.POWER:
        event["power"] = POWERS[value]
    elif kind == Event.PORTRAIT:
        event["against"] = Decision(value).name.lower()
    return event


SPEC = GameSpec(
    name="magia",
    title="Magia",
    actions=ACTION_NAMES,
    die=DIE,
    tallies=tuple(tally.name.lower() for tally in Tally),
    default_opponent="strategist",
    options=MagiaOptions,
    setup=MagiaSetup,
    observations={"features": FEATURES, "map": MAP, "local": LOCAL},
    public=PUBLIC,
    hidden=HIDDEN,
    rules=RULES,
    staging=STAGING,
    deal=generator.deal,
    play=rules.play,
    score=prospects.score,
    imagine=generator.imagine,
    build_rules=_build_rules,
    stage=_stage,
    describe=_describe,
    describe_setup=_describe_setup,
    describe_event=_describe_event,
)
