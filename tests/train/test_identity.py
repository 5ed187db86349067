"""An edit to any part of what made a run is refused by a sweep, and never pooled by a score."""

import json
import shutil
import sys

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from staging import SAMPLES
from tiny_runs import ROLLOUT, runner_of, stop_at, tiny

import mazemage
from mazemage.train import algorithms, train

TASK = "LabyrinthDuelMap"
SOURCE = """
import functools
import numpy as np
import torch
from stable_baselines3.common.torch_layers import FlattenExtractor
import mazemage
import own_settings

PENALTY, TABLE, WEIGHTS, CALLS = 0.01, np.array([1.0]), {"outcome": 2.0}, []

@functools.cache
def helper(default=3.0):
    return default * 4.0

class Scale:
    factor = 5.0
    def __init__(self, offset):
        self.offset = offset
    @property
    def value(self):
        return self.factor + self.offset + 6.0

def make_reward(captured, scale):
    def reward(step, bound):
        "A docstring."
        import own_late
        CALLS.append(1)  # a comment
        gain = captured * bound * helper() * scale.value * own_settings.GAIN * own_late.GAIN
        return step.shaped - PENALTY * TABLE[0] / gain + WEIGHTS["outcome"] * step.outcome
    return reward

class Base(FlattenExtractor):
    def forward(self, observations):
        return super().forward(observations) * 0.5

class Net(Base):
    pass

class Mine(mazemage.Algorithm):
    def update(self, rollout):
        return {"logged": 10.0}

layer = torch.nn.Linear(1, 1)
torch.nn.init.constant_(layer.weight, 11.0)
torch.nn.init.zeros_(layer.bias)

def rival(view):
    return view.legal_actions()[0 if layer.weight > 0 else -1]

mazemage.register_reward("own", functools.partial(make_reward(7.0, Scale(8.0)), bound=9.0))
mazemage.register_network("own", Net)
mazemage.register_algorithm("own", Mine)
"""
EDITS = {
    **dict.fromkeys(("0.01", "1.0", "2.0", "3.0", "4.0", "5.0", "6.0", "7.0", "8.0"), "reward"),
    **{"9.0": "reward", "own_settings": "reward", "own_late": "reward"},
    **{"0.5": "network", "10.0": "algorithm", "11.0": "agent"},
}
CONFIG = tiny(steps=ROLLOUT, observation="map", threads=1)
OWN = CONFIG | {"reward": "own", "network": {"kind": "own", "hidden": [4]}, "opponents": "rival"}
OWN |= {"algorithm": "own", "own": {"n_steps": 8}}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Run the user's code as a notebook would, perhaps with one edit, and give their agents."""
    monkeypatch.setattr(algorithms, "_registered", {})
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)

    def run(edit="", new="0.125"):
        for module in ("own_settings", "own_late"):
            (tmp_path / f"{module}.py").write_text(f"GAIN = {2 if edit == module else 1}")
            sys.modules.pop(module, None)
        names = {"__name__": "__main__"}
        exec(
            SOURCE if edit.startswith("own_") else SOURCE.replace(edit, new * bool(edit), 1), names
        )
        return {"rival": names["rival"]}

    return run


def sizes(rows):
    return [len(row.get("runs", [row])) for row in rows]


def scored(agents):
    return mazemage.score(agents, task=TASK, games=20).rows


@pytest.mark.slow
def test_an_edit_to_any_part_is_refused_by_name_and_other_edits_are_not(load, tmp_path):
    def sweep(agents, **more):
        return mazemage.sweep(OWN, tmp_path / "sweep", agents=agents, threads=1, **more)

    agents = load()
    sweep(agents, seeds=1)
    sweep(agents, seeds=1)
    run = train(OWN | {"steps": 2 * ROLLOUT}, tmp_path / "run", agents=load(), listener=stop_at(1))
    for edit, part in EDITS.items():
        with pytest.raises(mazemage.InputError, match=f'version of the {part} "(own|rival)"\\. '):
            sweep(load(edit), seeds=2)
    with pytest.raises(mazemage.InputError, match=r"the reward.*--assume-unchanged"):
        train(run.folder / "config.yaml", run.folder, resume=True, agents=load("0.01"))
    for edit in ("A docstring", "a comment"):
        sweep(load(edit, "Other words"), seeds=1)
    assert sizes(scored(sweep(load("0.01"), seeds=2, assume_unchanged=True))) == [2]


