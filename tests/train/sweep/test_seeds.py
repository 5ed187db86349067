import json
import shlex
import signal
import subprocess
import sys
import threading
import time

import pytest
from sweeps import TINY, config_file, weights
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from mazemage.common.io.disk import claimed
from mazemage.train import train
from mazemage.train.algorithms.ppo import PPO
from mazemage.train.checks import DivergedError


def names_in(folder):
    return {each.name for each in folder.iterdir()}


@pytest.fixture
def sweep(cli, tmp_path):
    def run(*arguments, **changes):
        config = config_file(tmp_path, **changes)
        return cli("sweep", config, "--out", tmp_path / "out", "--threads", 1, *arguments)

    return run


@pytest.mark.slow
def test_each_seed_is_the_run_that_train_makes(sweep, tmp_path):
    rows = sweep("--seeds", 2, "--set", "seed=4", "--json").json["runs"]
    assert [(row["name"], row["state"], row["steps"]) for row in rows] == [
        ("seed-4", "finished", 192),
        ("seed-5", "finished", 192),
    ]
    alone, swept = train(TINY | {"seed": 5}, tmp_path / "alone"), tmp_path / "out" / "seed-5"
    assert weights(swept) == weights(alone.folder) != weights(tmp_path / "out" / "seed-4")
    assert rows[1]["scores"] == [point["win_rate"]["random"] for point in alone.curve]
    assert rows[1]["score"] == max(rows[1]["scores"])
    assert names_in(swept) == names_in(alone.folder) - {".lock"}
    logged = EventAccumulator(str(swept / "tensorboard")).Reload().Scalars("eval/win_rate/random")
    assert [each.step for each in logged] == [64, 128, 192]


def test_the_command_that_it_prints_gives_the_interquartile_mean(sweep, cli):
    printed = shlex.split(sweep("--seeds", 3, steps=64).out.splitlines()[-1])
    (row,) = cli(*printed[1:], "--against", "random", "--games", 20, "--json").json
    assert len(row["runs"]) == 3
    assert row["iqm_ci95"][0] <= row["iqm"] <= row["iqm_ci95"][1]


def test_solitaire_is_scored_by_its_turns(sweep):
    done = sweep("--seeds", 1, game="magia", options={"players": 1, "max_turns": 9}, steps=64)
    assert "seed-0 finished at 64 steps: turns 9.0" in done.err


def test_resuming_keeps_finished_runs_and_can_add_seeds(sweep, tmp_path):
    sweep("--seeds", 1, "--resume", steps=64)
    first = tmp_path / "out" / "seed-0" / "checkpoint.safetensors"
    before = first.stat().st_mtime_ns
    assert len(sweep("--seeds", 2, "--resume", "--json", steps=64).json["runs"]) == 2
    assert first.stat().st_mtime_ns == before
    for arguments, message in (
        (["--seeds", 2], "Add --resume"),
        (["--seeds", 1, "--resume"], "already holds 2 runs"),
        (["--seeds", 2, "--resume", "--set", "ppo.gamma=0.5"], "differ: config.ppo.gamma"),
    ):
        refused = sweep(*arguments, steps=64)
        assert refused.code == 2
        assert message in refused.err


def test_a_folder_in_use_or_with_other_runs_is_refused(sweep, tmp_path):
    with claimed(tmp_path / "out"):
        assert "another process" in sweep("--seeds", 1).err
    (tmp_path / "out" / "seed-0").mkdir()
    assert "but no sweep" in sweep("--seeds", 1).err


def test_a_config_that_cannot_train_leaves_the_folder_free(sweep):
    refused = sweep("--seeds", 2, "--set", "network.kind=maze")
    assert refused.code == 2
    assert '"maze" network reads' in refused.err
    assert sweep("--seeds", 1, steps=64).code == 0


def test_a_run_that_diverges_does_not_stop_the_others(sweep, monkeypatch):
    update, calls = PPO.update, []

    def diverge_once(model, rollout):
        calls.append(model)
        if len(calls) == 1:
            raise DivergedError("the loss turned NaN")
        update(model, rollout)

    monkeypatch.setattr(PPO, "update", diverge_once)
    failed, finished = sweep("--seeds", 2, "--json", steps=64).json["runs"]
    assert (failed["state"], failed["error"]) == ("failed", "the loss turned NaN")
    assert finished["state"] == "finished"


def test_ctrl_c_stops_the_whole_sweep_and_keeps_the_last_checkpoint(sweep, tmp_path, monkeypatch):
    update = PPO.update

    def interrupt(model, rollout):
        if model.num_timesteps == 128:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        update(model, rollout)

    changes = {"checkpoint_every": 64, "evaluation": TINY["evaluation"] | {"every": 1000}}
    with monkeypatch.context() as patch:
        patch.setattr(PPO, "update", interrupt)
        stopped = sweep("--seeds", 1, **changes)
    assert stopped.code == 130
    assert "--resume" in stopped.err
    assert json.loads((tmp_path / "out" / "sweep.json").read_text())["trials"][0]["steps"] == 64

    checkpoint = tmp_path / "out" / "seed-0" / "checkpoint.safetensors"
    whole = checkpoint.read_bytes()
    checkpoint.write_bytes(whole[:100])
    assert f"{checkpoint}: not a bot" in sweep("--seeds", 1, "--resume", **changes).err
    checkpoint.write_bytes(whole)
    assert sweep("--seeds", 1, "--resume", "--json", **changes).json["runs"][0]["steps"] == 192


@pytest.mark.slow
def test_a_sweep_killed_on_local_processes_resumes_to_the_same_weights(sweep, tmp_path):
    out, config = tmp_path / "out", config_file(tmp_path, steps=1024)
    command = [sys.executable, "-m", "mazemage", "sweep", config, "--out", out]
    with subprocess.Popen(
        [*command, "--seeds", "2", "--threads", "2"], stderr=subprocess.PIPE
    ) as driver:
        while driver.poll() is None and not list(out.glob("seed-*/checkpoint.safetensors")):
            time.sleep(0.005)
        driver.kill()
        # The workers hold the pipe too, so it ends only when they have left.
        errors = driver.stderr.read()
    assert driver.returncode == -signal.SIGKILL, errors
    rows = sweep("--seeds", 2, "--resume", "--json", steps=1024).json["runs"]
    assert [row["state"] for row in rows] == ["finished"] * 2
    for seed in range(2):
        alone = train(TINY | {"seed": seed, "steps": 1024}, tmp_path / str(seed))
        assert weights(out / f"seed-{seed}") == weights(alone.folder)
    assert names_in(out) == {".lock", "sweep.json", "seed-0", "seed-1"}
