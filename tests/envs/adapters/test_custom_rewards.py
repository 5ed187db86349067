"""Rewards that users register."""

import copy
import pickle
from dataclasses import fields

import gymnasium as gym
import numpy as np
import pytest
from adapters import ADAPTERS, GAMES, SHORT, Driver, any_legal, same, single, started, vector
from processes import run_python

import mazemage
from mazemage.envs.core import rewards
from mazemage.train.config import read_config

every_adapter = pytest.mark.parametrize("adapter", ADAPTERS)
every_mode = pytest.mark.parametrize("mode", ["next_step", "same_step"])

PLUGIN = """
import mazemage
mazemage.register_reward("mine", lambda step: step.outcome + 7)
"""


@pytest.fixture(autouse=True)
def _forget_registrations(monkeypatch):
    monkeypatch.setattr(rewards, "_registered", {})


@pytest.fixture
def handed():
    """All that the reward "mine" is called with. It is 1 more than the shaped reward."""
    steps = []
    mazemage.register_reward("mine", lambda step: steps.append(step) or step.shaped + 1)
    return steps


def first_legal(view):
    return view.legal_actions()[0]


def nearly_equal(first, second):
    """The AEC env adds built-in rewards up in float64."""
    if isinstance(first, float):
        return first == pytest.approx(second, abs=1e-6)
    return np.array_equal(first, second)


@every_adapter
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("built_in", ["outcome", "shaped"])
def test_returning_a_built_in_reward_gives_the_built_in_env(adapter, game, built_in):
    mazemage.register_reward("mine", lambda step: getattr(step, built_in))
    ours, theirs = (
        started(adapter, game, reward=name, max_turns=30) for name in ("mine", built_in)
    )
    assert same(ours.play(150), theirs.play(150), nearly_equal)


@every_mode
@pytest.mark.parametrize("opponent", ["cautious", first_legal])
def test_a_transition_is_the_step_that_the_caller_saw_even_at_an_episodes_end(
    handed, mode, opponent
):
    options = {"tokens_to_win": 1, "max_turns": 12, "opponent": opponent}
    env = vector("labyrinth", 8, reward="mine", autoreset_mode=mode, **options)
    (before, info), rng = env.reset(seed=0), np.random.default_rng(0)
    running, endings = np.ones(8, bool), np.zeros(2)
    for _ in range(100):
        actions, seats = rng.integers(5, size=8), info["seat"]
        observations, given, terminated, truncated, info = env.step(actions)
        step, ended, after = handed.pop(), terminated | truncated, observations.copy()
        if "final_obs" in info:
            after[ended] = np.stack(info["final_obs"][ended])
        outcome = info.get("final_info", info).get("outcome", np.zeros(8))
        expected = {
            "observations": before,
            "next_observations": after,
            "actions": actions,
            "illegal": info["illegal_action"],
            "seats": seats,
            "terminated": terminated,
            "truncated": truncated,
            "outcome": outcome,
        }
        for name, array in expected.items():
            assert same(getattr(step, name), array[running]), name
        assert same(given[running], step.shaped + 1)
        assert not given[~running].any()
        before, running = observations, ~ended | (mode == "same_step")
        endings += terminated.sum(), truncated.sum()
    assert endings.all()


