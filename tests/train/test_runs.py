import errno
import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest
import torch
import yaml
from stable_baselines3.common.torch_layers import FlattenExtractor
from tiny_runs import ROLLOUT, At, logged, same_tensors, stop_at, tiny

import mazemage
from mazemage.agents.neural.nested_state import from_arrays, to_arrays
from mazemage.configs import shipped_configs
from mazemage.train import train
from mazemage.train.config import read_config
from mazemage.train.exploit import response_config

CHECKPOINT = "checkpoint.safetensors"


def saved(tmp_path, config):
    (tmp_path / "my.yaml").write_text(yaml.safe_dump(config))
    return tmp_path / "my.yaml"


def test_a_run_leaves_its_config_versions_bots_and_curves(cli, tmp_path):
    run = tmp_path / "мій run"
    result = cli("train", saved(tmp_path, tiny()), "--out", run, "--set", "seed=5", "--json").json
    assert result["steps"] == 4 * ROLLOUT
    assert result["seconds"] > 0
    assert read_config(run / "config.yaml") == read_config(tiny(seed=5))
    about = json.loads((run / "run.json").read_text())
    assert (about["seed"], about["versions"]["mazemage"]) == (5, mazemage.__version__)
    assert mazemage.load_agent(run / "last.safetensors").manifest.steps == 4 * ROLLOUT
    points = json.loads((run / "curve.json").read_text())["points"]
    best = max(points, key=lambda point: (point["win_rate"]["greedy"], point["steps"]))
    assert mazemage.load_agent(run).manifest.steps == best["steps"]
    assert {"train/value_loss", "time/steps_per_second", "eval/win_rate/greedy"} <= set(logged(run))


@pytest.mark.slow
@pytest.mark.parametrize("envs", [4, 16])
def test_intervals_count_decisions_over_all_envs(tmp_path, envs):
    run = train(tiny(envs=envs), tmp_path)
    assert [point["steps"] for point in run.curve] == [2 * ROLLOUT, 4 * ROLLOUT]


EVERYTHING = {
    "steps": 8 * ROLLOUT,
    "observation": "local",
    "network": {"hidden": [8], "memory": 4},
    "variants": [{"options": {"players": 3}}, {"options": {"walls": "hard"}}],
    "curriculum": [{"opponents": "random", "until": 0.9}],
    "league": {"size": 2, "every": ROLLOUT},
    "opponents": {"planner": 2, "greedy": 1},
}
MAGIA = {"game": "magia", "options": {"preset": "short"}, "steps": 8 * ROLLOUT}


@pytest.mark.slow
@pytest.mark.parametrize("changes", [EVERYTHING, MAGIA])
def test_a_stopped_and_resumed_run_ends_as_an_unbroken_one(tmp_path, changes):
    config = tiny(**changes)
    whole = train(config, tmp_path / "whole")
    part = train(config, tmp_path / "parts", listener=stop_at(3 * ROLLOUT))
    assert (part.steps, part.finished) == (3 * ROLLOUT, False)
    rest = train(config, tmp_path / "parts", resume=True)
    assert same_tensors(whole.folder / CHECKPOINT, rest.folder / CHECKPOINT)
    curves = [logged(run.folder) for run in (whole, rest)]
    for curve in curves:
        del curve["time/steps_per_second"]
    assert curves[0] == curves[1]
    rates = [rate for _, rate in curves[1]["train/learning_rate"]]
    assert rates == sorted(set(rates), reverse=True)


def test_another_seed_gives_other_weights(tmp_path):
    runs = [train(tiny(seed=seed), tmp_path / str(seed)).folder for seed in (1, 2)]
    assert not same_tensors(*(run / "last.safetensors" for run in runs))


