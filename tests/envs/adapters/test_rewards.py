"""Each seat gets its own reward, and endings are reported as each library expects."""

import gymnasium as gym
import numpy as np
import pytest
from adapters import (
    DOWN,
    GAMES,
    RIGHT,
    SHORT,
    WIN_IN_TWO_STEPS,
    any_legal,
    same,
    seed_with_first_roll,
    single,
    vector,
)
from gymnasium.vector import AutoresetMode

import mazemage


@pytest.fixture(scope="module")
def seed():
    return seed_with_first_roll(2, **WIN_IN_TWO_STEPS)


def to_the_end(env, seed):
    """Play an AEC env at random. Give each agent's total reward, its flags and its outcome."""
    env.reset(seed=seed)
    rng, totals, endings = np.random.default_rng(seed), dict.fromkeys(env.agents, 0), {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, info = env.last()
        totals[agent] += reward
        if terminated or truncated:
            endings[agent] = terminated, truncated, info["outcome"]
        env.step(None if agent in endings else any_legal(observation["action_mask"], rng))
    return list(totals.values()), [endings[agent] for agent in env.possible_agents]


def test_a_win_is_worth_one(seed):
    env = single("labyrinth", seat=0, **WIN_IN_TWO_STEPS)
    env.reset(seed=seed)
    assert env.step(RIGHT)[1:4] == (0, False, False)
    *result, info = env.step(DOWN)
    assert (result[1:], info["outcome"]) == ([1, True, False], 1)
    with pytest.raises(gym.error.ResetNeeded):
        env.step(RIGHT)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("reward", ["outcome", "shaped"])
def test_a_loss_before_the_first_decision_is_delivered_by_one_step(seed, players, reward):
    options = WIN_IN_TWO_STEPS | {"players": players, "seat": 1, "reward": reward}
    env = single("labyrinth", on_illegal="raise", **options)
    _, info = env.reset(seed=seed)
    assert info["action_mask"].sum() == 1
    assert env.step(info["action_mask"].argmax())[1:4] == (
        pytest.approx(-1 / (players - 1)),
        True,
        False,
    )
    for mode in ("next_step", "same_step"):
        batch = vector("labyrinth", 1, autoreset_mode=mode, **options)
        batch.reset(seed=seed)
        assert batch.step([0])[1] == pytest.approx([-1 / (players - 1)])


def test_a_game_cut_off_before_any_decision_still_takes_one_step():
    options = {"max_turns": 1, "players": 2}
    seed = next(seed for seed in range(99) if mazemage.new_game("magia", seed, **options).over)
    assert to_the_end(mazemage.aec_env("magia", **options), seed) == (
        [0, 0],
        [(False, True, 0)] * 2,
    )
    batch = mazemage.self_play_env("magia", 1, **options)
    assert batch.reset(seed=seed)[1]["action_mask"].sum() == 1
    assert same(batch.step([0])[1:4], ([[0, 0]], [False], [True]))


@pytest.mark.parametrize("game", GAMES)
def test_the_learner_is_rewarded_for_its_own_seat_whoever_moved_last(game):
    env = vector(game, 64, players=3, opponent="random", **SHORT[game])
    (_, info), rng, met = env.reset(seed=0), np.random.default_rng(0), set()
    while len(met) < 6:
        _, rewards, terminated, _, info = env.step(any_legal(info["action_mask"], rng))
        assert not rewards[~terminated].any()
        for index in np.flatnonzero(terminated):
            won = env.view(index).winners == [info["seat"][index]]
            assert rewards[index] == info["outcome"][index] == (1 if won else -0.5)
            met.add((info["seat"][index], won))


@pytest.mark.parametrize("players", range(1, 7))
def test_the_losers_share_minus_one_and_solitaire_is_worth_one(players):
    env = mazemage.aec_env("magia", players=players, **SHORT["magia"])
    totals, endings = to_the_end(env, 0)
    expected = [
        1 if [seat] == env.view().winners else -1 / (players - 1) for seat in range(players)
    ]
    assert totals == expected
    assert endings == [(True, False, outcome) for outcome in expected]


def test_end_all_rewards_by_place():
    env = mazemage.aec_env("magia", players=5, end="all", **SHORT["magia"])
    totals, _ = to_the_end(env, 0)
    assert [totals[seat] for seat in env.view().winners] == [1, 0.5, 0, -0.5, -1]


def test_a_cut_off_under_end_all_terminates_those_who_have_a_place():
    options = SHORT["magia"] | {"players": 3}
    first = mazemage.aec_env("magia", **options)
    to_the_end(first, 0)
    (winner,), turns = first.view().winners, first.view().state()["turn"]
    _, endings = to_the_end(mazemage.aec_env("magia", end="all", max_turns=turns, **options), 0)
    assert endings.pop(winner) == (True, False, 1)
    assert endings == [(False, True, 0)] * 2


def test_the_labyrinths_shaped_rewards_add_up_to_the_lead_in_tokens():
    env = mazemage.aec_env("labyrinth", players=3, reward="shaped", **SHORT["labyrinth"])
    totals, _ = to_the_end(env, 0)
    tokens = np.array(env.view().state()["tokens"])
    assert tokens.max() == 2
    assert totals == pytest.approx((tokens - (tokens.sum() - tokens) / 2) / 2)


def test_magias_shaped_rewards_add_up_to_a_constant_less_the_turns_taken():
    env, rng = (
        single("magia", players=1, reward="shaped", **SHORT["magia"]),
        np.random.default_rng(0),
    )
    constants, lengths = [], set()
    for seed in range(4):
        (_, info), total, terminated = env.reset(seed=seed), 0, False
        while not terminated:
            _, reward, terminated, _, info = env.step(any_legal(info["action_mask"], rng))
            total += reward
        turns = env.unwrapped.view().state()["turn"]
        constants.append(total + turns / 20)
        lengths.add(turns)
    assert len(lengths) > 1
    assert constants == pytest.approx([constants[0]] * 4, abs=1e-4)


def test_the_vector_env_declares_next_step_reset_and_does_it(seed):
    env = vector("labyrinth", 1, seat=0, **WIN_IN_TWO_STEPS)
    assert env.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    env.reset(seed=seed)
    env.step([RIGHT])
    assert env.step([DOWN])[2].all()
    assert env.view(0).over
    assert same(env.step([0])[1:4], ([0], [False], [False]))
    assert env.view(0).state()["positions"] == [0, 35]


def test_self_play_rewards_every_seat_once_then_resets(seed):
    env = mazemage.self_play_env("labyrinth", 1, players=3, **WIN_IN_TWO_STEPS)
    env.reset(seed=seed)
    env.step([RIGHT])
    _, *result, info = env.step([DOWN])
    assert same(result, ([[1, -0.5, -0.5]], [True], [False]))
    assert same(info["outcome"], result[0])
    assert same(env.observe(2)[0], env.view(0).observe(2))
    assert same(env.step([0])[1:4], ([[0, 0, 0]], [False], [False]))
    assert not env.view(0).over


def test_same_step_self_play_gives_every_seats_last_observation(seed):
    env = mazemage.self_play_env("labyrinth", 1, autoreset_mode="same_step", **WIN_IN_TWO_STEPS)
    game = mazemage.new_game("labyrinth", seed, **WIN_IN_TWO_STEPS)
    assert env.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    env.reset(seed=seed)
    for action in (RIGHT, DOWN):
        game.play(action)
        info = env.step([action])[4]
    assert same(info["final_obs"][0], [game.observe(0), game.observe(1)])
    assert same(info["final_info"]["outcome"], [[1, -1]])
    assert not env.view(0).over


@pytest.mark.parametrize("cut_off", [False, True])
def test_the_vec_env_tells_a_cut_off_from_an_ending(seed, cut_off):
    options = WIN_IN_TWO_STEPS | {"max_turns": 1}
    env = mazemage.sb3_vec_env("labyrinth", 1, seat=0, seed=seed, **options)
    game = mazemage.new_game("labyrinth", seed, **options)
    env.reset()
    for action in (RIGHT, RIGHT if cut_off else DOWN):
        game.play(action)
        observation, rewards, dones, (info,) = env.step(np.array([action]))
    assert (rewards[0], dones[0]) == (not cut_off, True)
    assert (info["TimeLimit.truncated"], info["is_success"]) == (cut_off, not cut_off)
    assert same(info["terminal_observation"], game.observe(0))
    assert same(observation[0], env.games.view(0).observe(0))
    assert env.games.view(0).state()["turn"] == 0
