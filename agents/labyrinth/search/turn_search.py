"""The best way to play one roll.

All that a step can reveal is a bump, which ends the turn. So a whole turn can be chosen at once,
as a path. Every path is first scored by what is known now. The best few are then rescored as an
expectation over where they could hit a wall, with what that would reveal to both players. An
opponent is assumed to take the fastest path, as `planner` does, so only that path is valued.
"""

import numpy as np

from mazemage.agents.labyrinth.planner import Plan, make_plan, uniform_wall_probability
from mazemage.agents.labyrinth.search.distance_maps import DistanceMap, start_distance_map
from mazemage.agents.labyrinth.search.value_net import Activations, Weights, win_probability
from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled, compiled_separately
from mazemage.envs.engine.rows import Ints, Row, Rows, array_of
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.labyrinth.analysis.value_iteration import MARGIN, ROLL_PROBABILITY
from mazemage.envs.labyrinth.analysis.wall_priors import Circuit
from mazemage.envs.labyrinth.grid import DIRECTIONS, LONGEST_ROLL, MAX_PLAYERS, Action
from mazemage.envs.labyrinth.rules import free_cells, legal_actions
from mazemage.envs.labyrinth.standard import EDGE_TOWARD, NEIGHBOUR
from mazemage.envs.labyrinth.state import Public, Rules

MAX_WIDTH = 32
_MAX_STEPS = sum(len(Action) * DIRECTIONS**taken for taken in range(LONGEST_ROLL)) + 1
_MAX_MAPS = 2 * _MAX_STEPS


class Step(Row):
    """One node in the tree of a turn's paths."""

    parent: int
    action: int
    cell: int
    last_free: int
    left: int
    crossed: int  # the unknown edges of the path so far
    unknown_edge: int  # this step's edge if it is one more of those, or else NOTHING
    no_bump: float  # the probability of getting this far, by what is known now
    value: float  # of a whole path, roughly; below 0 for any other


class Ending(Row):
    """One way in which a path can end: at its last cell, or at home after a bump."""

    distance_map: int
    cell: int
    probability: float


class TurnSearch(Row):
    """Working memory for one turn. It needs no clearing, and little of it is ever touched."""

    game: Public
    opponents: int  # the seats to beat
    scratch: Activations
    plan: Plan  # how an opponent sees the race
    shortlist: Ints = array_of(np.int64, MAX_WIDTH)  # the last steps of the best paths
    path_values: Array = array_of(np.float64, MAX_WIDTH)
    endings: Rows[Ending] = array_of(Ending, LONGEST_ROLL + 1)
    steps: Rows[Step] = array_of(Step, _MAX_STEPS)  # all paths, as a tree
    map_count: int
    revealed: Ints = array_of(np.int64, _MAX_MAPS, 2)  # by map: the edges crossed, and bumped
    distance_maps: Rows[DistanceMap] = array_of(DistanceMap, _MAX_MAPS)  # the first is of the start


@compiled
def start_search(
    search: TurnSearch, game: Public, rules: Rules, basis: Circuit, searcher: int
) -> None:
    """Start searching a game's turn, from a circuit of known edges. `search.game` is a copy."""
    own = search.game
    for seat in range(MAX_PLAYERS):
        own.positions[seat], own.tokens[seat] = game.positions[seat], game.tokens[seat]
    own.target, own.in_bag, own.player = game.target, game.in_bag, game.player
    search.opponents = (1 << rules.players) - 1 & ~(1 << game.player)
    search.scratch.searcher, search.plan.target = searcher, NOTHING
    search.map_count, search.revealed[0, 0], search.revealed[0, 1] = 1, 0, 0
    walls, crossed = game.known_walls | basis.walls, game.known_open | basis.open
    own.known_walls, own.known_open = walls, crossed
    start_distance_map(search.distance_maps[0], basis, rules, walls, crossed)


