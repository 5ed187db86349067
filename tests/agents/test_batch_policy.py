"""`policy_agent`, and the choice between sampling and the likeliest action."""

import copy
import pickle

import numpy as np
import pytest
import torch
from adapters import vector
from arenas import untrained_run
from sb3_contrib import MaskablePPO

import mazemage
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.matches import duel

SHORT = GameConfig("labyrinth", {"max_turns": 30, "tokens_to_win": 1})


def first_legal(observations, masks):
    return masks.argmax(1)


def against_random(agent, games=16):
    return duel(SHORT, agent, mazemage.load_agent("random", "labyrinth"), games, seed=0)


def opening():
    """A game whose legal actions are 1 and 2."""
    return mazemage.new_game("labyrinth", 0, setup={"first": 0})


@pytest.mark.parametrize("name", ["ppo", "memory"])
def test_a_bots_network_plays_the_bots_own_games(name):
    bot = mazemage.load_agent(name, "labyrinth")
    network = bot.network

    def act(observations, masks, memory=None):
        flat = torch.from_numpy(observations).flatten(1)
        kept = flat[:, :0]
        if memory is not None:
            kept = network.encoder.remember(flat, torch.from_numpy(memory))
        logits = network.actor(network.encoder(flat, kept))
        actions = logits.masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(1)
        return actions if memory is None else (actions, kept)

    own = mazemage.policy_agent(act, bot.observation, network.memory_size)
    assert against_random(own) == against_random(bot)


def test_it_is_handed_its_observation_and_the_mask_and_nothing_else():
    handed, game = [], opening()
    mazemage.policy_agent(lambda *arrays: handed.extend(arrays) or [1], "local").choose(game)
    observations, masks = handed
    assert np.array_equal(observations, [game.observe(observation="local")])
    assert np.flatnonzero(masks[0]).tolist() == game.legal_actions()
    assert all(each.base is None or each.base.size == each.size for each in handed)


def test_each_game_and_seat_has_a_memory_that_starts_at_zero():
    counts = []

    def count(observations, masks, memory):
        assert (memory.dtype, memory.shape) == (np.float32, (len(masks), 2))
        counts.extend(memory[:, 0].tolist())
        return masks.argmax(1), memory + 1

    agent = mazemage.policy_agent(count, memory=2)
    env = vector("labyrinth", 4, players=3, max_turns=3, opponent=agent)
    env.reset(seed=0)
    for _ in range(30):
        env.step([0] * 4)
    # Each seat has one turn a game, of four steps at most.
    assert 0 < max(counts) < 4
    assert counts.count(0) > 2 * 4 * 3


def test_probabilities_are_renormalised_over_the_legal_actions_and_sampled():
    agent = mazemage.policy_agent(lambda observations, masks: [[0.6, 0.1, 0.3, 0.0, 0.0]])
    game = opening()
    probabilities, value = agent.policy_and_value(agent.input_for(game))
    assert (probabilities[0], value) == (pytest.approx([0, 0.25, 0.75, 0, 0]), None)
    choices = [agent.choose(game) for _ in range(400)]
    assert (set(choices), choices.count(1)) == ({1, 2}, pytest.approx(100, abs=30))


def network_of(kind, folder):
    if kind == "bot":
        return untrained_run(folder)
    if kind == "model":
        return MaskablePPO("MlpPolicy", mazemage.sb3_vec_env("labyrinth"), seed=0)
    return mazemage.policy_agent(lambda observations, masks: [[0, 0.4, 0.6, 0, 0]])


@pytest.mark.parametrize("kind", ["bot", "model", "policy"])
def test_every_network_can_sample_or_play_its_likeliest_action(kind, tmp_path):
    game, original = opening(), mazemage.load_agent(network_of(kind, tmp_path))
    likeliest = original.policy_and_value(original.input_for(game))[0].argmax()
    greedy = mazemage.load_agent(original, deterministic=True)
    sampling = mazemage.load_agent(greedy, deterministic=False)
    for agent, expected in ((greedy, {likeliest}), (sampling, {1, 2}), (original, {1, 2})):
        assert {agent.choose(game) for _ in range(30)} == expected


def test_a_script_has_no_such_choice():
    with pytest.raises(mazemage.InputError, match='"greedy" is not a network'):
        mazemage.load_agent("greedy", "labyrinth", deterministic=True)


def test_a_function_that_returns_actions_has_no_such_choice():
    agent = mazemage.load_agent(mazemage.policy_agent(first_legal), deterministic=False)
    with pytest.raises(mazemage.InputError, match='"first_legal" returned actions'):
        agent.choose(opening())


def write_to_the_mask(observations, masks):
    masks[:] = True
    return masks.argmax(1)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda o, m: m.argmax(1)[:, None], r"int64 of shape \(1, 1\).*shape \(1,\)"),
        (lambda o, m: [1, 1], r"shape \(2,\)"),
        (lambda o, m: [1.0], "float64 of shape"),
        (lambda o, m: m, "bool of shape"),
        (lambda o, m: None, "NoneType, which is not an array"),
        (lambda o, m: (m.argmax(1), o), "tuple, which is not an array"),
        (lambda o, m: [-4], r"illegal action -4 in row 0.*allows \[1, 2\]"),
        (lambda o, m: [99], "illegal action 99"),
        (write_to_the_mask, "illegal action 0"),
        (lambda o, m: m * 3.0, "do not sum to 1"),
        (lambda o, m: m * np.nan, "NaN"),
        (lambda o, m: [[1.0, 0, 0, 0, 0]], "0 for every legal action"),
        (lambda o, m: 1 / 0, r"ZeroDivisionError at .*test_batch_policy\.py, line \d+: division"),
    ],
)
def test_a_fault_in_act_names_the_agent(act, message):
    with pytest.raises(mazemage.InputError, match=f'^the agent "mine" .*{message}'):
        mazemage.policy_agent(act, name="mine").choose(opening())


@pytest.mark.parametrize(
    ("act", "keywords", "message"),
    [
        (lambda o, m, h: m.argmax(1), {"memory": 3}, r"\(actions, memory\)"),
        (lambda o, m, h: (m.argmax(1), h[0]), {"memory": 3}, r"shape \(3,\), not \(1, 3\)"),
        (first_legal, {"memory": 3}, r"act\(observations, masks, memory\)"),
        (None, {}, r"act\(observations, masks\)"),
        (first_legal, {"memory": -1}, "memory must be from 0"),
        (first_legal, {"observation": "mapp"}, '"first_legal" cannot play.*Did you mean "map"'),
    ],
)
def test_a_wrong_memory_signature_or_observation_is_refused(act, keywords, message):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.policy_agent(act, **keywords).choose(opening())


def test_a_deep_copy_shares_the_network_and_a_pickle_keeps_the_settings(tmp_path):
    (module := tmp_path / "a_policy_module.py").write_text(
        "import mazemage\nagent = mazemage.policy_agent(lambda o, m: m / m.sum(1)[:, None], 'map')"
    )
    agent = mazemage.load_agent(f"{module}:agent", deterministic=True)
    assert copy.deepcopy(agent).act is agent.act
    assert against_random(pickle.loads(pickle.dumps(agent))) == against_random(agent)
