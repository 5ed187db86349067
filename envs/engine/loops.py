"""The compiled loops over a batch. They hold no rule: they call a game's functions by address."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled, compiled_separately, kernel
from mazemage.envs.engine.episodes import (
    CALLER,
    MAX_AGENTS,
    NO_LEARNER,
    RANDOM_SEAT,
    EpisodeInfo,
    StepPhase,
    StepResult,
)
from mazemage.envs.engine.intrinsics import call, call_for_float, row_reader, zero_bytes
from mazemage.envs.engine.rng import (
    Purpose,
    derive_seed,
    random_below,
    random_member,
    seed_rng,
    uniform,
)
from mazemage.envs.engine.rows import Ints, Row, array_of
from mazemage.envs.engine.state import (
    MAX_COUNTERS,
    MAX_SEATS,
    NOTHING,
    AgentState,
    CommonRules,
    HiddenState,
    Status,
    TurnState,
)
from mazemage.envs.engine.turns import has_result, outcome, seat_after


class BatchPointers(Row):
    """The addresses of a batch's functions and arrays: one argument is quicker than twenty."""

    reset: int
    play: int
    score: int  # 0 unless the reward is shaped
    observe: int
    public: int
    hidden: int
    agent_states: int
    episodes: int
    results: int
    rules: int
    fixed: int
    log: int
    public_size: int
    hidden_size: int
    agent_state_size: int
    learner_seat: int  # a seat, RANDOM_SEAT or NO_LEARNER
    policy: Ints = array_of(np.int64, MAX_AGENTS)  # 0 for an agent that decides in Python
    settings: Ints = array_of(np.int64, MAX_AGENTS)
    mix_size: int  # 0 unless each episode's opponent is drawn
    mix_shares: Array = array_of(np.float64, MAX_AGENTS)  # the agents' weights, summed up to 1


_batch_at, _rules_at = row_reader(BatchPointers), row_reader(CommonRules)
_game_at, _hidden_at = row_reader(TurnState), row_reader(HiddenState)
_episode_at, _result_at = row_reader(EpisodeInfo), row_reader(StepResult)
_agent_state_at = row_reader(AgentState)
_EPISODE_SIZE, _RESULT_SIZE = EpisodeInfo.dtype.itemsize, StepResult.dtype.itemsize
_ONLY_FIRST_ACTION = 1


@compiled
def _game(batch: BatchPointers, slot: int) -> TurnState:
    return _game_at(batch.public + slot * batch.public_size)


@compiled
def _hidden(batch: BatchPointers, slot: int) -> HiddenState:
    return _hidden_at(batch.hidden + slot * batch.hidden_size)


@compiled
def _episode(batch: BatchPointers, slot: int) -> EpisodeInfo:
    return _episode_at(batch.episodes + slot * _EPISODE_SIZE)


@compiled
def _agent_state_address(batch: BatchPointers, slot: int, seat: int) -> int:
    index = slot * _rules_at(batch.rules).players + seat
    return batch.agent_states + index * batch.agent_state_size


@compiled
def _seed_hidden(hidden: HiddenState, seed: int) -> None:
    seed_rng(hidden.setup_rng, seed, Purpose.SETUP.value, 0)
    for seat in range(MAX_SEATS):
        seed_rng(hidden.dice_rngs[seat], seed, Purpose.DICE.value, seat)


@compiled
def _play(batch: BatchPointers, slot: int, action: int) -> None:
    """Play an action, then let compiled agents move until somebody else has to decide."""
    game, hidden, episode = _game(batch, slot), _hidden(batch, slot), _episode(batch, slot)
    while True:
        call(batch.play, (game, hidden, batch.rules, batch.log, action))
        agent = episode.seat_agents[game.player]
        if game.legal == 0 or agent == CALLER or batch.policy[agent] == 0:
            return
        state = _agent_state_address(batch, slot, game.player)
        action = call(batch.policy[agent], (game, batch.rules, state, batch.settings[agent]))


