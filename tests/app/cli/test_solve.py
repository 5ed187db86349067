import pytest
import yaml
from tiny_boards import ring, track

from mazemage.agents.magia.solver import table_cache


@pytest.fixture
def solve(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(table_cache, "cache_folder", lambda name: tmp_path)

    def run(board, *arguments):
        (tmp_path / "board.yaml").write_text(yaml.safe_dump(board))
        options = [f"board={tmp_path / 'board.yaml'}", "protections=0", "powers=0"]
        return cli("solve", "magia", *(f"--set={each}" for each in options), *arguments)

    return run


def test_solve_gives_the_optimum_and_shows_a_bar_only_while_there_is_work(solve, monkeypatch):
    monkeypatch.setattr(table_cache, "_POSITIONS_WORTH_A_NOTICE", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    board = ring("diamond, envelope 3, blank, blank, blank, blank")
    first, second = solve(board, "--json"), solve(board)
    assert first.json["expected_turns"] == pytest.approx(6 + 3, abs=first.json["stopping_error"])
    assert (first.json["cap"], first.json["positions"]) == (30, 6 * 31)
    assert first.json["options"].items() >= {"players": 1, "walls": "visible"}.items()
    assert "Solving" in first.err
    assert "Solving" not in second.err
    assert "9.000 turns" in second.out
    assert "triangles counted up to 30" in second.out


def test_solve_takes_a_hero_and_a_cap(solve):
    board = ring("diamond, portrait monk, envelope 1, blank, blank, blank")
    result = solve(board, "--set", "heroes=monk", "--set", "triangles=9", "--cap", 1, "--json").json
    assert result["expected_turns"] == pytest.approx(6 - 1 + 1 / 2, abs=1e-3)


def test_solve_says_when_no_play_is_sure_to_win(solve):
    labyrinth = ring("")["labyrinth"] | {"then": "once.0"}
    board = ring("diamond, blank, blank", labyrinth, once=track("main.0", "power ankh"))
    result = solve(board, "--set", "powers=1", "--json")
    assert (result.code, result.out) == (2, "")
    assert "no finite optimum" in result.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["labyrinth"], "no exact solution"),
        (["magic"], 'Did you mean "magia"?'),
        (["magia", "--set", "players=2"], "one hero alone"),
        (["magia", "--set", "heroes=monk,knight"], "hero"),
        (["magia", "--set", "prest=short"], 'Did you mean "preset"?'),
        (["magia", "--cap", "3"], "the cap must be from 10"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, arguments, words):
    result = cli("solve", *arguments)
    assert (result.code, result.out) == (2, "")
    assert words in result.err
