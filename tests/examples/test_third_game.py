"""A third game needs no edit to shared code."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_pig_works_through_the_whole_product(tmp_path):
    path = [str(ROOT / "examples"), *filter(None, [os.environ.get("PYTHONPATH")])]
    own = {"PYTHONPATH": os.pathsep.join(path), "MAZEMAGE_DATA": str(tmp_path / "data")}
    tour = subprocess.run(
        [sys.executable, ROOT / "tests" / "support" / "tour_with_pig.py"],
        cwd=tmp_path,
        env=os.environ | own | {"MAZEMAGE_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert tour.stdout.splitlines()[-1:] == ["toured"], tour.stderr


@pytest.mark.slow
def test_a_plugin_reaches_worker_processes(tmp_path):
    (tmp_path / "pig.yaml").write_text("{game: pig, steps: 512, envs: 32, evaluation: {games: 10}}")
    plugin = ["--plugin", ROOT / "examples" / "pig"]
    sweep = ["sweep", "pig.yaml", "--seeds", "2", "--threads", "2", "--out", "runs", "--json"]

    def run(*arguments):
        command = [sys.executable, "-m", "mazemage", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert "needs --plugin" in run(*sweep).stderr
    done = run(*sweep, *plugin)
    assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("runs/*/best.safetensors"))) == 2
