"""The best way to play one roll.

All that a step can reveal is a bump, which ends the turn. So a whole turn can be chosen at once,
as a path. Every path is valued roughly, by what is known now; the best few are valued again, with
what each of their endings would teach both players. A rival is expected to race, as the planner
does, so only that one path of its is valued.
"""

import numpy as np

from mazemage.agents.labyrinth.charts import CHART, draw_chart
from mazemage.agents.labyrinth.critic import PAD, WEIGHTS, critic
from mazemage.agents.labyrinth.planner import PLAN, even_chance, make_plan
from mazemage.envs.core.compiler import Array, Hook, Row, compiled, layout
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import call, call_for_float, count_bits, has
from mazemage.envs.labyrinth.grid import (
    DIRECTIONS,
    EDGE_TOWARD,
    LONGEST_ROLL,
    MAX_PLAYERS,
    NEIGHBOUR,
    Action,
)
from mazemage.envs.labyrinth.hunches import CIRCUIT
from mazemage.envs.labyrinth.rules import free_cells, legal_actions
from mazemage.envs.labyrinth.state import PUBLIC, RULES
from mazemage.envs.labyrinth.sweeps import MARGIN, ROLL_CHANCE

MAX_WIDTH = 32
_MAX_STEPS = sum(len(Action) * DIRECTIONS**taken for taken in range(LONGEST_ROLL)) + 1
_MAX_CHARTS = 2 * _MAX_STEPS
_STEP = layout(
    ("parent", np.int64),
    ("action", np.int64),
    ("cell", np.int64),
    ("last_free", np.int64),
    ("left", np.int64),
    ("crossed", np.int64),  # the unknown edges of the path so far
    ("gamble", np.int64),  # this step's edge if it is one more of those, or else NOTHING
    ("unhurt", np.float64),  # the chance to get this far, by what is known now
    ("value", np.float64),  # of a whole path, roughly; below 0 for any other
)
_ENDING = layout(("chart", np.int64), ("cell", np.int64), ("chance", np.float64))
TURN = layout(
    ("game", PUBLIC),
    ("rivals", np.int64),  # the seats to beat
    ("pad", PAD),
    ("plan", PLAN),  # how a rival sees the race
    ("shortlist", np.int64, (MAX_WIDTH,)),  # the last steps of the best paths
    ("worth", np.float64, (MAX_WIDTH,)),
    ("endings", _ENDING, (LONGEST_ROLL + 1,)),
    ("steps", _STEP, (_MAX_STEPS,)),  # all paths, as a tree
    ("charted", np.int64),
    ("learnt", np.int64, (_MAX_CHARTS, 2)),  # by chart: the edges crossed, and the one bumped
    ("charts", CHART, (_MAX_CHARTS,)),  # the first is of what is known at the start
)
"""The room to think about one turn. It needs no clearing, and little of it is ever touched."""
TOOLS = layout(
    *((name, np.int64) for name in ("draw_chart", "critic", "shortlist")), ("weights", WEIGHTS)
)
"""The critic's weights, and the addresses of the large functions.

Numba compiles a function anew into each caller, at every remove: minutes, for these.
"""


def link(tools: Array) -> None:
    """Fill in the addresses, which hold for this process only."""
    tools["draw_chart"] = Hook(draw_chart, (CHART, CIRCUIT, RULES, int, int), int).address
    tools["critic"] = Hook(critic, (PAD, WEIGHTS, CHART, PUBLIC, RULES, int, int), float).address
    tools["shortlist"] = Hook(_shortlist, (TURN, RULES, TOOLS, int), int).address


@compiled
def begin(turn: Row, game: Row, rules: Row, tools: Row, basis: Row, searcher: int) -> None:
    """Think about a game's turn, with what a circuit knows. Change `turn.game` for another."""
    own = turn.game
    for seat in range(MAX_PLAYERS):
        own.positions[seat], own.tokens[seat] = game.positions[seat], game.tokens[seat]
    own.target, own.in_bag, own.flow.player = game.target, game.in_bag, game.flow.player
    turn.rivals = (1 << rules.terms.players) - 1 & ~(1 << game.flow.player)
    turn.pad.sketch.searcher, turn.plan.target = searcher, NOTHING
    turn.charted, turn.learnt[0, 0], turn.learnt[0, 1] = 1, 0, 0
    walls, crossed = game.known_walls | basis.walls, game.known_open | basis.open
    own.known_walls, own.known_open = walls, crossed
    call(tools.draw_chart, (turn.charts[0], basis, rules, walls, crossed))


