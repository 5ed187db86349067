"""A position between two turns, as the numbers that the value network reads.

It is seen as a duel between the `last_mover` and the `next_mover`.
A game with no target stands for the moment before the next token is drawn.
"""

import math

import numpy as np

from mazemage.agents.labyrinth.search.distance_maps import (
    TURNS,
    DistanceMap,
    spread_from,
    time_arrival,
)
from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Ints, Row, array_of
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.labyrinth.analysis.paths import Passages, flood, one_step, passages
from mazemage.envs.labyrinth.analysis.value_iteration import LANES
from mazemage.envs.labyrinth.standard import ALL_EDGES, EDGES, MAX_WALLS, TOKENS
from mazemage.envs.labyrinth.state import Public, Rules, grid_of

FEATURE_COUNT = 88
_FARTHEST = 16
_RESOLUTION = np.float32(1 << 20)
_TINY = np.float32(1e-6)


class FeatureBuffer(Row):
    """The features written so far, and what writing them needs."""

    features: Array = array_of(np.float32, FEATURE_COUNT)
    count: int
    last_mover: int
    next_mover: int
    searcher: int  # the seat that searches: the others just race
    bag: Array = array_of(np.float32, LANES)  # each cell's probability of being the next target
    key_cells: Ints = array_of(np.int64, 5)  # the two pawns, their homes and the target


_TARGET = 4
# Pairs of indices into `key_cells`: 0 and 1 are the pawns, 2 and 3 their homes, 4 the target.
_CONTESTS = np.array([(0, 1), (2, 3), (0, 3), (2, 1), (0, 4), (4, 1), (2, 4), (4, 3)])
_RACES = np.array([(0, 1), (2, 1), (0, 3)])
_WAYS = np.array([(0, 1), (0, 2), (1, 3), (0, 3), (1, 2), (0, 4), (1, 4), (2, 4), (3, 4)])


def _coin_flip_win_probabilities() -> Array:
    most = TOKENS // 2 + 1
    table = np.zeros((most, most))
    table[0] = 1
    for own in range(1, most):
        for opponents in range(1, most):
            table[own, opponents] = (table[own - 1, opponents] + table[own, opponents - 1]) / 2
    return table


_BY_COINS = _coin_flip_win_probabilities()
"""By the tokens that each side still needs."""


@compiled
def baseline_and_token_value(
    game: Public, rules: Rules, last_mover: int, next_mover: int
) -> tuple[float, float]:
    """Give the last mover's win probability if coins decided the tokens, and one token's effect."""
    own = rules.tokens_to_win - game.tokens[last_mover]
    opponents = rules.tokens_to_win - game.tokens[next_mover]
    if own == 0 or opponents == 0:
        return _BY_COINS[own, opponents], 0.0
    return _BY_COINS[own, opponents], _BY_COINS[own - 1, opponents] - _BY_COINS[own, opponents - 1]


@compiled
def _put(buffer: FeatureBuffer, feature: float) -> None:
    buffer.features[buffer.count] = feature
    buffer.count += 1


@compiled
def _fixed(number: np.float32) -> np.int32:
    # Sums of whole numbers can be vectorised, and are the same on every processor.
    return np.int32(number * _RESOLUTION)


@compiled
def _steps_between(cell: int, target: int, ways: Passages) -> int:
    reached = 1 << cell
    for steps in range(_FARTHEST):
        more = reached | one_step(reached, ways)
        if has(reached, target):
            return steps
        if more == reached:
            break
        reached = more
    return _FARTHEST


@compiled
def _put_game(buffer: FeatureBuffer, distance_map: DistanceMap, game: Public, rules: Rules) -> None:
    last_mover, next_mover = buffer.last_mover, buffer.next_mover
    unseen = EDGES - count_bits(distance_map.circuit.walls | distance_map.circuit.open)
    _put(buffer, (rules.wall_count - count_bits(distance_map.circuit.walls)) / max(unseen, 1))
    _put(buffer, unseen / EDGES)
    _put(buffer, 1 / math.sqrt(1 + MAX_WALLS - rules.wall_count))
    _put(buffer, 1.0 * rules.stop_early)
    _put(buffer, 1.0 * (last_mover == buffer.searcher))
    _put(buffer, 1.0 * (game.target == NOTHING))
    _put(buffer, 1 / max(count_bits(game.in_bag), 8))
    _put(buffer, baseline_and_token_value(game, rules, last_mover, next_mover)[0])
    for seat in (last_mover, next_mover):
        need = rules.tokens_to_win - game.tokens[seat]
        _put(buffer, 1 / need)
        _put(buffer, 1.0 * (need == 1))
        _put(buffer, 1.0 * has(game.in_bag, game.positions[seat]))


