"""Every public member of `VectorEnv` and `SyncVectorEnv`, against the latter over single envs."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from adapters import SHORT, same, vector
from differential import Probes, public_members, raised, warns
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

import mazemage

OPTIONS = SHORT["labyrinth"] | {"tokens_to_win": 1, "max_turns": 10}
probes = Probes()


def native(**keywords):
    return vector("labyrinth", 3, **OPTIONS | keywords)


def stock(**keywords):
    own = {name: keywords.pop(name) for name in ("autoreset_mode", "copy") if name in keywords}
    return native(vectorization_mode="sync", vector_kwargs=own, **keywords)


def self_play(**keywords):
    return mazemage.self_play_env("labyrinth", 3, **OPTIONS | keywords)


def by_env(info):
    """Give what an info says of each env. False is the same as no `illegal_action`."""
    flat = {}
    for key, values in info.items():
        if isinstance(values, dict):
            flat[key] = by_env(values)
        elif not key.startswith("_"):
            flat |= {(key, at): values[at] for at in np.flatnonzero(info[f"_{key}"])}
    ended = info.get("_final_obs", np.zeros(3, bool))
    for at in range(3):
        if ended[at] or not flat.get(("illegal_action", at)):
            flat.pop(("illegal_action", at), None)
    return flat


def rollout(env, steps=40):
    results, rng = [], np.random.default_rng(0)
    for _ in range(steps):
        *arrays, info = env.step(rng.integers(5, size=3))
        results.append((arrays, by_env(info)))
        ended = arrays[2] | arrays[3]
        if env.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            results.append(bool(raised(copy.deepcopy(env).step, np.zeros(3, int))))
            results.append(env.reset(options={"reset_mask": ended})[0])
    return results


@probes.compares("step step(actions) autoreset_mode metadata")
def stepping(make):
    results = []
    for mode in AutoresetMode:
        for opponent in ("cautious", {"random": 1, "cautious": 1}):
            env = make(autoreset_mode=mode, opponent=opponent, reward="shaped")
            observations, info = env.reset(seed=1)
            results += [observations, by_env(info), rollout(env)]
        results += [env.autoreset_mode is mode, env.metadata["autoreset_mode"] is mode]
    return results, bool(raised(env.step, np.zeros(2, int)))


@probes.compares("reset reset(seed) reset(options)")
def resetting(make):
    env, mask = make(), np.array([True, False, True])
    calls = [{"seed": 2**64}, {}, {"seed": [4, None, 9]}, {"options": {}}]
    calls += [{"seed": 7, "options": {"reset_mask": mask}}, {"options": {"reset_mask": mask}}]
    results = [(env.reset(**call)[0], rollout(env, 3)) for call in calls]
    wrong = [{"seed": [1]}, {"options": {"reset_mask": mask[:2]}}, {"options": {"walls": 3}}]
    refused = [raised(env.reset, **call) for call in wrong]
    return results, refused, warns(env.reset, options={"level": 1})[1]


@probes.compares(
    "num_envs observation_space action_space single_observation_space single_action_space"
)
def spaces(make):
    env = make()
    names = "observation_space", "action_space", "single_observation_space", "single_action_space"
    return env.num_envs, [getattr(env, name) == getattr(stock(), name) for name in names]


@probes.compares("copy")
def copying(make):
    envs = make(copy=True), make(copy=False), make()
    envs[2].copy = False
    return [np.shares_memory(env.reset(seed=0)[0], env.step([1] * 3)[0]) for env in envs]


@probes.compares("render render_mode")
def rendering(make):
    env, plain = make(render_mode="ansi"), make()
    env.reset(seed=0)
    plain.reset(seed=0)
    nothing, warned = warns(plain.render)
    return env.render_mode, env.render(), any(nothing or ()), warned


@probes.compares("close close(kwargs) close_extras close_extras(kwargs) closed unwrapped")
def closing(make):
    env = make()
    return (
        env.closed,
        env.close_extras(),
        env.close(),
        env.closed,
        env.close(),
        env.unwrapped is env,
    )


@probes.compares("spec")
def remaking(make):
    env = make(walls=3)
    return env.spec.id, env.spec.kwargs["walls"], gym.make_vec(env.spec).reset(seed=0)[0]


@probes.compares("call call(name) call(args) call(kwargs) get_attr get_attr(name)")
def calling(make):
    env = make(render_mode="ansi")
    env.reset(seed=0)
    env.set_attr("scale", lambda value, by: value * by)
    return (
        [env.call(name) for name in ("action_masks", "render", "seat", "render_mode")],
        [env.get_attr(name) for name in ("action_masks", "seat")],
        [view.state() for view in env.call("view")],
        [space == env.single_action_space for space in env.get_attr("action_space")],
        env.call("scale", 2, by=3),
        [raised(env.get_attr, "nothing"), raised(env.call, "action_masks", 1)],
    )


@probes.compares("set_attr set_attr(name) set_attr(values)")
def setting(make):
    env = make()
    env.set_attr("level", 1)
    env.set_attr("tag", ["a", "b", "c"])
    refused = raised(env.set_attr, "tag", [1, 2]), raised(env.set_attr, "walls", 3)
    return env.get_attr("level"), env.get_attr("tag"), refused


@probes.each()
def test_it_behaves_as_sync_vector_env_does(probe):
    assert same(probe(native), probe(stock))


@probes.covers("np_random np_random_seed")
@pytest.mark.parametrize("make", [native, self_play])
def test_it_has_one_generator_as_cartpoles_native_batch_does(make):
    def probe(make):
        def future(env, seed=None):
            return env.reset(seed=seed)[0], [env.step(np.ones(3, int))[0] for _ in range(4)]

        env, unseeded, futures = make(), make(), []
        draws = {(env.reset(seed=5), env.np_random.random())[1] for _ in range(2)}
        seeded = env.np_random_seed, len(draws)
        replayed = same(future(unseeded), future(make(), unseeded.np_random_seed))
        for number in (1, 1, 2):
            env.np_random = np.random.default_rng(number)
            futures.append(future(env))
        return seeded, replayed, same(*futures[:2]), same(*futures[1:])

    assert probe(make) == probe(lambda: gym.make_vec("CartPole-v1", 3))


@probes.covers("envs env_fns observation_mode")
@pytest.mark.parametrize("make", [native, self_play])
def test_what_needs_single_envs_is_refused_by_name(make):
    env = make()
    for name in ("envs", "env_fns", "observation_mode"):
        with pytest.raises(AttributeError, match=name):
            getattr(env, name)
    for name in ("reset", "step", "close", "snapshot"):
        with pytest.raises(AttributeError, match=f'no "{name}"'):
            env.call(name)
    for name, values in (
        ("np_random", 1),
        ("action_masks", 1),
        ("render_mode", ["ansi", None, None]),
    ):
        with pytest.raises(mazemage.InputError, match=name):
            env.set_attr(name, values)
    with pytest.raises(TypeError, match=r"max_episode_steps.*max_turns"):
        make(max_episode_steps=5)


@pytest.mark.parametrize("make", [native, self_play])
def test_the_render_mode_can_be_set_later(make):
    env, twin = make(), make(render_mode="ansi")
    env.set_attr("render_mode", "ansi")
    assert same((env.reset(seed=0), env.render()), (twin.reset(seed=0), twin.render()))


def test_every_member_is_covered():
    assert public_members(VectorEnv, SyncVectorEnv) <= probes.members


def test_self_play_without_autoreset_waits_for_the_caller():
    env, twin = self_play(autoreset_mode="disabled"), self_play(autoreset_mode="same_step")
    env.reset(seed=0)
    twin.reset(seed=0)
    ended = np.zeros(3, bool)
    while not ended.any():
        expected = twin.step([1] * 3)[0]
        ended = np.logical_or(*env.step([1] * 3)[2:4])
    with pytest.raises(gym.error.ResetNeeded, match="reset_mask"):
        env.step([1] * 3)
    assert same(env.reset(options={"reset_mask": ended})[0], expected)


def test_self_plays_final_info_is_what_next_step_mode_gives_at_the_end():
    env, twin = self_play(autoreset_mode="same_step"), self_play()
    env.reset(seed=0)
    twin.reset(seed=0)
    info = {}
    while "final_info" not in info:
        info, expected = env.step([0] * 3)[4], twin.step([0] * 3)[4]
    ended = info["_final_info"]
    for key in expected:
        assert same(info["final_info"][key][ended], expected[key][ended]), key
