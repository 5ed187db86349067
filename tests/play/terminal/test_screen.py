"""The command as a person meets it, on a pseudo-terminal."""

import json
import os
import re
import select
import signal
import subprocess
import sys

import pytest
from terminal import finished, one_line, plain

from mazemage import new_game
from mazemage.envs.core.records import write_record
from mazemage.play.terminal.keys import keys_in

pytestmark = pytest.mark.slow

termios = pytest.importorskip("termios")
RIGHT, DOWN, LEFT, END = "\x1b[C", "\x1b[B", "\x1b[D", "\x1b[F"
CLEAR, ASKED = "\x1b[2J", "explains the board."
PATIENCE = 600  # seconds: a first run compiles the engine


class Terminal:
    def __init__(self, folder, arguments, size, environment):
        self.ours, self.theirs = os.openpty()
        termios.tcsetwinsize(self.theirs, size)
        unset = ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES")
        usual = {key: value for key, value in os.environ.items() if key not in unset}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "mazemage", *arguments.split()],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs),
            cwd=folder,
            env=usual | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"} | environment,
        )

    def press(self, keys, until):
        """Send keys, and give the screen once it shows a text."""
        os.write(self.ours, keys.encode())
        seen = b""
        while until not in one_line(seen.decode(errors="replace").rpartition(CLEAR)[2]):
            assert b"Traceback" not in seen and select.select([self.ours], [], [], PATIENCE)[0], (
                seen
            )
            seen += os.read(self.ours, 65536)
        return seen.decode().rpartition(CLEAR)[2]

    def ends_tidily(self):
        code = self.process.wait(PATIENCE)
        modes = termios.tcgetattr(self.theirs)[3]
        assert modes & termios.ECHO and modes & termios.ICANON
        return code


@pytest.fixture
def terminal(tmp_path):
    opened = []

    def start(arguments, size=(24, 80), **environment):
        opened.append(Terminal(tmp_path, arguments, size, environment))
        return opened[-1]

    yield start
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.ours)
        os.close(each.theirs)


def test_keys_play_explain_and_save_on_a_screen_of_24_lines(terminal, tmp_path):
    game = terminal("play labyrinth --seed 3 --set walls=0")
    screen = game.press("", ASKED)
    assert re.search(r"\x1b\[[\d;]*31m R ", screen) and screen.count("\n") < 24
    assert '"x" is not a choice' in game.press("x", "from 1 to 2.")
    assert "a wall that was found" in game.press("?", "any key")
    game.press(" ", ASKED)
    game.press(RIGHT + DOWN, "goes right to b1, goes down to b2.")
    # The second key was typed ahead, so it is dropped once the bot has moved.
    game.press("1" + LEFT, "Turn 3: Red to move")
    game.press("q", "Save first?")
    game.press("y", "mazemage play --resume labyrinth-1.json")
    assert game.ends_tidily() == 0
    record = json.loads((tmp_path / "labyrinth-1.json").read_text())
    assert record["actions"][:3] == [1, 2, 0]
    assert len(record["actions"]) == sum(record["rolls"][:2])


def test_the_largest_board_fits_a_screen_of_24_lines(terminal, tmp_path):
    setup = {"first": 0, "walls": [[1, 13]], "bag": [141]}
    record = new_game("labyrinth", 0, size=12, players=1, setup=setup, rolls=[2, 1]).record()
    write_record(tmp_path / "game.json", record)
    game = terminal("play --resume game.json")
    game.press("", ASKED)
    screen = plain(game.press(RIGHT + DOWN, "between b1 and b2, goes home"))
    assert screen.count("\n") < 24 and "on j12" in screen
    assert " 1 │.R. _ _╎. .╎" in screen and "╎ ★ ╎   ╎   │" in screen


def test_a_narrow_ascii_terminal_without_colour_and_an_interrupt(terminal, tmp_path):
    arguments = "play magia --seed 3 --save game.json"
    game = terminal(arguments, (40, 40), NO_COLOR="1", PYTHONIOENCODING="ascii")
    screen = game.press("", ASKED)
    assert "@Kn" in screen and not re.search(r"\x1b\[([\d;]*;)?[39]\dm", screen)
    assert max(map(len, plain(screen).splitlines())) <= 40
    game.press("1", ASKED)
    game.process.send_signal(signal.SIGINT)
    game.press("", "--resume game.json")
    assert game.ends_tidily() != 0
    assert json.loads((tmp_path / "game.json").read_text())["actions"]


def test_a_record_is_stepped_through_both_ways(terminal, tmp_path):
    record = finished("labyrinth").record()
    write_record(tmp_path / "game.json", record)
    moves, viewer = len(record["actions"]), terminal("replay game.json")
    viewer.press("", "q quits.")
    first = viewer.press(RIGHT, "q quits.")
    assert f"Move 1 of {moves}." in first
    last = viewer.press(END, "q quits.")
    assert "wins after" in last and "═" not in last
    assert "═" in viewer.press("w", "q quits.")
    viewer.press("w\x1b[H", "Move 0 of")
    again = viewer.press(RIGHT, f"Move 1 of {moves}. ←→")
    assert plain(again).splitlines()[:14] == plain(first).splitlines()[:14]
    os.write(viewer.ours, b"\x04")
    assert viewer.ends_tidily() == 0


def test_keys_of_every_kind_of_terminal_are_named():
    typed = "\x1b[A\x1bOB\xe0K\x00M\x1b[1~\x1b[15~Q3\r\x1b"
    assert keys_in(typed) == [
        "up",
        "down",
        "left",
        "right",
        "home",
        "",
        "q",
        "3",
        "enter",
        "escape",
    ]
