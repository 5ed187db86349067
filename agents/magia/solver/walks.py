"""Where each roll may end, and the order in which a sweep takes the cells."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.graphs import closure
from mazemage.envs.engine.rows import Ints, Row, UInt64, array_of
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.magia.constants import DIE, FIRST_TRACK_CELL
from mazemage.envs.magia.routes import Routes

Ends = dict[int, list[frozenset[int]]]
"""For each cell and roll, the cells whose sign the hero may have act. Tracks count from 0."""


class Task(IntEnum):
    """What one line of a schedule computes. Each fills a row, with a value by triangle count."""

    LAND = 0
    """The turns to go when a cell's sign is about to act."""
    PICK = 1
    """The lesser of two such rows, where the hero has the choice."""
    ROLL = 2
    """The turns to go from a cell before the roll: the mean of one row for each face."""


class SweepTask(Row):
    """One task of a sweep, with the row that it fills and the rows that it reads."""

    task: int
    row: UInt64
    sources: Ints = array_of(np.uint64, len(DIE))


def _ends_of_rolls(routes: Routes, *, stop_at_apex: bool) -> Ends:
    return {
        start - FIRST_TRACK_CELL: [
            frozenset(cell - FIRST_TRACK_CELL for cell in closure(landings, routes.by_line))
            for landings in routes.landings_from(start, stop_at_apex=stop_at_apex)
        ]
        for start in routes.track_cells
    }


def _against_the_path(ends: Ends) -> Iterator[int]:
    """Give each cell after those that it leads to, as far as the loops allow."""
    met: set[int] = set()
    path = [(NOTHING, iter(ends))]
    while path:
        onward = next((cell for cell in path[-1][1] if cell not in met), None)
        if onward is not None:
            met.add(onward)
            path.append((onward, iter(sorted(ends[onward][0]))))
        elif (cell := path.pop()[0]) != NOTHING:
            yield cell


def schedule_of(routes: Routes, *, stop_at_apex: bool) -> Array:
    """Plan a sweep over one holding, so that a value is carried round the board in one go."""
    ends = _ends_of_rolls(routes, stop_at_apex=stop_at_apex)
    lines: list[tuple[Task, int, list[int]]] = []
    landed: set[int] = set()
    picks: dict[tuple[int, int], int] = {}

    def row_of(cells: frozenset[int]) -> int:
        lines.extend((Task.LAND, cell, []) for cell in sorted(cells - landed))
        landed.update(cells)
        best, *others = sorted(cells)
        for other in others:
            if (best, other) not in picks:
                picks[best, other] = len(ends) + len(picks)
                lines.append((Task.PICK, picks[best, other], [best, other]))
            best = picks[best, other]
        return best

    for cell in _against_the_path(ends):
        sources = list(map(row_of, ends[cell]))
        lines.append((Task.ROLL, cell, sources))
        landed.discard(cell)
    padded = [(task, row, (sources + [0] * len(DIE))[: len(DIE)]) for task, row, sources in lines]
    return np.array(padded, SweepTask.dtype)
