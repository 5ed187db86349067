"""One seed and one list of actions give one game, whichever adapter plays it."""

import numpy as np
import pytest
from adapters import FAIR_OBSERVATIONS, GAMES, SHORT, any_legal, mask_of, same, single, vector

import mazemage

pytestmark = pytest.mark.slow

SEED = 11


def played_at_random(game, seed, **options):
    """Give a finished game, and the view and the action of each decision."""
    played, rng, moves = mazemage.new_game(game, seed, **options), np.random.default_rng(seed), []
    while not played.over:
        moves.append((played.view(), int(any_legal(mask_of(played), rng))))
        played.play(moves[-1][1])
    return played, moves


def outcomes_of(played):
    opponents = played.options["players"] - 1
    return [1 if [seat] == played.winners else -1 / opponents for seat in range(opponents + 1)]


@pytest.mark.parametrize(("game", "observation"), FAIR_OBSERVATIONS)
def test_the_aec_and_self_play_envs_follow_the_game(game, observation):
    options = SHORT[game] | {"players": 3}
    played, moves = played_at_random(game, SEED, **options)
    aec = mazemage.aec_env(game, observation=observation, **options)
    batch = mazemage.self_play_env(game, 3, observation=observation, **options)
    aec.reset(seed=SEED)
    observed, info = batch.reset(seed=SEED - 2)
    for view, action in moves:
        expected = {"observation": view.observe(None, observation), "action_mask": mask_of(view)}
        assert aec.agent_selection == f"player_{view.player}"
        assert info["seat"][2] == view.player
        assert same(aec.last()[0], expected)
        assert same({"observation": observed[2], "action_mask": info["action_mask"][2]}, expected)
        aec.step(action)
        observed, rewards, terminated, _, info = batch.step([0, 0, action])
    assert aec.view().state() == batch.view(2).state() == played.state()
    assert list(aec.rewards.values()) == rewards[2].tolist() == outcomes_of(played)
    assert all(aec.terminations.values())
    assert terminated[2]


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize("game", GAMES)
def test_the_single_vector_and_sb3_envs_follow_the_game(game, seat):
    options = SHORT[game] | {"players": 3}
    played, moves = played_at_random(game, SEED, **options)

    def arguments():
        script = iter([action for view, action in moves if view.player != seat])

        def opponent(view):
            return next(script, view.legal_actions()[0])

        return options | {"seat": seat, "opponent": opponent}

    one, many = single(game, **arguments()), vector(game, 1, **arguments())
    sb3 = mazemage.sb3_vec_env(game, 1, seed=SEED, **arguments())
    steps = one.reset(seed=SEED), many.reset(seed=SEED), (sb3.reset(), sb3.reset_infos)
    for view, action in moves:
        if view.player == seat:
            assert same([steps[0][0], steps[1][0][0], steps[2][0][0]], [view.observe()] * 3)
            masks = steps[0][-1]["action_mask"], steps[1][-1]["action_mask"][0]
            assert same([*masks, steps[2][-1][0]["action_mask"]], [mask_of(view)] * 3)
            steps = one.step(action), many.step([action]), sb3.step(np.array([action]))
    last = [steps[0][0], steps[1][0][0], steps[2][3][0]["terminal_observation"]]
    assert same(last, [played.observe(seat)] * 3)
    assert [steps[0][1], steps[1][1][0], steps[2][1][0]] == [outcomes_of(played)[seat]] * 3
    assert one.unwrapped.view().state() == many.view(0).state() == played.state()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("game", GAMES)
def test_the_native_batch_equals_gymnasiums_own_vector_of_single_envs(game, mode):
    options = SHORT[game] | {"reward": "shaped", "max_turns": 20}
    native = vector(game, autoreset_mode=mode, **options)
    stock = vector(
        game, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    (observed, info), rng, endings = native.reset(seed=3), np.random.default_rng(0), 0
    assert same((observed, info), stock.reset(seed=3))
    for _ in range(150):
        actions = any_legal(info["action_mask"], rng)
        (*ours, info), (*theirs, their_info) = native.step(actions), stock.step(actions)
        assert same(ours, theirs)
        assert ("final_obs" in info) == ("final_obs" in their_info)
        for key in {"action_mask", "seat", "outcome", "_outcome", "final_obs"} & set(their_info):
            assert same(info[key], their_info[key]), key
        endings += (ours[2] | ours[3]).sum()
    assert endings > 8


@pytest.mark.parametrize("game", GAMES)
def test_an_opponent_plays_alike_in_compiled_code_and_beside_a_python_one(game):
    def first_legal(view):
        return view.legal_actions()[0]

    options = SHORT[game] | {"players": 3, "opponent": ["greedy", first_legal]}
    batch, alone = vector(game, 3, **options), single(game, **options)
    batch.reset(seed=0)
    alone.reset(seed=2)
    ended = False
    while not ended:
        observed, reward, terminated, truncated, _ = alone.step(0)
        in_batch = [column[2] for column in batch.step([0, 0, 0])[:4]]
        assert same(in_batch, [observed, reward, terminated, truncated])
        ended = terminated or truncated
