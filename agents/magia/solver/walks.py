"""Where each roll may end, and the order in which a sweep takes the cells."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from mazemage.agents.magia.solver.probe import landing, probe_of
from mazemage.common.arrays import Array
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.bits import members
from mazemage.envs.engine.rows import Ints, Row, UInt64, array_of
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.magia.constants import ALL_POWERS, ALL_SPIRITS, DIE, FIRST_TRACK_CELL, Decision
from mazemage.envs.magia.state import Public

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


def ends_of_rolls(solitaire: GameConfig, *, ready: bool) -> Ends:
    """Walk every roll every way, for a hero who holds everything or nothing."""
    probes = {roll: probe_of(solitaire, roll) for roll in DIE}
    on_lines: dict[int, set[int]] = {}
    lines_met: list[tuple[int, Array]] = []

    def ends(game: Array, action: int, roll: int = DIE[0]) -> set[int]:
        game = game.copy()
        cell = landing(probes[roll], game, action)
        legal = members(game["legal"][0])
        if cell == NOTHING:
            return set().union(*(ends(game, way) for way in legal))
        if game["decision"][0] == Decision.LINE and cell not in on_lines:
            on_lines[cell] = set()
            lines_met.append((cell, game))
        return {cell}

    walked: dict[int, list[set[int]]] = {}
    hero = Public.zeros()
    hero["protections"], hero["powers"] = ALL_SPIRITS * ready, ALL_POWERS * ready
    for cell in range(FIRST_TRACK_CELL, int(solitaire.rules[0]["board"]["cells"])):
        hero["cell"], walked[cell] = cell, []
        for roll in DIE:
            walked[cell].append(ends(hero, NOTHING, roll))
    for line, game in lines_met:  # it grows where a line leads to another
        on_lines[line] = set().union(*(ends(game, each) for each in members(game["legal"][0])))

    def along_lines(cells: set[int]) -> frozenset[int]:
        while more := set().union(*(on_lines.get(cell, ()) for cell in cells)) - cells:
            cells = cells | more
        return frozenset(cell - FIRST_TRACK_CELL for cell in cells)

    return {cell - FIRST_TRACK_CELL: list(map(along_lines, walked[cell])) for cell in walked}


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


def schedule_of(ends: Ends) -> Array:
    """Plan a sweep over one holding, so that a value is carried round the board in one go."""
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
