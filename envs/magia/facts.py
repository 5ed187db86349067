"""Observations of the public facts alone: `map` and `local`."""

import numpy as np

from mazemage.envs.core.compiler import Array, Row, compiled
from mazemage.envs.core.flow import MAX_SEATS, seat_after
from mazemage.envs.core.machine import has
from mazemage.envs.core.observation import Field, Observation
from mazemage.envs.magia.opening import sides_seen_from
from mazemage.envs.magia.terms import (
    HEROES,
    LONGEST_ROLL,
    MAX_CELLS,
    MAX_SIDE,
    POWER_COUNT,
    SPIRIT_COUNT,
    START,
    Decision,
)

_DECISIONS = len(Decision) - 1
_HEROES = len(HEROES)
_MOST_COUNTED = 1023
# Looking a value up is quicker than dividing.
_SHRUNK = np.array([n / (n + 8) for n in range(_MOST_COUNTED + 1)], np.float32)

SITUATION = (
    Field(
        "decision",
        (_DECISIONS,),
        "the choice due from this seat, one-hot: labyrinth step, arrow, protection to take, skull, "
        "trip to the Black Square, tunnel, tunnel out of the Black Square, line",
    ),
    Field("steps_left", (LONGEST_ROLL,), "steps left of the roll, one-hot"),
    Field(
        "options",
        (8,),
        "protections required / 8; powers required / 4; `arrows: pass`; `apex: stop`; `end: all`; "
        "`walls: visible`; rivals / 5; the share of `max_turns` used",
    ),
)


@compiled
def shrunk(count: int) -> float:
    """Bring a count into [0, 1), as n / (n + 8)."""
    value: float = _SHRUNK[min(count, _MOST_COUNTED)]
    return value


@compiled
def write_situation(game: Row, rules: Row, seat: int, out: Row) -> None:
    """Write the fields of SITUATION."""
    if game.decision and game.flow.player == seat:
        out.decision[game.decision - 1] = 1
    if game.steps_left:
        out.steps_left[game.steps_left - 1] = 1
    options = (
        np.float32(rules.protections / SPIRIT_COUNT),
        np.float32(rules.powers / POWER_COUNT),
        np.float32(rules.turn_on_any_step),
        np.float32(rules.stop_at_apex),
        np.float32(rules.terms.places > 1),
        np.float32(rules.walls_visible),
        np.float32((rules.terms.players - 1) * (1 / (MAX_SEATS - 1))),
        np.float32(game.flow.turn) / np.float32(rules.terms.max_turns),
    )
    for at in range(len(options)):
        out.options[at] = options[at]


_BY_SEAT = ", for each seat, this one first"
_FIELDS = (
    *SITUATION,
    Field("heroes", (MAX_SEATS, _HEROES), f"the hero, one-hot{_BY_SEAT}"),
    Field("protections", (MAX_SEATS, SPIRIT_COUNT), f"the protections held{_BY_SEAT}"),
    Field("powers", (MAX_SEATS, POWER_COUNT), f"the powers held{_BY_SEAT}"),
    Field("triangles", (MAX_SEATS,), f"triangles, as n / (n + 8){_BY_SEAT}"),
    Field("portrait", (MAX_SEATS,), f"whether the portrait is unspent{_BY_SEAT}"),
    Field("skip", (MAX_SEATS,), f"turns to skip, as n / (n + 8){_BY_SEAT}"),
    Field("heading", (MAX_SEATS,), f"-1 up or 1 down in the labyrinth{_BY_SEAT}", low=-1),
    Field("turned_back", (MAX_SEATS,), f"whether it met a dead end in this column{_BY_SEAT}"),
    Field("place", (MAX_SEATS,), f"1 / place, once a Mage{_BY_SEAT}"),
    Field("position", (MAX_SEATS,), f"the cell's number as a share of all cells{_BY_SEAT}"),
    Field(
        "sides",
        (MAX_SIDE, MAX_SIDE, 2),
        "by column and row, each labyrinth cell's right side and floor: 1 open, -1 shut, 0 unseen",
        low=-1,
    ),
    Field(
        "cells",
        (MAX_CELLS, 2),
        "for each cell, this seat's pawn, and the share of the rivals there: 64 labyrinth cells "
        "by column, the start, then the tracks, `main` first. It ends with the board",
    ),
)


@compiled
def _write_pawn(game: Row, rules: Row, seat: int, place: int, out: Row) -> None:
    out.heroes[place, rules.heroes[seat]] = 1
    for spirit in range(SPIRIT_COUNT):
        out.protections[place, spirit] = has(game.protections[seat], spirit)
    for power in range(POWER_COUNT):
        out.powers[place, power] = has(game.powers[seat], power)
    out.triangles[place] = shrunk(game.triangles[seat])
    out.portrait[place] = game.portrait[seat]
    out.skip[place] = shrunk(game.skip[seat])
    out.heading[place] = game.heading[seat]
    out.turned_back[place] = game.turned_back[seat]
    out.place[place] = 1 / game.flow.place[seat] if game.flow.place[seat] else 0
    out.position[place] = game.cell[seat] / rules.board.cells
    if place:
        rivals = out.cells[game.cell[seat], 1] + 1 / (rules.terms.players - 1)
        out.cells[game.cell[seat], 1] = min(rivals, 1)
    else:
        out.cells[game.cell[seat], 0] = 1


@compiled
def _write_facts(game: Row, rules: Row, seat: int, out: Row, shown: tuple[int, int]) -> None:
    write_situation(game, rules, seat, out)
    for place in range(rules.terms.players):
        _write_pawn(game, rules, seat_after(rules.terms, seat, place), place, out)
    right, below = shown
    for column in range(rules.board.columns):
        for row in range(rules.board.rows):
            cell = column * MAX_SIDE + row
            if has(right, cell):
                out.sides[column, row, 0] = 1 if has(game.open_right, cell) else -1
            if has(below, cell):
                shut = has(game.wall_below, cell) or row == rules.board.rows - 1
                out.sides[column, row, 1] = -1 if shut else 1


def _write_map(game: Row, rules: Row, seat: int, out: Row) -> None:
    _write_facts(game, rules, seat, out, (game.seen_right, game.seen_below))


def _write_local(game: Row, rules: Row, seat: int, out: Row) -> None:
    cells = game.lately_visited[seat]
    for other in range(rules.terms.players):
        if game.cell[other] < START:
            cells |= 1 << game.cell[other]
    shown = (game.seen_right, game.seen_below) if rules.walls_visible else sides_seen_from(cells)
    _write_facts(game, rules, seat, out, shown)


def _unused(rules: Array) -> int:
    return 2 * (MAX_CELLS - int(rules["board"]["cells"][0]))


MAP = Observation(
    "The public facts, with nothing derived. Its length depends on the board.",
    _FIELDS,
    _write_map,
    unused=_unused,
)
LOCAL = Observation(
    "The fields of `map`, but hidden walls show only around the cells that pawns stand on, or have "
    "passed since this seat last decided.",
    _FIELDS,
    _write_local,
    unused=_unused,
)
