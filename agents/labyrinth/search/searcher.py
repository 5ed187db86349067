"""The searchers: they value each path of a turn, with what it reveals and the replies to it."""

import math

import numpy as np
from safetensors.numpy import load_file

from mazemage.agents.labyrinth.beliefs import posterior_mazes, weigh_walls
from mazemage.agents.labyrinth.planner import HORIZON, Plan, count_turns, planned_step
from mazemage.agents.labyrinth.scripts import StandardAgent
from mazemage.agents.labyrinth.search.turn_search import (
    Ending,
    TurnSearch,
    list_endings,
    shortlist,
    start_search,
    value_before_roll,
    write_path,
)
from mazemage.agents.labyrinth.search.value_net import WEIGHTS_FILE, Weights
from mazemage.common.arrays import Array
from mazemage.common.errors import whole_number
from mazemage.envs.core.views import AgentInput
from mazemage.envs.engine.compiler import compiled, row_allocator
from mazemage.envs.engine.rows import Ints, Row, Rows, array_of
from mazemage.envs.engine.state import AgentState
from mazemage.envs.labyrinth.analysis.value_iteration import MARGIN
from mazemage.envs.labyrinth.analysis.wall_priors import clear_circuit
from mazemage.envs.labyrinth.grid import LONGEST_ROLL, Action
from mazemage.envs.labyrinth.standard import EDGES
from mazemage.envs.labyrinth.state import Public, Rules

BUDGET, CHAMPION_BUDGET, MAX_BUDGET = 256, 2048, 2**16
"""In mazes sampled a turn. The paths that are looked into grow with its logarithm."""
_PRIOR_WEIGHT = 400
"""This many sampled mazes are about as accurate as the quick estimate."""
_CLOSE = 0.12
"""A path further than this behind the best, in log odds of winning, is not followed further."""
_DELAY_COST = 0.35
"""Log odds charged per unit of log(1 + turns to the target), which damps the network's noise."""
_STALLED_TURNS = 4
"""After this many turns that reveal nothing, the game has stalled, and it plays as `planner`."""


class _State(AgentState):
    turn: int  # when the path was chosen
    clock: int
    length: int
    cells: Ints = array_of(np.int8, LONGEST_ROLL)  # before each step
    actions: Ints = array_of(np.int8, LONGEST_ROLL)
    value: float  # the probabilities of beating each opponent, multiplied
    known: int  # the edges known then
    target: int
    stalled_turns: int
    plan: Plan


class _Settings(Row):
    mazes: int
    width: int
    deep: int
    weights: Weights


_new_searches = row_allocator(TurnSearch)


@compiled
def _estimate_wall_probabilities(
    search: TurnSearch, game: Public, rules: Rules, state: _State, settings: _Settings
) -> None:
    """Begin with the quick estimate of the walls, then correct it by sampled mazes."""
    now, seat = search.distance_maps[0], int(game.player)
    clear_circuit(now.circuit)
    start_search(search, game, rules, now.circuit, seat)
    mazes, weights = posterior_mazes(game, rules, state.rng, settings.mazes)
    sampled = np.empty(EDGES)
    weigh_walls(mazes, weights, sampled)
    weight = settings.mazes / (settings.mazes + _PRIOR_WEIGHT)
    for edge in range(EDGES):
        now.circuit.corrections[edge] = weight * (sampled[edge] - now.wall_probabilities[edge])
    start_search(search, game, rules, now.circuit, seat)


@compiled
def _after_replies(
    search: TurnSearch, reply: TurnSearch, ending: Ending, rules: Rules, weights: Weights
) -> float:
    """Value one ending of a path by each opponent's every roll."""
    distance_map, seat = search.distance_maps[ending.distance_map], int(search.game.player)
    value: float = distance_map.values[ending.cell]
    if ending.cell == search.game.target:
        return value
    value = 1.0
    for opponent in range(rules.players):
        if opponent != seat:
            start_search(reply, search.game, rules, distance_map.circuit, seat)
            reply.game.positions[seat], reply.game.player = ending.cell, opponent
            reply.opponents = 1 << seat
            value *= 1 - value_before_roll(reply, rules, weights, 1)
    return value


