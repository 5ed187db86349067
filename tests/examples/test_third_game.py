"""A third game needs no edit to shared code."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_pig_works_through_the_whole_product(tmp_path):
    path = [str(ROOT / "examples" / "pig"), *filter(None, [os.environ.get("PYTHONPATH")])]
    own = {"PYTHONPATH": os.pathsep.join(path), "MAZEMAGE_DATA": str(tmp_path / "data")}
    tour = subprocess.run(
        [sys.executable, ROOT / "tests" / "support" / "tour_with_pig.py"],
        cwd=tmp_path,
        env=os.environ | own | {"MAZEMAGE_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=1200,
    )
    assert tour.stdout.splitlines()[-1:] == ["toured"], tour.stderr
