"""`opponent={agent: weight}` draws one opponent for each episode."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from adapters import GAMES, SHORT, Driver, same, single, started, vector
from scipy.stats import chisquare

import mazemage

MIX = {"random": 1, "greedy": 2}


def first_legal(view):
    return view.legal_actions()[0]


def episode(env, seed):
    steps = [env.reset(seed=seed)]
    while len(steps) == 1 or not any(steps[-1][2:4]):
        steps.append(env.step(-1))
    return steps


@pytest.mark.parametrize("game", GAMES)
def test_an_episode_is_that_of_its_seed_against_the_opponent_that_info_names(game):
    mix, options = MIX | {first_legal: 1}, SHORT[game] | {"players": 3, "max_turns": 12}
    env, met = single(game, opponent=mix, **options), set()
    for seed in range(16):
        steps = episode(env, seed)
        (index,) = {step[-1].pop("opponent") for step in steps}
        assert same(steps, episode(single(game, opponent=list(mix)[index], **options), seed))
        met.add(index)
    assert met == {0, 1, 2}


def test_opponents_are_drawn_by_weight_for_every_episode_and_apart_from_the_seat():
    mix = {"random": 1, "greedy": np.float32(2), "cautious": 5.0}
    env = vector("labyrinth", 4000, opponent=mix, max_turns=1, autoreset_mode="same_step")
    env.reset(seed=0)
    info = {}
    while "final_info" not in info:
        info = env.step(np.zeros(4000, int))[4]
    ended = info["_final_info"]
    cells = (info["final_info"]["opponent"] * 6 + info["opponent"] * 2 + info["seat"])[ended]
    shares = np.array([1, 2, 5]) / 8
    expected = np.outer(shares, shares).repeat(2) / 2 * ended.sum()
    assert chisquare(np.bincount(cells, minlength=18), expected).pvalue > 0.001


@pytest.mark.parametrize("adapter", ["single", "vector", "same_step", "sb3"])
def test_copies_and_snapshots_keep_the_mix(adapter):
    source = started(adapter, "labyrinth", opponent=MIX, max_turns=4)
    source.play(5)
    saved = source.env.unwrapped.snapshot()
    twins = copy.deepcopy(source.env), pickle.loads(pickle.dumps(source.env))
    future = source.play(40)
    source.env.unwrapped.restore(saved)
    for env in (source.env, *twins):
        assert same(Driver(env).play(40), future)
    other = started(adapter, "labyrinth", opponent=MIX | {"greedy": 3}, max_turns=4)
    with pytest.raises(mazemage.InputError, match='"opponent" differs'):
        other.env.unwrapped.restore(saved)


def test_the_spec_makes_the_same_mix_again():
    env = single("labyrinth", opponent=MIX, max_turns=8)
    again = gym.make(type(env.spec).from_json(env.spec.to_json()))
    assert all(same(episode(env, seed), episode(again, seed)) for seed in range(6))


@pytest.mark.parametrize(
    ("mix", "message"),
    [
        ({}, "opponents in a mix must be from 1"),
        ({"gredy": 1}, 'Did you mean "greedy"'),
        *(({"greedy": bad}, 'weight of the opponent "greedy"') for bad in (0, -1, "2", True, None)),
        *(({"greedy": bad}, "above 0") for bad in (np.nan, np.inf)),
    ],
    ids=str,
)
def test_a_wrong_mix_is_refused(mix, message):
    with pytest.raises(mazemage.InputError, match=message):
        single("labyrinth", opponent=mix)


def test_a_game_for_one_player_takes_no_mix():
    with pytest.raises(mazemage.InputError, match="no opponent"):
        single("magia", players=1, opponent=MIX)
