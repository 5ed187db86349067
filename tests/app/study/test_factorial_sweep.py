import json
import shutil
import signal
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest
from staging import SAMPLES
from sweeps import TINY, config_file, weights

import mazemage
from mazemage.eval.ratings import rate
from mazemage.train import train
from mazemage.train.algorithms.ppo import PPO

CONFIG = TINY | {"steps": 128, "deterministic": False, "ppo": {"n_steps": 8, "learning_rate": 0.1}}
GRID = {"observation": ["map", "local"], "network.memory": [0, 4]}
GRID_FLAGS = "--grid", "observation=map,local", "--grid", "network.memory=0,4"
CONDITIONS = [f"observation={o} network.memory={m}" for o in ("map", "local") for m in (0, 4)]
ONE = {"threads": 1, "overrides": {"steps": 64}}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return mazemage.sweep(CONFIG, tmp_path_factory.mktemp("study"), GRID, seeds=2, threads=1)


def test_each_run_is_the_one_that_train_makes_of_its_cell_and_seed(study, tmp_path):
    assert [row["condition"] for row in study.rows] == [c for c in CONDITIONS for _ in range(2)]
    row = study.rows[-1]
    assert row["name"] == "observation=local/network.memory=4/seed-1"
    assert row["values"] == {"observation": "local", "network.memory": 4, "seed": 1}
    alone = train(CONFIG | row["values"] | {"threads": 1}, tmp_path)
    assert weights(Path(row["folder"])) == weights(alone.folder)


def test_the_command_continues_the_call_and_gives_equal_rows(study, cli, tmp_path):
    command = "sweep", config_file(tmp_path, **CONFIG), "--out", Path(study), "--seeds", 2
    assert cli(*command, *GRID_FLAGS, "--resume", "--json").json["runs"] == study.rows
    assert "These differ: grid." in cli(*command, *GRID_FLAGS[:3], "memory=0,8", "--resume").err


def test_eval_groups_a_sweeps_runs_by_condition(study, cli, tmp_path):
    result = mazemage.evaluate(study, against="random", games=8)
    command = "eval", Path(study), "--against", "random", "--games", 8
    assert result.rows == cli(*command, "--json", "--out", tmp_path).json
    assert [row["condition"] for row in result.rows] == CONDITIONS
    last_runs = [row["folder"] for row in study.rows[-2:]]
    (listed,) = mazemage.evaluate(last_runs, against="random", games=8).rows
    assert listed.items() <= result.rows[-1].items()
    frame = result.to_pandas()
    assert frame.groupby(["observation", "network.memory"]).size().tolist() == [2] * 4
    # All six pairs are in the data, and the four that differ in one key are in the table.
    assert len(result.to_pandas("differences")) == 6
    assert (tmp_path / "eval.html").read_text().split("<table>")[2].count("<tr>") == 1 + 4


def test_a_curve_is_the_mean_over_seeds_with_a_band(study):
    runs = mazemage.load_runs(study)
    means = runs.groupby(["condition", "steps"], sort=False)["win_rate"].mean()[CONDITIONS]
    assert means.nunique() > 2
    for figure in (study.plot(), mazemage.evaluate(study, against="random", games=2).plot()):
        axes = figure.axes[-1]
        drawn = [y for line in axes.lines for y in line.get_ydata()]
        assert (drawn, len(axes.collections)) == (pytest.approx(list(means)), 4)


def test_load_runs_gives_configs_and_curves(study, tmp_path):
    runs = mazemage.load_runs(study)
    assert len(runs) == 8 * 2
    last, row = runs.iloc[-1], study.rows[3]
    assert {key: last[key] for key in row["values"]} == row["values"]
    assert (last["run"], last["win_rate"]) == (row["folder"], row["scores"][-1])
    columns = "steps", "total_steps", "opponent", "options.walls", "network.hidden"
    assert [runs.iloc[0][key] for key in columns] == [64, 128, "random", 19, "[8]"]
    assert list(study.to_pandas()["win_rate"]) == [row["score"] for row in study.rows]
    with pytest.raises(mazemage.InputError, match="holds no run"):
        mazemage.load_runs(tmp_path)


