import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest
from terminal import GAMES, finished, one_line

import mazemage
from mazemage.agents.registry import AgentEntry, agents_of
from mazemage.envs.core.records import write_record
from mazemage.play.terminal.displays import Lines
from mazemage.play.web import forms, launch

OPEN_BOARD = ("play", "labyrinth", "--seed", 3, "--set", "walls=0")  # Red starts, and rolls 3.
SHORT = {"labyrinth": "tokens_to_win=1", "magia": "preset=short"}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name="game.json"):
    return json.loads(Path(name).read_text())


def seated(*bots, name=""):
    return forms.notes_on([forms.Seat(bot=bot, name="" if bot else name) for bot in bots])


def write_game(name="labyrinth", **notes):
    game = mazemage.new_game(name, 3, setup={"first": 0})
    write_record("game.json", game.record() | {"notes": notes})


@pytest.mark.parametrize("name", GAMES)
def test_a_whole_game_is_played_from_a_pipe_and_replayed(cli, name):
    arguments = ("--seed", 1, "--set", SHORT[name], "--save", "game.json")
    played = cli("play", name, *arguments, input="1\n" * 500)
    assert played.code == 0 and "\x1b" not in played.out and SHORT[name] in played.out
    game = mazemage.replay("game.json")
    ending = f"wins after {game.state()['turn']} turns"
    replayed = cli("replay", "game.json")
    for result in (played, replayed):
        assert ending in result.out
        assert one_line(result.out).count(" rolls ") == len(saved()["rolls"])


def test_moves_go_by_number_or_name_and_a_bad_line_is_asked_again(cli):
    lines = "\ufeff RIGHT \r\n\nup\n0\n9\n1.5\n\x1b[31m[bold]\n2\nhelp\nl\n"
    result = cli(*OPEN_BOARD, "--against", "person", "--save", "game.json", input=lines)
    assert saved()["actions"] == [1, 2, 3]
    assert result.out.count("is not a choice now. Choose a number from 1 to 3.") == 5
    assert '"?[31m[bold]"' in result.out and "a wall that was found" in result.out
    assert result.code == 0 and "Blue, " in result.out


def test_a_spirit_goes_by_its_own_name_and_a_vague_one_is_refused(cli):
    game = mazemage.new_game("magia", 1, players=1)
    while game.state()["decision"] != "protect":
        game.play(game.legal_actions()[0])
    write_record("game.json", game.record())
    result = cli("play", "--resume", "game.json", input="spirit\nDeath Demon\n")
    assert "could mean several things" in result.out
    assert "death_demon" in mazemage.replay("game.json").state()["pawns"][0]["protections"]


@pytest.mark.parametrize("lines", ["", "1\nquit\n1\n"])
def test_leaving_is_clean_and_writes_nothing_unasked(cli, lines):
    result = cli(*OPEN_BOARD, input=lines)
    assert (result.code, result.out.splitlines()[-1]) == (0, "The game is unfinished.")
    assert not list(Path().iterdir())


def test_save_takes_a_free_name_and_follows_the_game(cli):
    Path("labyrinth-1.json").write_text("mine")
    cli(*OPEN_BOARD, input="save\nright\n")
    assert Path("labyrinth-1.json").read_text() == "mine"
    assert saved("labyrinth-2.json")["actions"] == [1]


def test_a_resumed_game_goes_on_as_the_unbroken_one(cli):
    arguments = ("play", "labyrinth", "--seed", 5, "--against", "person")
    cli(*arguments, "--save", "whole.json", input="1\n2\n" * 8)
    cli(*arguments, "--save", "game.json", input="1\n2\n" * 4)
    cli("play", "--resume", "game.json", input="1\n2\n" * 4)
    assert saved() == saved("whole.json") and len(saved()["actions"]) == 16


