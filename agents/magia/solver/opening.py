"""The best way through the opening labyrinth, given what has been seen of it.

Columns are drawn independently and no pawn steps left, so they are solved one at a time, from
the last. Within one, every walk is tried against every set of walls that agrees with what is
known. A step's *value* is the expected turns after it, by the steps then left and by triangles.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from mazemage.agents.magia.solver.choices import turns_on_tracks
from mazemage.agents.magia.solver.probe import Probe, probe_of
from mazemage.agents.magia.solver.value_table import ValueTable
from mazemage.common.arrays import Array
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.rows import Row, Rows
from mazemage.envs.magia.constants import (
    ACTION_NAMES,
    LONGEST_ROLL,
    MAX_SIDE,
    START,
    Action,
    Decision,
)
from mazemage.envs.magia.opening import steps_on_offer, take_step
from mazemage.envs.magia.signs import effect_of
from mazemage.envs.magia.state import ONE_COLUMN, Public

_RIGHT, _STEPS = Action.RIGHT.value, Action.DOWN.value + 1


class _Walls(Row):
    open: int
    wall: int
    weight: float


class _Link(Row):
    parent: int
    step: int
    depth: int
    probability: float


_NO_WAY_OUT = 1e9


class _Tree(NamedTuple):
    """The walks through one column. The root is first, and a child comes after its parent."""

    games: Rows[Public]
    links: Rows[_Link]
    action_values: Array
    drawn: Rows[_Walls]
    """Every way in which a column's walls are drawn."""
    likely: Rows[_Walls]
    """Those that agree with the root."""


def _ways_to_draw(rows: int) -> Array:
    """List the walls that the generator gives a column, with their odds."""
    ways = []
    for top, bottom in combinations(range(rows), 2):
        walls = [(0, 1.0)] + [(1 << row, 1 / (bottom - top)) for row in range(top, bottom)]
        ways += [(1 << top | 1 << bottom, *wall) for wall in walls]
    return np.array(ways, _Walls.dtype)


@compiled
def _seen(game: Public, column: int) -> tuple[int, int, int, int]:
    shift = column * MAX_SIDE
    right, below = game.seen_right >> shift & ONE_COLUMN, game.seen_below >> shift & ONE_COLUMN
    return right, below, game.open_right >> shift & right, game.wall_below >> shift & below


@compiled
def _agrees(walls: _Walls, game: Public, column: int) -> bool:
    right, below, opened, walled = _seen(game, column)
    agrees: bool = walls.open & right == opened and walls.wall & below == walled
    return agrees


@compiled
def _list_likely(tree: _Tree, column: int, rows: int) -> int:
    count = 0
    for walls in tree.drawn:
        if _agrees(walls, tree.games[0], column):
            tree.likely[count] = walls
            count += 1
    if not count:
        # A board's own walls, or fixed ones, may be such as are never drawn.
        right, _, opened, walled = _seen(tree.games[0], column)
        only = tree.likely[0]
        only.open, only.wall, only.weight = opened | ~right & (1 << rows) - 1, walled, 1.0
    return max(count, 1)


@compiled
def _leaves(game: Public, column: int, step: int) -> bool:
    return step == _RIGHT and game.cell[game.player] // MAX_SIDE == column


@compiled
def _grow(probe: Probe, tree: _Tree, column: int) -> int:
    """Add every step within the column, once for each thing that it may show. Count the nodes."""
    games, links, rules, hidden = tree.games, tree.links, probe.rules[0], probe.hidden[0]
    likely = tree.likely[: _list_likely(tree, column, rules.board.rows)]
    links[0].depth, node, count = 0, 0, 1
    while node < count:
        for step in range(_STEPS):
            if not has(games[node].legal, step) or _leaves(games[node], column, step):
                continue
            first, total = count, 0.0
            for walls in likely:
                if not _agrees(walls, games[node], column):
                    continue
                hidden.open_right = walls.open << column * MAX_SIDE
                hidden.wall_below = walls.wall << column * MAX_SIDE
                games[count] = games[node]
                take_step(games[count], hidden, rules, step)
                twin, link = first, links[count]
                link.parent, link.step = node, step
                link.depth, link.probability = links[node].depth + 1, 0
                while _seen(games[twin], column) != _seen(games[count], column):
                    twin += 1
                links[twin].probability += walls.weight
                total, count = total + walls.weight, count + (twin == count)
            for child in range(first, count):
                links[child].probability /= total
                probe.log[0].length = 0
                steps = steps_on_offer(games[child], rules, probe.log[0])
                # Only a pawn that is shut in walks further, where no real game leads.
                games[child].legal = steps if links[child].depth <= 2 * rules.board.rows else 0
        node += 1
    return count


@compiled
def _cross(probe: Probe, tree: _Tree, column: int, beyond: Array) -> None:
    """Work out the value of the root's steps, from that of leaving the column by each row."""
    count = _grow(probe, tree, column)
    action_values, triangle_counts = tree.action_values, beyond.shape[2]
    action_values[:count] = 0.0
    best = np.empty((LONGEST_ROLL, triangle_counts))
    for node in range(count - 1, -1, -1):
        game, link = tree.games[node], tree.links[node]
        cell = game.cell[game.player]
        best[:] = _NO_WAY_OUT
        for step in range(_STEPS):
            if has(game.legal, step):
                own = action_values[node, step]
                source = beyond[cell % MAX_SIDE] if _leaves(game, column, step) else own
                for left in range(LONGEST_ROLL):
                    for triangles in range(triangle_counts):
                        own[left, triangles] = source[left, triangles]
                        best[left, triangles] = min(best[left, triangles], source[left, triangles])
        if node:
            gain = effect_of(game, probe.rules[0], game.player, cell)[1]
            _pass_up(action_values[link.parent, link.step], best, link.probability, gain)