@compiled
def _draw_opponent(batch: BatchPointers, episode: EpisodeInfo) -> int:
    """Draw from a stream of its own, so that a mix changes nothing else that a seed decides."""
    seed_rng(episode.rng, episode.seed, Purpose.EPISODE.value, 1)
    drawn, agent = uniform(episode.rng), 0
    while agent < batch.mix_size - 1 and drawn >= batch.mix_shares[agent]:
        agent += 1
    return agent


@compiled
def _seat_learner(batch: BatchPointers, episode: EpisodeInfo, players: int) -> None:
    drawn = random_below(episode.rng, players)
    episode.seat = drawn if batch.learner_seat == RANDOM_SEAT else batch.learner_seat
    episode.seat_agents[episode.seat] = CALLER
    for at in range(players - 1):
        episode.seat_agents[at if at < episode.seat else at + 1] = episode.opponents[at]


@compiled_separately
def _reset(batch: BatchPointers, slot: int) -> None:
    game, hidden, episode = _game(batch, slot), _hidden(batch, slot), _episode(batch, slot)
    players = _rules_at(batch.rules).players
    seed = episode.seed = episode.next_seed
    episode.next_seed = derive_seed(seed, Purpose.NEXT_GAME.value, 0)
    if batch.mix_size:
        opponent = _draw_opponent(batch, episode)
        for at in range(players - 1):
            episode.opponents[at] = opponent
    seed_rng(episode.rng, seed, Purpose.EPISODE.value, 0)
    episode.ended = False
    zero_bytes(batch.public + slot * batch.public_size, batch.public_size)
    zero_bytes(batch.hidden + slot * batch.hidden_size, batch.hidden_size)
    zero_bytes(_agent_state_address(batch, slot, 0), players * batch.agent_state_size)
    _seed_hidden(hidden, seed)
    for seat in range(players):
        state = _agent_state_at(_agent_state_address(batch, slot, seat))
        seed_rng(state.rng, seed, Purpose.AGENT.value, seat)
    call(batch.reset, (game, hidden, batch.rules, batch.fixed))
    if batch.learner_seat != NO_LEARNER:
        _seat_learner(batch, episode, players)
    if batch.score:
        episode.score = call_for_float(batch.score, (game, batch.rules, episode.seat))
    _play(batch, slot, NOTHING)


@compiled
def _play_or_replace(batch: BatchPointers, slot: int, action: int) -> bool:
    """Play the action or, if it is illegal, a random legal one. Tell whether it was illegal."""
    game = _game(batch, slot)
    if game.legal == 0:
        return False
    illegal = not (0 <= action < 64 and has(game.legal, action))
    _play(batch, slot, random_member(_episode(batch, slot).rng, game.legal) if illegal else action)
    return illegal


@compiled
def _write_result(batch: BatchPointers, slot: int, result: StepResult) -> None:
    game, episode, rules = _game(batch, slot), _episode(batch, slot), _rules_at(batch.rules)
    episode.ended = game.status != Status.RUNNING and not episode.just_reset
    result.terminated = episode.ended and has_result(game, episode.seat)
    result.truncated = episode.ended and not result.terminated
    result.outcome = outcome(game, rules, episode.seat) if episode.ended else 0.0
    result.reward = result.outcome
    result.seat = episode.seat
    result.turns = game.turns[episode.seat]
    result.opponent = episode.seat_agents[seat_after(rules, episode.seat, 1)]
    if episode.ended:
        for at in range(MAX_COUNTERS):
            result.counters[at] = game.counters[episode.seat, at]
    if batch.score and not episode.just_reset:
        score = call_for_float(batch.score, (game, batch.rules, episode.seat))
        result.reward = score - episode.score
        episode.score = score


@compiled
def _observe(observe: int, game: TurnState, rules: int, seat: int, out: Array, row: int) -> None:
    address = _data_address(out) + row * out.strides[0]
    zero_bytes(address, out.strides[0])
    call(observe, (game, rules, seat, address))


