import json
from pathlib import Path

import pytest
from web_server import PERSON, played, serving

import mazemage
from mazemage.envs.core.game_config import GameConfig
from mazemage.play.web.guard import MAX_BODY_BYTES

SAMPLES = Path(__file__).parents[2] / "samples"
UP, RIGHT, DOWN = 0, 1, 2
TWO = [PERSON, PERSON]


def stored(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def opening(client, *bots):
    game = mazemage.new_game("labyrinth", 1, setup={"first": 0, "walls": []}, rolls=[4])
    return client.stage(game, *bots)


def test_an_illegal_stale_or_repeated_move_changes_nothing(client, data_folder):
    id = opening(client)
    assert client.move(id, 0, RIGHT).json()[0]["state"]["positions"][0] == 1
    before = stored(data_folder), client.frame(id)
    for moves, action, status, words in [
        (1, UP, 400, "not legal"),
        (1, 10**30, 400, "not legal"),
        (0, RIGHT, 409, "position 0"),
        (2, RIGHT, 409, "position 2"),
        (1, [RIGHT, RIGHT], 400, "none of this position's ways"),
        (1, True, 400, "action"),
        (1, "left", 400, "action"),
        (-1, RIGHT, 400, "moves"),
    ]:
        response = client.move(id, moves, action)
        assert (response.status_code, words in response.json()["error"]) == (status, True)
    assert (stored(data_folder), client.frame(id)) == before
    assert client.move(id, 1, DOWN).is_success


def test_nobody_can_move_for_a_bot_and_asking_it_twice_moves_it_once(client):
    id = opening(client, "cautious", None)
    assert client.move(id, 0, RIGHT).status_code == 409
    once = client.json("POST", f"games/{id}/bots", {"moves": 0, "single": True})
    assert client.json("POST", f"games/{id}/bots", {"moves": 0}) == once
    assert len(client.record(id)["actions"]) == 1


def test_a_finished_game_and_a_replay_take_no_move(client):
    ended = played("labyrinth", "cautious")
    response = client.move(client.stage(ended), len(ended.record()["actions"]), UP)
    assert (response.status_code, "over" in response.text) == (400, True)
    id = client.json("POST", "records", mazemage.new_game("labyrinth", 1).record())["id"]
    assert client.move(id, 0, RIGHT).status_code == 409


def test_malformed_requests_get_a_reason_and_change_nothing(client, data_folder):
    id = opening(client)
    before = stored(data_folder)
    bodies = [b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"moves": NaN}', b"[" * 100_000]
    bodies += [b'{"\\ud800": 1}', b'{"seats": 3, "game": []}', b'{"moves": 1' + b"0" * 5000 + b"}"]
    routes = ["games", "records", *(f"games/{id}/{each}" for each in ("moves", "bots", "copies"))]
    for route in routes:
        for body in bodies:
            response = client.post(f"api/{route}", content=body)
            assert response.status_code == 400, (route, body[:30])
            assert response.json()["error"]
    for path in ["positions/x", "positions/7", "positions/-1", "positions/0/advice", "review"]:
        assert client.get(f"api/games/{id}/{path}").is_client_error
    for other in ["0" * 16, "nothing", id.upper() + "%00"]:
        assert client.get(f"api/games/{other}").status_code == 404
        assert client.delete(f"api/games/{other}").status_code == 404
    assert stored(data_folder) == before


def test_impossible_games_are_refused_with_the_cause(client, data_folder):
    for request, words in [
        ({"game": "chess"}, "unknown game"),
        ({"seats": [PERSON] * 5}, "players"),
        ({"options": {"players": 3}}, "3 seats"),
        ({"options": {"wals": 3}}, 'Did you mean "walls"'),
        ({"seats": [{"name": "x" * 41}, PERSON]}, "40"),
        ({"seats": [{"name": "a\x1b[2J"}, PERSON]}, "control"),
        ({"documents": {"maze": "walls: [[0, 7]]"}}, "neighbouring"),
        ({"documents": {"maze": True}}, "text of a file"),
        ({"seed": -1}, "seed"),
    ]:
        response = client.post("api/games", json={"game": "labyrinth", "seats": TWO} | request)
        assert response.status_code == 400
        assert words in response.json()["error"]
    assert stored(data_folder) == {}


def test_an_oversized_request_is_refused_with_or_without_a_length(client):
    body = b" " * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body[:1000], body[1000:]])):
        response = client.post("api/records", content=content)
        assert (response.status_code, "1 MiB" in response.text) == (413, True)
    record = mazemage.new_game("labyrinth", 1).record() | {"actions": [1] * 50_001}
    assert "50,000 moves" in client.post("api/records", json=record).text


