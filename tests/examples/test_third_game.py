"""A third game needs no edit to shared code."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_pig_works_through_the_whole_product(tmp_path):
    own = {"MAZEMAGE_DATA": str(tmp_path / "data")}
    tour = subprocess.run(
        [
            sys.executable,
            ROOT / "tests" / "support" / "tour_with_pig.py",
            ROOT / "examples" / "pig",
        ],
        cwd=tmp_path,
        env=os.environ | own | {"MAZEMAGE_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert tour.stdout.splitlines()[-1:] == ["toured"], tour.stderr