@compiled
def _map_after(search: TurnSearch, rules: Rules, crossed: int, bumped: int) -> int:
    for at in range(search.map_count):
        if search.revealed[at, 0] == crossed and search.revealed[at, 1] == bumped:
            return at
    new: int = search.map_count
    now = search.distance_maps[0].circuit
    search.map_count, search.revealed[new, 0], search.revealed[new, 1] = new + 1, crossed, bumped
    start_distance_map(
        search.distance_maps[new], now, rules, now.walls | bumped, now.open | crossed
    )
    return new


@compiled
def _ending_value(
    search: TurnSearch, distance_map: DistanceMap, rules: Rules, weights: Weights, cell: int
) -> float:
    """Value a turn that ends on `cell`, as the product of P(win) against each opponent."""
    if not has(distance_map.values_made, cell):
        game, seat = search.game, int(search.game.player)
        start, target = game.positions[seat], game.target
        game.positions[seat] = cell
        game.tokens[seat] += cell == target
        game.target = NOTHING if cell == target else target
        value = 1.0
        for opponent in range(rules.players):
            if has(search.opponents, opponent):
                search.scratch.last_mover, search.scratch.next_mover = seat, opponent
                value *= win_probability(search.scratch, weights, distance_map, game, rules)
        game.positions[seat], game.target = start, target
        game.tokens[seat] -= cell == target
        distance_map.values_made |= 1 << cell
        distance_map.values[cell] = value
    known: float = distance_map.values[cell]
    return known


@compiled
def _extend(
    step: Step, parent: Step, distance_map: DistanceMap, game: Public, rules: Rules, action: int
) -> None:
    step.action, step.unknown_edge, step.left, step.value = action, NOTHING, 0, -1
    step.last_free, step.crossed, step.no_bump = parent.last_free, parent.crossed, parent.no_bump
    if action == Action.STOP:
        step.cell = parent.last_free
        return
    edge = EDGE_TOWARD[parent.cell, action]
    if has(distance_map.circuit.walls, edge):
        step.cell = rules.homes[game.player]
        return
    if not has(distance_map.circuit.open | parent.crossed, edge):
        step.unknown_edge, step.crossed = edge, parent.crossed | 1 << edge
        step.no_bump *= 1 - distance_map.wall_probabilities[edge]
    step.cell = NEIGHBOUR[parent.cell, action]
    step.left = 0 if step.cell == game.target else parent.left - 1
    if has(free_cells(game, rules, game.player), step.cell):
        step.last_free = step.cell


@compiled
def _list_paths(search: TurnSearch, rules: Rules) -> int:
    game, steps, root = search.game, search.steps, search.steps[0]
    seat = game.player
    root.cell, root.last_free, root.left = game.positions[seat], game.last_free, game.steps_left
    root.crossed, root.no_bump = 0, 1.0
    at, count = 0, 1
    while at < count:
        if steps[at].left:
            game.positions[seat], game.steps_left = steps[at].cell, steps[at].left
            legal = legal_actions(game, rules)
            for action in range(Action.STOP.value + 1):
                if has(legal, action):
                    steps[count].parent = at
                    _extend(steps[count], steps[at], search.distance_maps[0], game, rules, action)
                    count += 1
        at += 1
    game.positions[seat] = root.cell
    return count


@compiled
def list_endings(search: TurnSearch, rules: Rules, last: int) -> int:
    """Fill `endings` with the ways that a path can end, and count them."""
    endings, step = search.endings, search.steps[last]
    endings[0].distance_map = _map_after(search, rules, step.crossed, 0)
    endings[0].cell, endings[0].probability, count = step.cell, 1.0, 1
    while last:
        step = search.steps[last]
        last = step.parent
        if step.unknown_edge != NOTHING:
            crossed = search.steps[last].crossed
            before = search.distance_maps[_map_after(search, rules, crossed, 0)]
            bump_probability = before.wall_probabilities[step.unknown_edge]
            for later in range(count):
                endings[later].probability *= 1 - bump_probability
            endings[count].distance_map = _map_after(search, rules, crossed, 1 << step.unknown_edge)
            endings[count].cell = rules.homes[search.game.player]
            endings[count].probability = bump_probability
            count += 1
    return count


