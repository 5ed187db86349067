"""Every public member of `gymnasium.Env`, against CartPole."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from adapters import IDS, same, single
from differential import Probes, public_members, raised, warns

import mazemage

probes = Probes()


def episodes(env, seed=None):
    """Give all that a few short episodes show. It differs from seed to seed."""
    observations = []
    for _ in range(6):
        observations += [env.reset(seed=seed)[0], env.step(1)[0]]
        seed = None
    return observations


@probes.compares("reset reset(seed)")
def seeding(make):
    seeds = 0, 2**63, 2**64 - 1, 2**100
    repeated = [same(episodes(make(), seed), episodes(make(), seed)) for seed in seeds]
    others = (
        same(episodes(make(), 1), episodes(make(), 2)),
        same(episodes(make()), episodes(make())),
    )
    return repeated, others, [bool(raised(make().reset, seed=bad)) for bad in (-1, 1.5, "1")]


@probes.compares("reset(options)")
def empty_options(make):
    return [warns(make().reset, options=options)[1] for options in (None, {})]


@probes.compares("step step(action) observation_space action_space")
def stepping(make):
    env = make()
    early = raised(env.step, 0)
    first, info = env.reset(seed=0)
    observation, *rest = env.step(env.action_space.sample())
    spaces = type(env.observation_space), env.observation_space.dtype, type(env.action_space)
    inside = first in env.observation_space, observation in env.observation_space
    return early, type(info), [type(each) for each in rest], spaces, inside


@probes.compares("np_random np_random_seed")
def generator(make):
    env = make()
    draws = {(env.reset(seed=2**70), env.np_random.random())[1] for _ in range(2)}
    seeded = env.np_random_seed, len(draws)
    unseeded = make()
    replayed = same(episodes(unseeded), episodes(make(), unseeded.np_random_seed))
    futures = []
    for number in (1, 1, 2):
        env.np_random = np.random.default_rng(number)
        futures.append(episodes(env))
    return seeded, replayed, env.np_random_seed, same(*futures[:2]), same(*futures[1:])


@probes.compares("render render_mode metadata")
def rendering_with_no_mode(make):
    env = make()
    env.reset(seed=0)
    modes = {"human", "rgb_array"} <= set(env.metadata["render_modes"])
    return env.render_mode, warns(env.render), modes, env.metadata["render_fps"] > 0


@probes.compares("close unwrapped")
def closing(make):
    with make() as env:
        env.reset()
    return env.close(), env.unwrapped.unwrapped is env.unwrapped, str(env.unwrapped).count("<")


@probes.compares("spec")
def remaking(make):
    env = make(max_episode_steps=3)
    twins = gym.make(env.spec), gym.make(type(env.spec).from_json(env.spec.to_json()))
    futures = [episodes(each, 4) for each in (env, *twins, copy.deepcopy(env))]
    env.reset(seed=0)
    truncated = [env.step(1)[3] for _ in range(3)]
    return [same(futures[0], each) for each in futures], truncated, env.spec.max_episode_steps


@probes.compares(
    "has_wrapper_attr has_wrapper_attr(name) get_wrapper_attr get_wrapper_attr(name) "
    "set_wrapper_attr set_wrapper_attr(name) set_wrapper_attr(value) set_wrapper_attr(force)"
)
def attributes(make):
    results = []
    for env in (make(), make().unwrapped):
        results += [env.has_wrapper_attr("tag"), raised(env.get_wrapper_attr, "tag")]
        results += [env.set_wrapper_attr("tag", 1, force=False), env.set_wrapper_attr("tag", 2)]
        results += [env.has_wrapper_attr("tag"), env.get_wrapper_attr("tag")]
    return results


@probes.compares("")
def unknown_keyword(make):
    with pytest.raises(TypeError) as error:
        make(frameskip=1)
    return "unexpected keyword argument 'frameskip'" in str(error.value)


@probes.each()
@pytest.mark.parametrize("game", IDS)
def test_it_behaves_as_cartpole_does(probe, game):
    ours = probe(lambda **keywords: single(game, **keywords))
    assert ours == probe(lambda **keywords: gym.make("CartPole-v1", **keywords))


def test_every_member_is_covered():
    assert public_members(gym.Env) <= probes.members


@pytest.mark.parametrize("name", ["walls", "opponent", "seat", "reward", "setup"])
def test_an_argument_cannot_be_changed_later(name):
    env = single("labyrinth")
    for change in (lambda: env.reset(options={name: 1}), lambda: env.set_wrapper_attr(name, 1)):
        with pytest.raises((mazemage.InputError, AttributeError), match=name):
            change()


def test_every_argument_of_every_env_counts_as_fixed_or_can_be_set():
    env = single("labyrinth").unwrapped
    batch = "num_envs", "autoreset_mode"
    for name in ("seat", "observation", "reward", "on_illegal", "reveal", "fixed_info", *batch):
        assert raised(env.set_wrapper_attr, name, 1) == "ValueError", name


def test_an_option_that_a_wrapper_may_have_read_is_named_in_a_warning():
    env = single("labyrinth")
    with pytest.warns(UserWarning, match='no reset option "difficulty"'):
        result = env.reset(seed=0, options={"difficulty": 3})
    assert same(result, env.reset(seed=0))


def test_the_render_mode_can_be_set_later():
    env = single("labyrinth")
    env.reset(seed=0)
    env.unwrapped.render_mode = "rgb_array"
    assert env.render().shape[2] == 3


def test_a_list_of_frames_is_collected():
    env = single("labyrinth", render_mode="ansi_list")
    env.reset(seed=0)
    env.step(1)
    assert len(env.render()) == 2


def test_only_the_last_info_has_the_outcome_and_is_success():
    env, results = single("labyrinth", tokens_to_win=1, opponent="random"), set()
    for seed in range(12):
        (_, info), ended = env.reset(seed=seed), False
        while not ended:
            assert not {"outcome", "is_success"} & info.keys()
            *_, terminated, truncated, info = env.step(-1)
            ended = terminated or truncated
        assert info["is_success"] is (info["outcome"] == 1)
        results.add(info["is_success"])
    assert results == {True, False}
