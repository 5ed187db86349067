"""Each example runs, from any folder."""

import re
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
RUNS = {
    "maskable_ppo.py": ([1, 8], r"won [01]\.\d+ of 8 games"),
    "own_board.py": ([], r"outcome against the strategist: [+-]1"),
    "own_heuristic.py": ([], r"won (1[3-9]|20) of 20 games"),
    "own_network.py": ([1], r"won [01]\.\d+ of 100 games"),
    "pettingzoo_loop.py": ([], r"player_\d: \+1\.0"),
    "single_file_ppo.py": ([0, 20], r"LabyrinthDuelMap +single-file PPO.* \d\.\d+"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(file.name for file in EXAMPLES.glob("*.py")))
def test_the_example_runs(name, tmp_path, monkeypatch, capsys):
    arguments, printed = RUNS[name]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert re.search(printed, capsys.readouterr().out)