@pytest.mark.slow
def test_resume_starts_afresh_returns_at_once_when_finished_and_extends(tmp_path):
    assert train(tiny(), tmp_path, resume=True).finished
    written = (tmp_path / CHECKPOINT).stat().st_mtime_ns
    assert train(tiny(), tmp_path, resume=True).steps == 4 * ROLLOUT
    assert (tmp_path / CHECKPOINT).stat().st_mtime_ns == written
    longer = train(tiny(steps=6 * ROLLOUT), tmp_path, resume=True)
    assert [point["steps"] // ROLLOUT for point in longer.curve] == [2, 4, 6]


def test_an_existing_run_is_never_overwritten(tmp_path):
    train(tiny(), tmp_path)
    before = (tmp_path / CHECKPOINT).read_bytes()
    with pytest.raises(mazemage.InputError, match=r"already holds a run.*--resume"):
        train(tiny(), tmp_path)
    with pytest.raises(mazemage.InputError, match='"seed" set to 0, not 1'):
        train(tiny(seed=1, steps=9999), tmp_path, resume=True)
    assert (tmp_path / CHECKPOINT).read_bytes() == before


def test_a_users_own_config_in_the_folder_is_left_alone(tmp_path):
    (tmp_path / "config.yaml").write_text("game: labyrinth  # mine")
    with pytest.raises(mazemage.InputError, match="no run"):
        train(tiny(), tmp_path, resume=True)
    assert (tmp_path / "config.yaml").read_text().endswith("mine")


def test_two_trainers_cannot_write_one_folder(tmp_path):
    refusals = []

    def second_trainer(steps, win_rate, point):
        with pytest.raises(mazemage.InputError, match="another process is working") as refused:
            train(tiny(), tmp_path, resume=True)
        refusals.append(refused)

    train(tiny(steps=ROLLOUT), tmp_path, listener=second_trainer)
    assert len(refusals) == 1


def test_ctrl_c_saves(tmp_path):
    interrupt = At(ROLLOUT - 16, lambda model: os.kill(os.getpid(), signal.SIGINT))
    run = train(tiny(), tmp_path, callbacks=[interrupt])
    assert (run.steps, run.finished) == (ROLLOUT, False)
    assert mazemage.load_agent(tmp_path).manifest.steps == ROLLOUT
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_second_sigterm_ends_a_run_that_hangs(tmp_path):
    def hang(model):
        for _ in range(100):
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(0.1)

    with pytest.raises(KeyboardInterrupt):
        train(tiny(), tmp_path, callbacks=[At(3 * ROLLOUT, hang)])
    assert mazemage.load_agent(tmp_path / CHECKPOINT).manifest.steps == 2 * ROLLOUT


def test_sigterm_to_the_process_and_to_its_group_still_saves(tmp_path):
    twice = At(16, lambda model: [os.kill(os.getpid(), signal.SIGTERM) for _ in range(2)])
    assert train(tiny(), tmp_path, callbacks=[twice]).steps == ROLLOUT


def test_a_loss_that_turns_nan_stops_the_run_and_keeps_the_last_good_checkpoint(tmp_path):
    def poison(model):
        with torch.no_grad():
            model.policy.network.actor[0].weight.fill_(torch.nan)

    with pytest.raises(mazemage.InputError, match=r"NaN.*last good checkpoint"):
        train(tiny(), tmp_path, callbacks=[At(2 * ROLLOUT + 16, poison)])
    assert mazemage.load_agent(tmp_path / CHECKPOINT).manifest.steps == 2 * ROLLOUT
    assert train(tiny(), tmp_path, resume=True).finished


@pytest.mark.slow
@pytest.mark.parametrize("fault", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_is_named_and_damages_nothing(tmp_path, monkeypatch, fault):
    def fail(descriptor):
        raise OSError(fault, os.strerror(fault))

    with monkeypatch.context() as patch, pytest.raises(mazemage.InputError) as refused:
        train(
            tiny(),
            tmp_path,
            callbacks=[At(3 * ROLLOUT, lambda _: patch.setattr(os, "fsync", fail))],
        )
    assert os.strerror(fault) in str(refused.value)
    assert not list(tmp_path.glob("*.part"))
    assert train(tiny(), tmp_path, resume=True).finished


def test_a_damaged_or_foreign_checkpoint_is_refused_and_kept(tmp_path):
    train(tiny(), tmp_path / "a", listener=stop_at(ROLLOUT))
    train(tiny(seed=3), tmp_path / "b", listener=stop_at(ROLLOUT))
    own = (tmp_path / "a" / CHECKPOINT).read_bytes()
    wrong = {
        "cut short": own[:-9],
        '"seed" set to 3': (tmp_path / "b" / CHECKPOINT).read_bytes(),
        "not a whole checkpoint": (tmp_path / "a" / "last.safetensors").read_bytes(),
    }
    for cause, content in wrong.items():
        (tmp_path / "a" / CHECKPOINT).write_bytes(content)
        with pytest.raises(mazemage.InputError, match=cause):
            train(tiny(), tmp_path / "a", resume=True)
        assert (tmp_path / "a" / CHECKPOINT).read_bytes() == content


KILL_WHILE_WRITING = """
import os, signal, sys
from mazemage.train import train
real, calls = os.fsync, []
def fsync(descriptor):
    calls.append(os.readlink(f"/dev/fd/{descriptor}") if sys.platform == "linux" else "checkpoint")
    if sum("checkpoint" in name for name in calls) == int(sys.argv[3]):
        os.ftruncate(descriptor, 100)
        os.kill(os.getpid(), signal.SIGKILL)
    real(descriptor)
os.fsync = fsync
train(sys.argv[1], sys.argv[2], resume=True)
"""


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    config = saved(tmp_path, tiny(steps=60 * ROLLOUT, checkpoint_every=ROLLOUT, threads=1))
    run, command = tmp_path / "killed", [sys.executable, "-c", KILL_WHILE_WRITING, config]
    assert subprocess.run([*command, run, "3"]).returncode == -signal.SIGKILL
    assert list(run.glob(".checkpoint*.part"))
    first = (run / CHECKPOINT).stat().st_mtime_ns
    with subprocess.Popen([*command, run, "-1"]) as process:
        while process.poll() is None and (run / CHECKPOINT).stat().st_mtime_ns == first:
            time.sleep(0.005)
        time.sleep(random.Random(1).random() / 10)
        process.kill()
    assert train(config, run, resume=True).finished
    whole = train(config, tmp_path / "whole")
    assert same_tensors(run / CHECKPOINT, whole.folder / CHECKPOINT)
    steps = [step for step, _ in logged(run)["train/loss"]]
    assert steps == sorted(set(steps))


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("ppo.learing_rate=1e-4", 'Did you mean "learning_rate"'),
        ("opponents=explorr", 'Did you mean "explorer"'),
        ("opponents=os:getcwd", "cannot import code"),
        ("observation=mapp", 'Did you mean "map"'),
        ("walls=26", "25"),
        ("steps=-1", "steps"),
        ("ppo.gamma=nan", "gamma"),
        ("pqn.gamma=0.9", "would have no effect"),
        ("envs=1e6", "limit"),
        ("network.hidden=[4096,4096,4096,4096]", "limit"),
        ("network.kind=maze", '"map" or "local"'),
        ("device=cuda:99", "device=cpu"),
    ],
)
def test_a_bad_config_is_refused_before_anything_is_written(cli, tmp_path, assignment, message):
    result = cli("train", "labyrinth-quick", "--out", tmp_path / "run", "--set", assignment)
    assert result.code == 2
    assert message in result.err
    assert not (tmp_path / "run").exists()