def test_resuming_keeps_the_seats_names_and_other_notes(cli):
    notes = seated("greedy", None, name="[Ann]") | {"event": "club"}
    write_game(**notes)
    result = cli("play", "--resume", "game.json", input="1\n")
    assert "Red: greedy.  Blue: [Ann]." in result.out and "Blue, " in result.out
    assert saved()["actions"] and saved()["notes"] == notes


def test_the_browser_reads_the_seats_of_a_saved_game(cli):
    cli(*OPEN_BOARD, "--against", "greedy,person", "--save", "game.json")
    assert [seat.bot for seat in forms.seats_in(saved()["notes"])] == [None, "greedy", None]


def test_a_records_text_sends_no_escape_to_the_terminal(cli):
    write_game(**seated(None, "\x1b[2J"))
    replayed, refused = cli("replay", "game.json"), cli("play", "--resume", "game.json")
    assert "Blue: ?[2J." in replayed.out and '"?[2J" is not a built-in' in refused.err


@pytest.mark.parametrize("seats", [None, 7, [None], [{}, [3]], ["cautious", "cautious"]])
def test_a_record_without_a_person_gets_one_in_the_first_seat(cli, seats):
    write_game(seats=seats)
    assert "Red: a person.  Blue: cautious." in cli("play", "--resume", "game.json").out


def test_a_record_cannot_have_code_loaded_but_the_command_line_can(cli):
    code = "open('ran', 'w').close()\ndef first(view):\n    return view.legal_actions()[0]\n"
    Path("mine.py").write_text(code)
    write_game(**seated(None, "mine.py:first"))
    refused = cli("play", "--resume", "game.json")
    assert refused.code == 2 and "--against" in refused.err and not Path("ran").exists()
    played = cli("play", "--resume", "game.json", "--against", "mine.py:first", input="1\n" * 6)
    assert "Blue rolls" in played.out and saved()["notes"] == seated(None, "mine.py:first")


def test_resuming_into_another_file_leaves_the_first_alone(cli):
    write_game()
    before = saved()
    cli("play", "--resume", "game.json", "--save", "branch.json", input="1\n")
    assert saved() == before and saved("branch.json")["actions"]


def test_a_finished_record_shows_its_end_and_stays_as_it_is(cli):
    record = finished("magia").record()
    write_record("game.json", record)
    assert "wins after" in cli("play", "--resume", "game.json").out
    assert saved() == record


