import pytest
from terminal import GAMES, one_line

import mazemage
from mazemage.configs import shipped_configs


def test_everything_is_listed_as_json(cli):
    listed = cli("list", "--json").json
    assert list(listed) == ["games", "agents", "observations", "options", "tasks", "configs"]
    assert [game["name"] for game in listed["games"]] == GAMES
    assert {config["name"] for config in listed["configs"]} == set(shipped_configs())
    assert all(row["summary"] for rows in listed.values() for row in rows)
    for row in listed["observations"]:
        seen = mazemage.new_game(row["game"], 0).observe(observation=row["name"])
        assert list(seen.shape) == row["shape"]
    for row in listed["options"]:
        assert mazemage.new_game(row["game"], 0).options.get(row["name"]) == row["default"]


def test_each_agent_is_as_fair_as_it_is_listed(cli):
    for row in cli("list", "agents", "--json").json["agents"]:
        assert mazemage.load_agent(row["name"], row["game"]).fair == row["fair"]


def test_one_topic_of_one_game_marks_the_unfair(cli):
    shown = one_line(cli("list", "agents", "--game", "labyrinth").out)
    assert "oracle UNFAIR" in shown and "cautious" in shown
    assert "strategist" not in shown and "Options" not in shown


@pytest.mark.parametrize(("arguments", "meant"), [("agent", "agents"), ("--game magic", "magia")])
def test_a_mistyped_name_gets_the_nearest(cli, arguments, meant):
    result = cli("list", *arguments.split())
    assert result.code == 2 and f'Did you mean "{meant}"' in result.err


def test_a_bot_is_listed_with_what_it_observes(cli):
    command = "list", "agents", "--game", "labyrinth"
    rows = {row["name"]: row for row in cli(*command, "--json").json["agents"]}
    assert [rows[name]["observation"] for name in ("ppo", "planner")] == ["map", None]
    assert rows["ppo"]["imitated"] == []
    assert "Observes: map." in one_line(cli(*command).out)
