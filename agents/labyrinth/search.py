"""The searchers: they weigh each path of a turn, what it would reveal, and the rivals' replies."""

import math

import numpy as np
from safetensors.numpy import load_file

from mazemage.agents.labyrinth.beliefs import sample_mazes, weigh_walls
from mazemage.agents.labyrinth.critic import WEIGHTS_FILE
from mazemage.agents.labyrinth.planner import PLAN, count_turns, planned_step
from mazemage.agents.labyrinth.turns import (
    TOOLS,
    TURN,
    begin,
    link,
    list_endings,
    shortlist,
    value_before_roll,
    write_path,
)
from mazemage.envs.core.agent import CompiledAgent, mind_layout
from mazemage.envs.core.compiler import Array, Hook, Row, compiled, layout
from mazemage.envs.core.spec import Setting
from mazemage.envs.core.views import Decisions
from mazemage.envs.files.errors import whole_number
from mazemage.envs.labyrinth.grid import EDGES, LONGEST_ROLL, Action
from mazemage.envs.labyrinth.hunches import clear_circuit
from mazemage.envs.labyrinth.sweeps import MARGIN

BUDGET, CHAMPION_BUDGET, MAX_BUDGET = 256, 2048, 2**16
"""In mazes sampled a turn. The paths that are looked into grow with its logarithm."""
_HUNCH_WORTH = 400
"""So many sampled mazes are about as accurate as the quick estimate."""
_CLOSE = 0.12
"""A path further than this behind the best, in log odds of winning, is not followed further."""
_HASTE = 0.35
"""Log odds for each unit of log turns to the target. The turns are exact, and steady the critic."""
_PATIENCE = 4
"""After so many turns with no news, the rivals are taken to be stuck, and the searcher races."""
_MIND = mind_layout(
    ("turn", np.int64),  # when the path was chosen
    ("clock", np.int64),
    ("length", np.int64),
    ("cells", np.int8, (LONGEST_ROLL,)),  # before each step
    ("actions", np.int8, (LONGEST_ROLL,)),
    ("value", np.float64),  # the chances to beat each rival, multiplied
    ("known", np.int64),  # the edges known then
    ("target", np.int64),
    ("waited", np.int64),
    ("plan", PLAN),
)
_SETTINGS = layout(("mazes", np.int64), ("width", np.int64), ("deep", np.int64), ("tools", TOOLS))


@compiled
def _take_stock(turn: Row, game: Row, rules: Row, mind: Row, settings: Row) -> None:
    """Begin with the quick estimate of the walls, then correct it by sampled mazes."""
    now, seat = turn.charts[0], int(game.flow.player)
    clear_circuit(now.circuit)
    begin(turn, game, rules, settings.tools, now.circuit, seat)
    mazes, weights = sample_mazes(game, rules, mind.chance, settings.mazes)
    sampled = np.empty(EDGES)
    weigh_walls(mazes, weights, 0, 0, sampled)
    trust = settings.mazes / (settings.mazes + _HUNCH_WORTH)
    for edge in range(EDGES):
        now.circuit.corrections[edge] = trust * (sampled[edge] - now.chances[edge])
    begin(turn, game, rules, settings.tools, now.circuit, seat)


@compiled
def _after_replies(turn: Row, reply: Row, ending: Row, rules: Row, tools: Row) -> float:
    """Value one ending of a path by each rival's every roll."""
    chart, seat = turn.charts[ending.chart], int(turn.game.flow.player)
    value: float = chart.values[ending.cell]
    if ending.cell == turn.game.target:
        return value
    value = 1.0
    for rival in range(rules.terms.players):
        if rival != seat:
            begin(reply, turn.game, rules, tools, chart.circuit, seat)
            reply.game.positions[seat], reply.game.flow.player = ending.cell, rival
            reply.rivals = 1 << seat
            value *= 1 - value_before_roll(reply, rules, tools, 1)
    return value


