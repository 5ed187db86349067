import csv
import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from arenas import untrained_run
from browser import chromium, page  # noqa: F401

from mazemage import replay
from mazemage.eval.report.files import to_csv

pytestmark = pytest.mark.slow

ODD_NAMES = ["<script>", "=1+1", "_$x^$ [red] 迷路"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sheet(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def test_the_page_stands_alone_and_names_stay_text(cli, page, tmp_path):  # noqa: F811
    runs = [
        untrained_run(Path(name), seed=at, tokens_to_win=1) for at, name in enumerate(ODD_NAMES)
    ]
    done = cli("arena", *runs, "oracle", "--games", 20, "--set", "max_turns=30", "--out", "out")
    assert done.code == 0, done.err
    assert all(name in done.out for name in [*ODD_NAMES, "oracle (unfair)"])
    moved = Path(shutil.copy("out/report.html", tmp_path / "elsewhere.html")).as_uri()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(moved)

    assert [address for address in asked if not address.startswith("data:")] == [moved]
    assert page.locator("script").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("h2").all_inner_texts() == [
        *("Ladder", "Win matrix", "Behaviour", "Learning curves", "Seat advantage"),
        *("Game lengths", "Sample games", "Method, and how to reproduce it"),
    ]
    for table in page.locator("table").all():
        assert set(table.locator("tbody th").all_inner_texts()) == {*ODD_NAMES, "oracle unfair"}
    with page.expect_download() as saved:
        page.get_by_role("link", name="cut-off.json").click()
    stalled = replay(saved.value.path())
    assert (stalled.over, stalled.winners) == (True, [])
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    safe = {"<script>", "'=1+1", ODD_NAMES[2], "oracle"}
    assert {line["agent"] for line in sheet("out/ladder.csv")} == safe
    assert {line["opponent"] for line in sheet("out/pairs.csv")} == safe
    plots = {file.stem: ElementTree.parse(file) for file in Path("out/plots").iterdir()}
    assert set(plots) == {"ladder", "seats", "lengths", "curves"}
    assert not any(part.tag.endswith("script") for svg in plots.values() for part in svg.iter())


def test_the_files_agree_and_the_command_makes_them_again(cli):
    agents = "greedy", "cautious", "oracle", "greedy"
    ladder = cli(
        "arena", *agents, "--game", "labyrinth", "--games", 101, "--out", "a b", "--json"
    ).json
    assert [(row["agent"], row["fair"]) for row in ladder[:2]] == [
        ("oracle", False),
        ("cautious", True),
    ]
    assert {row["agent"] for row in ladder[2:]} == {"greedy", "greedy #2"}
    assert all(row["ci95"][0] < row["rating"] < row["ci95"][1] for row in ladder)
    summary = json.loads(Path("a b/results.json").read_text())
    assert summary["ladder"] == ladder
    assert [float(line["rating"]) for line in sheet("a b/ladder.csv")] == [
        r["rating"] for r in ladder
    ]
    pairs = {(pair["agent"], pair["opponent"]): pair for pair in summary["pairs"]}
    for (agent, opponent), pair in pairs.items():
        assert pair["wins"] + pairs[opponent, agent]["wins"] + pair["unfinished"] == 101
    assert sum(summary["lengths"]["bins"]) == 6 * 101
    assert sum(seat["win_rate"] for seat in summary["by_order"]) == pytest.approx(1)

    records = {file.stem: json.loads(file.read_text()) for file in Path("a b/games").iterdir()}
    winners = {
        name: [record["notes"]["seats"][seat] for seat in replay(record).winners]
        for name, record in records.items()
    }
    assert winners["quick-win"] == ["oracle"]
    assert winners["upset"][0].startswith("greedy")
    assert winners["cut-off"] == []

    shutil.move("a b", "first")
    assert cli(*shlex.split(summary["command"])[1:]).code == 0
    assert Path("a b/report.html").read_bytes() == Path("first/report.html").read_bytes()


@pytest.mark.parametrize("players", [1, 4])
def test_any_player_count_is_rated(cli, players):
    options = "--set", "preset=short", "--set", f"players={players}", "--no-regret"
    agents = "greedy", "strategist", "random"
    ladder = cli(
        "arena", *agents, "--game", "magia", *options, "--games", 200, "--out", ".", "--json"
    ).json
    assert [row["agent"] for row in ladder] == ["strategist", "greedy", "random"]
    assert ladder[0]["behaviour"]["black_square_trips"]["mean"] > 0
    best = json.loads(Path("games/quick-win.json").read_text())
    assert best["notes"]["seats"][replay(best).winners[0]] == "strategist"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1"])
def test_no_name_becomes_a_formula_but_numbers_stay_numbers(name):
    _, line = csv.reader(to_csv([{"agent": name, "ci95": (-1.5, 2)}]).splitlines())
    assert line == [f"'{name}", "-1.5", "2"]


@pytest.mark.slow
def test_each_table_names_observations_imitation_and_counters(cli):
    run = untrained_run(Path("007"), observation="map", imitated=["<planner>"], max_turns=30)
    done = cli("arena", run, "cautious", "--games", 10, "--out", "out")
    assert done.out.count("007       map, imitated <planner>") == 2
    assert "tokens" in done.out
    facts = {(r["agent"], r["observation"], r["imitated"]) for r in sheet("out/ladder.csv")}
    assert facts == {("007", "map", "<planner>"), ("cautious", "", "")}
    assert {line["opponent_observation"] for line in sheet("out/pairs.csv")} == {"map", ""}
    assert float(sheet("out/ladder.csv")[0]["behaviour_tokens"]) > 1
    html = Path("out/report.html").read_text(encoding="utf-8")
    assert html.count("map, imitated &lt;planner&gt;") == html.count("<table") == 3
