"""What each sign may lead to, for every holding and number of triangles."""

from typing import NamedTuple

import numpy as np

from mazemage.agents.magia.solver.probe import Probe, probe_of, try_out, turns_spent
from mazemage.agents.magia.solver.space import Space
from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import lowest_bit
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.rows import Int16, Int32, Row, Rows
from mazemage.envs.magia.constants import ACTION_NAMES, FIRST_TRACK_CELL, START, Action, Decision
from mazemage.envs.magia.signs import effect_of, is_ready
from mazemage.envs.magia.state import Public

WON = -1


class SignResult(Row):
    """One result of stopping on a sign."""

    next_state: Int32  # the holding and cell that it leads to, or WON
    min_triangles: Int16  # it is open to a hero with min_triangles <= triangles < end_triangles
    end_triangles: Int16
    gain: Int16
    turns: Int16


class SignResults(NamedTuple):
    """The results of one layer."""

    all: Rows[SignResult]
    starts: Array
    """Where those of each holding and cell begin in `all`, and last where they end."""
    ready: Array
    """Whether each holding is all that the diamond requires."""


@compiled
def _describe(
    result: SignResult, before: Public, after: Public, holdings: Array, cells: int
) -> None:
    holding = holdings[after.powers[0], after.portrait[0], after.protections[0]]
    result.next_state = (
        WON if after.place[0] else holding * cells + after.cell[0] - FIRST_TRACK_CELL
    )
    result.gain = after.triangles[0] - before.triangles[0]
    result.turns = turns_spent(before, after)


@kernel
def _try_signs(
    probe: Probe,
    games: Rows[Public],
    holdings: Array,
    cap: int,
    found: Rows[SignResult],
    counts: Array,
) -> bool:
    """Stop the hero of `games[0]` on every cell. Tell whether that hero is ready."""
    hero, rules, count = games[0], probe.rules[0], 0
    for place in range(len(counts)):
        cell, earlier, first = FIRST_TRACK_CELL + place, count, 0
        # Fake a line from the start to this cell, so that the real rules apply its sign.
        rules.board.subject[START], hero.cell[0], hero.decision = cell, START, Decision.LINE.value
        while first <= cap:
            hero.triangles[0] = first
            effect = effect_of(hero, rules, 0, cell)
            while hero.triangles[0] <= cap and effect_of(hero, rules, 0, cell) == effect:
                hero.triangles[0] += 1
            stop, hero.triangles[0] = hero.triangles[0], first
            games[1] = hero
            try_out(probe, games[1], Action.TARGET.value)
            # The cells of a line are among the ends of the walk, so only staying is left here.
            on_line = games[1].decision == Decision.LINE
            legal = 1 << Action.DECLINE.value if on_line else games[1].legal
            while True:
                games[2] = games[1]
                if legal:
                    try_out(probe, games[2], lowest_bit(legal))
                _describe(found[count], hero, games[2], holdings, len(counts))
                found[count].min_triangles, found[count].end_triangles = first, stop
                count += 1
                legal &= legal - 1
                if not legal:
                    break
            first = stop
        counts[place] = count - earlier
    return is_ready(hero, rules, 0)


def sign_results_of(space: Space, powers: int, portrait: int) -> SignResults:
    """Try every sign with every holding of one layer."""
    probe, games = probe_of(space.solitaire), Public.zeros(3)
    games["powers"], games["portrait"] = powers, portrait
    found = np.empty(space.cells * (space.cap + 1) * len(ACTION_NAMES), SignResult.dtype)
    counts = np.empty((len(space.protections), space.cells), np.int64)
    ready, parts = [], []
    for protections, own in zip(space.protections, counts, strict=True):
        games["protections"] = protections
        ready.append(_try_signs(probe, games, space.holdings, space.cap, found, own))
        parts.append(found[: own.sum()].tobytes())
    joined = np.frombuffer(bytearray().join(parts), SignResult.dtype)
    return SignResults(joined, np.append(0, counts.cumsum()), np.array(ready))