@pytest.mark.slow
def test_runs_are_pooled_only_if_they_differ_in_their_seed_alone(load, tmp_path):
    def run(name, edit="", **changes):
        return train(OWN | changes, tmp_path / name, agents=load(edit)).folder

    seeds = [run("a", seed=1), run("b", seed=2)]
    others = [run("edited", "0.01", seed=3), run("wider", seed=4, envs=32)]
    others.append(seeds[0] / "checkpoint.safetensors")
    longer = OWN | {"steps": 2 * ROLLOUT}
    whole = train(longer, tmp_path / "whole", agents=load()).folder
    stopped = train(longer | {"seed": 1}, tmp_path / "stopped", agents=load(), listener=stop_at(1))
    for other in others:
        assert sizes(scored([[*seeds, other]])) == [2, 1]
        assert sizes(mazemage.evaluate([*seeds, other], against="random", games=2).rows) == [2, 1]
    assert sizes(scored([*seeds, others[0]])) == [2, 1]
    rows = mazemage.evaluate([whole, stopped.folder], against="random", games=2).rows
    assert rows[1]["condition"].endswith("(stopped at 128 steps)")


def test_scripts_in_a_list_are_not_seeds():
    rows = mazemage.evaluate({"x": ["greedy", "random"]}, "labyrinth", "greedy", 2).rows
    assert [row["condition"] for row in rows] == ["x greedy", "x random"]
    assert len({row["runs"][0]["identity"] for row in rows}) == 2


def test_users_scripts_are_seeds_only_if_they_share_their_code():
    def nth(place):
        return lambda view: view.legal_actions()[place]

    agents = [nth(0), nth(-1), lambda view: max(view.legal_actions())]
    assert sizes(mazemage.evaluate(agents, "labyrinth", "greedy", 2).rows) == [2, 1]


def test_a_released_run_with_variants_is_the_same_method_once_it_has_resumed():
    run = SAMPLES / "checkpoints" / "maze"
    before = mazemage.load_agent(run / "checkpoint.safetensors").manifest
    after = runner_of(run / "config.yaml").manifest()
    assert before.config["variants"]
    assert before.method == before.check(after).method


def test_users_networks_are_pooled_only_if_they_are_named_and_shaped_alike():
    def policy(width, **named):
        layer = torch.nn.Linear(1, width)
        return mazemage.policy_agent(
            lambda o, m: (m + 0 * len(layer.bias)).argmax(1), "map", **named
        )

    def model(width, **settings):
        env = mazemage.sb3_vec_env("labyrinth", observation="map")
        return MaskablePPO("MlpPolicy", env, policy_kwargs={"net_arch": [width]}, **settings)

    assert sizes(scored([policy(2), policy(2)])) == [1, 1]
    assert sizes(scored([[policy(2), policy(2), policy(3)]])) == [2, 1]
    assert sizes(scored([policy(width, name="mine") for width in (2, 2, 3)])) == [2, 1]
    assert sizes(scored([model(2), model(2), model(3), model(2, gamma=0.5)])) == [2, 1, 1]


@pytest.mark.slow
def test_inherited_steps_count_wherever_a_result_is_shown(cli, tmp_path):
    shipped = mazemage.load_agent("ppo", "labyrinth").manifest.steps
    config = {key: value for key, value in CONFIG.items() if key != "network"}
    first = train(config | {"init": "ppo"}, tmp_path / "first").folder
    taught = {"imitate": {"agent": str(first), "steps": 1}}
    second = mazemage.sweep(CONFIG | taught, tmp_path / "second", seeds=2, threads=1)
    for agent, inherited in ((first, shipped), (second, shipped + ROLLOUT)):
        (row,) = scored(agent)
        assert (row["inherited_steps"], row["steps"]) == (inherited, inherited + ROLLOUT)
        assert row["within_budget"] is False
        assert set(mazemage.load_runs(agent)["inherited_steps"]) == {inherited}
    assert second.rows[0]["inherited_steps"] == shipped + ROLLOUT
    table = cli("score", first, "--task", TASK, "--games", 20).out
    assert f"inherited {shipped:,} steps" in table and " over" in table
    cli("eval", first, "--against", "random", "--games", 2, "--out", tmp_path / "eval")
    for name in ("eval.html", "eval.csv", "eval.json"):
        assert str(shipped) in (tmp_path / "eval" / name).read_text().replace(",", "")
    assert scored(train(CONFIG, tmp_path / "plain").folder)[0]["within_budget"] is True