@every_mode
def test_where_the_caller_plays_every_seat_each_seat_has_a_transition(handed, mode):
    options = {"players": 3, "tokens_to_win": 1, "max_turns": 20, "autoreset_mode": mode}
    env = mazemage.self_play_env("labyrinth", 1, reward="mine", **options)
    (_, info), rng, endings = env.reset(seed=0), np.random.default_rng(0), set()
    for _ in range(300):
        view, actions = env.view(0), rng.integers(5, size=1)
        _, given, terminated, truncated, info = env.step(actions)
        if view.over:
            assert not handed
            assert not given.any()
            continue
        step, moved = handed.pop(), np.arange(3) == view.player
        after = (
            info["final_obs"][0] if "final_obs" in info else [*map(env.view(0).observe, range(3))]
        )
        assert same(step.observations, [view.observe(seat) for seat in range(3)])
        assert same(step.next_observations, after)
        assert same(step.actions, np.where(moved, actions, -1))
        assert same(step.illegal, moved & info["illegal_action"])
        assert same(step.terminated, terminated.repeat(3))
        assert same(step.truncated, truncated.repeat(3))
        assert same(given[0], step.shaped + 1)
        endings.add((terminated[0], truncated[0]))
    assert len(endings) == 3


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("make", [vector, mazemage.self_play_env])
def test_an_episodes_changes_add_up_to_the_games_counters(handed, game, make):
    env, rng, counted = make(game, 1, reward="mine", max_turns=40), np.random.default_rng(0), 0
    for seed in range(12):
        env.reset(seed=seed)
        handed.clear()
        while not any(env.step(any_legal(env.action_masks(), rng))[2:4]):
            pass
        totals = sum(np.stack(list(step.counters.values()), axis=1) for step in handed)
        counters = env.snapshot().arrays["public"]["counters"][0]
        assert same(totals, counters[handed[0].seats, : totals.shape[1]])
        counted += totals.sum()
    assert counted


def test_the_function_is_handed_nothing_hidden(handed):
    env = single("labyrinth", reward="mine", maze={"walls": [[14, 15]]})
    env.reset(seed=0)
    env.step(0)
    (step,) = handed
    held = [getattr(step, each.name) for each in fields(step)]
    views = [each for each in held if not isinstance(each, np.ndarray | dict | str)]
    assert [vars(each).keys() for each in views] == [{"game_config", "public", "hidden"}] * 2
    assert [each.hidden for each in views] == [None, None]
    assert all(each.game_config.options.maze is None for each in views)


@every_adapter
def test_writing_to_the_transitions_changes_no_result(adapter):
    def vandal(step):
        outcome = step.outcome.copy()
        arrays = step.outcome, step.shaped, step.terminated, step.truncated, step.illegal
        for array in (*arrays, step.actions, step.seats, step.next_observations):
            array[:] = 99
        return outcome

    mazemage.register_reward("mine", vandal)
    ours, theirs = (started(adapter, "labyrinth", reward=name) for name in ("mine", "outcome"))
    assert same(ours.play(100), theirs.play(100))


def test_the_reported_outcome_ignores_the_reward():
    mazemage.register_reward("mine", lambda step: np.ones(len(step)))
    results = []
    for name in ("mine", "outcome"):
        steps = started("sb3", "labyrinth", reward=name).play(200)
        infos = [info for *_, infos in steps for info in infos if "terminal_observation" in info]
        results.append([(info["outcome"], info["is_success"]) for info in infos])
    assert results[0] == results[1]
    assert (-1, False) in results[0]


@every_adapter
def test_copies_and_snapshots_keep_the_reward(adapter):
    mazemage.register_reward("mine", lambda step: step.observations.sum(1) - step.counters["bumps"])
    source = started(adapter, "labyrinth", reward="mine", max_turns=10)
    source.play(5)
    saved = source.env.unwrapped.snapshot()
    twins = copy.deepcopy(source.env), pickle.loads(pickle.dumps(source.env))
    future = source.play(40)
    source.env.unwrapped.restore(saved)
    for env in (source.env, *twins):
        assert same(Driver(env).play(40), future)
    with pytest.raises(mazemage.InputError, match='"reward" differs'):
        started(adapter, "labyrinth", reward="shaped", max_turns=10).env.unwrapped.restore(saved)


@pytest.mark.slow
def test_a_pickled_env_loads_its_plugin_in_another_process(tmp_path):
    (tmp_path / "my_reward.py").write_text(PLUGIN)
    write = """
        import pickle, my_reward, mazemage
        pickle.dump(mazemage.self_play_env("labyrinth", reward="mine"), open("env.pickle", "wb"))
    """
    read = """
        import pickle
        env = pickle.load(open("env.pickle", "rb"))
        env.reset(seed=0)
        print(env.step([1])[1].tolist())
    """
    run_python(write, tmp_path)
    assert run_python(read, tmp_path).stdout == "[[7.0, 7.0]]\n"