def test_a_failed_save_does_not_end_the_game(cli, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    result = cli(*OPEN_BOARD, input="save\nright\n")
    assert result.code == 0 and "Not saved" in result.out and "goes right" in result.out


def answering(monkeypatch, *answers):
    """Answer each question with what the next function gives, then end the input."""
    waiting = iter(answers)
    monkeypatch.setattr(Lines, "ask", lambda *_: next(waiting, lambda: None)())


@pytest.mark.parametrize("flag", ["--save", "--resume"])
@pytest.mark.parametrize("is_blocked", [False, True])
def test_a_game_whose_file_was_taken_goes_on_in_a_new_one(cli, monkeypatch, flag, is_blocked):
    def meddle():
        Path("game.json").unlink()
        Path("game.json").mkdir() if is_blocked else Path("game.json").write_text("another game")
        return "right"

    if flag == "--resume":
        write_record("game.json", mazemage.new_game("labyrinth", 3, walls=0).record())
    answering(monkeypatch, lambda: "down", meddle)
    result = cli(*(OPEN_BOARD if flag == "--save" else ["play"]), flag, "game.json")
    assert is_blocked or Path("game.json").read_text() == "another game"
    assert saved("labyrinth-1.json")["actions"] == [2, 1]
    assert result.code == 0 and "--resume labyrinth-1.json" in result.out


def test_a_persons_move_is_on_the_disk_before_a_bot_thinks(cli):
    Path("spy.py").write_text(
        "import shutil\ndef bot(view):\n    shutil.copy('game.json', 'seen.json')\n"
        "    return view.legal_actions()[0]\n"
    )
    cli(*OPEN_BOARD, "--against", "spy.py:bot", "--save", "game.json", input="right\n" * 3)
    assert saved("seen.json")["actions"] == [1, 1, 1]


def test_several_opponents_take_a_seat_each_and_an_unfair_one_is_marked(cli):
    result = cli("play", "labyrinth", "--against", "greedy,oracle")
    assert "players=3" in result.out and "Blue: greedy.  Yellow: oracle (unfair)." in result.out


def test_a_bots_own_options_hold_unless_set_says_otherwise(cli, monkeypatch):
    def make(name, game):
        agent = mazemage.load_agent("greedy", game)
        agent.options = {"walls": 24, "tokens_to_win": 3}
        return agent

    monkeypatch.setitem(agents_of("labyrinth"), "trained", AgentEntry("", make))
    result = cli("play", "labyrinth", "--against", "trained", "--set", "walls=7")
    assert "walls=7 tokens_to_win=3" in result.out


def test_all_places_and_a_cut_off_are_told(cli):
    arguments = ("--set", "preset=short", "--set", "protections=0", "--set", "powers=0")
    placed = cli("play", "magia", "--seed", 1, *arguments, "--set", "end=all", input="2\n" * 400)
    assert "Places: " in placed.out
    cut = cli("play", "labyrinth", "--set", "max_turns=2", input="1\n" * 8)
    assert cut.out.endswith("Cut off after 2 turns.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play", "name a game"),
        ("play labirynth", 'Did you mean "labyrinth"'),
        ("play labyrinth --against cautios", 'Did you mean "cautious"'),
        ("play labyrinth --set wals=3", 'Did you mean "walls"'),
        ("play labyrinth --seed -1", "seed must be"),
        ("play labyrinth --against greedy,greedy --set players=4", "3 seat(s)"),
        ("play labyrinth --port 8000", "Add --web"),
        ("play labyrinth --web --save new.json", "Leave out --save"),
        ("play labyrinth --save game.json", "is not overwritten"),
        ("play labyrinth --save game.json/new.json", "cannot be written"),
        ("play magia --resume game.json", "is a game of labyrinth"),
        ("play --resume game.json --seed 1", "its own options and seed"),
        ("play --resume gam.json", 'Did you mean "game.json"'),
        ("replay gam.json", 'Did you mean "game.json"'),
        ("replay game.json --no-open", "Add --web"),
    ],
)
def test_bad_input_is_refused_before_anything_is_shown(cli, arguments, message):
    write_game()
    before = saved()
    result = cli(*arguments.split())
    assert (result.code, result.out, saved()) == (2, "", before)
    assert message in result.err


@pytest.fixture
def served(monkeypatch):
    calls, signature = [], inspect.signature(launch.serve)
    monkeypatch.setattr(
        launch,
        "serve",
        lambda *args, **named: calls.append(signature.bind(*args, **named).arguments),
    )
    return calls


def test_web_hands_the_game_to_the_server(cli, served):
    arguments = "play magia --web --no-open --port 9000 --seed 4 --against greedy --set players=3"
    assert "players=3" in cli(*arguments.split()).out
    (call,) = served
    assert (call["game_config"].players, call["against"][0].name) == (3, "greedy")
    assert (call["port"], call["seed"], call["open_browser"]) == (9000, 4, False)


def test_web_opens_a_record_to_replay_or_to_resume(cli, served):
    write_game(**seated(None, "greedy"))
    cli("replay", "game.json", "--web")
    cli("play", "--resume", "game.json", "--web")
    cli("play", "--web")
    assert [call.get("record") for call in served] == [saved(), saved(), None]
    assert [call.get("resume", False) for call in served] == [False, True, False]


@pytest.mark.slow
def test_a_real_pipe_may_hold_bytes_that_are_not_text():
    command = [sys.executable, "-m", "mazemage", *map(str, OPEN_BOARD)]
    result = subprocess.run(command, input=b"\xff\xfe\nright", capture_output=True, check=True)
    assert b"is not a choice" in result.stdout and b"goes right to b1" in result.stdout
