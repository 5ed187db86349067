"""Action values on the tracks: the rules play the turn out, and the table gives the rest."""

from typing import NamedTuple

import numpy as np

from mazemage.agents.magia.solver.probe import Probe, try_out, turns_spent
from mazemage.agents.magia.solver.value_table import ValueTable, turns_from
from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import lowest_bit
from mazemage.envs.engine.compiler import kernel
from mazemage.envs.engine.rows import Rows
from mazemage.envs.magia.constants import (
    ACTION_NAMES,
    LONGEST_ROLL,
    MAX_CELLS,
    MAX_TARGETS,
    Decision,
)
from mazemage.envs.magia.state import Public

# A turn can hold an arrow on each step, then each line once, then one more choice.
_MOST_WAITING = (LONGEST_ROLL + MAX_CELLS + 1) * (MAX_TARGETS + 1)


class _Search(NamedTuple):
    waiting: Rows[Public]
    """Games in which the turn is not over."""
    lines: Array
    """For each cell, the number of the latest search that met a line there."""


@kernel
def _action_values(
    probe: Probe, table: ValueTable, search: _Search, games: Rows[Public], turns: Array
) -> None:
    waiting, lines, number = search.waiting, search.lines, 0
    for at in range(len(games)):
        game, actions = games[at], games[at].legal
        seat = game.player
        while actions:
            action, number = lowest_bit(actions), number + 1
            actions &= actions - 1
            waiting[1] = game
            waiting[1].legal, top = 1 << action, 1
            while top:
                waiting[0], top = waiting[top], top - 1
                legal = waiting[0].legal
                while legal:
                    waiting[top + 1] = waiting[0]
                    after = waiting[top + 1]
                    try_out(probe, after, lowest_bit(legal))
                    legal &= legal - 1
                    if not after.legal:
                        total = turns_spent(game, after) + turns_from(table, after, seat)
                        turns[at, action] = min(turns[at, action], total)
                    elif after.decision != Decision.LINE:
                        top += 1
                    elif lines[after.cell[seat]] != number:
                        lines[after.cell[seat]], top = number, top + 1


def turns_on_tracks(probe: Probe, table: ValueTable, games: Array) -> Array:
    """Give the expected turns after each action, this turn included; infinity if it is illegal."""
    turns = np.full((len(games), len(ACTION_NAMES)), np.inf)
    search = _Search(np.empty(_MOST_WAITING, Public.dtype), np.zeros(MAX_CELLS, np.int64))
    _action_values(probe, table, search, games, turns)
    return turns
