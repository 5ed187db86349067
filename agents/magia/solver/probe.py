"""Asking the engine what would happen. The solver holds no rule of its own."""

from typing import NamedTuple

import numpy as np

from mazemage.envs.core.compiler import Array, Row, compiled, kernel
from mazemage.envs.core.flow import JOURNAL, NOTHING
from mazemage.envs.core.machine import call
from mazemage.envs.core.spec import Setting
from mazemage.envs.magia.state import HIDDEN, Event


class Probe(NamedTuple):
    """The engine with a journal kept, so that it stops at each choice and before each roll."""

    play: int
    rules: Array
    secret: Array
    journal: Array


def probe_of(setting: Setting) -> Probe:
    """Make a probe. Each thread needs its own."""
    journal = np.zeros(1, JOURNAL)
    journal["kept"] = True
    play = setting.spec.hooks["play"].address
    return Probe(play, setting.rules.copy(), np.zeros(1, HIDDEN), journal)


@compiled
def try_out(probe: Probe, game: Row, action: int) -> None:
    """Play an action, or the staged roll for NOTHING, on a game that may be spoilt."""
    probe.journal[0].length = 0
    call(probe.play, (game, probe.secret[0], probe.rules[0], probe.journal[0], action))


@compiled
def turns_spent(before: Row, after: Row) -> int:
    """Count the turns that the player has used up between two moments, or now has to skip."""
    seat = before.flow.player
    turns: int = after.flow.turns[seat] - before.flow.turns[seat] + after.skip[seat]
    return turns


@kernel
def landing(probe: Probe, games: Array, action: int) -> int:
    """Try an action out. Give the cell whose sign then acted, or NOTHING."""
    try_out(probe, games[0], action)
    journal = probe.journal[0]
    for at in range(journal.length):
        if journal.kind[at] == Event.LAND:
            return int(journal.cell[at])
    return NOTHING
