"""What mazemage writes it can read, far past the limit of values that holds for typed files."""

import json
from collections import Counter

import numpy as np
import pytest
from stable_baselines3.common.torch_layers import FlattenExtractor
from staging import SAMPLES, play_at_random
from tiny_runs import tiny

from mazemage import InputError, new_game, register_network
from mazemage.agents.neural.bot import Manifest
from mazemage.agents.neural.nested_state import from_arrays, to_arrays
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.common.io.documents import MAX_VALUES
from mazemage.common.io.schema import Schema
from mazemage.envs.core.records import MAX_RECORD_BYTES, read_record, write_record
from mazemage.eval.arena import MAX_PAIRINGS
from mazemage.eval.curves import read_curve
from mazemage.eval.progress import Progress
from mazemage.eval.results import Results, Wins
from mazemage.play.web.game_folder import GameFolder
from mazemage.train import train
from mazemage.train.sweep.listing import read_sweep

MOST_TURNS = 1_000_000
POINT = json.loads((SAMPLES / "run/curve.json").read_text())["points"][0]
CURVE = [POINT | {"steps": steps} for steps in range(MAX_VALUES // 4)]


def test_a_long_curve_opens(tmp_path):
    (tmp_path / "curve.json").write_text(json.dumps({"format": 1, "points": CURVE}, indent=1))
    assert read_curve(tmp_path) == CURVE


def test_a_checkpoint_with_a_long_curve_opens(tmp_path):
    manifest, _ = read_tensors(SAMPLES / "run/checkpoint.safetensors")
    manifest["training"]["curve"] = CURVE
    write_tensors(tmp_path / "long", manifest, {"weight": np.ones(2)})
    assert Manifest.check(read_tensors(tmp_path / "long")[0]).training["curve"] == CURVE


def test_an_algorithms_state_takes_few_names_however_many_arrays_it_has():
    state = [np.full(2, at) for at in range(20_000)] + [np.arange(2**16)]
    arrays = to_arrays(state, "algorithm")
    assert len(arrays) == 2
    assert all(map(np.array_equal, from_arrays(arrays, "algorithm", None, "cpu"), state))


def test_a_run_whose_config_could_not_be_read_back_does_not_start(tmp_path):
    register_network("taking", type("Taking", (FlattenExtractor,), {"__init__": take_any_args}))
    network = {"kind": "taking", "args": {"text": "long " * 2**18}}
    with pytest.raises(InputError, match="with its files written out"):
        train(tiny(network=network), tmp_path)
    assert not (tmp_path / "run.json").exists()


def take_any_args(extractor, space, **args):
    FlattenExtractor.__init__(extractor, space)


def test_a_sweep_of_the_most_runs_opens(tmp_path):
    stored = json.loads((SAMPLES / "sweeps/seeds/sweep.json").read_text())
    stored["trials"] = [stored["trials"][0] | {"scores": [0.5] * 10}] * 10_000
    (tmp_path / "sweep.json").write_text(json.dumps(stored))
    trials = read_sweep(tmp_path).trials
    assert (len(trials), trials[-1].scores) == (10_000, [0.5] * 10)


def test_the_progress_of_an_arena_of_the_most_pairings_opens(tmp_path):
    arguments = tmp_path / "progress.json", {"revisions": {}, "identities": {}}, MAX_PAIRINGS
    progress = Progress(*arguments)
    for pairing in range(MAX_PAIRINGS):
        progress.add(pairing, 0, Results(Wins({(1, 1): 1}), lengths=Counter(range(30))))
    progress.save()
    assert Progress(*arguments).results[-1].lengths == Counter(range(30))


def test_no_count_or_size_limits_a_stored_file(tmp_path):
    class Stored(Schema):
        rows: list[list[int]]

    rows = [[0]] * (MAX_VALUES + 1)
    (tmp_path / "stored").write_text(json.dumps({"rows": rows}) + " " * 2**24)
    assert Stored.read_stored(tmp_path / "stored").rows == rows


@pytest.mark.slow
@pytest.mark.parametrize("name", ["labyrinth", "magia"])
def test_a_record_and_a_stored_game_of_the_most_turns_open(name, tmp_path, monkeypatch):
    game = new_game(name, 0, max_turns=100)
    play_at_random(game, 0, 10_000)
    record, times = game.record(), MOST_TURNS // game.state()["turn"]
    record |= {key: record[key] * times for key in ("rolls", "actions")}
    write_record(file := tmp_path / "game.json", record)
    assert read_record(file)[0].actions == record["actions"]
    assert file.stat().st_size < MAX_RECORD_BYTES / 2, "other players take more actions a turn"

    monkeypatch.setenv("MAZEMAGE_DATA", str(tmp_path))
    folder, record["notes"] = GameFolder(), {"summary": {}}
    write_record(folder.path / f"{'0' * 16}.json", record)
    assert folder.read("0" * 16)[0] == record
