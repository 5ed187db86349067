"""Games against a rival that races, and what each position should have been worth.

A position's error is the gap between its value and the average over the next roll, bump or token.
Its lesson adds up its own error and, fading, those after it: TD(lambda) with the luck taken out.
"""

import numpy as np

from mazemage.agents.labyrinth.traits import TRAITS, standing
from mazemage.agents.labyrinth.turns import (
    assess,
    begin,
    shortlist,
    value_before_roll,
    write_path,
)
from mazemage.envs.core.chance import below, uniform
from mazemage.envs.core.compiler import Array, Row, compiled, kernel, layout
from mazemage.envs.core.flow import NOTHING, Status
from mazemage.envs.core.machine import count_bits, has
from mazemage.envs.labyrinth.grid import CELLS, LONGEST_ROLL
from mazemage.envs.labyrinth.hunches import clear_circuit
from mazemage.envs.labyrinth.rules import advance

_WIDTH = 6
_WHIM = 0.12
"""How often any path of the shortlist is played, so that second-best positions are learnt too."""
LESSON = layout(
    ("traits", np.float32, (TRAITS,)),
    ("edge", np.float32),  # what the network should give
    ("error", np.float32),  # in chance to win, for the waiter
    ("stake", np.float32),
    ("waiter", np.int32),
)


@compiled
def _value_before_draw(turn: Row, rules: Row, tools: Row, waiter: int, mover: int) -> float:
    game, bag, total = turn.game, turn.game.in_bag, 0.0
    for cell in range(CELLS):
        if has(bag, cell):
            lucky = cell == game.positions[mover]
            game.in_bag, game.target = bag & ~(1 << cell), NOTHING if lucky else cell
            game.tokens[mover] += lucky
            total += assess(turn, turn.charts[0], rules, tools, waiter, mover)
            game.tokens[mover] -= lucky
    return total / count_bits(bag)


@compiled
def _study(
    lesson: Row, turn: Row, game: Row, rules: Row, tools: Row, seat: int, drawn: bool
) -> None:
    """Note a position's traits and error, as it is or as it was before the target was drawn."""
    clear_circuit(turn.charts[0].circuit)
    begin(turn, game, rules, tools, turn.charts[0].circuit, seat)
    mover = int(game.flow.player)
    waiter = 1 - mover
    if not drawn:
        turn.game.target, turn.game.in_bag = NOTHING, game.in_bag | 1 << game.target
    value = assess(turn, turn.charts[0], rules, tools, waiter, mover)
    for trait in range(TRAITS):
        lesson.traits[trait] = turn.pad.sketch.traits[trait]
    level, stake = standing(game, rules, waiter, mover)
    if drawn:
        lesson.error = 1 - value_before_roll(turn, rules, tools, _WIDTH) - value
    else:
        lesson.error = _value_before_draw(turn, rules, tools, waiter, mover) - value
    lesson.edge, lesson.stake, lesson.waiter = (value - level) / stake, stake, waiter


@compiled
def _play_turn(turn: Row, game: Row, secret: Row, rules: Row, journal: Row, tools: Row) -> None:
    stream, due = secret.luck.setup, game.flow.turn
    count = shortlist(turn, game, rules, tools, _WIDTH)
    place = below(stream, count) if uniform(stream) < _WHIM else 0
    cells, actions = np.empty(LONGEST_ROLL, np.int8), np.empty(LONGEST_ROLL, np.int8)
    for step in range(write_path(turn.steps, turn.shortlist[place], cells, actions)):
        if game.flow.turn == due:
            advance(game, secret, rules, journal, int(actions[step]))


@kernel
def play_lessons(
    turns: Array,
    games: Array,
    secrets: Array,
    rules: Array,
    journal: Array,
    tools: Array,
    fade: float,
    lessons: Array,
) -> int:
    """Play out two-player games, and count the lessons written. A turn gives at most two."""
    turn, count = turns[0], 0
    for at in range(len(games)):
        game, first, target = games[at], count, NOTHING
        while game.flow.status == Status.RUNNING:
            for drawn in range(game.target == target, 2):
                _study(lessons[count], turn, game, rules[0], tools[0], at % 2, drawn == 1)
                count += 1
            target = game.target
            _play_turn(turn, game, secrets[at], rules[0], journal[0], tools[0])
        later = 0.0  # for seat 0
        for back in range(count - 1, first - 1, -1):
            lesson = lessons[back]
            side = 1 - 2 * lesson.waiter
            later = side * lesson.error + fade * later
            lesson.edge += side * later / lesson.stake
    return count
