import csv
import json
from xml.etree import ElementTree

import pytest
from arenas import untrained_run
from tiny_boards import SMALL_BOARD

from mazemage.agents.registry import baselines

LABYRINTH = ("--game", "labyrinth")
CONTRACT = {"opponent", "games", "wins", "losses", "unfinished", "win_rate", "ci95"}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    return [
        untrained_run(folder / f"seed{seed}", seed=seed, walls=3, tokens_to_win=1)
        for seed in range(3)
    ]


def test_by_default_an_agent_meets_every_baseline(cli):
    rows = cli("eval", "explorer", *LABYRINTH, "--games", 51, "--json").json
    assert [row["opponent"] for row in rows] == baselines("labyrinth")
    for row in rows:
        assert set(row) >= CONTRACT
        assert row["wins"] + row["losses"] + row["unfinished"] == row["games"] == 51


def test_the_seed_alone_decides_the_games(cli):
    command = "eval", "cautious", *LABYRINTH, "--against", "explorer", "--games", 300, "--json"
    first = cli(*command, "--seed", 1).json
    assert first == cli(*command, "--seed", 1).json != cli(*command, "--seed", 2).json


def test_the_table_gives_a_verdict_in_words_and_marks_the_unfair(cli):
    against = "--against", "greedy,explorer", "--against", "oracle"
    out = cli("eval", "explorer", *LABYRINTH, *against, "--games", 100).out
    assert "walls=19" in out
    assert "is better than greedy; worse than oracle (unfair); not told apart from explorer." in out
    assert "oracle (unfair)" in next(line for line in out.splitlines() if line.endswith("worse"))


def test_an_unfair_agent_is_marked_in_its_own_table_and_rows(cli):
    command = "eval", "oracle", *LABYRINTH, "--against", "random", "--games", 2
    assert "oracle (unfair), seats rotated" in cli(*command).out
    assert [(row["fair"], row["opponent_fair"]) for row in cli(*command, "--json").json] == [
        (False, True)
    ]


def test_unfinished_games_count_against_the_win_rate(cli):
    limits = "--set", "max_turns=35", "--games", 200
    (row,) = cli("eval", "cautious", *LABYRINTH, "--against", "random", *limits, "--json").json
    assert row["unfinished"] > 50
    assert (row["win_rate"], row["verdict"]) == (row["wins"] / 200, "better")


def test_it_plays_until_the_precision_asked_for(cli):
    command = "eval", "cautious", *LABYRINTH, "--against", "explorer", "--json"
    (row,) = cli(*command, "--precision", 0.02).json
    assert 0.017 < (row["ci95"][1] - row["ci95"][0]) / 2 <= 0.02
    assert cli(*command, "--precision", 0.001, "--games", 301).json[0]["games"] == 301


def test_it_plays_until_the_sequential_test_decides_or_the_games_run_out(cli):
    against = "--against", "greedy,explorer,cautious"
    rows = cli(
        "eval", "explorer", *LABYRINTH, *against, "--until-decided", "--games", 3000, "--json"
    ).json
    assert [row["verdict"] for row in rows] == ["better", "not told apart", "worse"]
    assert rows[0]["games"] < rows[2]["games"] < rows[1]["games"] == 3000


def test_a_bot_brings_its_game_and_options_unless_told_otherwise(cli, runs):
    command = "eval", runs[0], "--against", "random", "--games", 4
    assert "walls=3 tokens_to_win=1" in cli(*command).out
    done = cli(*command, "--set", "walls=7", "--json")
    assert "walls=7 tokens_to_win=1" in done.err
    assert done.json[0]["options"]["walls"] == 7


