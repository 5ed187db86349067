"""Observations with nothing derived: `map`, `local` and `revealed`."""

from collections.abc import Mapping

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import NO_VALUE, CellLayout, Observation, values
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import MAX_SEATS
from mazemage.envs.engine.turns import seat_after
from mazemage.envs.magia.constants import (
    HEROES,
    LONGEST_ROLL,
    MAX_CELLS,
    MAX_SIDE,
    POWER_COUNT,
    SPIRIT_COUNT,
    START,
    Action,
    Decision,
)
from mazemage.envs.magia.opening import sides_seen_from
from mazemage.envs.magia.state import Public, Rules

_DECISIONS = len(Decision) - 1
_HEROES = len(HEROES)
_MOST_COUNTED = 1023
# Looking a value up is quicker than dividing.
_SQUASHED = np.array([n / (n + 8) for n in range(_MOST_COUNTED + 1)], np.float32)


class Situation(Row):
    """The fields that all of Magia's observations begin with."""

    decision: Array = values(
        _DECISIONS,
        "the choice due from this seat, one-hot: labyrinth step, arrow, protection to take, skull, "
        "trip to the Black Square, tunnel, tunnel out of the Black Square, line",
    )
    steps_left: Array = values(LONGEST_ROLL, "steps left of the roll, one-hot")
    options: Array = values(
        8,
        "protections required / 8; powers required / 4; `arrows: pass`; `apex: stop`; `end: all`; "
        "`walls: visible`; opponents / 5; the share of `max_turns` used",
    )


@compiled
def squashed(count: int) -> float:
    """Bring a count into [0, 1), as n / (n + 8)."""
    value: float = _SQUASHED[min(count, _MOST_COUNTED)]
    return value


@compiled
def write_situation(game: Public, rules: Rules, seat: int, out: Situation) -> None:
    """Write the fields of `Situation`."""
    if game.decision and game.player == seat:
        out.decision[game.decision - 1] = 1
    if game.steps_left:
        out.steps_left[game.steps_left - 1] = 1
    options = (
        np.float32(rules.protections_required / SPIRIT_COUNT),
        np.float32(rules.powers_required / POWER_COUNT),
        np.float32(rules.turn_on_any_step),
        np.float32(rules.stop_at_apex),
        np.float32(rules.places > 1),
        np.float32(rules.walls_visible),
        np.float32((rules.players - 1) * (1 / (MAX_SEATS - 1))),
        np.float32(game.turn) / np.float32(rules.max_turns),
    )
    for at in range(len(options)):
        out.options[at] = options[at]


class Facts(Situation):
    """The fields of `map` and `local`."""

    heroes: Array = values((MAX_SEATS, _HEROES), "the hero, one-hot")
    protections: Array = values((MAX_SEATS, SPIRIT_COUNT), "the protections held")
    powers: Array = values((MAX_SEATS, POWER_COUNT), "the powers held")
    triangles: Array = values(MAX_SEATS, "triangles, as n / (n + 8)")
    portrait: Array = values(MAX_SEATS, "whether the portrait is unspent")
    skip: Array = values(MAX_SEATS, "turns to skip, as n / (n + 8)")
    heading: Array = values(MAX_SEATS, "-1 up or 1 down in the labyrinth", low=-1)
    turned_back: Array = values(MAX_SEATS, "whether it met a dead end in this column")
    place: Array = values(MAX_SEATS, "1 / place, once a Mage")
    position: Array = values(MAX_SEATS, "the cell's number as a share of all cells")
    sides: Array = values(
        (MAX_SIDE, MAX_SIDE, 2),
        "by column and row, each labyrinth cell's right side and floor: 1 open, -1 shut, 0 unseen",
        low=-1,
    )
    cells: Array = values(
        (MAX_CELLS, 2),
        "for each cell, this seat's pawn, and the share of the opponents there: 64 labyrinth cells "
        "by column, the start, then the tracks, `main` first. It ends with the board",
    )


class _AllSides(Row):
    all_sides: Array = values(
        (MAX_SIDE, MAX_SIDE, 2), "as `sides`, but of every labyrinth cell, seen or not", low=-1
    )


class Revealed(Facts, _AllSides):
    """The fields of `revealed`. Those of `map` come last, since their length varies."""


