"""Observations with nothing derived: `map`, `map_centred`, `local` and `revealed`."""

from collections.abc import Mapping

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import CellLayout, Observation, values
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.engine.turns import seat_after
from mazemage.envs.labyrinth.grid import (
    CELLS,
    COLUMN_OF,
    DIRECTIONS,
    EDGE_TOWARD,
    LONGEST_ROLL,
    MAX_PLAYERS,
    MAX_WALLS,
    OFF_BOARD,
    ROW_OF,
    SIDE,
)
from mazemage.envs.labyrinth.state import Public, Rules

_MOST_TOKENS_SHOWN = 12
_CENTRED_SIDE = 2 * SIDE - 1
NUMBERS = 16
NUMBERS_MEANING = (
    "steps left (4, one-hot); the roll / 4; whether this seat is to move; each seat's tokens as a "
    "share of those needed (4, this seat first); tokens needed / 12, up to 1; walls / 25; "
    "opponents / 3; `stop_early`; the share of `max_turns` used; whether `stop` would move the "
    "pawn back"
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
    out[after_tokens + 1] = rules.wall_count * (1 / MAX_WALLS)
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


@compiled
def _write_planes(
    game: Public, rules: Rules, seat: int, out: Planes, down: int, right: int
) -> None:
    """Draw the board so many rows down and columns to the right."""
    for cell in range(CELLS):
        row, column = ROW_OF[cell] + down, COLUMN_OF[cell] + right
        for direction in range(DIRECTIONS):
            edge = EDGE_TOWARD[cell, direction]
            out.walls[direction, row, column] = edge == OFF_BOARD or has(game.known_walls, edge)
            out.open[direction, row, column] = edge != OFF_BOARD and has(game.known_open, edge)
        out.target[row, column] = cell == game.target
        out.in_bag[row, column] = has(game.in_bag, cell)
        out.board[row, column] = 1
    for offset in range(rules.players):
        other = seat_after(rules, seat, offset)
        cell, home = game.positions[other], rules.homes[other]
        out.pawns[offset, ROW_OF[cell] + down, COLUMN_OF[cell] + right] = 1
        out.homes[min(offset, 1), ROW_OF[home] + down, COLUMN_OF[home] + right] = 1
    write_numbers(game, rules, seat, out.numbers[:, 0, 0])
    for number in range(NUMBERS):
        value = out.numbers[number, 0, 0]
        for row in range(out.board.shape[0]):
            for column in range(out.board.shape[1]):
                out.numbers[number, row, column] = value


def _write_map(game: Public, rules: Rules, seat: int, out: Planes) -> None:
    _write_planes(game, rules, seat, out, 0, 0)


def _write_map_centred(game: Public, rules: Rules, seat: int, out: Planes) -> None:
    here = game.positions[seat]
    _write_planes(game, rules, seat, out, SIDE - 1 - ROW_OF[here], SIDE - 1 - COLUMN_OF[here])


class Revealed(Planes):
    """The fields of `revealed`."""

    all_walls: Array = values(
        DIRECTIONS, "any wall, found or not, or the rim: up, right, down, left"
    )


_EDGE_PLANES = np.asarray(EDGE_TOWARD, np.int64).T.reshape(DIRECTIONS, SIDE, SIDE)


def _reveal(hidden: Array, rules: Rules) -> dict[str, Array]:
    walls = hidden["walls"][:, None, None, None] >> _EDGE_PLANES.clip(min=0) & 1
    return {"all_walls": walls | (_EDGE_PLANES == OFF_BOARD)}


class Local(Row):
    """The fields of `local`."""

    news: Array = values(
        (CELLS, DIRECTIONS),
        "each cell's four edges: 1 if crossed and -1 if bumped, by this seat's latest "
        "decision or by anyone since",
        low=-1,
    )
    pawn: Array = values(CELLS, "this seat's pawn")
    home: Array = values(CELLS, "this seat's home")
    opponents: Array = values(CELLS, "the opponents' pawns: 1, 1/2 and 1/3 in turn order")
    target: Array = values(CELLS, "the target")
    to_target: Array = values(2, "rows down and columns right to the target / 5", low=-1)
    numbers: Array = values(NUMBERS, NUMBERS_MEANING)


def _write_local(game: Public, rules: Rules, seat: int, out: Local) -> None:
    since = max(game.decided_at[seat], 1)
    for cell in range(CELLS):
        for direction in range(DIRECTIONS):
            edge = EDGE_TOWARD[cell, direction]
            if edge != OFF_BOARD and game.seen_at[edge] >= since:
                out.news[cell, direction] = -1 if has(game.known_walls, edge) else 1
    here = game.positions[seat]
    out.pawn[here] = out.home[rules.homes[seat]] = 1
    for offset in range(1, rules.players):
        out.opponents[game.positions[seat_after(rules, seat, offset)]] = 1 / offset
    if game.target != NOTHING:
        out.target[game.target] = 1
        out.to_target[0] = (ROW_OF[game.target] - ROW_OF[here]) / (SIDE - 1)
        out.to_target[1] = (COLUMN_OF[game.target] - COLUMN_OF[here]) / (SIDE - 1)
    write_numbers(game, rules, seat, out.numbers)


def _planes_layout(at: Mapping[str, Array]) -> CellLayout:
    pawns, homes = at["pawns"], at["homes"]
    marks = [pawns[0], pawns[1], homes[0]]
    others = [homes[1], at["target"], at["in_bag"], *pawns[2:], at["board"]]
    sides = np.stack([at[name] for name in ("walls", "open", "all_walls") if name in at])
    return CellLayout(
        np.stack(marks + others), len(marks), sides, at["numbers"][:, 0, 0], DIRECTIONS
    )


def _local_layout(at: Mapping[str, Array]) -> CellLayout:
    marks = [at["pawn"], at["opponents"], at["home"]]
    planes = np.stack([*marks, at["target"]]).reshape(-1, SIDE, SIDE)
    sides = at["news"].T.reshape(1, DIRECTIONS, SIDE, SIDE)
    numbers = np.concatenate([at["to_target"], at["numbers"]])
    return CellLayout(planes, len(marks), sides, numbers, DIRECTIONS)


MAP = Observation(
    "The public facts as planes over the board. Each of the `numbers` fills a plane.",
    Planes,
    _write_map,
    planes=(SIDE, SIDE),
    layout=_planes_layout,
)
MAP_CENTRED = Observation(
    "The planes of `map`, shifted so that this seat's pawn is in the middle.",
    Planes,
    _write_map_centred,
    planes=(_CENTRED_SIDE, _CENTRED_SIDE),
    layout=_planes_layout,
)
LOCAL = Observation(
    "Where things are, and what happened since this seat last decided. No wall is remembered.",
    Local,
    _write_local,
    layout=_local_layout,
)
REVEALED = Observation(
    "Unfair: the planes of `map`, then the hidden walls.",
    Revealed,
    _write_map,
    planes=(SIDE, SIDE),
    layout=_planes_layout,
    reveal=_reveal,
)