@pytest.mark.slow
def test_several_runs_give_an_interquartile_mean(cli, runs):
    command = "eval", *runs, "--against", "explorer", "--games", 60
    (row,) = cli(*command, "--json").json
    assert [run["agent"] for run in row["runs"]] == runs
    assert row["iqm"] == pytest.approx(sum(run["win_rate"] for run in row["runs"]) / 3)
    assert row["iqm_ci95"][0] <= row["iqm"] < row["iqm_ci95"][1]
    assert (row["games"], row["verdict"]) == (180, "worse")
    assert "interquartile mean" in cli(*command).out


def test_runs_of_different_configs_are_not_pooled(cli, runs, tmp_path):
    other = untrained_run(tmp_path, seed=9, config={"steps": 5})
    done = cli("eval", runs[0], other, "--against", "random", "--games", 2, "--json")
    assert [row["condition"] for row in done.json] == [str(runs[0]), other]


def test_runs_cannot_be_repeated_or_tested_sequentially(cli, runs):
    assert "given twice" in cli("eval", runs[0], runs[0]).err
    assert "--until-decided tests one agent" in cli("eval", *runs, "--until-decided").err


def test_a_bot_is_refused_another_game(cli, runs):
    done = cli("eval", runs[0], "--game", "magia")
    assert done.code == 2
    assert "labyrinth" in done.err


def test_a_grid_plays_every_cell_and_is_plotted(cli, tmp_path):
    grid = "--grid", "walls=0..1,hard", "--grid", "players=2,3"
    command = "eval", "cautious", *LABYRINTH, "--against", "greedy", "--games", 12
    rows = cli(*command, *grid, "--out", tmp_path, "--json").json
    cells = [(row["options"]["walls"], row["options"]["players"]) for row in rows]
    assert cells == [(walls, players) for walls in (0, 1, 24) for players in (2, 3)]
    (plain,) = cli(*command, "--set", "walls=24", "--set", "players=3", "--json").json
    assert rows[-1] == plain | {"grid": {"walls": "hard", "players": "3"}}
    assert json.loads((tmp_path / "eval.json").read_text())["rows"] == rows
    sheet = list(csv.DictReader((tmp_path / "eval.csv").read_text().splitlines()))
    assert [int(line["wins"]) for line in sheet] == [row["wins"] for row in rows]
    assert ElementTree.parse(tmp_path / "eval.svg").getroot().tag.endswith("svg")
    assert "players=3" in (tmp_path / "eval.svg").read_text()


def test_a_grid_leaves_out_a_board_that_the_bot_cannot_observe(cli, tmp_path):
    board = tmp_path / "small.json"
    board.write_text(json.dumps(SMALL_BOARD))
    run = untrained_run(tmp_path, "magia", observation="map", protections=1, powers=1, max_turns=9)
    command = "eval", run, "--against", "random", "--games", 2, "--json"
    done = cli(*command, "--grid", f"board={board},standard")
    assert [row["grid"] for row in done.json] == [{"board": "standard"}]
    assert "small.json is left out" in done.err
    assert cli(*command, "--set", f"board={board}").code == 2


def test_solitaire_has_one_row_with_no_opponent(cli, tmp_path):
    alone = "--set", "preset=short", "--set", "players=1", "--no-regret", "--out", tmp_path
    (row,) = cli("eval", "strategist", "--game", "magia", *alone, "--games", 200, "--json").json
    assert (row["opponent"], row["verdict"], row["wins"]) == (None, None, 200)
    assert 35 < row["mean_turns"] < 60
    assert "regret" not in row
    assert "solitaire" in (tmp_path / "eval.svg").read_text()


