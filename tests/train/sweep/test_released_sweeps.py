"""Sweeps that were left with one run finished and one half way: `grid` by the second release."""

import json
import shutil

import pytest
from staging import SAMPLES
from sweeps import weights

import mazemage


@pytest.mark.parametrize(
    ("name", "arguments", "runs"),
    [
        ("seeds", ["tiny.yaml", "--seeds", 2], ["seed-0", "seed-1"]),
        ("search", ["search.yaml"], ["trial-0", "trial-1", "trial-2"]),
        (
            "grid",
            ["tiny.yaml", "--grid", "ppo.gamma=0.9,0.99"],
            ["ppo.gamma=0.9/seed-0", "ppo.gamma=0.99/seed-0"],
        ),
    ],
)
def test_it_continues_and_keeps_what_was_done(name, arguments, runs, cli, tmp_path, monkeypatch):
    if name == "search":
        pytest.importorskip("optuna")
    monkeypatch.chdir(shutil.copytree(SAMPLES / "sweeps", tmp_path / "sweeps"))
    sample, out = SAMPLES / "sweeps" / name, tmp_path / "sweeps" / name
    done = cli("sweep", *arguments, "--out", out, "--resume", "--threads", 1, "--json")
    rows = {row["name"]: row for row in done.json["runs"]}
    assert sorted(rows) == runs
    assert {(row["state"], row["steps"]) for row in rows.values()} == {("finished", 128)}

    finished, half_way = json.loads((sample / "sweep.json").read_text())["trials"]
    assert finished.items() <= rows[runs[0]].items()
    assert weights(out / runs[0]) == weights(sample / runs[0])
    assert rows[runs[1]]["values"] == half_way["values"]
    before, after = (json.loads((at / runs[1] / "curve.json").read_text()) for at in (sample, out))
    assert after["points"][:1] == before["points"]
    methods = {mazemage.load_agent(out / run).manifest.method for run in runs}
    assert len(methods) == (1 if name == "seeds" else len(runs))
