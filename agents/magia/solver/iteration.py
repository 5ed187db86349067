"""Value iteration over the tracks.

Values start high and only fall, so a position from which the game cannot be won simply keeps
the cost of giving up. Each sweep uses what it has just found (Gauss-Seidel).
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from threading import Event
from typing import NamedTuple

import numpy as np

from mazemage.agents.magia.solver.sign_results import WON, SignResult, SignResults, sign_results_of
from mazemage.agents.magia.solver.space import Space
from mazemage.agents.magia.solver.walks import SweepTask, Task, schedule_of
from mazemage.common.arrays import Array
from mazemage.common.threads import in_parallel
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.rows import Rows
from mazemage.envs.magia.constants import DIE

TOLERANCE = 1e-5
"""A layer is done when a whole sweep lowers no value by more than so many turns."""
_FACES = len(DIE)
_SWEEPS_A_VISIT = 4
_A_CACHE_LINE = 8
# Heroes spend most of a long game with all protections or nearly, so those holdings settle
# last. Between whole sweeps, the fullest 1/28 get 16 more, and the fullest 1/7 get 4.
_EXTRA_SHARES = (28,) * 16 + (7,) * 4
# Numba vectorises a loop only if its indices cannot be negative.
_unsigned = np.uint64


class Sizes(NamedTuple):
    """The sizes of a table, and the most that a position may cost."""

    cells: int
    width: int
    cap: int
    give_up: float


@compiled
def _offer(
    values: Array, rows: Array, into: np.uint64, result: SignResult, width: int, cap: int
) -> None:
    """Lower a row to what one result makes of it."""
    turns, gain = float(result.turns), result.gain
    first, stop = result.min_triangles, result.end_triangles
    source = result.next_state * width
    if result.next_state == WON:
        for lane in range(first, stop):
            rows[into + _unsigned(lane)] = turns
    elif stop - first == 1:
        at = into + _unsigned(first)
        rows[at] = min(rows[at], turns + values[source + min(first + gain, cap)])
    else:
        # Going over the whole row under a mask is quicker than a loop of an odd length.
        full, start = values[source + cap], _unsigned(source + gain)
        for lane in range(width):
            if (first <= lane) & (lane < stop):
                then = values[start + _unsigned(lane)] if lane + gain < cap else full
                rows[into + _unsigned(lane)] = min(rows[into + _unsigned(lane)], turns + then)


@compiled
def _roll(
    values: Array, rows: Array, into: np.uint64, sources: Array, width: np.uint64, most: float
) -> int:
    """Average over the die. Count the values that fell by more than the tolerance."""
    one, two, three = sources[0] * width, sources[1] * width, sources[2] * width
    four, five, six = sources[3] * width, sources[4] * width, sources[5] * width
    fallen = 0
    for lane in range(width):
        low = rows[one + lane] + rows[two + lane] + rows[three + lane]
        high = rows[four + lane] + rows[five + lane] + rows[six + lane]
        value = min((low + high) * (1 / _FACES), most)
        fallen += values[into + lane] - value > TOLERANCE
        values[into + lane] = value
    return fallen


@compiled
def _sweep_holding(
    values: Array,
    own: np.uint64,
    listed: Rows[SignResult],
    starts: Array,
    schedule: Rows[SweepTask],
    rows: Array,
    sizes: Sizes,
) -> int:
    lanes, fallen = _unsigned(sizes.width), 0
    for task in schedule:
        into = task.row * lanes
        if task.task == Task.ROLL:
            fallen += _roll(values, rows, own + into, task.sources, lanes, sizes.give_up)
        elif task.task == Task.PICK:
            one, other = task.sources[0] * lanes, task.sources[1] * lanes
            for lane in range(lanes):
                rows[into + lane] = min(rows[one + lane], rows[other + lane])
        else:
            for lane in range(lanes):
                rows[into + lane] = np.inf
            for at in range(starts[task.row], starts[task.row + _unsigned(1)]):
                _offer(values, rows, into, listed[at], sizes.width, sizes.cap)
    return fallen


@kernel
def _sweep(
    values: Array,
    first: int,
    results: SignResults,
    schedules: tuple[Array, Array],
    rows: Array,
    sizes: Sizes,
    count: int,
) -> int:
    """Sweep the first `count` holdings of the layer that begins at holding `first`."""
    size, fallen = sizes.cells * sizes.width, 0
    for holding in range(count):
        own, starts = _unsigned((first + holding) * size), results.starts[holding * sizes.cells :]
        schedule = schedules[int(results.ready[holding])]
        # Read in order, memory comes several times faster than in the order of the sweep.
        rows[0] = values[own : own + _unsigned(size) : _A_CACHE_LINE].sum()
        for _ in range(_SWEEPS_A_VISIT):
            lately = _sweep_holding(values, own, results.all, starts, schedule, rows, sizes)
            fallen += lately
            if not lately:
                break
    return fallen


def _rank(layer: tuple[int, int]) -> int:
    """Play leads only to layers of a lower rank."""
    powers, portrait = layer
    return portrait - powers.bit_count()


def solve_tracks(space: Space, give_up: float, advance: Callable[[int], object]) -> Array:
    """Give the least expected turns from each position. `advance` counts the layers done."""
    table = np.full((*space.shape[:2], space.width), give_up)
    values, size = table.reshape(-1), len(space.protections)
    sizes = Sizes(space.cells, space.width, space.cap, give_up)
    options = space.solitaire.options
    lacking = schedule_of(options.routes, stop_at_apex=False)
    ready = schedule_of(options.routes, stop_at_apex=options.apex == "stop")
    scratch = (int(max(lacking["row"].max(), ready["row"].max())) + 1) * space.width
    abandoned = Event()

    def settle(layer: tuple[int, int]) -> None:
        first, results = space.layers.index(layer) * size, sign_results_of(space, *layer)
        sweep = partial(_sweep, values, first, results, (lacking, ready), np.empty(scratch), sizes)
        while sweep(size) and not abandoned.is_set():
            for share in _EXTRA_SHARES:
                sweep(size // share)
        advance(1)

    def settle_all(layers: Iterator[tuple[int, int]], *_: int) -> None:
        try:
            for layer in layers:
                settle(layer)
        except BaseException:
            abandoned.set()  # Ctrl-C reaches one thread only
            raise

    for _, group in groupby(sorted(space.layers, key=_rank), _rank):
        layers = list(group)
        in_parallel(partial(settle_all, iter(layers)), len(layers), 1)
    return table
