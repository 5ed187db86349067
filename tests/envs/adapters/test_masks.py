"""Masks, and what an illegal action does."""

import numpy as np
import pytest
from adapters import (
    ADAPTERS,
    GAMES,
    RIGHT,
    UP,
    WIN_IN_TWO_STEPS,
    any_legal,
    mask_of,
    same,
    single,
    started,
    vector,
)

import mazemage

IN_THE_CORNER = WIN_IN_TWO_STEPS | {"seat": 0}


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["next_step", "same_step"])
@pytest.mark.parametrize("make", [vector, mazemage.self_play_env])
@pytest.mark.parametrize("game", GAMES)
def test_the_mask_belongs_to_the_observation_beside_it(game, make, mode):
    # With no triangles, Magia's heroes soon have to skip turns.
    options = {"triangles": 0, "preset": "normal", "players": 4} if game == "magia" else {}
    env = make(game, 4, autoreset_mode=mode, max_turns=80, **options)
    (observation, info), rng, endings, skips = env.reset(seed=0), np.random.default_rng(0), 0, 0
    for _ in range(150):
        assert info["action_mask"].dtype == np.int8
        assert env.action_masks().dtype == np.bool_
        assert same(env.action_masks(), info["action_mask"])
        for index, view in enumerate(map(env.view, range(4))):
            assert same(observation[index], view.observe(int(info["seat"][index])))
            if view.over:
                assert info["action_mask"][index].nonzero()[0].tolist() == [0]
            else:
                assert same(info["action_mask"][index], mask_of(view))
                assert view.legal_actions()
                assert view.player == info["seat"][index]
                skips += any(pawn["skip"] for pawn in view.state().get("pawns", []))
        observation, _, terminated, truncated, info = env.step(any_legal(info["action_mask"], rng))
        assert not info["illegal_action"].any()
        endings += (terminated | truncated).sum()
    assert endings
    assert skips or game != "magia"


def test_the_single_envs_masks_are_ready_for_sampling_and_for_maskable_ppo():
    env = single("labyrinth", **IN_THE_CORNER)
    _, info = env.reset(seed=0)
    assert info["action_mask"].tolist() == [0, 1, 1, 0, 0]
    assert env.action_space.sample(mask=info["action_mask"]) in (1, 2)
    assert env.unwrapped.action_masks().dtype == np.bool_
    assert same(env.unwrapped.action_masks(), info["action_mask"])


def test_only_the_agent_to_move_has_legal_actions():
    env = mazemage.aec_env("labyrinth", **WIN_IN_TWO_STEPS)
    env.reset(seed=0)
    assert env.observe("player_0")["action_mask"].any()
    assert not env.observe("player_1")["action_mask"].any()
    assert same(env.observe("player_1")["observation"], env.view().observe(1))


@pytest.mark.parametrize("action", [UP, -1, 5, 64, 2**40, np.uint8(200), np.array([UP]), 1e30])
def test_an_illegal_action_is_replaced_and_flagged(action):
    env = single("labyrinth", **IN_THE_CORNER)
    env.reset(seed=0)
    assert env.step(action)[4]["illegal_action"] is True
    assert env.unwrapped.view().state()["positions"][0] in (1, 6)


@pytest.mark.parametrize("action", [RIGHT, np.int8(RIGHT), np.array(RIGHT), [RIGHT], 1.0])
def test_a_legal_action_may_have_any_whole_type(action):
    env = single("labyrinth", **IN_THE_CORNER)
    env.reset(seed=0)
    assert env.step(action)[4]["illegal_action"] is False
    assert env.unwrapped.view().state()["positions"][0] == 1


@pytest.mark.parametrize("action", [None, "up", 1.5, float("nan"), True, [1, 2]])
def test_what_is_no_action_is_refused(action):
    env = single("labyrinth")
    env.reset(seed=0)
    with pytest.raises(mazemage.InputError, match="whole number"):
        env.step(action)
    env.step(0)


def test_the_other_adapters_flag_illegal_actions_too():
    batch = vector("labyrinth", 2, **IN_THE_CORNER)
    sb3 = mazemage.sb3_vec_env("labyrinth", 2, **IN_THE_CORNER)
    both = mazemage.self_play_env("labyrinth", 2, **WIN_IN_TWO_STEPS)
    aec = mazemage.aec_env("labyrinth", **WIN_IN_TWO_STEPS)
    for env in (batch, sb3, both, aec):
        env.reset()
    actions = np.array([RIGHT, UP])
    assert batch.step(actions)[4]["illegal_action"].tolist() == [False, True]
    assert both.step(actions)[4]["illegal_action"].tolist() == [False, True]
    assert [info["illegal_action"] for info in sb3.step(actions)[3]] == [False, True]
    aec.step(UP)
    assert aec.infos["player_0"]["illegal_action"]


@pytest.mark.parametrize("adapter", ADAPTERS)
def test_on_illegal_raise_names_the_legal_actions_and_plays_nothing(adapter):
    staged = WIN_IN_TWO_STEPS if adapter in ("aec", "self_play") else IN_THE_CORNER
    strict, untouched = (started(adapter, "labyrinth", on_illegal="raise", **staged) for _ in "ab")
    with pytest.raises(ValueError, match=r"action 0 is not legal.*1 \(right\), 2 \(down\)"):
        strict.env.step(UP if adapter in ("single", "aec") else np.array([RIGHT, RIGHT, UP, RIGHT]))
    assert same(strict.play(30), untouched.play(30))
