import os
import re
import subprocess
import sys

import pytest
from mutations import accepted_mutants
from staging import SAMPLES, play_at_random

from mazemage import new_game, replay
from mazemage.envs.magia.options import MagiaOptions

READERS = {
    "board.yaml": lambda file: MagiaOptions.check({"board": file, "preset": "short"}),
    "maze.yaml": lambda file: new_game("labyrinth", 0, maze=file),
    "labyrinth-record.json": lambda file: play_at_random(replay(file), 0, 5),
    "magia-record.json": lambda file: play_at_random(replay(file), 0, 5),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_accepted_or_cleanly_refused(name, tmp_path):
    accepted = accepted_mutants((SAMPLES / name).read_text(), 450, tmp_path / name, READERS[name])
    assert 10 < len(list(accepted)) < 300


@pytest.mark.slow
def test_accepted_boards_play_within_bounds_and_a_step_out_of_them_would_be_caught(tmp_path):
    script = SAMPLES.with_name("support") / "play_with_bounds_checks.py"
    done = subprocess.run(
        [sys.executable, script, tmp_path],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    # The script ends by pushing a pawn off the board, to show that the checks are on.
    counts = re.fullmatch(
        r"played (\d+) settings\ncaught in compiled code: IndexError.*\n", done.stdout
    )
    assert counts, done.stdout + done.stderr
    assert int(counts[1]) > 90