def test_what_an_agent_prints_stays_out_of_the_json(cli, tmp_path):
    agent = tmp_path / "chatty.py"
    agent.write_text("def choose(view):\n    print('hm')\n    return view.legal_actions()[0]\n")
    done = cli(
        "eval", f"{agent}:choose", *LABYRINTH, "--against", "cautious", "--games", 2, "--json"
    )
    assert done.json[0]["losses"] == 2
    assert "hm" in done.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cautious"], "--game labyrinth"),
        (["cautios", *LABYRINTH], 'Did you mean "cautious"?'),
        (["cautious", "--game", "labirinth"], 'Did you mean "labyrinth"?'),
        (["cautious", *LABYRINTH, "--against", "explorr"], 'Did you mean "explorer"?'),
        (["cautious", *LABYRINTH, "--against", ","], "names nobody"),
        (["cautious", *LABYRINTH, "--set", "wals=3"], 'Did you mean "walls"?'),
        (["cautious", *LABYRINTH, "--games", 0], "--games must be from 1"),
        (["cautious", *LABYRINTH, "--seed", -1], "seed must be from 0"),
        (["cautious", *LABYRINTH, "--precision", 1], "such as 0.01"),
        (["cautious", *LABYRINTH, "--precision", "nan"], "such as 0.01"),
        (["cautious", *LABYRINTH, "--grid", "walls"], "KEY=VALUES"),
        (["cautious", *LABYRINTH, "--grid", "walls=20..30"], "25"),
        (["cautious", *LABYRINTH, "--grid", "max_turns=1..999999999"], "fewer values"),
        (["cautious", *LABYRINTH, "--grid", "walls=1", "--grid", "walls=2"], "twice"),
        (["cautious", "Cautious", *LABYRINTH], "given twice"),
        (["cautious", *LABYRINTH, "--sample"], "--sample is for networks"),
        (["no/such/run"], "no such file"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, words, message):
    done = cli("eval", *words)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_each_table_gives_the_agents_own_counters(cli, tmp_path):
    command = "eval", "cautious", *LABYRINTH, "--against", "random", "--games", 50
    (row,) = cli(*command, "--out", tmp_path, "--json").json
    counts = {name: count["mean"] for name, count in row["behaviour"].items()}
    # It wins every game, at five tokens, and never walks into a wall that it knows.
    assert (row["wins"], counts["tokens"], counts["bumps_into_known_walls"]) == (50, 5, 0)
    assert counts["bumps"] > 0
    (line,) = csv.DictReader((tmp_path / "eval.csv").read_text().splitlines())
    assert float(line["behaviour_bumps"]) == counts["bumps"]
    out = cli(*command).out
    assert "bumps into known walls" in out and "5.00 ± 0.00" in out
    assert "observes" not in out


def test_each_table_says_what_a_bot_observes_and_whom_it_imitated(cli, runs, tmp_path):
    pupil = untrained_run(tmp_path / "run", observation="map", imitated=["planner"], max_turns=9)
    command = "eval", pupil, "--against", f"random,{runs[0]}", "--games", 2
    rows = cli(*command, "--out", tmp_path, "--json").json
    assert {(row["observation"], *row["imitated"]) for row in rows} == {("map", "planner")}
    assert [row["opponent_observation"] for row in rows] == [None, "features"]
    _, line = csv.DictReader((tmp_path / "eval.csv").read_text().splitlines())
    columns = "observation", "imitated", "opponent_observation", "opponent_imitated"
    assert [line[key] for key in columns] == ["map", "planner", "features", ""]
    out = cli(*command).out
    assert "(observes map, imitated planner)" in out and f"{runs[0]}  features" in out


def test_a_file_named_like_a_number_keeps_its_name_in_a_grid(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("007", "1.10"):
        (tmp_path / name).write_text(f"name: {name}\nwalls: []")
    command = "eval", "greedy", *LABYRINTH, "--against", "random", "--games", 2
    out = cli(*command, "--grid", "maze=007,1.10", "--out", ".").out
    assert "maze=007" in out and "\n1.10 " in out
    lines = csv.DictReader((tmp_path / "eval.csv").read_text().splitlines())
    assert [line["grid_maze"] for line in lines] == ["007", "1.10"]
    assert all(
        f"<!-- {name} -->" in (tmp_path / "eval.svg").read_text() for name in ("007", "1.10")
    )
