import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from web_server import PERSON, played, serving

import mazemage
from mazemage.common.errors import InputError
from mazemage.play import record_file
from mazemage.play.terminal.seats import Seat, noted_seats, notes_of
from mazemage.play.web import manager


def take_a_step(client, id):
    frame = client.frame(id)
    return client.move(id, frame["moves"], frame["ways"][0]["actions"][0])


def test_a_game_survives_a_restart_with_the_same_future():
    with serving() as client:
        id = client.create(seats=[{"name": "Ann"}, PERSON], seed=5)
        for _ in range(5):
            take_a_step(client, id)
        before = client.json("GET", f"games/{id}")
    with serving() as client:
        assert client.json("GET", f"games/{id}") == before
        for _ in range(9):
            take_a_step(client, id)
        record = client.record(id)
    unbroken = mazemage.new_game("labyrinth", 5)
    for action in record["actions"]:
        unbroken.play(action)
    assert unbroken.record()["rolls"] == record["rolls"]


def test_two_servers_on_one_folder_see_each_others_moves(client):
    id = client.create()
    with serving() as other:
        for each in (other, client, other):
            assert take_a_step(each, id).is_success
    assert client.frame(id)["moves"] == 3


def test_the_terminal_and_the_page_share_records_and_seats(client, cli, data_folder):
    id = client.create(seats=[{"name": "Ann"}, {"bot": "planner"}])
    seats = [Seat(None, "Ann"), Seat("planner")]
    assert noted_seats(client.record(id)["notes"], 2) == seats
    assert "Ann" in cli("replay", data_folder / f"{id}.json").out
    record = played("labyrinth", "cautious").record() | {"notes": notes_of(seats)}
    opened = client.json("GET", f"games/{client.json('POST', 'records', record)['id']}")
    assert opened["seats"] == [{"name": "Ann", "bot": None}, {"name": "", "bot": "planner"}]


def test_taking_over_starts_a_new_game_at_that_position(client):
    record = played("labyrinth", "cautious", seed=2**62 + 1).record()
    id = client.json("POST", "records", record | {"notes": {"seats": "anything"}})["id"]
    request = {"moves": 20, "seats": [{"bot": "planner"}] * 2}
    copy = client.json("POST", f"games/{id}/copies", request)["id"]
    assert client.frame(copy)["state"] == mazemage.replay(record, 20).state()
    assert client.let_bots_finish(copy)["setup"] == record["setup"]
    assert client.record(id)["actions"] == record["actions"]
    at_the_end = request | {"moves": len(record["actions"])}
    assert client.post(f"api/games/{id}/copies", json=at_the_end).status_code == 400


def test_a_level_stands_in_for_a_users_bot_that_this_server_lacks(client):
    id = client.stage(mazemage.new_game("labyrinth", 1, tokens_to_win=1), "runs/mine", "cautious")
    assert client.json("GET", f"games/{id}")["stand_in"] in mazemage.agents.labyrinth.AGENTS
    assert client.let_bots_finish(id)["state"]["winners"]


def test_a_game_stays_until_it_is_deleted_however_many_follow(client):
    kept = [client.stage(played("labyrinth", "cautious")), client.create()]
    record = mazemage.new_game("labyrinth", 1).record()
    kept += [client.json("POST", "records", record)["id"] for _ in range(201)]
    assert {each["id"] for each in client.json("GET", "games")} == set(kept)
    client.json("DELETE", f"games/{kept[0]}")
    assert client.get(f"api/games/{kept[0]}").status_code == 404


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_bots_move_overwrites_nothing_that_was_stored_while_it_thought(data_folder, is_deleted):
    def meddling(view):
        path.unlink() if is_deleted else path.write_text(theirs)
        return view.legal_actions()[0]

    agent = mazemage.load_agent(meddling)
    with serving(against=[agent]) as client:
        id = client.create(seats=[{"bot": agent.name}] * 2)
        path = data_folder / f"{id}.json"
        stored = json.loads(path.read_text())
        theirs = json.dumps(stored | {"actions": mazemage.replay(stored).legal_actions()[-1:]})
        response = client.post(f"api/games/{id}/bots", json={"moves": 0, "single": True})
        assert response.json()["code"] == "stale_move"
    assert not path.exists() if is_deleted else path.read_text() == theirs


def test_a_game_played_past_the_limit_of_uploads_still_opens(client, monkeypatch):
    id = client.create()
    for _ in range(3):
        take_a_step(client, id)
    monkeypatch.setattr(manager, "MAX_MOVES", 2)
    client.restart()
    assert client.frame(id)["moves"] == 3


def test_a_records_own_notes_outlast_further_moves(client):
    id = client.stage(mazemage.new_game("labyrinth", 1), None, None, event="club")
    take_a_step(client, id)
    client.restart()
    assert client.record(id)["notes"] == {"seats": [None] * 2, "names": [""] * 2, "event": "club"}


