"""Distances on a Magia board: how many turns away each kind of goal is.

They are to Magia what path lengths are to a maze. Each looks at one goal alone, on a board with
no hazards, so they serve features and scripts but do not say what is best.
"""

from functools import lru_cache

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.compiler import kernel
from mazemage.envs.magia.constants import (
    DIE,
    FIRST_TRACK_CELL,
    LONGEST_ROLL,
    MAX_CELLS,
    MAX_SIDE,
    MAX_TARGETS,
    START,
    Sign,
)
from mazemage.envs.magia.routes import Routes
from mazemage.envs.magia.state import GOALS, TO_DIAMOND, TO_PROTECT, BoardTables, GoalTables

OUT_OF_REACH = 500.0
MEAN_ROLL = sum(DIE) / len(DIE)
STEPS_A_COLUMN = 2.2
_TOLERANCE = 1e-3
_SOON = 0.8
"""How much less a stop counts for each turn that it is away."""


@kernel
def _iterate(
    turns: Array, goals: Array, landings: Array, jumps: Array, signs: Array, apex: bool
) -> None:
    """Iterate expected turns until they hold still. Lists of cells are padded by repeating."""
    change = 1.0
    while change > _TOLERANCE:
        change = 0.0
        for cell in range(len(landings) - 1, FIRST_TRACK_CELL - 1, -1):
            for goal in range(GOALS):
                total, halted = 0.0, False
                for roll in range(LONGEST_ROLL):
                    best = OUT_OF_REACH
                    for end in landings[cell, roll]:
                        best = min(best, turns[end, 1, goal])
                        halted |= apex and goal == TO_DIAMOND and goals[end, goal]
                    total += 0.0 if halted else best
                waiting = min(1 + total / LONGEST_ROLL, OUT_OF_REACH)
                change = max(change, waiting - turns[cell, 0, goal])
                turns[cell, 0, goal] = waiting
                if signs[cell] == Sign.TUNNEL or signs[cell] == Sign.LINE:
                    for jump in jumps[cell]:
                        waiting = min(waiting, turns[jump, int(signs[cell] == Sign.LINE), goal])
                turns[cell, 1, goal] = 0.0 if goals[cell, goal] else waiting


def _padded(cells: list[int], length: int) -> list[int]:
    return cells + cells[:1] * (length - len(cells))


def _turns(routes: Routes, board: BoardTables, *, stop_at_apex: bool) -> Array:
    signs, count = board.sign, board.cells
    goals = np.zeros((MAX_CELLS, GOALS), np.bool_)
    goals[:, TO_DIAMOND], goals[:, TO_PROTECT] = signs == Sign.DIAMOND, signs == Sign.PROTECT
    for cell in np.flatnonzero(signs == Sign.POWER):
        goals[cell, :TO_PROTECT] = np.arange(TO_PROTECT) >> board.subject[cell] & 1
    widest = max(len(ends) for rolls in routes.landings.values() for ends in rolls)
    landings = np.zeros((count, LONGEST_ROLL, widest), np.int64)
    jumps = np.zeros((count, MAX_TARGETS), np.int64)
    for each in routes.track_cells:
        landings[each] = [_padded(sorted(ends), widest) for ends in routes.landings[each]]
        jumps[each] = _padded(routes.jumps(each) or [each], MAX_TARGETS)
    turns = np.zeros((MAX_CELLS, 2, GOALS))
    _iterate(turns, goals, landings, jumps, np.array(signs), stop_at_apex)
    columns_left = np.append(board.columns - np.arange(START) // MAX_SIDE, board.columns + 0.5)
    crossing = np.maximum(columns_left, 0) * STEPS_A_COLUMN / MEAN_ROLL
    turns[:FIRST_TRACK_CELL] = turns[routes.exit, 0] + crossing[:, None, None]
    return turns


@lru_cache(maxsize=32)
def goal_tables_for(routes: Routes, *, stop_at_apex: bool) -> GoalTables:
    """Compute the tables of one board."""
    tables, board = GoalTables.at(GoalTables.zeros()), routes.tables()
    tables.turns = _turns(routes, board, stop_at_apex=stop_at_apex)
    tables.usual = tables.turns[routes.main_cells, 0].mean(axis=0)

    spirit_bit = board.haunted_by.astype(np.int64)
    gain = np.where(spirit_bit, 0, board.toll)
    ends = np.empty((LONGEST_ROLL, MAX_CELLS), np.int64)
    ends[0] = np.where(np.arange(MAX_CELLS) > START, board.next, routes.exit)
    for steps in range(1, LONGEST_ROLL):
        ends[steps] = ends[0][ends[steps - 1]]
    for roll, cells in enumerate(ends):
        tables.spirits_ahead[:] |= spirit_bit[cells] << 8 * roll
    tables.gain_ahead = gain[ends].mean(axis=0)
    met = spirit_bit[:, None] >> np.arange(8) & 1
    for _ in range(20):
        tables.spirit_soon = (met + _SOON * tables.spirit_soon)[ends].mean(axis=0)
    return tables
