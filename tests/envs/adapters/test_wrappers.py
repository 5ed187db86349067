"""The libraries' standard wrappers and algorithms work unchanged."""

import gymnasium as gym
import numpy as np
import pytest
from adapters import IDS, SHORT, any_legal, single, vector
from gymnasium.wrappers import vector as vector_wrappers
from pettingzoo.utils import wrappers as aec_wrappers
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import (
    SubprocVecEnv,
    VecCheckNan,
    VecFrameStack,
    VecMonitor,
    VecNormalize,
    VecVideoRecorder,
)

import mazemage

STRICT = SHORT["labyrinth"] | {"on_illegal": "raise", "max_turns": 8}
TINY = {"n_steps": 32, "batch_size": 32, "n_epochs": 1, "seed": 0}


def native():
    return mazemage.sb3_vec_env("labyrinth", 2, **STRICT)


def stock(**keywords):
    return make_vec_env(IDS["labyrinth"], 2, env_kwargs=STRICT, **keywords)


STACKS = {
    "gym.make": lambda: single("labyrinth", **STRICT),
    "Monitor": lambda: Monitor(single("labyrinth", **STRICT)),
    "DummyVecEnv": stock,
    "SubprocVecEnv": lambda: stock(
        vec_env_cls=SubprocVecEnv, vec_env_kwargs={"start_method": "fork"}
    ),
    "VecNormalize": lambda: VecNormalize(stock()),
    "VecFrameStack": lambda: VecFrameStack(stock(), 2),
    "native": native,
    "native, wrapped": lambda: VecCheckNan(VecFrameStack(VecNormalize(VecMonitor(native())), 2)),
}


@pytest.mark.slow
@pytest.mark.parametrize("stack", STACKS)
def test_maskable_ppo_finds_the_masks_through_every_wrapper(stack):
    """An unmasked action would raise."""
    env = STACKS[stack]()
    model = MaskablePPO("MlpPolicy", env, **TINY).learn(64)
    _, lengths = evaluate_policy(model, env, 2, return_episode_rewards=True, warn=False)
    env.close()
    assert len(lengths) == 2


@pytest.mark.slow
def test_an_algorithm_without_masks_trains_all_the_same():
    env = VecMonitor(mazemage.sb3_vec_env("magia", 2, max_turns=20))
    assert PPO("MlpPolicy", env, **TINY).learn(64).ep_info_buffer


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_gymnasiums_vector_wrappers_read_the_autoreset_mode(mode):
    batch = vector("labyrinth", autoreset_mode=mode, observation="map", **STRICT)
    env = vector_wrappers.RecordEpisodeStatistics(batch)
    if mode == "next_step":  # Gymnasium's observation wrappers take no other mode.
        env = vector_wrappers.NormalizeObservation(vector_wrappers.FlattenObservation(env))
    env, rng, endings = vector_wrappers.DictInfoToList(env), np.random.default_rng(0), 0
    env.reset(seed=0)
    for _ in range(60):
        observation, _, terminated, truncated, infos = env.step(
            any_legal(batch.action_masks(), rng)
        )
        assert observation in env.observation_space
        for ended, info in zip(terminated | truncated, infos, strict=True):
            assert ("episode" in info) == ended
            if ended:
                assert info["episode"]["r"] == info.get("final_info", info)["outcome"]
                endings += 1
    assert endings


def test_the_batched_spaces_are_gymnasiums():
    env = vector("magia", 3)
    assert env.observation_space == gym.vector.utils.batch_space(env.single_observation_space, 3)
    assert env.action_space == gym.vector.utils.batch_space(env.single_action_space, 3)
    assert env.observation_space.sample() in env.observation_space
    assert env.reset(seed=0)[0] in env.observation_space


def test_pettingzoos_wrappers_fit():
    env = mazemage.aec_env("labyrinth", setup={"first": 0})
    env = aec_wrappers.OrderEnforcingWrapper(aec_wrappers.TerminateIllegalWrapper(env, -1))
    env.reset(seed=0)
    env.last()
    env.step(0)
    results = {}
    for agent in env.agent_iter():
        results[agent] = env.last()[1]
        env.step(None)
    assert results == {"player_0": -1, "player_1": 0}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*Overwriting existing videos")
def test_videos_are_recorded_with_no_display(tmp_path, monkeypatch):
    pytest.importorskip("moviepy")
    monkeypatch.delenv("DISPLAY", raising=False)
    env = gym.wrappers.RecordVideo(single("magia", render_mode="rgb_array"), str(tmp_path))
    env.reset(seed=0)
    env.step(0)
    env.close()
    batch = mazemage.sb3_vec_env("labyrinth", 2, render_mode="rgb_array")
    recorder = VecVideoRecorder(batch, str(tmp_path), lambda step: step == 0, video_length=2)
    recorder.reset()
    recorder.step(np.zeros(2, int))
    recorder.close()
    assert [video.stat().st_size > 1000 for video in tmp_path.glob("*.mp4")] == [True, True]


def test_human_mode_prints_at_reset_and_at_every_step(capsys):
    env = single("labyrinth", render_mode="human")
    for call in (env.reset, lambda: env.step(0)):
        call()
        assert capsys.readouterr().out.count("\n") > 6
