"""Observations with nothing derived: `map`, `map_centred`, `local` and `revealed`."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import CellLayout, Flat, Observation, values
from mazemage.envs.engine.bits import has, unpacked
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.simd import bit_values, store
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.engine.turns import seat_after
from mazemage.envs.labyrinth.analysis.paths import cells_with_way, passages
from mazemage.envs.labyrinth.grid import DIRECTIONS, LONGEST_ROLL, MAX_PLAYERS, OFF_BOARD, Grid, bit
from mazemage.envs.labyrinth.state import Public, Rules, grid_of

LANES = 16
"""Bit sets are written so many values at a time."""
_MOST_TOKENS_SHOWN = 12
NUMBERS = 16
NUMBERS_MEANING = (
    "steps left (4, one-hot); the roll / 4; whether this seat is to move; each seat's tokens as a "
    "share of those needed (4, this seat first); tokens needed / 12, up to 1; walls / the most "
    "walls; opponents / 3; `stop_early`; the share of `max_turns` used; whether `stop` would move "
    "the pawn back"
)


@compiled
def write_numbers(game: Public, rules: Rules, seat: int, out: Array) -> None:
    """Write the facts that have no place on the board, as NUMBERS_MEANING lists them."""
    if game.steps_left:
        out[game.steps_left - 1] = 1
    after_tokens = LONGEST_ROLL + 2 + MAX_PLAYERS
    out[LONGEST_ROLL] = game.roll * (1 / LONGEST_ROLL)
    out[LONGEST_ROLL + 1] = game.player == seat
    per_token = np.float32(1) / np.float32(rules.tokens_to_win)
    for offset in range(rules.players):
        share = game.tokens[seat_after(rules, seat, offset)] * per_token
        out[LONGEST_ROLL + 2 + offset] = min(share, 1)
    out[after_tokens] = min(rules.tokens_to_win, _MOST_TOKENS_SHOWN) * (1 / _MOST_TOKENS_SHOWN)
    out[after_tokens + 1] = rules.wall_count * (1 / grid_of(rules).most_walls)
    out[after_tokens + 2] = (rules.players - 1) * (1 / (MAX_PLAYERS - 1))
    out[after_tokens + 3] = rules.stop_early
    out[after_tokens + 4] = np.float32(game.turn) / np.float32(rules.max_turns)
    out[after_tokens + 5] = game.steps_left > 0 and game.last_free != game.positions[game.player]


class Planes(Row):
    """The fields of `map` and `map_centred`. Each shape counts planes."""

    walls: Array = values(DIRECTIONS, "a known wall or the rim: up, right, down, left")
    open: Array = values(DIRECTIONS, "an edge known to be open: up, right, down, left")
    pawns: Array = values(MAX_PLAYERS, "each seat's pawn, this seat first")
    homes: Array = values(2, "this seat's home; the opponents' homes")
    target: Array = values((), "the target")
    in_bag: Array = values((), "the tokens not yet drawn")
    board: Array = values((), "1 on every cell of the board")
    numbers: Array = values(NUMBERS, NUMBERS_MEANING)


_WALLS, _OPEN, _PAWNS, _HOMES, _TARGET, _IN_BAG, _BOARD, _NUMBERS = (
    offset // 4 for _, offset, *_ in (Planes.dtype.fields or {}).values()
)


@compiled
def _draw(grid: Grid, cells: int, out: Flat, start: int, width: int) -> None:
    """Write a set of cells on a plane. Zeros spill over, so write the planes in order."""
    in_row = bit(grid, grid.size) - 1
    for row in range(grid.size):
        store(out.values, start + row * width, bit_values(cells & in_row, LANES))
        cells >>= grid.size & 63


@compiled
def _mark(grid: Grid, cell: int, out: Flat, start: int, width: int) -> None:
    out.values[start + grid.row_of[cell] * width + grid.column_of[cell]] = 1


@compiled
def _write_planes(
    game: Public, rules: Rules, seat: int, out: Flat, width: int, corner: int
) -> None:
    """Draw the board on planes of some width, with its first cell at the index `corner`."""
    grid, area = grid_of(rules), width * width
    not_walls = passages(grid, grid.all_edges & ~game.known_walls)
    known_open = passages(grid, game.known_open)
    for direction in range(DIRECTIONS):
        walls = grid.all_cells & ~cells_with_way(not_walls, direction)
        _draw(grid, walls, out, (_WALLS + direction) * area + corner, width)
    for direction in range(DIRECTIONS):
        start = (_OPEN + direction) * area + corner
        _draw(grid, cells_with_way(known_open, direction), out, start, width)
    for offset in range(rules.players):
        other = seat_after(rules, seat, offset)
        _mark(grid, game.positions[other], out, (_PAWNS + offset) * area + corner, width)
        _mark(grid, rules.homes[other], out, (_HOMES + min(offset, 1)) * area + corner, width)
    if game.target != NOTHING:
        _mark(grid, game.target, out, _TARGET * area + corner, width)
    _draw(grid, game.in_bag, out, _IN_BAG * area + corner, width)
    _draw(grid, grid.all_cells, out, _BOARD * area + corner, width)
    numbers = out.values[_NUMBERS * area :]
    write_numbers(game, rules, seat, numbers)
    # Backwards, since the first plane holds all the numbers until it is filled.
    for number in range(NUMBERS - 1, -1, -1):
        numbers[number * area : (number + 1) * area].fill(numbers[number])


def _write_map(game: Public, rules: Rules, seat: int, out: Flat) -> None:
    _write_planes(game, rules, seat, out, grid_of(rules).size, 0)


def _write_map_centred(game: Public, rules: Rules, seat: int, out: Flat) -> None:
    grid, here = grid_of(rules), game.positions[seat]
    width = 2 * grid.size - 1
    down, right = grid.size - 1 - grid.row_of[here], grid.size - 1 - grid.column_of[here]
    _write_planes(game, rules, seat, out, width, down * width + right)


class Revealed(Planes):
    """The fields of `revealed`."""

    all_walls: Array = values(
        DIRECTIONS, "any wall, found or not, or the rim: up, right, down, left"
    )


def _reveal(edges: Array, hidden: Array, rules: Rules) -> dict[str, Array]:
    return {"all_walls": unpacked(hidden["walls"])[:, edges] | (edges == OFF_BOARD)}


def _local_row(cells: int) -> type[Row]:
    class Local(Row):
        news: Array = values(
            (cells, DIRECTIONS),
            "each cell's four edges: 1 if crossed and -1 if bumped, by this seat's latest "
            "decision or by anyone since",
            low=-1,
        )
        pawn: Array = values(cells, "this seat's pawn")
        home: Array = values(cells, "this seat's home")
        opponents: Array = values(cells, "the opponents' pawns: 1, 1/2 and 1/3 in turn order")
        target: Array = values(cells, "the target")
        to_target: Array = values(
            2, "rows down and columns right to the target / (size - 1)", low=-1
        )
        numbers: Array = values(NUMBERS, NUMBERS_MEANING)

    return Local


def _write_local(game: Public, rules: Rules, seat: int, flat: Flat) -> None:
    grid, out, since = grid_of(rules), flat.values, max(game.decided_at[seat], 1)
    cells, here = grid.cells, game.positions[seat]
    for cell in range(cells):
        for direction in range(DIRECTIONS):
            edge = grid.edge_toward[cell, direction]
            if edge != OFF_BOARD and game.seen_at[edge] >= since:
                out[cell * DIRECTIONS + direction] = -1 if has(game.known_walls, edge) else 1
    pawn, home, opponents, target, to_target = 4 * cells, 5 * cells, 6 * cells, 7 * cells, 8 * cells
    out[pawn + here] = out[home + rules.homes[seat]] = 1
    for offset in range(1, rules.players):
        out[opponents + game.positions[seat_after(rules, seat, offset)]] = 1 / offset
    if game.target != NOTHING:
        out[target + game.target] = 1
        out[to_target] = (grid.row_of[game.target] - grid.row_of[here]) / (grid.size - 1)
        out[to_target + 1] = (grid.column_of[game.target] - grid.column_of[here]) / (grid.size - 1)
    write_numbers(game, rules, seat, out[to_target + 2 :])


def _planes_layout(at: Mapping[str, Array]) -> CellLayout:
    pawns, homes = at["pawns"], at["homes"]
    marks = [pawns[0], pawns[1], homes[0]]
    others = [homes[1], at["target"], at["in_bag"], *pawns[2:], at["board"]]
    sides = np.stack([at[name] for name in ("walls", "open", "all_walls") if name in at])
    planes, numbers = np.stack(marks + others), at["numbers"][:, 0, 0]
    return CellLayout(planes, len(marks), sides, numbers, DIRECTIONS, goals=(4, 2))  # target, home


def _local_layout(size: int, at: Mapping[str, Array]) -> CellLayout:
    marks = [at["pawn"], at["opponents"], at["home"]]
    planes = np.stack([*marks, at["target"]]).reshape(-1, size, size)
    sides = at["news"].T.reshape(1, DIRECTIONS, size, size)
    numbers = np.concatenate([at["to_target"], at["numbers"]])
    return CellLayout(planes, len(marks), sides, numbers, DIRECTIONS, goals=(3, 2))  # target, home


def raw_observations(grid: Grid) -> dict[str, Observation]:
    """Declare these observations for one size of board."""
    size = grid.size
    planes = partial(Observation, flat=True, planes=(size, size), layout=_planes_layout)
    return {
        "map": planes(
            "The public facts as planes over the board. Each of the `numbers` fills a plane.",
            Planes,
            _write_map,
        ),
        "map_centred": planes(
            "The planes of `map`, shifted so that this seat's pawn is in the middle.",
            Planes,
            _write_map_centred,
            planes=(2 * size - 1, 2 * size - 1),
        ),
        "local": Observation(
            "Where things are, and what happened since this seat last decided. "
            "No wall is remembered.",
            _local_row(grid.cells),
            _write_local,
            flat=True,
            layout=partial(_local_layout, size),
        ),
        "revealed": planes(
            "Unfair: the planes of `map`, then the hidden walls.",
            Revealed,
            _write_map,
            reveal=partial(_reveal, np.array(grid.edge_toward[: grid.cells].T)),
        ),
    }
