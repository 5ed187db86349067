"""`init` and `imitate`."""

import json
import shutil

import numpy as np
import pytest
import torch
from tiny_runs import ROLLOUT, logged, runner_of, same_tensors, stop_at, tiny

from mazemage import InputError, load_agent
from mazemage.train import train

CHECKPOINT = "checkpoint.safetensors"
NO_LEARNING = {"n_steps": 8, "batch_size": 64, "learning_rate": 1e-12}


def same_weights(one, other):
    pairs = zip(one.network.parameters(), other.network.parameters(), strict=True)
    return all(torch.allclose(*pair, atol=1e-7) for pair in pairs)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    imitate = {"agent": "explorer", "steps": ROLLOUT}
    config = tiny(seed=9, observation="map", imitate=imitate)
    return train(config, tmp_path_factory.mktemp("first")).folder


@pytest.mark.parametrize("file", ["", "last.safetensors", CHECKPOINT])
def test_init_takes_the_weights_of_a_run_or_a_bot_under_other_options(first, file, tmp_path):
    options = {"players": 3, "max_turns": 12}
    config = tiny(init=first / file, observation="map", options=options, ppo=NO_LEARNING)
    run = train(config, tmp_path)
    assert same_weights(load_agent(run.folder), load_agent(first / file))
    assert run.steps == load_agent(tmp_path / "last.safetensors").manifest.steps == 4 * ROLLOUT


def test_init_takes_a_shipped_bot_and_with_it_the_observation_and_network(tmp_path):
    config = tiny(init="ppo", steps=ROLLOUT, ppo=NO_LEARNING)
    del config["network"]
    bot, shipped = load_agent(train(config, tmp_path).folder), load_agent("ppo", "labyrinth")
    assert bot.observation == shipped.observation == "map"
    assert same_weights(bot, shipped)


@pytest.mark.slow
def test_a_resumed_run_keeps_its_own_weights_and_needs_the_init_no_more(first, tmp_path):
    start = shutil.copytree(first, tmp_path / "start")
    config = tiny(init=start, observation="map")
    train(config, tmp_path / "whole")
    train(config, tmp_path / "parts", listener=stop_at(ROLLOUT))
    shutil.rmtree(start)
    train(tmp_path / "parts" / "config.yaml", tmp_path / "parts", resume=True)
    assert same_tensors(tmp_path / "whole" / CHECKPOINT, tmp_path / "parts" / CHECKPOINT)
    assert load_agent(tmp_path / "parts" / "last.safetensors").manifest.imitated == ["explorer"]


