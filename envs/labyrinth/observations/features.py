"""The default observation: the map, and what each step would do for the pawn."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import Observation, values
from mazemage.envs.engine.bits import count_bits
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.simd import (
    Vector,
    as_float32,
    bit_values,
    load,
    minimum,
    shuffler,
    store,
    where,
)
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.engine.turns import seat_after
from mazemage.envs.labyrinth.analysis.paths import (
    FAR,
    HERE,
    Passages,
    around,
    flood,
    passages,
    path_lengths,
)
from mazemage.envs.labyrinth.grid import (
    ALL_EDGES,
    ALL_TOKENS,
    CELLS,
    COLUMN_OF,
    DIRECTIONS,
    EDGE_TOWARD,
    EDGES,
    MANHATTAN,
    MAX_PLAYERS,
    NEIGHBOUR,
    OFF_BOARD,
    ROW_OF,
    SIDE,
    SYMBOL_CELLS,
    TOKENS,
)
from mazemage.envs.labyrinth.observations.raw import NUMBERS, NUMBERS_MEANING, write_numbers
from mazemage.envs.labyrinth.state import Public, Rules

_SURE, _OPTIMISTIC, _CAUTIOUS = range(3)
_MEASURES = 3
_RISK_COST = 3
_HALF_AT = 6
# Looking a value up is quicker than dividing.
_SQUASHED = np.array([n / (n + _HALF_AT) for n in range(FAR)] + [1], np.float32)
_ACROSS = np.linspace(-1, 1, SIDE, dtype=np.float32)
# By cell and direction, and 0 off the board: the edge's bit, and the cells within 2 of its far end.
_EDGE_BITS = (NEIGHBOUR != OFF_BOARD) << EDGE_TOWARD.astype(np.int64).clip(0)
_NEAR_STEP = (NEIGHBOUR != OFF_BOARD) * ((MANHATTAN <= 2) @ (1 << np.arange(CELLS)))[NEIGHBOUR]
_TO_OPPONENT = HERE + 2
_neighbours = shuffler(range(DIRECTIONS), 0)
_on_symbols = shuffler(SYMBOL_CELLS.tolist(), 0)


class Features(Row):
    """The fields of `features`."""

    edges: Array = values(
        EDGES,
        "1 known open, -1 a known wall: the 30 edges beneath cells, then the 30 to their right",
        low=-1,
    )
    in_bag: Array = values(TOKENS, "the tokens not yet drawn, in cell order")
    pawns: Array = values((MAX_PLAYERS, 2), "each pawn's row and column, this seat first", low=-1)
    home: Array = values(2, "this seat's home: row and column", low=-1)
    target: Array = values(2, "the target's row and column", low=-1)
    numbers: Array = values(NUMBERS, NUMBERS_MEANING)
    lengths: Array = values(
        (_MEASURES, 4),
        "path length n, as n / (n + 6), from the pawn, its home, the nearest opponent and the "
        "nearest opponent's home; 1 for no path",
    )
    ahead: Array = values(
        _MEASURES, "the lead on that opponent after this roll, in steps / 8", low=-1
    )
    in_reach: Array = values(_MEASURES, "whether the steps left cover the path")
    step_merit: Array = values(
        (_MEASURES, DIRECTIONS),
        "1 on a best path, 1/2 less for each step of detour, -1 if shut; 0 if there is no path",
        low=-1,
    )
    step_wall: Array = values(DIRECTIONS, "the edge is a known wall")
    step_unknown: Array = values(DIRECTIONS, "the edge is unknown")
    step_closes_loop: Array = values(
        DIRECTIONS, "unknown, and a sure path already joins its two cells"
    )
    step_on_token: Array = values(DIRECTIONS, "the cell's token is still in the bag")
    step_near_tokens: Array = values(
        DIRECTIONS, "the share of the bag within 2 steps, ignoring walls"
    )
    outlook: Array = values(
        3,
        "the probability that an unknown edge is a wall; the share of edges unknown; the share of "
        "symbols on a sure path from the pawn",
    )


@compiled
def _without_loops(unknown: Passages, first: int, second: int) -> Passages:
    """Drop the edges within either set of cells: between joined cells, a wall is likely."""
    right = first & first >> 1 | second & second >> 1
    down = first & first >> SIDE | second & second >> SIDE
    return Passages(unknown.right & ~right, unknown.down & ~down)


@compiled
def _write_lengths(out: Features, measure: int, lengths: Vector, costs: Vector, left: int) -> None:
    """Write one measure's fields. `costs` are those of the pawn's four steps."""
    for at in range(4):
        out.lengths[measure, at] = _SQUASHED[lengths[HERE + at] & FAR]
    own = lengths[HERE]
    out.ahead[measure] = min(max(lengths[_TO_OPPONENT] - own + left, -8), 8) * np.float32(1 / 8)
    out.in_reach[measure] = own <= left
    by_step = _neighbours(lengths) + costs
    detour = minimum(by_step - minimum(by_step, own), 4)
    halves = where(by_step < FAR, 2 - detour, -2) & (-1 if own < FAR else 0)
    store(out.step_merit, measure * DIRECTIONS, as_float32(halves) * 0.5)


@compiled
def _write_map(game: Public, rules: Rules, seat: int, out: Features) -> None:
    store(out.edges, 0, bit_values(game.known_open, EDGES) - bit_values(game.known_walls, EDGES))
    store(out.in_bag, 0, _on_symbols(bit_values(game.in_bag, CELLS)))
    for offset in range(rules.players):
        cell = game.positions[seat_after(rules, seat, offset)]
        out.pawns[offset, 0], out.pawns[offset, 1] = _ACROSS[ROW_OF[cell]], _ACROSS[COLUMN_OF[cell]]
    home = rules.homes[seat]
    out.home[0], out.home[1] = _ACROSS[ROW_OF[home]], _ACROSS[COLUMN_OF[home]]
    write_numbers(game, rules, seat, out.numbers)


def _write(game: Public, rules: Rules, seat: int, out: Features) -> None:
    _write_map(game, rules, seat, out)
    target, here = game.target, game.positions[seat]
    if target == NOTHING:
        return
    out.target[0], out.target[1] = _ACROSS[ROW_OF[target]], _ACROSS[COLUMN_OF[target]]
    opponents = opponent_homes = 0
    for offset in range(1, rules.players):
        opponent = seat_after(rules, seat, offset)
        opponents |= 1 << game.positions[opponent]
        opponent_homes |= 1 << rules.homes[opponent]
    wanted = around(here, 1 << rules.homes[seat], opponents, opponent_homes)

    unknown_edges = ALL_EDGES & ~(game.known_open | game.known_walls)
    sure, unknown, none = passages(game.known_open), passages(unknown_edges), Passages(0, 0)
    optimistic = Passages(sure.right | unknown.right, sure.down | unknown.down)
    joined = flood(1 << here, sure)
    risky = _without_loops(unknown, joined, flood(1 << target, sure))
    edges = load(_EDGE_BITS, here * DIRECTIONS, DIRECTIONS)
    is_open, is_unknown, left = edges & game.known_open, edges & unknown_edges, game.steps_left
    lengths = path_lengths(target, sure, none, (1, 1), wanted)
    _write_lengths(out, _SURE, lengths, where(is_open, 1, FAR), left)
    lengths = path_lengths(target, optimistic, none, (1, 1), wanted)
    _write_lengths(out, _OPTIMISTIC, lengths, where(is_open + is_unknown, 1, FAR), left)
    lengths = path_lengths(target, sure, risky, (1, _RISK_COST), wanted)
    costs = where(is_open, 1, where(is_unknown, _RISK_COST, FAR))
    _write_lengths(out, _CAUTIOUS, lengths, costs, left)

    cells = where(edges, _neighbours(wanted), 0)
    store(out.step_wall, 0, as_float32(edges & game.known_walls != 0))
    store(out.step_unknown, 0, as_float32(is_unknown != 0))
    store(out.step_closes_loop, 0, as_float32(where(is_unknown, cells & joined, 0) != 0))
    store(out.step_on_token, 0, as_float32(cells & game.in_bag != 0))
    per_token = np.float32(1) / np.float32(max(count_bits(game.in_bag), 1))
    for direction in range(DIRECTIONS):
        near = count_bits(game.in_bag & _NEAR_STEP[here, direction])
        out.step_near_tokens[direction] = near * per_token
    walls_left = np.float32(rules.wall_count - count_bits(game.known_walls))
    out.outlook[0] = walls_left / np.float32(max(count_bits(unknown_edges), 1))
    out.outlook[1] = count_bits(unknown_edges) * np.float32(1 / EDGES)
    out.outlook[2] = count_bits(joined & ALL_TOKENS) * np.float32(1 / TOKENS)


FEATURES = Observation(
    "The map, and hand-made features of each step. Paths to the target are measured three ways: "
    "*sure* (edges known to be open), *optimistic* (unknown edges taken as open) and *cautious* "
    "(an unknown edge costs 3, and is left out if it would close a loop through the pawn's or the "
    "target's known region). Fields named `step_` run up, right, down, left.",
    Features,
    _write,
)
