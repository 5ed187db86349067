"""A position between two turns, as the numbers that the critic reads.

It is seen as a duel between the `waiter`, who has just moved, and the `mover`, who rolls next.
A game with no target stands for the moment before the next token is drawn.
"""

import math

import numpy as np

from mazemage.agents.labyrinth.charts import TURNS, spread_from, time_arrival
from mazemage.envs.core.compiler import Array, Row, compiled, layout
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import count_bits, has
from mazemage.envs.labyrinth.grid import ALL_EDGES, EDGES, MAX_WALLS, TOKENS
from mazemage.envs.labyrinth.paths import Passages, flood, one_step, passages
from mazemage.envs.labyrinth.sweeps import LANES

TRAITS = 88
_FARTHEST = 16
_GRAIN = np.float32(1 << 20)
_TINY = np.float32(1e-6)
SKETCH = layout(
    ("traits", np.float32, (TRAITS,)),
    ("count", np.int64),
    ("searcher", np.int64),  # the seat that searches: the others just race
    ("bag", np.float32, (LANES,)),  # each cell's chance to be the next target
    ("places", np.int64, (5,)),  # the two pawns, their homes and the target
)
_TARGET = 4
_CONTESTS = np.array([(0, 1), (2, 3), (0, 3), (2, 1), (0, 4), (4, 1), (2, 4), (4, 3)])
_WAYS = np.array([(0, 1), (0, 2), (1, 3), (0, 3), (1, 2), (0, 4), (1, 4), (2, 4), (3, 4)])


def _even_races() -> Array:
    most = TOKENS // 2 + 1
    chance = np.zeros((most, most))
    chance[0] = 1
    for own in range(1, most):
        for rivals in range(1, most):
            chance[own, rivals] = (chance[own - 1, rivals] + chance[own, rivals - 1]) / 2
    return chance


_EVEN_RACE = _even_races()


@compiled
def standing(game: Row, rules: Row, waiter: int, mover: int) -> tuple[float, float]:
    """Give the waiter's chance if a coin gave out the tokens, and how far one token moves it."""
    own = rules.tokens_to_win - game.tokens[waiter]
    rivals = rules.tokens_to_win - game.tokens[mover]
    if own == 0 or rivals == 0:
        return _EVEN_RACE[own, rivals], 0.0
    return _EVEN_RACE[own, rivals], _EVEN_RACE[own - 1, rivals] - _EVEN_RACE[own, rivals - 1]


@compiled
def _put(sketch: Row, trait: float) -> None:
    sketch.traits[sketch.count] = trait
    sketch.count += 1


@compiled
def _fixed(number: np.float32) -> np.int32:
    # Sums of whole numbers can be vectorised, and are the same on every processor.
    return np.int32(number * _GRAIN)


@compiled
def _steps_between(cell: int, target: int, ways: Passages) -> int:
    wet = 1 << cell
    for steps in range(_FARTHEST):
        more = wet | one_step(wet, ways)
        if has(wet, target):
            return steps
        if more == wet:
            break
        wet = more
    return _FARTHEST


@compiled
def _put_game(sketch: Row, chart: Row, game: Row, rules: Row, waiter: int, mover: int) -> None:
    unseen = EDGES - count_bits(chart.circuit.walls | chart.circuit.open)
    _put(sketch, (rules.walls - count_bits(chart.circuit.walls)) / max(unseen, 1))
    _put(sketch, unseen / EDGES)
    _put(sketch, 1 / math.sqrt(1 + MAX_WALLS - rules.walls))
    _put(sketch, 1.0 * rules.stop_early)
    _put(sketch, 1.0 * (waiter == sketch.searcher))
    _put(sketch, 1.0 * (game.target == NOTHING))
    _put(sketch, 1 / max(count_bits(game.in_bag), 8))
    _put(sketch, standing(game, rules, waiter, mover)[0])
    for seat in (waiter, mover):
        need = rules.tokens_to_win - game.tokens[seat]
        _put(sketch, 1 / need)
        _put(sketch, 1.0 * (need == 1))
        _put(sketch, 1.0 * has(game.in_bag, game.positions[seat]))