def test_a_mistyped_config_name_gets_the_nearest(cli, tmp_path):
    result = cli("train", "labyrinth-quik", "--out", tmp_path)
    assert (result.code, 'Did you mean "labyrinth-quick"' in result.err) == (2, True)


@pytest.mark.parametrize("name", shipped_configs())
def test_every_shipped_config_trains(cli, tmp_path, name):
    small = ["steps=64", "envs=32", "ppo.n_steps=2", "evaluation.games=1", "max_turns=20"]
    flags = [word for each in small for word in ("--set", each)]
    assert cli("train", name, "--out", tmp_path, *flags, "--json").json["steps"] == 64


def test_checkpoints_and_snapshots_also_count_steps_over_all_envs(tmp_path):
    saved_at = []

    def look(steps, win_rate, point):
        files = tmp_path.glob(CHECKPOINT)
        saved_at.extend(mazemage.load_agent(file).manifest.steps // ROLLOUT for file in files)

    config = tiny(steps=6 * ROLLOUT, checkpoint_every=2 * ROLLOUT, league={"every": 3 * ROLLOUT})
    train(config | {"evaluation": {"games": 1, "every": 10**9}}, tmp_path, listener=look)
    shares = [share > 0 for _, share in logged(tmp_path)["opponents/self_play_share"]]
    assert (saved_at, shares) == ([2, 2, 4, 4], [False] * 3 + [True] * 3)


def test_an_evaluation_ends_although_neither_side_can_win(tmp_path):
    def first_legal(view):
        return view.legal_actions()[0]

    config = tiny(options={"tokens_to_win": 12, "max_turns": 40}, steps=ROLLOUT)
    config["evaluation"] = {"games": 2, "against": "stuck"}
    assert train(config, tmp_path, agents={"stuck": first_legal}).curve[0]["win_rate"] == {
        "stuck": 0
    }


@pytest.mark.parametrize("key", ["opponents", "evaluation.against", "imitate.agent"])
def test_a_bot_of_another_game_is_refused_in_any_role(key, tmp_path):
    config = read_config(tiny(imitate={"agent": "greedy", "steps": 1}), {key: "other"})
    with pytest.raises(mazemage.InputError, match="made for magia"):
        train(config, tmp_path / "run", agents={"other": mazemage.load_agent("ppo", "magia")})
    assert not (tmp_path / "run").exists()


def test_what_would_have_no_effect_is_refused(cli, tmp_path):
    with pytest.raises(mazemage.InputError, match='agents has "mine"'):
        train(tiny(), tmp_path, agents={"mine": "random"})
    with pytest.raises(mazemage.InputError, match='"draws" would have no effect'):
        train(tiny(variants=[{"draws": 4}]), tmp_path)
    with pytest.raises(mazemage.InputError, match="would have no effect"):
        response_config("ppo", mazemage.load_agent("ppo", "magia"), "magia", {"pqn.gamma": 0.5})


def test_a_network_may_hold_a_sparse_tensor_and_divide_by_an_observations_sum(tmp_path):
    class Graph(FlattenExtractor):
        def __init__(self, space):
            super().__init__(space)
            self.register_buffer("edges", torch.eye(self.features_dim).to_sparse())
            self.gain = torch.nn.Parameter(torch.ones(1))

        def forward(self, observations):
            shares = self.gain * observations / observations.abs().sum(1, keepdim=True)
            return torch.sparse.mm(self.edges, shares.T).T

    mazemage.register_network("graph", Graph)
    config = tiny(network={"kind": "graph", "hidden": [4]}, steps=ROLLOUT)
    assert train(config, tmp_path, callbacks=lambda *_: False).steps == 0
    assert train(config, tmp_path, resume=True).finished
    assert mazemage.load_agent(tmp_path).network.encoder.extractor.edges.is_sparse


def test_a_list_of_frozen_weights_is_still_its_modules_after_loading():
    def state():
        target = torch.nn.Linear(1, 1).requires_grad_(False)
        return {"target": target, "weights": list(target.parameters())}

    saved = state()
    loaded = from_arrays(to_arrays(saved, "state"), "state", state(), torch.device("cpu"))
    assert loaded["weights"][0] is loaded["target"].weight
    assert loaded["target"].weight == saved["target"].weight
