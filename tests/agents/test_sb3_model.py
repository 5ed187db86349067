"""A stock MaskablePPO model, held in memory, as an agent."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
import torch
from adapters import OBSERVATIONS, Driver, mask_of, same, single, started
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import mazemage
from mazemage.eval.entrants import bot_facts

TINY = {"n_steps": 8, "batch_size": 16, "n_epochs": 1, "policy_kwargs": {"net_arch": [8]}}


def model_for(env, algorithm=MaskablePPO):
    return algorithm("MlpPolicy", env, seed=0, **TINY)


def probabilities_of(model, observation, game):
    inputs, _ = model.policy.obs_to_tensor(observation)
    distribution = model.policy.get_distribution(inputs, mask_of(game).astype(bool))
    return distribution.distribution.probs.detach().numpy()


@pytest.mark.parametrize(("game", "observation"), OBSERVATIONS)
def test_a_saved_model_is_given_the_observation_that_it_was_trained_on(game, observation, tmp_path):
    model_for(mazemage.sb3_vec_env(game, 2, observation=observation)).save(tmp_path / "model")
    model = MaskablePPO.load(tmp_path / "model")
    agent, played = mazemage.load_agent(model, game), mazemage.new_game(game, 0)
    for _ in range(12):
        expected = probabilities_of(model, played.observe(None, observation), played)
        assert agent.policy_and_value(agent.input_for(played))[0] == pytest.approx(
            expected, abs=1e-6
        )
        played.play(agent.choose(played))
    assert bot_facts(agent).items() >= {"observation": observation, "imitated": []}.items()
    assert agent.fair == (observation != "revealed")


def test_a_model_trained_under_vec_normalize_gets_normalised_input():
    env = VecNormalize(mazemage.sb3_vec_env("labyrinth", 2))
    model, game = model_for(env).learn(16), mazemage.new_game("labyrinth", 0)
    agent = mazemage.load_agent(model)
    expected = probabilities_of(model, env.normalize_obs(game.observe()), game)
    assert agent.policy_and_value(agent.input_for(game))[0] == pytest.approx(expected, abs=1e-6)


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


def reloaded(model, folder, **keywords):
    model.save(folder / "model")
    return MaskablePPO.load(folder / "model", **keywords)


def batch():
    return mazemage.sb3_vec_env("labyrinth", 2)


def test_a_model_that_lost_its_vec_normalize_is_refused_with_the_fix(tmp_path):
    env = VecNormalize(batch())
    model, fix = model_for(env).learn(16), r"VecNormalize\.load"
    with pytest.raises(mazemage.InputError, match=fix):
        mazemage.load_agent(reloaded(model, tmp_path))
    with pytest.raises(mazemage.InputError, match=f"no statistics.*{fix}"):
        mazemage.load_agent(reloaded(model, tmp_path, env=VecNormalize(batch())))
    with pytest.raises(mazemage.InputError, match=fix):
        mazemage.load_agent(reloaded(model, tmp_path, env=batch()))
    env.save(tmp_path / "stats")
    mended = reloaded(model, tmp_path, env=VecNormalize.load(tmp_path / "stats", batch()))
    game = mazemage.new_game("labyrinth", 0)
    assert same(probabilities_by_agent(mended, game), probabilities_by_agent(model, game))


def probabilities_by_agent(model, game):
    agent = mazemage.load_agent(model)
    return agent.policy_and_value(agent.input_for(game))[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "make",
    [
        batch,
        lambda: VecNormalize(batch(), norm_obs=False),
        lambda: gym.wrappers.FlattenObservation(single("labyrinth")),
    ],
)
def test_a_model_whose_observations_were_not_changed_is_taken_without_a_word(make, tmp_path):
    model = model_for(make()).learn(16)
    game = mazemage.new_game("labyrinth", 0)
    loaded = reloaded(model, tmp_path)
    assert same(probabilities_by_agent(loaded, game), probabilities_by_agent(model, game))


@pytest.mark.filterwarnings("ignore:.*NormalizeObservation")
def test_other_observation_wrappers_are_refused(tmp_path):
    def trained(change):
        env = gym.wrappers.TransformObservation(single("labyrinth"), change, None)
        return model_for(env).learn(8)

    centred = reloaded(trained(lambda observation: 2 * observation - 1), tmp_path)
    normalised = model_for(gym.wrappers.NormalizeObservation(single("labyrinth")))
    for model in (centred, normalised):
        with pytest.raises(mazemage.InputError, match="If a wrapper changed"):
            single("labyrinth", opponent=model)
    with pytest.raises(mazemage.InputError, match="TransformObservation"):
        mazemage.load_agent(trained(lambda observation: observation / 2))


def test_a_model_that_plays_itself_uses_the_normaliser_that_it_is_given_later():
    model, game = model_for(batch()), mazemage.new_game("labyrinth", 0)
    agent = mazemage.load_agent(model)
    env = VecNormalize(mazemage.sb3_vec_env("labyrinth", 2, opponent=agent))
    model.set_env(env)
    model.learn(16)
    expected = probabilities_of(model, env.normalize_obs(game.observe()), game)
    for each in (agent, pickle.loads(pickle.dumps(agent))):
        assert each.policy_and_value(each.input_for(game))[0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("adapter", ["single", "vector", "sb3"])
@pytest.mark.parametrize(
    "form", [lambda model: model, lambda model: [model], lambda model: {model: 1}]
)
def test_an_env_whose_opponent_is_in_training_has_a_spec_and_can_be_copied(adapter, form):
    model = model_for(batch())
    driver = started(adapter, "labyrinth", opponent=form(model))
    model.learn(16)
    twins = [copy.deepcopy(driver.env), pickle.loads(pickle.dumps(driver.env))]
    if adapter != "sb3":
        twins.append((gym.make if adapter == "single" else gym.make_vec)(driver.env.spec))
        twins[-1].reset(seed=1)
    future = driver.play(10)
    assert all(same(Driver(twin).play(10), future) for twin in twins)
