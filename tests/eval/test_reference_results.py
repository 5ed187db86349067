"""benchmarks/reference.py, at a tiny size."""

import json
import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "reference.py"


@pytest.mark.slow
def test_it_trains_scores_draws_and_repeats_no_job(tmp_path, monkeypatch, capsys):
    def run(*more):
        sizes = ["--steps", "1", "--games", "20", "--seeds", "1", "--workers", "1"]
        arguments = [str(tmp_path), "--tasks", "LabyrinthDuelMap", *sizes, *more]
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), *arguments])
        runpy.run_path(str(SCRIPT), run_name="__main__")
        return capsys.readouterr()

    assert "| `planner` | 1.000 ± 0.000 |" in run("--methods", "scripts").out
    assert "2 of 2: LabyrinthDuelMap-config-1" in run().err
    rows = {row["agent"]: row for row in json.loads((tmp_path / "results.json").read_bytes())}
    assert (rows["config, sampled"]["steps"], rows["maskable_ppo, likeliest"]["steps"]) == (
        4096,
        8192,
    )
    assert "<svg" in (tmp_path / "curves.svg").read_text("utf-8")
    with pytest.raises(SystemExit, match="other settings"):
        run("--games", "22")