@compiled
def _put_cell(buffer: FeatureBuffer, distance_map: DistanceMap, rules: Rules, cell: int) -> None:
    """Add how well a cell lies for the tokens to come, and how much is known round it."""
    near = close = uncertainty = np.int32(0)
    for lane in range(LANES):
        nearness = distance_map.nearness[cell, lane]
        share = nearness * buffer.bag[lane]
        near = np.int32(near + _fixed(share))
        close = np.int32(close + _fixed(share * nearness * nearness))
        uncertainty = np.int32(uncertainty + _fixed(nearness * distance_map.uncertainty[lane]))
    _put(buffer, float(near / _RESOLUTION))
    _put(buffer, float(close / _RESOLUTION))
    _put(buffer, float(uncertainty / _RESOLUTION) / 10)
    _put(buffer, distance_map.uncertainty[cell])
    joined = flood(1 << cell, passages(grid_of(rules), distance_map.circuit.open))
    _put(buffer, math.sqrt(count_bits(joined)) / 6)


@compiled
def _put_contest(buffer: FeatureBuffer, distance_map: DistanceMap, one: int, other: int) -> None:
    """Add what share of the tokens to come lies nearer to one cell than to another."""
    total = np.int32(0)
    for lane in range(LANES):
        own = distance_map.nearness[one, lane] + _TINY
        opponents = distance_map.nearness[other, lane] + _TINY
        total = np.int32(total + _fixed(buffer.bag[lane] * own / (own + opponents)))
    _put(buffer, float(total / _RESOLUTION))


@compiled
def _put_race(buffer: FeatureBuffer, distance_map: DistanceMap, game: Public, rules: Rules) -> None:
    last_mover, next_mover = buffer.last_mover, buffer.next_mover
    sure = passages(grid_of(rules), distance_map.circuit.open)
    possible = passages(grid_of(rules), ALL_EDGES & ~distance_map.circuit.walls)
    for seat in (last_mover, next_mover):
        time_arrival(distance_map, rules, seat, game.target)
        cell, home = game.positions[seat], rules.homes[seat]
        for turn in range(TURNS):
            _put(buffer, 1 - distance_map.not_arrived[seat, turn, cell])
        for turn in (1, 2, 3, TURNS - 1):
            _put(buffer, 1 - distance_map.not_arrived[seat, turn, home])
        for start in (cell, home):
            _put(buffer, _steps_between(start, game.target, sure) / _FARTHEST)
            _put(buffer, _steps_between(start, game.target, possible) / _FARTHEST)
    # Who gets there first: as the pawns stand, and if either were sent home.
    for pair in range(len(_RACES)):
        own, opponents = buffer.key_cells[_RACES[pair, 0]], buffer.key_cells[_RACES[pair, 1]]
        first, before = 0.0, 1.0
        for turn in range(TURNS):
            after = distance_map.not_arrived[last_mover, turn, own]
            first += (before - after) * distance_map.not_arrived[next_mover, turn, opponents]
            before = after
        neither = before * distance_map.not_arrived[next_mover, TURNS - 1, opponents]
        _put(buffer, first + neither / 2)


@compiled
def describe(buffer: FeatureBuffer, distance_map: DistanceMap, game: Public, rules: Rules) -> None:
    """Fill in the features of a game that nobody has won."""
    last_mover, next_mover = buffer.last_mover, buffer.next_mover
    racing, key_cells = game.target != NOTHING, buffer.key_cells
    key_cells[0], key_cells[1] = game.positions[last_mover], game.positions[next_mover]
    key_cells[2], key_cells[3] = rules.homes[last_mover], rules.homes[next_mover]
    key_cells[_TARGET] = game.target if racing else key_cells[0]
    share = np.float32(1 / max(count_bits(game.in_bag), 1))
    for lane in range(LANES):
        buffer.bag[lane] = share if has(game.in_bag, lane) else np.float32(0)
    for feature in range(FEATURE_COUNT):
        buffer.features[feature] = 0
    buffer.count = 0
    _put_game(buffer, distance_map, game, rules)
    for cell in key_cells:
        spread_from(distance_map, cell)
        _put_cell(buffer, distance_map, rules, cell)
    for pair in range(len(_CONTESTS)):
        _put_contest(
            buffer, distance_map, key_cells[_CONTESTS[pair, 0]], key_cells[_CONTESTS[pair, 1]]
        )
    for pair in range(len(_WAYS)):
        nearness = distance_map.nearness[key_cells[_WAYS[pair, 0]], key_cells[_WAYS[pair, 1]]]
        _put(buffer, math.sqrt(math.sqrt(nearness)))
    if racing:
        _put_race(buffer, distance_map, game, rules)
