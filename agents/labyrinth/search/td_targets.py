"""TD(lambda) targets for the value network, from games against an opponent that races.

A position's TD error is taken against the expectation over the next roll, bump or token, which
removes that sampling noise. Its target adds the later errors, discounted by lambda.
"""

import numpy as np

from mazemage.agents.labyrinth.search.turn_search import (
    TurnSearch,
    shortlist,
    start_search,
    value_before_roll,
    write_path,
)
from mazemage.agents.labyrinth.search.value_features import FEATURE_COUNT, baseline_and_token_value
from mazemage.agents.labyrinth.search.value_net import Weights, win_probability
from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import count_bits, has
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.rng import random_below, uniform
from mazemage.envs.engine.rows import Float32, Int32, Row, Rows, array_of
from mazemage.envs.engine.state import NOTHING, EventLog, Status
from mazemage.envs.labyrinth.analysis.wall_priors import clear_circuit
from mazemage.envs.labyrinth.grid import LONGEST_ROLL
from mazemage.envs.labyrinth.rules import advance
from mazemage.envs.labyrinth.standard import CELLS
from mazemage.envs.labyrinth.state import Hidden, Public, Rules

_WIDTH = 6
_EPSILON = 0.12
"""How often any path of the shortlist is played, so that second-best positions are learnt too."""


class TdTarget(Row):
    """One position to fit the value network to."""

    features: Array = array_of(np.float32, FEATURE_COUNT)
    lead: Float32  # the target: the last mover's lead, in tokens
    error: Float32  # in win probability, for the last mover
    token_value: Float32
    last_mover: Int32


@compiled
def _value_now(search: TurnSearch, rules: Rules, weights: Weights) -> float:
    return win_probability(search.scratch, weights, search.distance_maps[0], search.game, rules)


@compiled
def _value_before_draw(search: TurnSearch, rules: Rules, weights: Weights) -> float:
    game, bag, next_mover, total = search.game, search.game.in_bag, search.scratch.next_mover, 0.0
    for cell in range(CELLS):
        if has(bag, cell):
            on_token = cell == game.positions[next_mover]
            game.in_bag, game.target = bag & ~(1 << cell), NOTHING if on_token else cell
            game.tokens[next_mover] += on_token
            total += _value_now(search, rules, weights)
            game.tokens[next_mover] -= on_token
    return total / count_bits(bag)


@compiled
def _write_td_error(
    td_target: TdTarget,
    search: TurnSearch,
    game: Public,
    rules: Rules,
    weights: Weights,
    seat: int,
    drawn: bool,
) -> None:
    """Write a position's features and error, as it is or as it was before the target was drawn."""
    clear_circuit(search.distance_maps[0].circuit)
    start_search(search, game, rules, search.distance_maps[0].circuit, seat)
    next_mover = int(game.player)
    last_mover = 1 - next_mover
    search.scratch.last_mover, search.scratch.next_mover = last_mover, next_mover
    if not drawn:
        search.game.target, search.game.in_bag = NOTHING, game.in_bag | 1 << game.target
    value = _value_now(search, rules, weights)
    for feature in range(FEATURE_COUNT):
        td_target.features[feature] = search.scratch.features[feature]
    baseline, token_value = baseline_and_token_value(game, rules, last_mover, next_mover)
    if drawn:
        td_target.error = 1 - value_before_roll(search, rules, weights, _WIDTH) - value
    else:
        td_target.error = _value_before_draw(search, rules, weights) - value
    td_target.lead = (value - baseline) / token_value
    td_target.token_value, td_target.last_mover = token_value, last_mover


@compiled
def _play_turn(
    search: TurnSearch, game: Public, hidden: Hidden, rules: Rules, log: EventLog, weights: Weights
) -> None:
    rng, due = hidden.setup_rng, game.turn
    count = shortlist(search, game, rules, weights, _WIDTH)
    index = random_below(rng, count) if uniform(rng) < _EPSILON else 0
    cells, actions = np.empty(LONGEST_ROLL, np.int8), np.empty(LONGEST_ROLL, np.int8)
    for step in range(write_path(search.steps, search.shortlist[index], cells, actions)):
        if game.turn == due:
            advance(game, hidden, rules, log, int(actions[step]))


@kernel
def collect_td_targets(
    searches: Rows[TurnSearch],
    games: Rows[Public],
    hidden_rows: Rows[Hidden],
    rules: Rows[Rules],
    log: Rows[EventLog],
    weights: Rows[Weights],
    td_lambda: float,
    td_targets: Rows[TdTarget],
) -> int:
    """Play out two-player games, and count the targets written. A turn gives at most two."""
    search, count = searches[0], 0
    for at in range(len(games)):
        game, first, target = games[at], count, NOTHING
        while game.status == Status.RUNNING:
            for drawn in range(game.target == target, 2):
                _write_td_error(
                    td_targets[count], search, game, rules[0], weights[0], at % 2, drawn == 1
                )
                count += 1
            target = game.target
            _play_turn(search, game, hidden_rows[at], rules[0], log[0], weights[0])
        later = 0.0  # for seat 0
        for back in range(count - 1, first - 1, -1):
            td_target = td_targets[back]
            sign = 1 - 2 * td_target.last_mover
            later = sign * td_target.error + td_lambda * later
            td_target.lead += sign * later / td_target.token_value
    return count