@compiled
def _put_place(sketch: Row, chart: Row, game: Row, cell: int) -> None:
    """Tell how well a cell lies for the tokens to come, and how much is known round it."""
    near = close = doubt = np.int32(0)
    for lane in range(LANES):
        nearness = chart.nearness[cell, lane]
        share = nearness * sketch.bag[lane]
        near = np.int32(near + _fixed(share))
        close = np.int32(close + _fixed(share * nearness * nearness))
        doubt = np.int32(doubt + _fixed(nearness * chart.doubt[lane]))
    _put(sketch, float(near / _GRAIN))
    _put(sketch, float(close / _GRAIN))
    _put(sketch, float(doubt / _GRAIN) / 10)
    _put(sketch, chart.doubt[cell])
    _put(sketch, math.sqrt(count_bits(flood(1 << cell, passages(chart.circuit.open)))) / 6)


@compiled
def _put_contest(sketch: Row, chart: Row, one: int, other: int) -> None:
    """Tell what share of the tokens to come lies nearer to one cell than to another."""
    total = np.int32(0)
    for lane in range(LANES):
        own, rivals = chart.nearness[one, lane] + _TINY, chart.nearness[other, lane] + _TINY
        total = np.int32(total + _fixed(sketch.bag[lane] * own / (own + rivals)))
    _put(sketch, float(total / _GRAIN))


@compiled
def _put_race(sketch: Row, chart: Row, game: Row, rules: Row, waiter: int, mover: int) -> None:
    sure, possible = passages(chart.circuit.open), passages(ALL_EDGES & ~chart.circuit.walls)
    for seat in (waiter, mover):
        time_arrival(chart, rules, seat, game.target)
        cell, home = game.positions[seat], rules.homes[seat]
        for turn in range(TURNS):
            _put(sketch, 1 - chart.late[seat, turn, cell])
        for turn in (1, 2, 3, TURNS - 1):
            _put(sketch, 1 - chart.late[seat, turn, home])
        for start in (cell, home):
            _put(sketch, _steps_between(start, game.target, sure) / _FARTHEST)
            _put(sketch, _steps_between(start, game.target, possible) / _FARTHEST)
    # Who gets there first: as the pawns stand, and if either were sent home.
    places = sketch.places
    for own, rivals in ((places[0], places[1]), (places[2], places[1]), (places[0], places[3])):
        first, late = 0.0, 1.0
        for turn in range(TURNS):
            first += (late - chart.late[waiter, turn, own]) * chart.late[mover, turn, rivals]
            late = chart.late[waiter, turn, own]
        _put(sketch, first + late * chart.late[mover, TURNS - 1, rivals] / 2)


@compiled
def describe(sketch: Row, chart: Row, game: Row, rules: Row, waiter: int, mover: int) -> None:
    """Fill in the traits of a game that nobody has won."""
    racing, places = game.target != NOTHING, sketch.places
    places[0], places[1] = game.positions[waiter], game.positions[mover]
    places[2], places[3] = rules.homes[waiter], rules.homes[mover]
    places[_TARGET] = game.target if racing else places[0]
    share = np.float32(1 / max(count_bits(game.in_bag), 1))
    for lane in range(LANES):
        sketch.bag[lane] = share if has(game.in_bag, lane) else np.float32(0)
    for trait in range(TRAITS):
        sketch.traits[trait] = 0
    sketch.count = 0
    _put_game(sketch, chart, game, rules, waiter, mover)
    for cell in places:
        spread_from(chart, cell)
        _put_place(sketch, chart, game, cell)
    for pair in range(len(_CONTESTS)):
        _put_contest(sketch, chart, places[_CONTESTS[pair, 0]], places[_CONTESTS[pair, 1]])
    for pair in range(len(_WAYS)):
        nearness = chart.nearness[places[_WAYS[pair, 0]], places[_WAYS[pair, 1]]]
        _put(sketch, math.sqrt(math.sqrt(nearness)))
    if racing:
        _put_race(sketch, chart, game, rules, waiter, mover)
