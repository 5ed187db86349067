"""What the runner gives any algorithm: the built-in ones, and the example."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from exports import assert_plays_alike
from tiny_runs import ROLLOUT, logged, same_tensors, stop_at, tiny
from web_server import serving

import mazemage
from mazemage.agents.neural.tensor_files import read_tensors
from mazemage.train import algorithms, train

pytestmark = pytest.mark.slow
EXAMPLE = Path(__file__).parents[3] / "examples" / "own_algorithm.py"
CHECKPOINT = "checkpoint.safetensors"
ALGORITHMS = ["ppo", "pqn", "a2c"]
SECTIONS = {name: {"n_steps": 8, "batch_size": 64} for name in ALGORITHMS}
STEPS_TO_LEARN = {"ppo": 200_704, "pqn": 200_704, "a2c": 307_200}
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


@pytest.fixture(autouse=True)
def example(monkeypatch):
    monkeypatch.setattr(algorithms, "_registered", {})
    exec(compile(EXAMPLE.read_text(), EXAMPLE, "exec"), {"__name__": "__main__"})


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    runs = {}

    def of(algorithm):
        config = {"game": "magia", "algorithm": algorithm, "observation": "map"}
        config["steps"] = STEPS_TO_LEARN[algorithm]
        config |= {
            "options": {"players": 1, "walls": "visible", "preset": "short", "max_turns": 300}
        }
        config |= {
            "envs": 256,
            "batch_size": 512,
            "hidden": [64],
            "optimizer": "muon",
            "lr": 5e-3,
            "threads": 1,
        }
        config |= {"precision": "float32", "evaluation": {"games": 2, "every": 1e9}}
        config |= {} if algorithm == "pqn" else {"ent_coef": 0.03}
        if algorithm not in runs:
            runs[algorithm] = train(config, tmp_path_factory.mktemp(algorithm)).folder
        # From here on the bot has to do without its algorithm's code.
        algorithms._registered.clear()
        return runs[algorithm]

    return of


@every_algorithm
def test_it_learns_and_is_scored(algorithm, learnt):
    (row,) = mazemage.score(learnt(algorithm), task="MagiaShort", games=400).rows
    assert row["ci95"][0] > 0.4
    assert row["steps"] == STEPS_TO_LEARN[algorithm]


@every_algorithm
def test_its_bot_exports_to_onnx(algorithm, learnt, cli, tmp_path):
    assert cli("export", "onnx", learnt(algorithm), "--out", tmp_path / "bot.onnx").code == 0
    session = onnxruntime.InferenceSession(tmp_path / "bot.onnx")

    def exported(observations, masks, keys):
        outputs = session.run(None, {"observation": observations, "mask": masks})
        return dict(zip(("action", "probabilities", "value"), outputs, strict=True))

    assert_plays_alike(mazemage.load_agent(learnt(algorithm)), exported, positions=1)


@every_algorithm
def test_its_bot_plays_in_the_browser_and_advises_its_own_move(algorithm, tmp_path):
    run = train(tiny(algorithm=algorithm) | SECTIONS, tmp_path).folder
    algorithms._registered.clear()
    bot, game = mazemage.load_agent(run), mazemage.new_game("labyrinth", 1)
    with serving(against=[bot]) as client:
        seats = [{"bot": bot.name}, {"bot": "greedy"}]
        id = client.create(seats=seats, seed=1, options={"max_turns": 6})
        assert client.let_bots_finish(id)["moves"] >= 6
        id = client.stage(game, None, None)
        advice = client.json("GET", f"games/{id}/positions/0/advice?bot={bot.name}")
        assert client.frame(id)["ways"][advice["best"]]["actions"] == [bot.choose(game)]


@every_algorithm
@pytest.mark.parametrize("memory", [0, 4])
def test_a_run_in_self_play_resumes_exactly(algorithm, memory, tmp_path):
    league = {"size": 2, "every": ROLLOUT, "share": 0.9}
    network = {"hidden": [8], "memory": memory}
    config = tiny(algorithm=algorithm, steps=8 * ROLLOUT, league=league, network=network) | SECTIONS
    whole = train(config, tmp_path / "whole").folder
    assert not train(config, tmp_path / "parts", listener=stop_at(3 * ROLLOUT)).finished
    train(tmp_path / "parts" / "config.yaml", tmp_path / "parts", resume=True)
    assert same_tensors(whole / CHECKPOINT, tmp_path / "parts" / CHECKPOINT)
    opponents_met = read_tensors(whole / CHECKPOINT)[1]["games.0.results.opponent"]
    assert (opponents_met > 0).any()
    assert logged(whole)["opponents/self_play_share"][-1][1] > 0.5
    assert any(name.startswith("train/") for name in logged(whole))


def test_one_grid_sweeps_them_all_in_workers(tmp_path):
    config = tiny(steps=2 * ROLLOUT) | SECTIONS | {"pqn": {"n_steps": 4, "q_lambda": 0.1}}
    mazemage.sweep(config, tmp_path / "sweep", {"algorithm": ALGORITHMS}, seeds=1, threads=2)
    runs = mazemage.load_runs(tmp_path / "sweep").groupby("algorithm").last()
    assert runs["steps"].to_dict() == dict.fromkeys(ALGORITHMS, 2 * ROLLOUT)
    np.testing.assert_array_equal(runs["pqn.q_lambda"][ALGORITHMS], [np.nan, 0.1, np.nan])
    for algorithm in ALGORITHMS:
        alone = train(config | {"algorithm": algorithm, "threads": 1}, tmp_path / algorithm).folder
        swept = tmp_path / "sweep" / f"algorithm={algorithm}" / "seed-0"
        assert same_tensors(alone / CHECKPOINT, swept / CHECKPOINT)


def test_the_example_is_short_and_survives_being_killed(tmp_path):
    assert len(EXAMPLE.read_text().splitlines()) < 60
    config = tiny(algorithm="a2c", steps=60 * ROLLOUT, checkpoint_every=ROLLOUT, threads=1)
    config |= SECTIONS | {"evaluation": {"games": 2, "against": "greedy", "every": 10**6}}
    (tmp_path / "my.yaml").write_text(json.dumps(config))
    command = [sys.executable, "-m", "mazemage", "train", "my.yaml", "--out", "killed"]
    with subprocess.Popen([*command, "--plugin", EXAMPLE], cwd=tmp_path) as process:
        while process.poll() is None and not (tmp_path / "killed" / CHECKPOINT).exists():
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    train(config, tmp_path / "killed", resume=True)
    train(config, tmp_path / "whole")
    assert same_tensors(tmp_path / "killed" / CHECKPOINT, tmp_path / "whole" / CHECKPOINT)
