"""Games that the first release's server stored open and play on, and its JSON keys remain."""

import json
import shutil
from pathlib import Path

import pytest
from tiny_boards import SMALL
from web_server import played

import mazemage

SAMPLES = Path(__file__).parents[2] / "samples" / "web" / "games"
LABYRINTH, MAGIA, REPLAY = "e337eb64165b410c", "9985d9c186ec1196", "993158b2e66606ac"


@pytest.fixture(autouse=True)
def stored(data_folder):
    shutil.copytree(SAMPLES, data_folder)


def sample(id):
    return json.loads((SAMPLES / f"{id}.json").read_text())


def test_the_samples_are_listed(client):
    listed = {
        each["id"]: (each["game"], each["turn"], each["over"], each["is_replay"])
        for each in client.json("GET", "games")
    }
    assert listed == {
        LABYRINTH: ("labyrinth", 5, False, False),
        MAGIA: ("magia", 7, False, False),
        REPLAY: ("labyrinth", 24, True, True),
    }


@pytest.mark.parametrize(("id", "bot"), [(LABYRINTH, "cautious"), (MAGIA, "greedy")])
def test_a_running_sample_opens_whole_and_plays_to_its_end(client, id, bot):
    record, opened = sample(id), client.json("GET", f"games/{id}")
    assert opened["seats"] == [{"name": "Ann", "bot": None}, {"name": "", "bot": bot}]
    assert opened["options"] == record["options"] | ({"size": 6} if id == LABYRINTH else {})
    frame = opened["frame"]
    assert frame["state"] == mazemage.replay(record).state()
    game, agent = mazemage.replay(record), mazemage.load_agent(bot, record["game"])
    while not frame["state"]["over"]:
        if frame["state"]["player"]:
            frames = client.json("POST", f"games/{id}/bots", {"moves": frame["moves"]})
            game = mazemage.replay(client.record(id))
        else:
            game.play(action := agent.choose(game))
            frames = client.move(id, frame["moves"], action).json()
        frame = frames[-1]
    finished = client.record(id)
    assert frame["state"]["winners"]
    assert finished["setup"] == record["setup"]
    for key in ("actions", "rolls"):
        assert finished[key][: len(record[key])] == record[key]


def test_a_replay_sample_opens_and_can_be_taken_over(client):
    opened = client.json("GET", f"games/{REPLAY}")
    assert (opened["is_replay"], opened["frame"]["setup"]) == (True, sample(REPLAY)["setup"])
    request = {"moves": 10, "seats": [{"bot": "cautious"}] * 2}
    copy = client.json("POST", f"games/{REPLAY}/copies", request)["id"]
    assert client.let_bots_finish(copy)["state"]["winners"]


def key_paths(value, path=""):
    if isinstance(value, list):
        return {found for each in value for found in key_paths(each, path)}
    if not isinstance(value, dict):
        return {path.replace(" ", "_")}
    return {found for key, each in value.items() for found in key_paths(each, f"{path}/{key}")}


def keys_of_answers(client):
    reviewed = client.stage(played("magia", "random", **SMALL))
    paths = {"menu": "menu", "games": "games", "review": f"games/{reviewed}/review"}
    for name, id in [("labyrinth", LABYRINTH), ("magia", MAGIA)]:
        paths[name] = f"games/{id}"
        paths[f"{name} position"] = f"games/{id}/positions/1"
        paths[f"{name} advice"] = f"games/{id}/positions/1/advice?bot=greedy"
        paths[f"{name} record"] = f"games/{id}/record"
    return {name: key_paths(client.json("GET", path)) for name, path in paths.items()}


@pytest.mark.slow
def test_every_key_that_the_released_routes_gave_is_still_given(client):
    released = json.loads((SAMPLES.parent / "keys.json").read_text())
    for name, keys in keys_of_answers(client).items():
        assert set(released[name].split()) - keys == set(), name