@compiled
def _time_paths(turn: Row, rules: Row, tools: Row, count: int) -> Array:
    """Give the turns to the target that each path of the shortlist leaves, as a planner would."""
    sweep, turns = turn.charts[0].sweep, np.zeros(count)
    count_turns(sweep, turn.game, rules)
    for place in range(count):
        for at in range(list_endings(turn, rules, tools, turn.shortlist[place])):
            ending = turn.endings[at]
            turns[place] += ending.chance * sweep.cost[0, MARGIN + ending.cell]
    return turns


@compiled
def _choose_path(turns: Array, game: Row, rules: Row, mind: Row, settings: Row) -> None:
    turn, reply, tools = turns[0], turns[1], settings.tools
    _take_stock(turn, game, rules, mind, settings)
    count = shortlist(turn, game, rules, tools, settings.width)
    delays = _time_paths(turn, rules, tools, count)
    worth, odds = turn.worth, turn.worth[0] * (1 - turn.worth[0])
    close = 0
    for place in range(min(count, settings.deep)):
        close += worth[place] >= worth[0] - _CLOSE * odds
    if close > 1:
        count = close
        for place in range(count):
            worth[place] = 0.0
            for at in range(list_endings(turn, rules, tools, turn.shortlist[place])):
                ending = turn.endings[at]
                worth[place] += ending.chance * _after_replies(turn, reply, ending, rules, tools)
    best, most = 0, -np.inf
    for place in range(count):
        score = worth[place] - _HASTE * odds * math.log1p(delays[place])
        if score > most:
            best, most = place, score
    mind.value = worth[best]
    mind.length = write_path(turn.steps, turn.shortlist[best], mind.cells, mind.actions)


@compiled
def _note_turn(game: Row, mind: Row) -> None:
    known = game.known_walls | game.known_open
    if mind.target != game.target or (mind.known != known and mind.waited < _PATIENCE):
        mind.waited = 0
    elif mind.turn != game.flow.turn:
        mind.waited += 1
    mind.turn, mind.clock = game.flow.turn, game.flow.clock
    mind.known, mind.target = known, game.target


def _searcher(game: Row, rules: Row, mind: Row, settings: Row) -> int:
    taken, here = game.flow.clock - mind.clock, game.positions[game.flow.player]
    if not (mind.turn == game.flow.turn and 0 <= taken < mind.length and mind.cells[taken] == here):
        _note_turn(game, mind)
        _choose_path(np.empty(2, TURN), game, rules, mind, settings)
        taken = 0
    if mind.waited >= _PATIENCE:
        return planned_step(game, rules, mind.plan)
    action: int = mind.actions[taken]
    return action


class Searcher(CompiledAgent):
    """Chooses a whole turn at its first step. Its work is counted, not timed, so it repeats."""

    def __init__(self, name: str, game: str, budget: int = BUDGET) -> None:
        settings = np.zeros(1, _SETTINGS)
        settings["mazes"] = mazes = whole_number(budget, "budget", 1, MAX_BUDGET)
        settings["width"] = 2 + mazes.bit_length()
        settings["deep"] = max(mazes.bit_length() - 6, 0)
        for layer, weights in load_file(WEIGHTS_FILE).items():
            settings["tools"]["weights"][layer] = weights
        super().__init__(name, game, _searcher, mind=_MIND, settings=settings, slow=True)

    def hook(self, setting: Setting) -> Hook:
        """Give the policy, once all that it calls is compiled in this process."""
        link(self.settings["tools"])
        return super().hook(setting)

    def appraise(self, decisions: Decisions) -> tuple[Array, Array]:
        """Be certain of the action chosen. The value is the expected outcome, +1 for a win."""
        trial = Decisions(
            decisions.setting, decisions.public, decisions.minds.copy(), decisions.slots
        )
        actions = self.decide(trial)
        rivals = decisions.setting.players - 1
        duel = trial.memory(_MIND)["value"] ** (1 / rivals)
        wins = duel / (duel + rivals * (1 - duel))
        return np.eye(len(Action))[actions], wins - (1 - wins) / rivals


def champion(name: str, game: str) -> Searcher:
    """Make the searcher with a larger budget."""
    return Searcher(name, game, CHAMPION_BUDGET)
