"""A stock MaskablePPO model, held in memory, as an agent."""

import copy

import numpy as np
import pytest
import torch
from adapters import OBSERVATIONS, Driver, mask_of, same, single, started
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import mazemage

TINY = {"n_steps": 8, "batch_size": 16, "n_epochs": 1, "policy_kwargs": {"net_arch": [8]}}


def model_for(env, algorithm=MaskablePPO):
    return algorithm("MlpPolicy", env, seed=0, **TINY)


def chances_of(model, seen, game):
    inputs, _ = model.policy.obs_to_tensor(seen)
    distribution = model.policy.get_distribution(inputs, mask_of(game).astype(bool))
    return distribution.distribution.probs.detach().numpy()


@pytest.mark.parametrize(("game", "observation"), OBSERVATIONS)
def test_a_saved_model_is_given_the_observation_that_it_was_trained_on(game, observation, tmp_path):
    model_for(mazemage.sb3_vec_env(game, 2, observation=observation)).save(tmp_path / "model")
    model = MaskablePPO.load(tmp_path / "model")
    agent, played = mazemage.load_agent(model, game), mazemage.new_game(game, 0)
    for _ in range(12):
        due = chances_of(model, played.observe(None, observation), played)
        assert agent.policy_and_value(agent.input_for(played))[0] == pytest.approx(due, abs=1e-6)
        played.play(agent.choose(played))


def test_a_model_trained_under_vec_normalize_gets_normalised_input():
    env = VecNormalize(mazemage.sb3_vec_env("labyrinth", 2))
    model, game = model_for(env).learn(16), mazemage.new_game("labyrinth", 0)
    agent = mazemage.load_agent(model)
    due = chances_of(model, env.normalize_obs(game.observe()), game)
    assert agent.policy_and_value(agent.input_for(game))[0] == pytest.approx(due, abs=1e-6)


def test_a_model_is_asked_for_whole_batches_and_the_seed_fixes_its_choices():
    model, sizes = model_for(single("labyrinth")).learn(8), []
    model.policy.action_net.register_forward_hook(lambda _, __, out: sizes.append(len(out)))
    driver = started("vector", "labyrinth", opponent=model)
    twin = Driver(copy.deepcopy(driver.env))
    assert same(driver.play(20), twin.play(20))
    assert max(sizes) > 1


def test_no_logit_outweighs_the_mask():
    model = model_for(single("labyrinth"))
    with torch.no_grad():
        model.policy.action_net.bias.copy_(torch.tensor([1e20, -1e20, -1e20, 1e20, 1e20]))
    game = mazemage.new_game("labyrinth", 0, setup={"first": 0})
    assert {mazemage.load_agent(model, seed=seed).choose(game) for seed in range(8)} <= {1, 2}


def test_a_space_without_our_label_is_recognised_unless_two_observations_share_it():
    def unlabelled(game, observation):
        model = model_for(single(game, observation=observation))
        del model.observation_space.mazemage_observation
        return model

    env = single("labyrinth", opponent=unlabelled("labyrinth", "local"))
    assert np.isfinite(env.reset(seed=0)[0]).all()
    with pytest.raises(mazemage.InputError, match="no single observation"):
        single("magia", opponent=unlabelled("magia", "local"))


def test_a_model_that_cannot_play_is_refused_with_the_reason():
    env = mazemage.sb3_vec_env("labyrinth", 2)
    for model, game, message in (
        (model_for(env), "magia", "made for labyrinth"),
        (model_for(VecFrameStack(env, 2)), "labyrinth", "trained on observations of shape"),
        (model_for(env, PPO), "labyrinth", "Use MaskablePPO"),
    ):
        with pytest.raises(mazemage.InputError, match=message):
            single(game, opponent=model)


def test_a_models_file_is_never_opened(tmp_path):
    (tmp_path / "model.zip").touch()
    with pytest.raises(mazemage.InputError, match=r"MaskablePPO\.load"):
        mazemage.load_agent(tmp_path / "model.zip")