@pytest.mark.slow
def test_arena_rates_a_sweeps_conditions(study, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("mazemage.common.threads._chosen", 1)
    monkeypatch.setattr("mazemage.eval.summary.rate", partial(rate, resamples=20))
    result = mazemage.arena([study, "greedy"], games=4, options={"max_turns": 1})
    flags = "--games", 4, "--set", "max_turns=1", "--out", tmp_path
    assert result.rows == cli("arena", Path(study), "greedy", *flags, "--json").json
    assert list(result.to_pandas("conditions")["condition"]) == [*CONDITIONS, "greedy"]
    assert len(result.to_pandas()) == 9 * 8
    assert "probability of improvement" in (tmp_path / "report.html").read_text()
    assert "its 95% band" in (tmp_path / "plots" / "conditions.svg").read_text()


def test_ctrl_c_loses_no_finished_run(tmp_path, monkeypatch, capsys):
    update, updates = PPO.update, []

    def interrupt_the_second(model, rollout):
        updates.append(model)
        if len(updates) == 2:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        update(model, rollout)

    monkeypatch.setattr(PPO, "update", interrupt_the_second)
    arguments = TINY, tmp_path, {"lr": [1e-3, 1e-2]}
    with pytest.raises(KeyboardInterrupt):
        mazemage.sweep(*arguments, **ONE)
    (finished,) = mazemage.evaluate(tmp_path, against="random", games=2).rows
    assert (finished["condition"], finished["iqm_ci95"]) == ("lr=0.001", None)
    rows = mazemage.sweep(*arguments, seeds=2, **ONE).rows
    assert [row["state"] for row in rows] == ["finished"] * 4
    assert len(updates) == 2 + 3


def test_a_cell_may_change_the_kind_of_network_or_name_an_object(tmp_path):
    grid = {"network": [{"kind": "gru", "memory": 2}], "opponents": ["../a", "a"]}
    first_legal = mazemage.policy_agent(lambda observations, masks: masks.argmax(1))
    rows = mazemage.sweep(
        TINY, tmp_path, grid, agents={"../a": first_legal, "a": "random"}, **ONE
    ).rows
    assert [row["name"].split("/")[1] for row in rows] == ["opponents=0-a", "opponents=1-a"]
    assert weights(Path(rows[0]["folder"])) != weights(Path(rows[1]["folder"]))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"grid": {"observation": ["map", "locl"]}}, 'observation=locl.*Did you mean "local"'),
        ({"grid": {"observation": ["map", "Map"]}}, "give the same config"),
        ({"grid": {"seed": [1, 2]}}, "use --seeds"),
        ({"grid": {"network.kind": ["mlp", "maze"]}}, 'kind=maze: a "maze" network reads'),
        ({"grid": {"lr": [0.1]}, "overrides": {"ppo.learning_rate": 1}}, "lr undoes --set"),
        ({"grid": {"steps": range(1, 200)}}, "more than 100 combinations"),
        ({"seeds": 1, "agents": {"spare": "greedy"}}, '"spare", which no config'),
    ],
)
def test_a_bad_grid_is_refused_before_the_folder_is_made(keywords, message, tmp_path):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.sweep(TINY, tmp_path / "out", **keywords)
    assert not (tmp_path / "out").exists()


def test_a_released_sweep_is_read_without_its_unfinished_run(tmp_path, capsys):
    folder = shutil.copytree(SAMPLES / "sweeps" / "seeds", tmp_path / "seeds")
    points = mazemage.load_runs(folder).groupby(["seed", "state"]).size().to_dict()
    assert points == {(0, "finished"): 2, (1, "unfinished"): 1}
    (row,) = mazemage.evaluate(folder, against="random", games=2).rows
    assert row["agent"] == str(folder / "seed-0")
    assert "seed-1 is left out" in capsys.readouterr().err
    (folder / "sweep.json").write_text(json.dumps({"plan": {}, "trials": [{"values": {}}]}))
    with pytest.raises(mazemage.InputError, match="damaged"):
        mazemage.evaluate(folder)


UNGUARDED = """
import torch
from stable_baselines3.common.torch_layers import FlattenExtractor

import mazemage

print("the script runs")


class Doubled(FlattenExtractor):
    def forward(self, observations):
        return 2 * torch.flatten(observations, 1)


mazemage.register_network("doubled", Doubled)
mazemage.register_reward("bumps", lambda step: step.outcome - step.counters["bumps"])
mine = mazemage.policy_agent(lambda observations, masks: masks.argmax(1))
own = {"network.kind": "doubled", "reward": "bumps", "opponents": "mine"}
study = mazemage.sweep(CONFIG, "out", seeds=2, overrides=own, agents={"mine": mine}, threads=2)
print(*(row["state"] for row in study.rows))
"""


@pytest.mark.slow
def test_workers_get_what_a_script_with_no_main_guard_defines(tmp_path):
    (tmp_path / "study.py").write_text(UNGUARDED.replace("CONFIG", repr(CONFIG)))
    done = subprocess.run(
        [sys.executable, "study.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.stdout == "the script runs\nfinished finished\n", done.stderr
    assert "the script runs" not in done.stderr