def test_a_move_that_cannot_be_stored_is_not_played(client, monkeypatch):
    def full(path, record):
        raise InputError("no space left.")

    id = client.create(seed=1)
    before = client.frame(id)
    with monkeypatch.context() as patch:
        patch.setattr(record_file, "write_record", full)
        assert take_a_step(client, id).status_code == 507
    assert client.frame(id) == before
    assert take_a_step(client, id).json()[0]["state"] == mazemage.replay(client.record(id)).state()
    assert len(client.record(id)["actions"]) == 1


def test_a_damaged_file_is_listed_as_that_and_harms_no_other_game(client, data_folder):
    good = client.create()
    stored = json.loads((data_folder / f"{good}.json").read_text())
    wrong = [{"actions": 7}, {"notes": {}}, {"actions": [4]}, {"game": "chess"}]
    texts = ["", "{", "[" * 9999, *(json.dumps(stored | each) for each in wrong)]
    damaged = {f"{number:016}": text for number, text in enumerate(texts)}
    for id, text in damaged.items():
        (data_folder / f"{id}.json").write_text(text)
        assert client.get(f"api/games/{id}").json()["code"] == "damaged_game"
        assert client.get(f"api/games/{id}/record").text == text
    listed = {each["id"]: each["damaged"] for each in client.json("GET", "games")}
    assert listed == dict.fromkeys(damaged, True) | {good: False}
    assert client.frame(good)["moves"] == 0
    (data_folder / f"{id}.json").write_text(json.dumps(stored))
    assert sum(each["damaged"] for each in client.json("GET", "games")) == len(damaged) - 1


def test_a_game_knows_who_held_each_seat_at_each_move(client):
    def take_over(id, moves, *bots):
        request = {"moves": moves, "seats": [{"bot": bot} for bot in bots]}
        return client.json("POST", f"games/{id}/copies", request)["id"]

    def holders(id):
        frames = (client.json("GET", f"games/{id}/positions/{at}") for at in (4, 5, 9, 10))
        return [frame["seats"][0]["bot"] for frame in frames]

    game = played("labyrinth", "cautious", tokens_to_win=2)
    second = take_over(client.stage(game, "greedy", "greedy"), 5, "planner", "greedy")
    client.let_bots_finish(second)
    third = take_over(second, 10, None, "greedy")
    client.restart()
    assert holders(third) == ["greedy", "planner", "planner", None]
    (earlier,) = client.record(take_over(second, 3, None, None))["notes"]["earlier_seats"]
    assert (earlier["until"], earlier["seats"]) == (3, ["greedy", "greedy"])


def test_a_slow_bot_holds_up_no_other_game_nor_a_reload_of_its_own():
    thinking, done = threading.Event(), threading.Event()

    def slow(game):
        thinking.set()
        done.wait(600)
        return game.legal_actions()[0]

    agent = mazemage.load_agent(slow)
    with serving(against=[agent]) as client, ThreadPoolExecutor() as pool:
        id = client.create(seats=[{"bot": agent.name}] * 2)
        waiting = pool.submit(client.json, "POST", f"games/{id}/bots", {"moves": 0, "single": True})
        try:
            assert thinking.wait(600)
            assert client.frame(id)["moves"] == 0
            other = client.create(seats=[{"bot": "cautious"}] * 2, options={"tokens_to_win": 1})
            assert client.let_bots_finish(other)["state"]["winners"]
        finally:
            done.set()
        assert len(waiting.result()) == 1


def test_of_many_copies_of_one_move_only_one_is_played(client):
    id = client.create()
    action = client.frame(id)["ways"][0]["actions"][0]
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(pool.map(lambda _: client.move(id, 0, action).status_code, range(8)))
    assert statuses == [200] + [409] * 7


def test_fifty_games_at_once_are_neither_mixed_up_nor_lost(client, data_folder, monkeypatch):
    monkeypatch.setattr(manager, "_SESSIONS_IN_MEMORY", 20)

    def play(seed):
        id = client.create(seats=[{"name": str(seed)}, {"bot": "ppo"}], seed=seed)
        frames, chance = [client.frame(id)], random.Random(seed)
        for _ in range(6):
            last = frames[-1]
            if last["state"]["player"]:
                frames += client.json("POST", f"games/{id}/bots", {"moves": last["moves"]})
            else:
                action = chance.choice(last["ways"])["actions"][0]
                frames += client.move(id, last["moves"], action).json()
        return id, frames

    with ThreadPoolExecutor(50) as pool:
        games = list(pool.map(play, range(50)))
    for seed, (id, frames) in enumerate(games):
        record = json.loads((data_folder / f"{id}.json").read_text())
        assert (record["seed"], record["notes"]["names"][0]) == (seed, str(seed))
        game = mazemage.new_game("labyrinth", seed)
        for action, frame in zip(record["actions"], frames[1:], strict=True):
            game.play(action)
            assert game.state() == frame["state"]
