"""Arenas that each release left unfinished: the first, part-way through its second pair."""

import csv
import json
import shutil

import pytest
from staging import SAMPLES

COMMAND = "arena", "--game", "labyrinth", "--games", 4100, "--seed", 3, "--set", "tokens_to_win=1"
COLUMNS = "agent", "opponent", "games", "wins", "unfinished", "win_rate"


def pairs(file):
    rows = csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines())
    return [[row[column] for column in COLUMNS] for row in rows]


@pytest.mark.slow
def test_it_continues_to_the_results_that_its_own_version_reached(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("mazemage.eval.arena.version", lambda package: "2.0.0")
    out = shutil.copytree(SAMPLES / "arena", tmp_path / "arena")
    done = cli(*COMMAND, "--threads", 1, "--out", out)
    assert done.code == 0, done.err
    assert "8,196 were played before" in done.out
    assert pairs(out / "pairs.csv") == pairs(SAMPLES / "arena-finished-pairs.csv")
    ladder = json.loads((out / "results.json").read_text())["ladder"]
    # The stored games have no count of tokens, and a mean over the others alone would mislead.
    assert list(ladder[0]["behaviour"]) == ["turns", "bumps", "bumps_into_known_walls"]


@pytest.mark.slow
def test_one_of_the_second_release_continues_too(cli, tmp_path):
    out = shutil.copytree(SAMPLES / "arena-second", tmp_path / "arena")
    options = "--set", "tokens_to_win=1", "--set", "max_turns=20", "--games", 200, "--seed", 5
    done = cli("arena", "greedy", "explorer", "cautious", *COMMAND[1:3], *options, "--out", out)
    assert "400 were played before" in done.out
    assert pairs(out / "pairs.csv") == pairs(SAMPLES / "arena-second-finished-pairs.csv")
    assert "behaviour_tokens" in (out / "ladder.csv").read_text()