@compiled
def assess(turn: Row, chart: Row, rules: Row, tools: Row, waiter: int, mover: int) -> float:
    """Ask the critic about `turn.game`."""
    arguments = (turn.pad, tools.weights, chart, turn.game, rules, waiter, mover)
    chance: float = call_for_float(tools.critic, arguments)
    return chance


@compiled
def _chart_after(turn: Row, rules: Row, tools: Row, crossed: int, bumped: int) -> int:
    for at in range(turn.charted):
        if turn.learnt[at, 0] == crossed and turn.learnt[at, 1] == bumped:
            return at
    new: int = turn.charted
    now = turn.charts[0].circuit
    turn.charted, turn.learnt[new, 0], turn.learnt[new, 1] = new + 1, crossed, bumped
    call(tools.draw_chart, (turn.charts[new], now, rules, now.walls | bumped, now.open | crossed))
    return new


@compiled
def _ending_value(turn: Row, chart: Row, rules: Row, tools: Row, cell: int) -> float:
    """Value a turn that ends on `cell`, as the chance to beat each rival, multiplied."""
    if not has(chart.valued, cell):
        game, seat = turn.game, int(turn.game.flow.player)
        start, target = game.positions[seat], game.target
        game.positions[seat] = cell
        game.tokens[seat] += cell == target
        game.target = NOTHING if cell == target else target
        value = 1.0
        for rival in range(rules.terms.players):
            if has(turn.rivals, rival):
                value *= assess(turn, chart, rules, tools, seat, rival)
        game.positions[seat], game.target = start, target
        game.tokens[seat] -= cell == target
        chart.valued |= 1 << cell
        chart.values[cell] = value
    known: float = chart.values[cell]
    return known


@compiled
def _extend(step: Row, parent: Row, chart: Row, game: Row, rules: Row, action: int) -> None:
    step.action, step.gamble, step.left, step.value = action, NOTHING, 0, -1
    step.last_free, step.crossed, step.unhurt = parent.last_free, parent.crossed, parent.unhurt
    if action == Action.STOP:
        step.cell = parent.last_free
        return
    edge = EDGE_TOWARD[parent.cell, action]
    if has(chart.circuit.walls, edge):
        step.cell = rules.homes[game.flow.player]
        return
    if not has(chart.circuit.open | parent.crossed, edge):
        step.gamble, step.crossed = edge, parent.crossed | 1 << edge
        step.unhurt *= 1 - chart.chances[edge]
    step.cell = NEIGHBOUR[parent.cell, action]
    step.left = 0 if step.cell == game.target else parent.left - 1
    if has(free_cells(game, rules, game.flow.player), step.cell):
        step.last_free = step.cell


@compiled
def _list_paths(turn: Row, rules: Row) -> int:
    game, steps, root = turn.game, turn.steps, turn.steps[0]
    seat = game.flow.player
    root.cell, root.last_free, root.left = game.positions[seat], game.last_free, game.steps_left
    root.crossed, root.unhurt = 0, 1.0
    at, count = 0, 1
    while at < count:
        if steps[at].left:
            game.positions[seat], game.steps_left = steps[at].cell, steps[at].left
            legal = legal_actions(game, rules)
            for action in range(Action.STOP.value + 1):
                if has(legal, action):
                    steps[count].parent = at
                    _extend(steps[count], steps[at], turn.charts[0], game, rules, action)
                    count += 1
        at += 1
    game.positions[seat] = root.cell
    return count


