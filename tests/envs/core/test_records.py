import json
import random

import pytest
from draws import OPTIONS
from staging import SAMPLES, line_of, play, play_at_random, refusal

from mazemage import new_game, replay
from mazemage.envs.core.records import write_record

RECORD = SAMPLES / "labyrinth-record.json"


def as_written_now(name):
    stored = json.loads((SAMPLES / f"{name}-record.json").read_text())
    return stored | {"options": stored["options"] | ({"size": 6} if name == "labyrinth" else {})}


@pytest.mark.parametrize(("name", "turns", "winner"), [("labyrinth", 8, 0), ("magia", 59, 1)])
def test_a_record_of_format_1_still_opens_and_ends_as_it_did(name, turns, winner):
    file = SAMPLES / f"{name}-record.json"
    game = replay(file)
    assert (game.state()["turn"], game.winners) == (turns, [winner])
    assert game.record() == as_written_now(name)


@pytest.mark.parametrize("name", OPTIONS)
def test_a_seed_still_deals_and_rolls_what_it_did(name):
    stored = json.loads((SAMPLES / f"{name}-record.json").read_text())
    assert replay(stored | {"setup": {}, "rolls": []}).record() == as_written_now(name)


@pytest.mark.parametrize("name", OPTIONS)
def test_a_replay_is_the_same_game_at_the_same_point_with_the_same_future(name, tmp_path):
    for seed in range(12):
        options = OPTIONS[name](random.Random(seed)) | {"max_turns": 60}
        game = play_at_random(new_game(name, seed, rolls=[1, 2, 3] * seed, **options), 0, seed)
        write_record(tmp_path / "game.json", game.record())
        again = replay(tmp_path / "game.json")
        assert (again.state(), again.events()) == (game.state(), game.events())
        assert play_at_random(again, 1).record() == play_at_random(game, 1).record()


def test_a_record_lists_every_roll_so_far_and_every_action_played():
    game = new_game("labyrinth", 1, walls=0, setup={"first": 0}, rolls=[2, 3, 4])
    record = play(game, "right", "down", "up").record()
    assert (record["rolls"], record["actions"], record["staged_rolls"]) == ([2, 3], [1, 2, 0], [4])


def test_the_set_up_and_the_rolls_decide_a_replay_whatever_the_seed():
    assert replay(json.loads(RECORD.read_text()) | {"seed": 99}).events() == replay(RECORD).events()


def test_a_replay_can_stop_after_so_many_moves():
    assert replay(RECORD, 3).record()["actions"] == [3, 3, 0]
    assert "moves" in refusal(replay, RECORD, -1)


def test_a_long_record_opens(tmp_path):
    game = play_at_random(new_game("labyrinth", 0), 0, 20)
    write_record(tmp_path / "long.json", game.record() | {"staged_rolls": [1] * 200_000})
    assert replay(tmp_path / "long.json").state() == game.state()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1,\n', '"format": 2, "moves": [],\n', "format 2"),
        ('"labyrinth"', '"chess"', 'unknown game "chess"'),
        ('"seed": 11', '"seed": -11', "seed"),
        ('"players": 3', '"players": 9', "players"),
        ('"first": 2', '"first": 3', "a seat from 0 to 2"),
        ('"bag": [9', '"bag": [0', "has no symbol"),
        ('"rolls": [3', '"rolls": [6', 'no face "6"'),
        ('"actions": [3, 3', '"actions": [3, 2', "move 2 does not fit"),
        ("3, 3, 0]", "3, 3, 0, 0]", "move 17 does not fit the game: the game is over"),
        ('"seed": 11', '"seed": 11, "seed": 12', "given twice"),
    ],
)
def test_a_record_that_does_not_fit_is_refused_with_its_line(tmp_path, old, new, cause):
    text = RECORD.read_text().replace(old, new)
    (file := tmp_path / "game.json").write_text(text)
    message = refusal(replay, file)
    assert f"{file}, line {line_of(text, new)}: " in message
    assert cause in message


def test_a_record_of_the_other_game_is_refused():
    assert "unknown key" in refusal(replay, json.loads(RECORD.read_text()) | {"game": "magia"})


def test_a_record_cut_short_anywhere_is_refused(tmp_path):
    whole, file = RECORD.read_text().rstrip(), tmp_path / "game.json"
    for length in range(5, len(whole), 3):
        file.write_text(whole[:length])
        assert "cut short" in refusal(replay, file)


@pytest.mark.parametrize(("name", "key"), [("labyrinth", "maze"), ("magia", "board")])
def test_a_record_cannot_make_its_reader_open_another_file(name, key):
    record = {"game": name, "seed": 0, "options": {key: str(SAMPLES / f"{key}.yaml")}}
    assert "a file cannot be named here" in refusal(replay, record)


@pytest.mark.parametrize("record", [None, 7, [1], b"{}", {}])
def test_what_is_no_record_is_refused(record):
    assert refusal(replay, record).startswith("record: ")
