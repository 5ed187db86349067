"""Each task is a Gymnasium id and a shipped config, which agree with it."""

import gymnasium as gym
import numpy as np
import pytest

import mazemage
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import Purpose, derived_seeds
from mazemage.eval.tasks import TASKS
from mazemage.train.config import read_config

every_task = pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)


@every_task
def test_the_id_plays_the_tasks_game_on_its_observation(task):
    env = gym.make(f"mazemage/{task.name}-v0", seat=0)
    observation, _ = env.reset(seed=1)
    view = env.unwrapped.view()
    assert (
        view.options
        == mazemage.new_game(task.game, **task.training_options or task.options).options
    )
    assert np.array_equal(observation, view.observe(0, task.observation))
    assert env.spec.kwargs.get("opponent") == task.opponent
    assert gym.make_vec(task.env_id, 2).reset(seed=1)[0].shape == (2, *observation.shape)


@every_task
def test_the_config_trains_on_the_task_for_its_budget_with_no_derived_features(task):
    config = read_config(task.name)
    assert (config.game, config.observation, config.steps) == (
        task.game,
        task.observation,
        task.steps,
    )
    assert config.game_config.options == config.game_config.spec.options.check(task.options)
    assert task.opponent is None or list(config.opponents) == [task.opponent]
    assert config.observation in ("map", "local")
    assert config.network.kind != "maze"
    trained = GameConfig(task.game, task.training_options or task.options)
    free = {"walls", "max_turns"} if task.name == "LabyrinthSolo12Local" else set()
    for game, _ in config.training_games:
        assert game.options.model_dump(exclude=free) == trained.options.model_dump(exclude=free)
        if free:
            assert game.options.walls < trained.options.walls
            assert game.options.max_turns < trained.options.max_turns
    assert config.deterministic
    assert not (config.imitate or config.init)


def test_no_game_seed_is_in_two_tasks_or_in_reach_of_training():
    starts = sorted(each.first_seed for t in TASKS.values() for each in (t, t.validation))
    assert np.diff(starts).min() > 10**9
    for purpose in (Purpose.TRAINING, Purpose.NEXT_GAME, Purpose.SELECTION):
        assert derived_seeds(starts[0], purpose, 10_000).max() < 2**53 < starts[0]


def test_they_are_listed(cli):
    listed = cli("list", "tasks", "--json").json["tasks"]
    assert sorted(row["id"] for row in listed) == sorted(f"mazemage/{name}-v0" for name in TASKS)
    assert "Observes: local." in " ".join(cli("list", "tasks").out.split())