@compiled
def _data_address(array: Array) -> int:
    return np.int64(array.ctypes.data)  # type: ignore[return-value]


@kernel
def step_learners(
    pointers: int,
    phases: int,
    actions: Array,
    observations: Array,
    final_observations: Array,
    masks: Array,
    start: int,
    stop: int,
) -> None:
    """Do some phases of a step, game by game, so that each game is in the CPU's cache only once."""
    batch = _batch_at(pointers)
    for slot in range(start, stop):
        game, episode = _game(batch, slot), _episode(batch, slot)
        result = _result_at(batch.results + slot * _RESULT_SIZE)
        if phases & StepPhase.ACT.value:
            episode.just_reset = episode.ended
            if episode.just_reset:
                _reset(batch, slot)
            result.illegal = not episode.just_reset and _play_or_replace(batch, slot, actions[slot])
        if phases & StepPhase.REWARD.value:
            _write_result(batch, slot, result)
        if phases & StepPhase.AUTORESET.value and episode.ended:
            _observe(batch.observe, game, batch.rules, episode.seat, final_observations, slot)
            _reset(batch, slot)
        if phases & StepPhase.OBSERVE.value:
            _observe(batch.observe, game, batch.rules, episode.seat, observations, slot)
            # A game that is over still takes one step, so samplers are given one action to pick.
            legal = game.legal if game.legal else _ONLY_FIRST_ACTION
            for action in range(masks.shape[1]):
                masks[slot, action] = (legal >> action) & 1


@kernel
def reset_games(pointers: int, slots: Array, start: int, stop: int) -> None:
    """Start the next game in each slot."""
    for at in range(start, stop):
        _reset(_batch_at(pointers), slots[at])


@kernel
def play_games(
    pointers: int, slots: Array, actions: Array, illegal: Array, start: int, stop: int
) -> None:
    """Play one action in each slot, and flag those that had to be replaced."""
    for at in range(start, stop):
        illegal[at] = _play_or_replace(_batch_at(pointers), slots[at], actions[at])


@kernel
def play_first_game(pointers: int, action: int) -> None:
    """Play a legal action in the first slot, or roll there for NOTHING."""
    _play(_batch_at(pointers), 0, action)


@kernel
def observe_games(observe: int, rules: int, games: Array, seats: Array, out: Array) -> None:
    """Write each given seat's observation. `games` has the address of each public row."""
    for at in range(len(games)):
        _observe(observe, _game_at(games[at]), rules, seats[at], out, at)


@kernel
def score_games(score: int, rules: int, games: Array, out: Array) -> None:
    """Write each seat's score, or its outcome where no score function is given."""
    for at in range(len(games)):
        game = _game_at(games[at])
        for seat in range(out.shape[1]):
            if score:
                out[at, seat] = call_for_float(score, (game, rules, seat))
            else:
                out[at, seat] = outcome(game, _rules_at(rules), seat)


@kernel
def decide_games(
    policy: int,
    rules: int,
    settings: int,
    games: Array,
    agent_states: Array,
    out: Array,
    start: int,
    stop: int,
) -> None:
    """Ask a compiled agent for its action in each game."""
    for at in range(start, stop):
        out[at] = call(policy, (games[at], rules, agent_states[at], settings))


@kernel
def draw_uniform(agent_states: Array, out: Array) -> None:
    """Draw one number in [0, 1) from the generator of the agent state at each address."""
    for at in range(len(agent_states)):
        out[at] = uniform(_agent_state_at(agent_states[at]).rng)


@kernel
def imagine_game(imagine: int, rules: int, game: int, hidden: int, seed: int) -> None:
    """Draw a hidden row that agrees with a public one."""
    _seed_hidden(_hidden_at(hidden), seed)
    call(imagine, (game, hidden, rules))
