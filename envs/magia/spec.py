"""Magia as the shared code sees it: its rows to and from plain data."""

from typing import Any

from mazemage.common.errors import FaultError, InputError
from mazemage.envs.core.spec import GameSpec
from mazemage.envs.engine.bits import members
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.ids import BUILT_IN_IDS
from mazemage.envs.magia import generator, reward
from mazemage.envs.magia.analysis.goal_tables import goal_tables_for
from mazemage.envs.magia.board import check_columns
from mazemage.envs.magia.constants import (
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
from mazemage.envs.magia.observations.features import FEATURES
from mazemage.envs.magia.observations.raw import LOCAL, MAP, REVEALED
from mazemage.envs.magia.options import MagiaOptions, MagiaSetup
from mazemage.envs.magia.rules import play
from mazemage.envs.magia.state import CounterId, Event, Fixed, Hidden, Public, Rules
from mazemage.envs.registry import register_game

_NUMBER_NAMES = {
    Event.ROLL: "roll",
    Event.TRIANGLES: "change",
    Event.MUST_SKIP: "turns",
    Event.SKIP: "turns",
    Event.MAGE: "place",
}


def _fill_rules(options: MagiaOptions, rules: Rules) -> None:
    if options.end == "all":
        rules.places = options.players
    rules.protections_required, rules.powers_required = options.protections, options.powers
    rules.triangles = options.triangles
    rules.turn_on_any_step = options.arrows == "pass"
    rules.stop_at_apex = options.apex == "stop"
    rules.walls_visible = options.walls == "visible"
    rules.heroes[: options.players] = [HEROES.index(hero) for hero in options.heroes]
    rules.board = options.routes.tables()
    rules.goal_tables = goal_tables_for(options.routes, stop_at_apex=rules.stop_at_apex)


def _fill_fixed(options: MagiaOptions, setup: MagiaSetup, fixed: Fixed) -> MagiaOptions:
    board, columns = options.board, setup.columns
    if columns is None and options.walls == "visible":
        columns = board.labyrinth.columns
    if columns is None:
        return options
    try:
        check_columns(columns, board.rows, board.columns, board.labyrinth.entry_row)
    except FaultError as fault:
        raise InputError(f'setup: "{".".join(map(str, fault.place))}": {fault}') from None
    fixed.walls_given = True
    for at, column in enumerate(columns):
        fixed.open_right |= sum(1 << row for row in column.open) << at * MAX_SIDE
        if column.wall_below is not None:
            fixed.wall_below |= 1 << column.wall_below + at * MAX_SIDE
    return options


def _rows(cells: int, column: int, count: int) -> list[int]:
    rows = int(cells) >> column * MAX_SIDE
    return [row for row in range(count) if rows >> row & 1]


def _describe_pawn(game: Public, options: MagiaOptions, seat: int) -> dict[str, Any]:
    heading = Heading(game.heading[seat])
    return {
        "hero": options.heroes[seat],
        "cell": options.board.cells[game.cell[seat]].name,
        "triangles": game.triangles[seat],
        "protections": [SPIRITS[spirit] for spirit in members(game.protections[seat])],
        "powers": [POWERS[power] for power in members(game.powers[seat])],
        "portrait": bool(game.portrait[seat]),
        "skip": game.skip[seat],
        "heading": heading.name.lower() if heading else None,
        "turned_back": bool(game.turned_back[seat]),
    }


def _describe_targets(game: Public, options: MagiaOptions) -> dict[str, str]:
    actions = [each for each in members(game.legal) if each >= Action.TARGET]
    jumps = options.routes.jumps(game.cell[game.player]) if actions else []
    return {ACTION_NAMES[at]: options.board.cells[jumps[at - Action.TARGET]].name for at in actions}


def _describe(game: Public, options: MagiaOptions) -> dict[str, Any]:
    rows = options.board.rows
    return {
        "decision": Decision(game.decision).name.lower() if game.decision else None,
        "roll": game.roll,
        "steps_left": game.steps_left,
        "targets": _describe_targets(game, options),
        "required": {"protections": options.protections, "powers": options.powers},
        "pawns": [_describe_pawn(game, options, seat) for seat in range(options.players)],
        "columns": [
            {
                "open": _rows(game.open_right, at, rows),
                "shut": _rows(game.seen_right & ~game.open_right, at, rows),
                "wall_below": _rows(game.wall_below, at, rows - 1),
                "clear_below": _rows(game.seen_below & ~game.wall_below, at, rows - 1),
            }
            for at in range(options.board.columns)
        ],
    }


def _describe_setup(hidden: Hidden, options: MagiaOptions) -> dict[str, Any]:
    rows = options.board.rows
    return {
        "columns": [
            {"open": _rows(hidden.open_right, at, rows)}
            | dict(zip(["wall_below"], _rows(hidden.wall_below, at, rows), strict=False))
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
    env_id=BUILT_IN_IDS["magia"],
    actions=ACTION_NAMES,
    die=DIE,
    counters=tuple(counter.name.lower() for counter in CounterId),
    default_opponent="strategist",
    options=MagiaOptions,
    setup=MagiaSetup,
    observations={"features": FEATURES, "map": MAP, "local": LOCAL, "revealed": REVEALED},
    render_package="mazemage.envs.magia.render",
    public=Public,
    hidden=Hidden,
    rules=Rules,
    fixed=Fixed,
    reset=generator.reset,
    play=play,
    score=reward.score,
    imagine=generator.imagine,
    fill_rules=_fill_rules,
    fill_fixed=_fill_fixed,
    describe=_describe,
    describe_setup=_describe_setup,
    describe_event=_describe_event,
    progress=reward.progress,
)
register_game(SPEC)
