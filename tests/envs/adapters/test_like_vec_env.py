"""Every public member of SB3's `VecEnv`, against `DummyVecEnv` over single envs."""

import gymnasium as gym
import numpy as np
import pytest
from adapters import SHORT, same, single
from differential import Probes, public_members, raised, warns
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecMonitor

import mazemage

OPTIONS = SHORT["labyrinth"] | {"tokens_to_win": 1, "max_turns": 10}
INDICES = None, 1, -1, [2, 0], range(2), []
probes = Probes()


def native(**keywords):
    return mazemage.sb3_vec_env("labyrinth", 3, **OPTIONS | keywords)


def stock(**keywords):
    return DummyVecEnv([lambda: single("labyrinth", **OPTIONS | keywords).unwrapped] * 3)


def seeded(env, seed=0):
    env.seed(seed)
    env.reset()
    return env


@probes.compares("step step(actions) step_async step_async(actions) step_wait reset reset_infos")
def stepping(make):
    results, rng = [], np.random.default_rng(0)
    for opponent in ("cautious", {"random": 1, "cautious": 1}):
        env = seeded(make(opponent=opponent, reward="shaped"))
        for step in range(60):
            results.append(list(env.reset_infos))
            actions = rng.integers(5, size=3)
            result = env.step(actions) if step % 2 else env.step_async(actions) or env.step_wait()
            for at in np.flatnonzero(result[2]):
                del result[3][at]["action_mask"]  # has its own test below
            results += [result, [each.dtype for each in result[:3]]]
    return results


@probes.compares("seed seed(seed)")
def seeding(make):
    env = make()
    results = [env.seed(7), env.reset(), env.reset(), env.seed(7), env.reset()]
    drawn = env.seed()
    return results, np.diff(drawn), same(env.reset(), (env.seed(drawn[0]), env.reset())[1])


@probes.compares("set_options set_options(options)")
def options(make):
    def reset_with(options):
        env = make()
        env.set_options(options)
        env.reset()

    allowed = [warns(reset_with, each)[1] for each in (None, {}, {"level": 1}, [{}, {}, {"a": 1}])]
    return allowed, raised(reset_with, {"walls": 3}), bool(raised(reset_with, [{}]))


@probes.compares("get_attr get_attr(attr_name) get_attr(indices) has_attr has_attr(attr_name)")
def getting(make):
    env = seeded(make(), 1)
    names = "seat", "render_mode", "action_masks", "view", "metadata", "spec", "nothing"
    return (
        [env.get_attr(name, each) for name in ("seat", "render_mode") for each in INDICES],
        [mask() for mask in env.get_attr("action_masks")],
        [space == env.observation_space for space in env.get_attr("observation_space")],
        [env.has_attr(name) for name in names],
        [raised(env.get_attr, "nothing"), raised(env.get_attr, "seat", 3)],
    )


@probes.compares("set_attr set_attr(attr_name) set_attr(value) set_attr(indices)")
def setting(make):
    env, results = make(), []
    env.set_attr("partial", 1, 0)
    for value, indices in enumerate(INDICES):
        env.set_attr("level", value, indices)
        results.append(env.get_attr("level"))
    partial = env.get_attr("partial", 0), env.has_attr("partial")
    return results, partial, raised(env.set_attr, "level", 0, 3)


@probes.compares(
    "env_method env_method(method_name) env_method(method_args) env_method(indices) "
    "env_method(method_kwargs)"
)
def calling(make):
    env = seeded(make(render_mode="ansi"))
    env.set_attr("scale", lambda value, by: value * by)
    names = "action_masks", "render"
    return (
        [env.env_method(name, indices=each) for name in names for each in INDICES],
        [view.state() for view in env.env_method("view", indices=[2])],
        env.env_method("scale", 2, by=3),
        [raised(env.env_method, "nothing"), raised(env.env_method, "action_masks", 1)],
        raised(env.env_method, "action_masks", indices=3),
    )


@probes.compares("env_is_wrapped env_is_wrapped(wrapper_class) env_is_wrapped(indices)")
def wrapping(make):
    return [make().env_is_wrapped(Monitor, each) for each in INDICES]


@probes.compares("render render(mode) render_mode get_images metadata")
def rendering(make):
    env, plain = seeded(make(render_mode="rgb_array")), seeded(make())
    return (
        [env.render_mode, env.get_images(), env.render(), warns(env.render, "ansi")],
        [warns(plain.render), warns(plain.get_images)],
        [env.metadata[key] for key in ("render_modes", "render_fps")],
    )


@probes.compares(
    "num_envs observation_space action_space close unwrapped getattr_depth_check "
    "getattr_depth_check(name) getattr_depth_check(already_found)"
)
def the_rest(make):
    env, other = make(), stock()
    spaces = (
        env.observation_space == other.observation_space,
        env.action_space == other.action_space,
    )
    found = [bool(env.getattr_depth_check("num_envs", already)) for already in (False, True)]
    return env.num_envs, spaces, found, VecMonitor(env).unwrapped is env, env.close(), env.close()


@probes.each()
def test_it_behaves_as_dummy_vec_env_does(probe):
    assert same(probe(native), probe(stock))


def test_every_member_is_covered():
    attributes = {name for name in vars(stock()) if not name.startswith(("_", "buf_"))}
    assert public_members(VecEnv) | attributes - {"envs", "keys"} <= probes.members


def test_an_ended_episodes_info_is_its_own_but_the_mask_fits_the_returned_observation():
    env, changed_seat = seeded(native()), 0
    for _ in range(60):
        seats = env.get_attr("seat")
        _, _, dones, infos = env.step(np.zeros(3, int))
        assert [info["seat"] for info in infos] == seats
        assert [info["seat"] for info in env.reset_infos] == env.get_attr("seat")
        assert same([info["action_mask"] for info in infos], env.action_masks())
        changed_seat += (dones & (np.array(seats) != env.get_attr("seat"))).sum()
    assert changed_seat


def test_restore_brings_back_the_reset_infos():
    env = seeded(native())
    saved, infos = env.snapshot(), list(env.reset_infos)
    seeded(env, 50).restore(saved)
    assert same(env.reset_infos, infos)


def test_what_a_native_batch_cannot_do_is_refused_by_name():
    env = native()
    for name in ("walls", "opponent", "seat", "action_space"):
        with pytest.raises(mazemage.InputError, match=name):
            env.set_attr(name, 1)
    with pytest.raises(mazemage.InputError, match="render_mode"):
        env.set_attr("render_mode", "ansi", 0)
    for name in ("reset", "step", "close"):
        with pytest.raises(AttributeError, match=f'no "{name}"'):
            env.env_method(name, indices=0)
    with pytest.raises(gym.error.ResetNeeded):
        env.step(np.zeros(3, int))


def test_the_render_mode_can_be_set_later():
    env = seeded(native())
    env.set_attr("render_mode", "rgb_array")
    assert env.render().shape[2] == 3
