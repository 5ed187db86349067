"""The default observation: the map, and what each step would do for the pawn."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import Observation, values
from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.engine.turns import seat_after
from mazemage.envs.labyrinth.analysis.paths import (
    FAR,
    Lengths,
    Passages,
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
_AROUND = (MANHATTAN <= 2) @ (1 << np.arange(CELLS))
_TOKEN_NUMBERS = SYMBOL_CELLS.astype(np.int64)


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
def _write_lengths(out: Features, measure: int, lengths: Lengths, game: Public, here: int) -> None:
    out.lengths[measure, 0] = _SQUASHED[lengths.here]
    for other in range(3):
        out.lengths[measure, 1 + other] = _SQUASHED[lengths.others[other]]
    ahead = min(max(lengths.others[1] - lengths.here + game.steps_left, -8), 8)
    out.ahead[measure] = ahead * np.float32(1 / 8)
    out.in_reach[measure] = lengths.here <= game.steps_left
    for direction in range(DIRECTIONS):
        edge = EDGE_TOWARD[here, direction] & 63
        sure, shut = has(game.known_open, edge), not has(ALL_EDGES & ~game.known_walls, edge)
        cost = 1 if sure or measure == _OPTIMISTIC else (FAR if measure == _SURE else _RISK_COST)
        by_here = lengths.toward[direction] + cost
        detour = min(max(by_here - lengths.here, 0), 4)
        worst = shut | (by_here >= FAR)
        merit = np.float32(-1) if worst else 1 - detour * np.float32(1 / 2)
        out.step_merit[measure, direction] = merit if lengths.here < FAR else 0


@compiled
def _write_map(game: Public, rules: Rules, seat: int, out: Features) -> None:
    known_open, known_walls, in_bag = game.known_open, game.known_walls, game.in_bag
    for edge in range(EDGES):
        out.edges[edge] = np.int32(known_open >> edge & 1) - np.int32(known_walls >> edge & 1)
    for token in range(TOKENS):
        out.in_bag[token] = np.int32(in_bag >> _TOKEN_NUMBERS[token] & 1)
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
    others = (1 << rules.homes[seat], opponents, opponent_homes)

    unknown_edges = ALL_EDGES & ~(game.known_open | game.known_walls)
    sure, unknown, none = passages(game.known_open), passages(unknown_edges), Passages(0, 0)
    optimistic = Passages(sure.right | unknown.right, sure.down | unknown.down)
    joined = flood(1 << here, sure)
    risky = _without_loops(unknown, joined, flood(1 << target, sure))
    _write_lengths(out, _SURE, path_lengths(target, sure, none, (1, 1), here, others), game, here)
    lengths = path_lengths(target, optimistic, none, (1, 1), here, others)
    _write_lengths(out, _OPTIMISTIC, lengths, game, here)
    lengths = path_lengths(target, sure, risky, (1, _RISK_COST), here, others)
    _write_lengths(out, _CAUTIOUS, lengths, game, here)

    per_token = np.float32(1) / np.float32(max(count_bits(game.in_bag), 1))
    for direction in range(DIRECTIONS):
        there, edge = NEIGHBOUR[here, direction], EDGE_TOWARD[here, direction]
        if there == OFF_BOARD:
            continue
        out.step_wall[direction] = has(game.known_walls, edge)
        out.step_unknown[direction] = has(unknown_edges, edge)
        out.step_closes_loop[direction] = has(unknown_edges, edge) & has(joined, there)
        out.step_on_token[direction] = has(game.in_bag, there)
        out.step_near_tokens[direction] = count_bits(game.in_bag & _AROUND[there]) * per_token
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
