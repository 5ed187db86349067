"""The default observation: the map, and what each step would do for the pawn."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import Flat, Observation, values
from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled, row_viewer
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.simd import (
    Vector,
    as_float32,
    bit_values,
    minimum,
    overlaps,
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
    by_direction,
    flood,
    one_step,
    passages,
    path_lengths,
)
from mazemage.envs.labyrinth.grid import DIRECTIONS, MAX_PLAYERS, Grid, bit
from mazemage.envs.labyrinth.observations.raw import LANES, NUMBERS, NUMBERS_MEANING, write_numbers
from mazemage.envs.labyrinth.state import Public, Rules, grid_of

_SURE, _OPTIMISTIC, _CAUTIOUS = range(3)
_MEASURES = 3
_RISK_COST = 3
_HALF_AT = 6
# Looking a value up is quicker than dividing.
_SQUASHED = np.array([n / (n + _HALF_AT) for n in range(FAR)] + [1], np.float32)
_TO_OPPONENT = HERE + 2
_neighbours = shuffler(range(DIRECTIONS), 0)


class _Tail(Row):
    """The fields of `features` whose shapes are the same on every board."""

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


_tail_at = row_viewer(_Tail)


@compiled
def _without_loops(unknown: Passages, first: int, second: int) -> Passages:
    """Drop the edges within either set of cells: between joined cells, a wall is likely."""
    right = first & first >> 1 | second & second >> 1
    down = first & first >> unknown.size | second & second >> unknown.size
    return Passages(unknown.right & ~right, unknown.down & ~down, unknown.size)


@compiled
def _write_lengths(out: _Tail, measure: int, lengths: Vector, costs: Vector, left: int) -> None:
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
def _write_map(game: Public, grid: Grid, flat: Flat) -> None:
    # What the last vector holds beyond the edges is 0.
    for at in range(0, grid.edges, LANES):
        is_open = bit_values(game.known_open >> at, LANES)
        store(flat.values, at, is_open - bit_values(game.known_walls >> at, LANES))
    for at in range(grid.symbols):
        flat.values[grid.edges + at] = has(game.in_bag, grid.symbol_cell[at])


@compiled
def _write_place(grid: Grid, cell: int, out: Array) -> None:
    out[0], out[1] = grid.across[grid.row_of[cell]], grid.across[grid.column_of[cell]]


def _write(game: Public, rules: Rules, seat: int, flat: Flat) -> None:
    grid = grid_of(rules)
    _write_map(game, grid, flat)
    out = _tail_at(flat.values[grid.edges + grid.symbols :])
    for offset in range(rules.players):
        _write_place(grid, game.positions[seat_after(rules, seat, offset)], out.pawns[offset])
    _write_place(grid, rules.homes[seat], out.home)
    write_numbers(game, rules, seat, out.numbers)
    if game.target == NOTHING:
        return
    _write_place(grid, game.target, out.target)
    target, here = bit(grid, game.target), game.positions[seat]
    opponents = opponent_homes = empty = target & 0
    for offset in range(1, rules.players):
        opponent = seat_after(rules, seat, offset)
        opponents |= bit(grid, game.positions[opponent])
        opponent_homes |= bit(grid, rules.homes[opponent])
    wanted = around(grid, here, bit(grid, rules.homes[seat]), opponents, opponent_homes)

    unknown_edges = grid.all_edges & ~(game.known_open | game.known_walls)
    sure, unknown = passages(grid, game.known_open), passages(grid, unknown_edges)
    none = Passages(empty, empty, sure.size)
    optimistic = Passages(sure.right | unknown.right, sure.down | unknown.down, sure.size)
    joined = flood(bit(grid, here), sure)
    risky = _without_loops(unknown, joined, flood(target, sure))
    edges, left = by_direction(grid, grid.edge_toward[here, :], empty), game.steps_left
    is_open, is_unknown = overlaps(edges, game.known_open), overlaps(edges, unknown_edges)
    lengths = path_lengths(target, sure, none, (1, 1), wanted)
    _write_lengths(out, _SURE, lengths, where(is_open, 1, FAR), left)
    lengths = path_lengths(target, optimistic, none, (1, 1), wanted)
    _write_lengths(out, _OPTIMISTIC, lengths, where(is_open + is_unknown, 1, FAR), left)
    lengths = path_lengths(target, sure, risky, (1, _RISK_COST), wanted)
    costs = where(is_open, 1, where(is_unknown, _RISK_COST, FAR))
    _write_lengths(out, _CAUTIOUS, lengths, costs, left)

    cells = by_direction(grid, grid.neighbour[here, :], empty)
    store(out.step_wall, 0, as_float32(overlaps(edges, game.known_walls)))
    store(out.step_unknown, 0, as_float32(is_unknown))
    store(out.step_closes_loop, 0, as_float32(is_unknown & overlaps(cells, joined)))
    store(out.step_on_token, 0, as_float32(overlaps(cells, game.in_bag)))
    per_token = np.float32(1) / np.float32(max(count_bits(game.in_bag), 1))
    no_walls = passages(grid, grid.all_edges)
    for direction in range(DIRECTIONS):
        # Two steps lead back to the cell itself too.
        beside = one_step(cells[direction], no_walls)
        near = count_bits(game.in_bag & (beside | one_step(beside, no_walls)))
        out.step_near_tokens[direction] = near * per_token
    walls_left = np.float32(rules.wall_count - count_bits(game.known_walls))
    out.outlook[0] = walls_left / np.float32(max(count_bits(unknown_edges), 1))
    out.outlook[1] = count_bits(unknown_edges) * np.float32(1 / grid.edges)
    out.outlook[2] = count_bits(joined & grid.all_tokens) * np.float32(1 / grid.symbols)


def features(grid: Grid) -> Observation:
    """Declare `features` for one size of board."""

    class Map(Row):
        edges: Array = values(
            grid.edges,
            "1 known open, -1 a known wall: the edges beneath cells, then those to their right",
            low=-1,
        )
        in_bag: Array = values(grid.symbols, "the tokens not yet drawn, in cell order")

    class Features(_Tail, Map):
        """The fields of `Map`, then those of `_Tail`."""

    summary = (
        "The map, and hand-made features of each step. Paths to the target are measured three "
        "ways: *sure* (edges known to be open), *optimistic* (unknown edges taken as open) and "
        "*cautious* (an unknown edge costs 3, and is left out if it would close a loop through the "
        "pawn's or the target's known region). Fields named `step_` run up, right, down, left."
    )
    return Observation(summary, Features, _write, flat=True)