def test_a_run_resumes_from_the_users_own_config_once_its_init_is_gone(first, cli, tmp_path):
    start, config = shutil.copytree(first, tmp_path / "start"), tiny(init=str(tmp_path / "start"))
    del config["network"]
    (file := tmp_path / "my.yaml").write_text(json.dumps(config))
    train(file, tmp_path / "run", listener=stop_at(ROLLOUT))
    shutil.rmtree(start)
    assert (
        train(file, tmp_path / "run", resume=True, listener=stop_at(ROLLOUT)).steps == 2 * ROLLOUT
    )
    assert cli("train", file, "--out", tmp_path / "run", "--resume", "--json").json["finished"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"observation": "local"}, "observation is map in the bot and local in the config"),
        ({"network": {"hidden": [8]}}, r"network.hidden is \[16\] in the bot and \[8\] in the"),
        ({"network": {"hidden": [16], "activation": "tanh"}}, "activation is relu in the bot"),
        ({"game": "magia", "options": {}}, "cannot play magia"),
        ({"algorithm": "pqn"}, 'trained by "ppo", whose network has other heads'),
        ({"init": "planner"}, 'not a trained bot.*"imitate"'),
        ({"init": "runs/nowhere"}, "no such file"),
        ({"init": "os:getcwd"}, "cannot import code"),
    ],
)
def test_an_init_that_does_not_fit_is_refused_before_any_writing(first, changes, cause, tmp_path):
    with pytest.raises(InputError, match=f'"init".*{cause}'):
        train(tiny(init=first, observation="map") | changes, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_bot_records_whom_it_imitated_also_through_init(first, tmp_path):
    assert load_agent(first).manifest.imitated == ["explorer"]
    imitate = {"agent": "planner", "steps": ROLLOUT}
    second = train(tiny(init=first, observation="map", imitate=imitate), tmp_path / "second")
    assert load_agent(second.folder).manifest.imitated == ["explorer", "planner"]
    assert load_agent(train(tiny(), tmp_path / "plain").folder).manifest.imitated == []


def test_the_teacher_labels_the_learners_own_positions_and_does_not_move():
    def last_legal(view):
        return view.legal_actions()[-1]

    config = tiny(imitate={"agent": "mine", "steps": ROLLOUT})
    imitating, plain = runner_of(config, {"mine": last_legal}), runner_of(tiny())
    buffer, other = (each.algorithm.learn(ROLLOUT).rollout_buffer for each in (imitating, plain))
    np.testing.assert_array_equal(buffer.observations, other.observations)
    np.testing.assert_array_equal(
        buffer.arrays.teacher_actions, 4 - buffer.action_masks[..., ::-1].argmax(2)
    )
    assert (buffer.arrays.teacher_actions != buffer.actions[..., 0]).mean() > 0.4


@pytest.mark.slow
def test_imitation_learns_the_teachers_choices_and_a_value_function(tmp_path):
    steps = 40_960
    config = tiny(
        options={"walls": 0, "tokens_to_win": 3},
        steps=steps,
        envs=128,
        network={"hidden": [32]},
        ppo={"n_steps": 8, "batch_size": 128},
        imitate={"agent": "explorer", "steps": steps},
        evaluation={"games": 200, "against": "random", "every": steps},
    )
    played = []

    def keep(variables, _):
        played.append((variables["values"][:, 0].numpy(), variables["rewards"], variables["dones"]))
        return True

    run = train(config, tmp_path, callbacks=keep)
    curves = {tag: [value for _, value in points] for tag, points in logged(tmp_path).items()}
    assert curves["imitation/loss"][-1] < 0.6 * curves["imitation/loss"][0]
    # Against the returns that really followed, since TD targets would flatter the values.
    pairs, returns = [], np.full(128, np.nan)
    for values, rewards, dones in reversed(played[-100:]):
        returns = rewards + 0.98 * np.where(dones, 0, returns)
        pairs += zip(values[~np.isnan(returns)], returns[~np.isnan(returns)], strict=True)
    assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.25
    assert "train/policy_gradient_loss" not in curves
    assert run.curve[-1]["win_rate"]["random"] > 0.95


@pytest.mark.slow
def test_a_sweep_sends_the_init_and_the_teacher_to_its_runs(first, cli, tmp_path):
    imitate = {"agent": "planner", "steps": ROLLOUT}
    config = tiny(init=str(first), observation="map", imitate=imitate)
    (file := tmp_path / "my.yaml").write_text(json.dumps(config))
    assert cli("sweep", file, "--seeds", 1, "--threads", 1, "--out", tmp_path / "out").code == 0
    assert load_agent(tmp_path / "out" / "seed-0").manifest.imitated == ["explorer", "planner"]


def test_imitation_counts_among_the_runs_steps_and_ppo_has_the_rest(tmp_path):
    run = train(tiny(imitate={"agent": "planner", "steps": ROLLOUT + 1}), tmp_path)
    steps = {tag: [step // ROLLOUT for step, _ in each] for tag, each in logged(tmp_path).items()}
    assert (steps["imitation/accuracy"], steps["train/approx_kl"]) == ([1, 2], [3, 4])
    assert run.steps == json.loads((tmp_path / "curve.json").read_text())["points"][-1]["steps"]
    assert run.steps == 4 * ROLLOUT


@pytest.mark.slow
@pytest.mark.parametrize("stop", [1, 2, 3])
@pytest.mark.parametrize("teacher", ["planner", "memory"])
def test_a_run_that_imitates_resumes_exactly(teacher, stop, tmp_path):
    config = tiny(
        imitate={"agent": teacher, "steps": 2 * ROLLOUT},
        variants=[{"options": {"players": 3}}, {}],
        network={"hidden": [8], "memory": 4},
    )
    train(config, tmp_path / "whole")
    train(config, tmp_path / "parts", listener=stop_at(stop * ROLLOUT))
    train(config, tmp_path / "parts", resume=True)
    assert same_tensors(tmp_path / "whole" / CHECKPOINT, tmp_path / "parts" / CHECKPOINT)


@pytest.mark.parametrize(
    ("imitate", "cause"),
    [
        ({"agent": "oracle", "steps": 1}, '"oracle" is unfair'),
        ({"agent": "planer", "steps": 1}, 'imitate.agent.*Did you mean "planner"'),
        ({"agent": "planner", "steps": 5 * ROLLOUT}, "imitate.steps.*a part of the run's 512"),
        ({"agent": "planner"}, '"steps" is missing'),
    ],
)
def test_a_bad_imitate_is_refused_before_any_writing(imitate, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        train(tiny(imitate=imitate), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_magia_can_be_imitated(tmp_path):
    imitate = {"agent": "strategist", "steps": 2 * ROLLOUT}
    train(tiny(game="magia", options={"preset": "short"}, imitate=imitate), tmp_path)
    assert all(0 < value < 5 for _, value in logged(tmp_path)["imitation/loss"])