@compiled
def _pass_up(step: Array, best: Array, probability: float, gain: int) -> None:
    """Add to a step's value one place that it may lead to, where `best` is the next step's."""
    triangle_counts = best.shape[1]
    for left in range(1, LONGEST_ROLL):
        for triangles in range(triangle_counts):
            step[left, triangles] += probability * best[left - 1, triangles]
    for triangles in range(triangle_counts):
        total = 0.0
        for left in range(LONGEST_ROLL):
            total += best[left, min(triangles + gain, triangle_counts - 1)]
        step[0, triangles] += probability * (1 + total / LONGEST_ROLL)


@compiled
def _enter(probe: Probe, tree: _Tree, games: Rows[Public], column: int, beyond: Array) -> Array:
    """Give the value of the step into a column by each row, for the player of `games[0]`."""
    entering = np.empty_like(beyond)
    for row in range(len(beyond)):
        tree.games[0] = games[0]
        root = tree.games[0]
        root.cell[root.player] = (column - 1) * MAX_SIDE + row if column else START
        root.legal = 1 << _RIGHT
        _cross(probe, tree, column, beyond)
        for left in range(LONGEST_ROLL):
            for triangles in range(beyond.shape[2]):
                entering[row, left, triangles] = tree.action_values[0, _RIGHT, left, triangles]
    return entering


@kernel
def _enter_from_python(
    probe: Probe, tree: _Tree, games: Rows[Public], column: int, beyond: Array
) -> Array:
    return _enter(probe, tree, games, column, beyond)


@kernel
def _action_values(
    probe: Probe,
    tree: _Tree,
    known: Rows[Public],
    entering: Array,
    games: Rows[Public],
    turns: Array,
) -> None:
    for at in range(len(games)):
        game, seat = games[at], games[at].player
        here, usual = game.cell[seat] // MAX_SIDE, len(entering) - 1
        while usual > here + 1 and _seen(game, usual - 1) == _seen(known[0], usual - 1):
            usual -= 1
        beyond = entering[usual]
        for column in range(usual - 1, here, -1):
            beyond = _enter(probe, tree, games[at:], column, beyond)
        tree.games[0] = game
        _cross(probe, tree, here, beyond)
        triangles = min(game.triangles[seat], beyond.shape[2] - 1)
        for step in range(_STEPS):
            if has(game.legal, step):
                turns[at, step] = tree.action_values[0, step, game.steps_left - 1, triangles]


class Opening:
    """The plan for one solitaire's labyrinth. It serves that hero in any seat of any game."""

    def __init__(self, solitaire: GameConfig, table: ValueTable) -> None:
        board, probe = solitaire.options.board, probe_of(solitaire)
        self._drawn = _ways_to_draw(board.rows)
        self._known = np.zeros(1, Public.dtype)
        """What is known before the first roll."""
        if solitaire.options.walls == "visible":
            self._known["seen_right"] = self._known["seen_below"] = -1
            for side in ("open_right", "wall_below"):
                self._known[side] = solitaire.fixed[side]
        shape = board.columns + 1, board.rows, LONGEST_ROLL, table.codes.shape[2]
        self._entering = np.empty(shape)
        """The value of stepping into each column, and last onto the tracks, knowing just that."""
        self._entering[-1] = self._values_of_leaving(probe, table)
        tree = self._new_tree()
        for column in reversed(range(board.columns)):
            beyond = self._entering[column + 1]
            self._entering[column] = _enter_from_python(probe, tree, self._known, column, beyond)

    def _values_of_leaving(self, probe: Probe, table: ValueTable) -> Array:
        games = np.zeros(self._entering.shape[2:], Public.dtype)
        steps_left, triangles = np.indices(games.shape)
        games["steps_left"] = games["roll"] = steps_left + 1
        games["cell"][..., 0] = (len(self._entering) - 2) * MAX_SIDE
        games["triangles"][..., 0], games["portrait"] = triangles, True
        games["decision"], games["legal"] = Decision.LABYRINTH, 1 << _RIGHT
        return turns_on_tracks(probe, table, games.reshape(-1))[:, _RIGHT].reshape(games.shape)

    def _new_tree(self) -> _Tree:
        _, rows, *action_values = self._entering.shape
        ways = len(self._drawn) + 1
        # Against one set of walls there are two walks, each there and back at most.
        nodes = ways * (4 * rows + 2) + 2
        links, likely = np.empty(nodes, _Link.dtype), np.empty(ways, _Walls.dtype)
        all_values = np.empty((nodes, _STEPS, *action_values))
        return _Tree(np.empty(nodes, Public.dtype), links, all_values, self._drawn, likely)

    def turns_from_start(self, triangles: int) -> float:
        """Give the least expected turns of the whole game."""
        by_roll = self._entering[0, 0]
        return float(by_roll[:, min(triangles, by_roll.shape[1] - 1)].mean())

    def turns_after(self, probe: Probe, games: Array) -> Array:
        """Give the expected turns after each step, as `turns_on_tracks` does."""
        turns = np.full((len(games), len(ACTION_NAMES)), np.inf)
        _action_values(probe, self._new_tree(), self._known, self._entering, games, turns)
        return turns