def test_a_foreign_host_or_origin_is_refused(client, data_folder):
    request = {"game": "labyrinth", "seats": TWO}
    for headers in [
        {"host": "games.example"},
        {"host": "localhost.example"},
        {"host": "[bad"},
        {"origin": "http://games.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ]:
        assert client.post("api/games", json=request, headers=headers).status_code == 403
        assert client.get("api/games", headers=headers).status_code == 403
    assert stored(data_folder) == {}
    own = {"host": "localhost:9", "origin": "http://localhost:9"}
    assert client.post("api/games", json=request, headers=own).status_code == 201
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_no_request_can_name_a_file_or_a_module(client, tmp_path):
    module = tmp_path / "agent.py"
    module.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nplay = lambda game: 1\n")
    maze, id = str(SAMPLES / "maze.yaml"), opening(client)
    for request in [
        {"options": {"maze": maze}},
        {"game": "magia", "options": {"board": str(SAMPLES / "board.yaml")}},
    ]:
        response = client.post("api/games", json={"game": "labyrinth", "seats": TWO} | request)
        assert "a file cannot be named" in response.json()["error"]
    request = {"game": "labyrinth", "seats": TWO, "documents": {"maze": maze}}
    assert client.post("api/games", json=request).json()["code"] == "file_not_pairs"
    record = client.record(id)
    for content in (
        json.dumps(record | {"options": {"maze": maze}}),
        SAMPLES / "magia-record.json",
    ):
        assert client.post("api/records", content=str(content)).status_code == 400
    for bot in (f"{module}:play", "json:loads", str(tmp_path), "oracle", "planner(x=1)"):
        request = {"game": "labyrinth", "seats": [PERSON, {"bot": bot}]}
        assert "not on offer" in client.post("api/games", json=request).text
        asked = client.get(f"api/games/{id}/positions/0/advice", params={"bot": bot})
        assert "not on offer" in asked.text
    noted = opening(client, f"{module}:play", None)
    assert client.json("POST", f"games/{noted}/bots", {"moves": 0})
    assert not (tmp_path / "ran").exists()
    assert client.get("/%2e%2e/server.py").status_code == 404


@pytest.mark.parametrize("game", ["labyrinth", "magia"])
def test_the_form_offers_every_option_and_the_levels_up_to_the_champion(client, game):
    form = next(each for each in client.json("GET", "menu")["games"] if each["name"] == game)
    assert {each["name"] for each in form["fields"]} == set(
        GameConfig(game).spec.options.model_fields
    )
    levels = {bot["name"]: bot["level"] for bot in form["bots"] if bot["level"]}
    assert (next(iter(levels.values())), list(levels)[-1]) == ("Beginner", "champion")
    assert "ppo" in levels
    for preset in form["presets"].values():
        options = client.json("GET", f"games/{client.create(game, options=preset)}")["options"]
        assert preset.items() <= options.items()


def test_an_agent_from_the_command_line_is_offered_and_plays():
    def lowest(game):
        return game.legal_actions()[0]

    own = mazemage.load_agent(lowest)
    with serving(GameConfig("labyrinth", {"walls": 3}), [own]) as client:
        menu = client.json("GET", "menu")
        assert menu["games"][0]["given"]["options"] == {"walls": 3}
        assert menu["against"] == [menu["games"][0]["bots"][-1]["name"]] == [own.name]
        id = opening(client, own.name, None)
        client.json("POST", f"games/{id}/bots", {"moves": 0})
        assert client.record(id)["actions"] == [RIGHT] * 4