def wrong_shape(step):
    return step.outcome[:, None]


def one_number(step):
    return 0.5


def no_return(step):
    pass


def not_a_number(step):
    return step.outcome + np.nan


def too_large(step):
    return np.full(len(step), 1e300)


def raising(step):
    return step.counters["bmups"]


@every_adapter
@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (wrong_shape, r"returned float32 of shape \(\d, 1\).*in shape \(\d,\)"),
        (one_number, 'returned "0.5"'),
        (no_return, 'returned "None"'),
        (not_a_number, "returned nan in row 0"),
        (too_large, r"returned 1e\+300"),
        (raising, r"raised KeyError at .*test_custom_rewards.py, line \d+: 'bmups'"),
    ],
)
def test_a_faulty_function_is_named_and_the_env_asks_for_a_reset(adapter, function, cause):
    mazemage.register_reward("mine", function)
    driver = started(adapter, "labyrinth", reward="mine")
    with pytest.raises(mazemage.InputError, match=rf'"mine" \({function.__name__}\) {cause}'):
        driver.play(1)
    with pytest.raises(gym.error.ResetNeeded):
        driver.play(1)


@pytest.mark.parametrize(
    ("name", "function", "message"),
    [
        ("Shaped", one_number, "built-in"),
        ("", one_number, "name must be"),
        (one_number, "mine", "name must be"),
        ("mine", 3, "must be a function"),
    ],
)
def test_a_wrong_registration_is_refused(name, function, message):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.register_reward(name, function)


def test_registering_again_changes_only_later_envs():
    envs = []
    for value in (1, 2):
        mazemage.register_reward("My-Reward", lambda step, value=value: step.outcome + value)
        envs.append(single("labyrinth", reward="my_reward"))
        envs[-1].reset(seed=0)
    assert [env.step(0)[1] for env in envs] == [1, 2]


def test_an_unknown_reward_says_that_a_plugin_is_missing():
    message = 'unknown reward "mine".*plugin is missing.*--plugin'
    with pytest.raises(mazemage.InputError, match=message):
        single("labyrinth", reward="mine")
    with pytest.raises(mazemage.InputError, match=message):
        read_config({"game": "labyrinth", "reward": "mine"})


@pytest.mark.slow
def test_the_trainer_is_given_the_reward(tmp_path):
    from stable_baselines3.common.callbacks import BaseCallback

    from mazemage.train import train

    given = []

    class Watch(BaseCallback):
        def _on_step(self):
            given.append(self.locals["rewards"].copy())
            return True

    mazemage.register_reward("mine", lambda step: np.full(len(step), 3))
    config = {"game": "labyrinth", "options": SHORT["labyrinth"], "reward": "mine"}
    config |= {"steps": 128, "envs": 8, "evaluation": {"games": 40, "against": "planner"}}
    train(config, tmp_path / "run", callbacks=[Watch()])
    assert np.unique(given).tolist() == [3]
    rewards._registered.clear()
    env = single("labyrinth", opponent=tmp_path / "run")
    assert env.reset(seed=0)[0] in env.observation_space


@pytest.mark.slow
def test_a_run_whose_reward_fails_keeps_its_checkpoint_and_resumes(tmp_path):
    from mazemage.train import train

    calls = []

    def fails_late(step):
        calls.append(step)
        return step.shaped if len(calls) < 40 else step.shaped * np.nan

    config = {"game": "labyrinth", "reward": "mine", "steps": 512, "envs": 8}
    config |= {"checkpoint_every": 128, "evaluation": {"games": 2, "against": "random"}}
    mazemage.register_reward("mine", fails_late)
    with pytest.raises(mazemage.InputError, match=r"fails_late\) returned nan"):
        train(config, tmp_path / "run")
    calls.clear()
    train(config, tmp_path / "run", resume=True)
    assert len(calls) == (512 - 256) // 8