@compiled
def _take_best(steps: Rows[Step], count: int) -> int:
    """Give the best path not yet taken, or 0, and drop those that end just like it."""
    best, most = 0, -1.0
    for at in range(1, count):
        if steps[at].value > most:
            best, most = at, steps[at].value
    for at in range(1, count):
        if steps[at].cell == steps[best].cell and steps[at].crossed == steps[best].crossed:
            steps[at].value = -1
    return best


@compiled
def _rank_by_value_net(search: TurnSearch, rules: Rules, weights: Weights, steps: int) -> None:
    now, home = search.distance_maps[0], int(rules.homes[search.game.player])
    bumped = _ending_value(search, now, rules, weights, home)
    for at in range(1, steps):
        step = search.steps[at]
        if step.left == 0:
            arrived = _ending_value(search, now, rules, weights, step.cell)
            step.value = bumped + step.no_bump * (arrived - bumped)


@compiled
def _rank_by_expected_turns(search: TurnSearch, rules: Rules, steps: int) -> None:
    if search.plan.target == NOTHING:
        # Backups read the rows' margins and never write them, and this memory is not cleared.
        for row in range(LONGEST_ROLL + 1):
            for at in range(search.plan.iteration.cost.shape[1]):
                search.plan.iteration.cost[row, at] = 0
        make_plan(search.game, rules, search.plan)
    turns, passes = search.plan.iteration.cost[0], 1 - uniform_wall_probability(search.game, rules)
    bumped = turns[MARGIN + rules.homes[search.game.player]]
    for at in range(1, steps):
        step = search.steps[at]
        if step.left == 0:
            no_bump = passes ** count_bits(step.crossed)
            step.value = 1 / (1 + bumped + no_bump * (turns[MARGIN + step.cell] - bumped))


@compiled_separately
def _shortlist(search: TurnSearch, rules: Rules, weights: Weights, width: int) -> int:
    steps = _list_paths(search, rules)
    if search.game.player == search.scratch.searcher:
        _rank_by_value_net(search, rules, weights, steps)
    else:
        _rank_by_expected_turns(search, rules, steps)
        width = 1
    for count in range(width):
        last = _take_best(search.steps, steps)
        if last == 0:
            return count
        path_values = 0.0
        for at in range(list_endings(search, rules, last)):
            ending = search.endings[at]
            distance_map = search.distance_maps[ending.distance_map]
            path_values += ending.probability * _ending_value(
                search, distance_map, rules, weights, ending.cell
            )
        index = count
        while index and search.path_values[index - 1] < path_values:
            search.shortlist[index] = search.shortlist[index - 1]
            search.path_values[index] = search.path_values[index - 1]
            index -= 1
        search.shortlist[index], search.path_values[index] = last, path_values
    return width


@compiled
def shortlist(search: TurnSearch, game: Public, rules: Rules, weights: Weights, width: int) -> int:
    """Fill `shortlist` and `path_values` with up to `width` paths, and count them."""
    own = search.game
    own.roll, own.steps_left, own.last_free = game.roll, game.steps_left, game.last_free
    return _shortlist(search, rules, weights, width)


@compiled
def value_before_roll(search: TurnSearch, rules: Rules, weights: Weights, width: int) -> float:
    """Give the player's win probability if it plays each roll as well as it can."""
    game, value = search.game, 0.0
    for roll in range(1, LONGEST_ROLL + 1):
        game.roll, game.steps_left, game.last_free = roll, roll, game.positions[game.player]
        shortlist(search, game, rules, weights, width)
        value += ROLL_PROBABILITY[roll] * search.path_values[0]
    return value


@compiled
def write_path(steps: Rows[Step], last: int, cells: Array, actions: Array) -> int:
    """Write down a path's actions and the cell before each, and count them."""
    length, at = 0, last
    while at:
        length, at = length + 1, steps[at].parent
    for index in range(length - 1, -1, -1):
        actions[index] = steps[last].action
        last = steps[last].parent
        cells[index] = steps[last].cell
    return length