@compiled
def _time_paths(search: TurnSearch, rules: Rules, count: int) -> Array:
    """Give the turns to the target that each path of the shortlist leaves, as a planner would."""
    iteration, turns = search.distance_maps[0].iteration, np.zeros(count)
    count_turns(iteration, search.game, rules, HORIZON)
    for index in range(count):
        for at in range(list_endings(search, rules, search.shortlist[index])):
            ending = search.endings[at]
            turns[index] += ending.probability * iteration.cost[0, MARGIN + ending.cell]
    return turns


@compiled
def _choose_path(
    searches: Rows[TurnSearch], game: Public, rules: Rules, state: _State, settings: _Settings
) -> None:
    search, reply, weights = searches[0], searches[1], settings.weights
    _estimate_wall_probabilities(search, game, rules, state, settings)
    count = shortlist(search, game, rules, weights, settings.width)
    delays = _time_paths(search, rules, count)
    path_values = search.path_values
    logit_slope = path_values[0] * (1 - path_values[0])
    close = 0
    for index in range(min(count, settings.deep)):
        close += path_values[index] >= path_values[0] - _CLOSE * logit_slope
    if close > 1:
        count = close
        for index in range(count):
            path_values[index] = 0.0
            for at in range(list_endings(search, rules, search.shortlist[index])):
                ending = search.endings[at]
                path_values[index] += ending.probability * _after_replies(
                    search, reply, ending, rules, weights
                )
    best, most = 0, -np.inf
    for index in range(count):
        score = path_values[index] - _DELAY_COST * logit_slope * math.log1p(delays[index])
        if score > most:
            best, most = index, score
    state.value = path_values[best]
    state.length = write_path(search.steps, search.shortlist[best], state.cells, state.actions)


@compiled
def _track_stalling(game: Public, state: _State) -> None:
    known = game.known_walls | game.known_open
    if state.target != game.target or (
        state.known != known and state.stalled_turns < _STALLED_TURNS
    ):
        state.stalled_turns = 0
    elif state.turn != game.turn:
        state.stalled_turns += 1
    state.turn, state.clock = game.turn, game.clock
    state.known, state.target = known, game.target


def _searcher(game: Public, rules: Rules, state: _State, settings: _Settings) -> int:
    if rules.players == 1:  # The value network knows only races.
        return planned_step(game, rules, state.plan)
    taken, here = game.clock - state.clock, game.positions[game.player]
    if not (state.turn == game.turn and 0 <= taken < state.length and state.cells[taken] == here):
        _track_stalling(game, state)
        _choose_path(_new_searches(2), game, rules, state, settings)
        taken = 0
    if state.stalled_turns >= _STALLED_TURNS:
        return planned_step(game, rules, state.plan)
    action: int = state.actions[taken]
    return action


class Searcher(StandardAgent):
    """Chooses a whole turn at its first step. Its budget is not a time, so it is repeatable."""

    def __init__(self, name: str, game: str, budget: int = BUDGET) -> None:
        settings = _Settings.zeros()
        settings["mazes"] = mazes = whole_number(budget, "budget", 1, MAX_BUDGET)
        settings["width"] = 2 + mazes.bit_length()
        settings["deep"] = max(mazes.bit_length() - 6, 0)
        for layer, weights in load_file(WEIGHTS_FILE).items():
            settings["weights"][layer] = weights
        super().__init__(name, game, _searcher, state=_State, settings=settings, slow=True)

    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, Array]:
        """Give the chosen action probability 1. The value is the expected outcome, +1 for a win."""
        trial = AgentInput(
            inputs.game_config, inputs.public, inputs.agent_states.copy(), inputs.slots
        )
        actions = self.decide(trial)
        opponents = inputs.game_config.players - 1
        if not opponents:
            return np.eye(len(Action))[actions], np.ones(len(actions))
        # Rounding can leave the product of chances just below 0, which has no root.
        duel = trial.states_as(_State.dtype)["value"].clip(0, 1) ** (1 / opponents)
        wins = duel / (duel + opponents * (1 - duel))
        return np.eye(len(Action))[actions], wins - (1 - wins) / opponents


def champion(name: str, game: str) -> Searcher:
    """Make the searcher with a larger budget."""
    return Searcher(name, game, CHAMPION_BUDGET)
