import json

import pytest
from tiny_boards import SMALL
from web_server import PERSON, played, serving

import mazemage
from mazemage.envs.core.game import setup_of
from mazemage.envs.core.game_config import GameConfig

MAZE = {"name": "mine", "walls": [[8, 9], [20, 26]]}


def everything_about(client, id, coach):
    """All that can be asked about a running game, but its record."""
    moves = client.frame(id)["moves"]
    asked = ("", f"/advice?bot={coach}", "/decision", "/outlook")
    paths = ["", "/review"] + [
        f"/positions/{at}{more}" for at in range(moves + 2) for more in asked
    ]
    responses = [client.get(f"api/games/{id}{path}") for path in paths]
    responses += [client.move(id, moves, 99), client.move(id, moves + 1, 0)]
    return [(each.status_code, each.text.replace(id, "ID")) for each in responses]


def twin_of(record, **setup):
    return mazemage.replay(record | {"seed": record["seed"] + 1, "setup": record["setup"] | setup})


@pytest.mark.parametrize("as_replay", [False, True])
def test_labyrinths_that_differ_only_in_secrets_get_equal_answers(client, as_replay):
    game = played("labyrinth", "cautious", lambda state: state["turn"] == 4)
    record, state = game.record(), game.state()
    drawn = len(state["tokens_gone"]) + 1
    bag = record["setup"]["bag"]
    other = setup_of(game.view().imagine(5))["walls"]
    assert other != record["setup"]["walls"]
    twin = twin_of(record, walls=other, bag=bag[:drawn] + bag[drawn:][::-1])
    ids = [
        client.json("POST", "records", each.record())["id"] if as_replay else client.stage(each)
        for each in (game, twin)
    ]
    assert everything_about(client, ids[0], "planner") == everything_about(
        client, ids[1], "planner"
    )


def test_magias_that_differ_only_in_secrets_get_equal_answers(client):
    games = [
        mazemage.new_game("magia", seed, setup={"first": 0, "columns": columns}, rolls=[6], **SMALL)
        for seed, columns in [
            (1, [{"open": [0, 3]}, {"open": [0, 1]}, {"open": [1, 2]}]),
            (2, [{"open": [2, 3]}, {"open": [0, 3], "wall_below": 1}, {"open": [0, 3]}]),
        ]
    ]
    answers = [everything_about(client, client.stage(game), "champion") for game in games]
    assert answers[0] == answers[1]
    assert [status for status, _ in answers[0][:4]] == [200, 409, 200, 200]


def test_the_set_up_comes_with_the_last_move_and_no_sooner(client):
    seed = 918273645546372
    id = client.create(seats=[{"bot": "cautious"}] * 2, seed=seed)
    frames = [client.frame(id)]
    while not frames[-1]["state"]["over"]:
        frames += client.json("POST", f"games/{id}/bots", {"moves": frames[-1]["moves"]})
    assert [each["moves"] for each in frames if "setup" in each] == [len(frames) - 1]
    assert frames[-1]["setup"] == mazemage.new_game("labyrinth", seed).record()["setup"]
    assert str(seed) not in json.dumps([frames, client.json("GET", "games")])


def test_a_running_game_cannot_be_copied_to_see_how_it_ends(client):
    response = client.post(
        f"api/games/{client.create()}/copies", json={"moves": 0, "seats": [PERSON] * 2}
    )
    assert response.status_code == 409


def test_a_maze_and_a_seed_from_the_command_line_stay_on_the_server():
    with serving(GameConfig("labyrinth", {"maze": MAZE}), seed=424242424242) as client:
        first, second = client.create(documents={"maze": True}), client.create()
        told = json.dumps([client.json("GET", "menu"), client.json("GET", f"games/{first}")])
        assert "mine" in told
        assert "[8, 9]" not in told
        assert "424242424242" not in told
        assert client.record(first)["setup"]["walls"] == MAZE["walls"]
        assert client.record(first)["seed"] == 424242424242 != client.record(second)["seed"]
        again = client.json("POST", f"games/{first}/rematch")["id"]
        assert client.record(again)["seed"] != 424242424242


def test_an_unfair_agent_is_marked_and_cannot_coach():
    with serving(against=[mazemage.load_agent("oracle", "labyrinth")]) as client:
        assert client.json("GET", "menu")["games"][0]["bots"][-1]["fair"] is False
        response = client.get(f"api/games/{client.create()}/positions/0/advice?bot=oracle")
        assert (response.status_code, "hidden walls" in response.text) == (400, True)