@compiled
def list_endings(turn: Row, rules: Row, tools: Row, last: int) -> int:
    """Fill `endings` with the ways that a path can end, and count them."""
    endings, step = turn.endings, turn.steps[last]
    endings[0].chart = _chart_after(turn, rules, tools, step.crossed, 0)
    endings[0].cell, endings[0].chance, count = step.cell, 1.0, 1
    while last:
        step = turn.steps[last]
        last = step.parent
        if step.gamble != NOTHING:
            crossed = turn.steps[last].crossed
            before = turn.charts[_chart_after(turn, rules, tools, crossed, 0)]
            risk = before.chances[step.gamble]
            for later in range(count):
                endings[later].chance *= 1 - risk
            endings[count].chart = _chart_after(turn, rules, tools, crossed, 1 << step.gamble)
            endings[count].cell, endings[count].chance = rules.homes[turn.game.flow.player], risk
            count += 1
    return count


@compiled
def _take_best(steps: Array, count: int) -> int:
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
def _rank_by_critic(turn: Row, rules: Row, tools: Row, steps: int) -> None:
    now, home = turn.charts[0], int(rules.homes[turn.game.flow.player])
    bumped = _ending_value(turn, now, rules, tools, home)
    for at in range(1, steps):
        step = turn.steps[at]
        if step.left == 0:
            arrived = _ending_value(turn, now, rules, tools, step.cell)
            step.value = bumped + step.unhurt * (arrived - bumped)


@compiled
def _rank_by_speed(turn: Row, rules: Row, steps: int) -> None:
    if turn.plan.target == NOTHING:
        # Sweeps read the rows' margins and never write them, and this room is not cleared.
        for row in range(LONGEST_ROLL + 1):
            for at in range(turn.plan.sweep.cost.shape[1]):
                turn.plan.sweep.cost[row, at] = 0
        make_plan(turn.game, rules, turn.plan)
    turns, passes = turn.plan.sweep.cost[0], 1 - even_chance(turn.game, rules)
    bumped = turns[MARGIN + rules.homes[turn.game.flow.player]]
    for at in range(1, steps):
        step = turn.steps[at]
        if step.left == 0:
            unhurt = passes ** count_bits(step.crossed)
            step.value = 1 / (1 + bumped + unhurt * (turns[MARGIN + step.cell] - bumped))


def _shortlist(turn: Row, rules: Row, tools: Row, width: int) -> int:
    steps = _list_paths(turn, rules)
    if turn.game.flow.player == turn.pad.sketch.searcher:
        _rank_by_critic(turn, rules, tools, steps)
    else:
        _rank_by_speed(turn, rules, steps)
        width = 1
    for count in range(width):
        last = _take_best(turn.steps, steps)
        if last == 0:
            return count
        worth = 0.0
        for at in range(list_endings(turn, rules, tools, last)):
            ending = turn.endings[at]
            chart = turn.charts[ending.chart]
            worth += ending.chance * _ending_value(turn, chart, rules, tools, ending.cell)
        place = count
        while place and turn.worth[place - 1] < worth:
            turn.shortlist[place] = turn.shortlist[place - 1]
            turn.worth[place] = turn.worth[place - 1]
            place -= 1
        turn.shortlist[place], turn.worth[place] = last, worth
    return width


@compiled
def shortlist(turn: Row, game: Row, rules: Row, tools: Row, width: int) -> int:
    """Fill `shortlist` and `worth` with up to `width` paths for a game's roll, and count them."""
    own = turn.game
    own.roll, own.steps_left, own.last_free = game.roll, game.steps_left, game.last_free
    count: int = call(tools.shortlist, (turn, rules, tools, width))
    return count


@compiled
def value_before_roll(turn: Row, rules: Row, tools: Row, width: int) -> float:
    """Give the mover's chance if it plays each roll as well as it can."""
    game, value = turn.game, 0.0
    for roll in range(1, LONGEST_ROLL + 1):
        game.roll, game.steps_left, game.last_free = roll, roll, game.positions[game.flow.player]
        shortlist(turn, game, rules, tools, width)
        value += ROLL_CHANCE[roll] * turn.worth[0]
    return value


@compiled
def write_path(steps: Array, last: int, cells: Array, actions: Array) -> int:
    """Write down a path's actions and the cell before each, and count them."""
    length, at = 0, last
    while at:
        length, at = length + 1, steps[at].parent
    for place in range(length - 1, -1, -1):
        actions[place] = steps[last].action
        last = steps[last].parent
        cells[place] = steps[last].cell
    return length