@compiled
def _write_pawn(game: Public, rules: Rules, seat: int, offset: int, out: Facts) -> None:
    out.heroes[offset, rules.heroes[seat]] = 1
    for spirit in range(SPIRIT_COUNT):
        out.protections[offset, spirit] = has(game.protections[seat], spirit)
    for power in range(POWER_COUNT):
        out.powers[offset, power] = has(game.powers[seat], power)
    out.triangles[offset] = squashed(game.triangles[seat])
    out.portrait[offset] = game.portrait[seat]
    out.skip[offset] = squashed(game.skip[seat])
    out.heading[offset] = game.heading[seat]
    out.turned_back[offset] = game.turned_back[seat]
    out.place[offset] = 1 / game.place[seat] if game.place[seat] else 0
    out.position[offset] = game.cell[seat] / rules.board.cells
    if offset:
        opponents = out.cells[game.cell[seat], 1] + 1 / (rules.players - 1)
        out.cells[game.cell[seat], 1] = min(opponents, 1)
    else:
        out.cells[game.cell[seat], 0] = 1


@compiled
def _write_facts(game: Public, rules: Rules, seat: int, out: Facts, shown: tuple[int, int]) -> None:
    write_situation(game, rules, seat, out)
    for offset in range(rules.players):
        _write_pawn(game, rules, seat_after(rules, seat, offset), offset, out)
    right, below = shown
    for column in range(rules.board.columns):
        for row in range(rules.board.rows):
            cell = column * MAX_SIDE + row
            if has(right, cell):
                out.sides[column, row, 0] = 1 if has(game.open_right, cell) else -1
            if has(below, cell):
                shut = has(game.wall_below, cell) or row == rules.board.rows - 1
                out.sides[column, row, 1] = -1 if shut else 1


def _write_map(game: Public, rules: Rules, seat: int, out: Facts) -> None:
    _write_facts(game, rules, seat, out, (game.seen_right, game.seen_below))


def _write_local(game: Public, rules: Rules, seat: int, out: Facts) -> None:
    cells = game.lately_visited[seat]
    for other in range(rules.players):
        if game.cell[other] < START:
            cells |= 1 << game.cell[other]
    shown = (game.seen_right, game.seen_below) if rules.walls_visible else sides_seen_from(cells)
    _write_facts(game, rules, seat, out, shown)


def _reveal(hidden: Array, rules: Rules) -> dict[str, Array]:
    columns, rows = rules.board.columns, rules.board.rows
    cells = np.arange(columns)[:, None] * MAX_SIDE + np.arange(rows)
    sides = np.zeros((len(hidden), MAX_SIDE, MAX_SIDE, 2), np.float32)
    sides[:, :columns, :rows, 0] = 2 * (hidden["open_right"][:, None, None] >> cells & 1) - 1
    sides[:, :columns, :rows, 1] = 1 - 2 * (hidden["wall_below"][:, None, None] >> cells & 1)
    sides[:, :columns, rows - 1, 1] = -1
    return {"all_sides": sides}


def _unused(rules: Rules) -> int:
    return 2 * (MAX_CELLS - rules.board.cells)


def _four_sides(sides: Array) -> Array:
    right, floor = sides.T
    above = np.pad(floor[:-1], ((1, 0), (0, 0)), constant_values=NO_VALUE)
    left = np.pad(right[:, :-1], ((0, 0), (1, 0)), constant_values=NO_VALUE)
    return np.stack([above, right, floor, left])


def _layout(at: Mapping[str, Array]) -> CellLayout:
    """Lay out the opening labyrinth. The tracks are no grid, so their cells count as numbers."""
    planes = at["cells"][:START].reshape(MAX_SIDE, MAX_SIDE, -1).T
    before_sides = np.arange(at["decision"].min(), at["sides"].min())
    numbers = np.concatenate([before_sides, at["cells"][START:].ravel()])
    sides = np.stack([_four_sides(at[name]) for name in ("sides", "all_sides") if name in at])
    return CellLayout(planes, 1, sides, numbers, moves=Action.STRAIGHT.value)


MAP = Observation(
    "The public facts. Fields of 6 run over the seats, this one first.",
    Facts,
    _write_map,
    unused=_unused,
    layout=_layout,
)
LOCAL = Observation(
    "The fields of `map`, but hidden walls show only around the cells that pawns stand on, or have "
    "passed since this seat last decided.",
    Facts,
    _write_local,
    unused=_unused,
    layout=_layout,
)
REVEALED = Observation(
    "Unfair: the hidden walls, then the fields of `map`.",
    Revealed,
    _write_map,
    unused=_unused,
    layout=_layout,
    reveal=_reveal,
)