@pytest.mark.slow
def test_a_sweep_refuses_a_replaced_init_and_does_without_one_that_is_gone(tmp_path):
    start = train(CONFIG, tmp_path / "start").folder
    config = {key: value for key, value in CONFIG.items() if key != "network"} | {
        "init": str(start)
    }
    rows = mazemage.sweep(config, tmp_path / "sweep", seeds=1, threads=1).rows
    shutil.rmtree(start)
    assert mazemage.sweep(config, tmp_path / "sweep", seeds=1, threads=1).rows == rows
    train(CONFIG | {"seed": 5}, start)
    with pytest.raises(mazemage.InputError, match="another version of the agent"):
        mazemage.sweep(config, tmp_path / "sweep", seeds=2, threads=1)


@pytest.mark.slow
def test_seeds_that_each_continue_their_own_seed_are_pooled(tmp_path):
    starts = [
        train(CONFIG | {"seed": n, "envs": e}, tmp_path / f"{n}").folder
        for n, e in enumerate((16, 16, 32))
    ]
    runs = [
        train(CONFIG | {"seed": n, "init": s}, s / "tuned").folder for n, s in enumerate(starts)
    ]
    assert sizes(scored(runs)) == [2, 1]


@pytest.mark.parametrize("change", [{"init": "ppo"}, {"imitate": {"agent": "ppo", "steps": 1}}])
def test_a_released_bot_that_learnt_from_another_has_unknown_steps(change, tmp_path):
    from mazemage.agents.neural.tensor_files import read_tensors, write_tensors

    manifest, tensors = read_tensors(SAMPLES / "run" / "last.safetensors")
    manifest["config"] |= change
    write_tensors(tmp_path / "bot.safetensors", manifest, tensors)
    (row,) = mazemage.evaluate(tmp_path / "bot.safetensors", against="random", games=2).rows
    assert (row["steps"], row["inherited_steps"]) == (None, None)


def test_a_stored_config_keeps_text_that_looks_like_a_number(tmp_path):
    from stable_baselines3.common.torch_layers import FlattenExtractor

    class Taking(FlattenExtractor):
        def __init__(self, space, **args):
            super().__init__(space)

    mazemage.register_network("taking", Taking)
    args = {"texts": ["1e3", "no", "0x10", "1_0", "007"], "number": 1e-7, "off": False}
    train(tiny(network={"kind": "taking", "args": args}), tmp_path, listener=stop_at(1))
    assert train(tmp_path / "config.yaml", tmp_path, resume=True).finished
    assert json.dumps(mazemage.load_agent(tmp_path).manifest.network.args) == json.dumps(args)


def test_an_agent_with_a_large_memory_plays_fewer_games_at_once():
    batches = []

    def act(observations, masks, memory):
        batches.append(memory.nbytes)
        return masks.argmax(1), memory

    agent = mazemage.policy_agent(act, memory=2**16)
    options = {"max_turns": 2, "players": 4}
    assert (
        mazemage.evaluate(agent, "labyrinth", "random", 400, options=options).rows[0]["games"]
        == 400
    )
    assert np.max(batches) <= 2**24


def test_an_extended_run_is_no_seed_of_one_that_was_planned_so(tmp_path):
    longer = CONFIG | {"steps": 2 * ROLLOUT}
    train(CONFIG, tmp_path / "0")
    runs = [train(longer | {"seed": n}, tmp_path / str(n), resume=True).folder for n in range(3)]
    assert sizes(scored(runs)) == [1, 2]


def test_a_run_resumes_without_a_teacher_that_it_no_longer_needs(tmp_path):
    teacher = train(CONFIG, tmp_path / "teacher").folder
    config = CONFIG | {
        "steps": 3 * ROLLOUT,
        "imitate": {"agent": str(teacher), "steps": 2 * ROLLOUT},
    }
    for rollouts in (1, 2):
        train(config, tmp_path / str(rollouts), listener=stop_at(rollouts * ROLLOUT))
    shutil.rmtree(teacher)
    assert train(config, tmp_path / "2", resume=True).inherited_steps == ROLLOUT
    with pytest.raises(mazemage.InputError, match=r"imitate\.agent"):
        train(config, tmp_path / "1", resume=True)


def test_opponents_in_another_order_do_not_continue_a_run(tmp_path):
    train(CONFIG | {"opponents": ["greedy", "random"]}, tmp_path)
    with pytest.raises(mazemage.InputError, match='"opponents" set to'):
        train(CONFIG | {"opponents": ["random", "greedy"]}, tmp_path, resume=True)
