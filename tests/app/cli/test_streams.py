"""Files are written whatever becomes of the output, and Ctrl-C ends a command quietly."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from staging import SAMPLES
from sweeps import config_file

from mazemage.cli.main import COMMANDS, main

PAIR = "greedy", "explorer", "--game", "labyrinth", "--games", 4
WRITERS = {
    "train": (["tiny.yaml", "--out", "out"], "out/best.safetensors"),
    "eval": (["greedy", "--against", *PAIR[1:], "--out", "out"], "out/eval.svg"),
    "arena": ([*PAIR, "--out", "out"], "out/report.html"),
    "play": (["labyrinth", "--against", "greedy", "--save", "game.json"], "game.json"),
    "sweep": (["tiny.yaml", "--seeds", 1, "--out", "out"], "out/seed-0/best.safetensors"),
    "exploit": (["greedy", "--config", "tiny.yaml", "--games", 4, "--out", "o"], "o/exploit.json"),
    "export": (["gif", SAMPLES / "labyrinth-record.json", "--out", "a.gif"], "a.gif"),
}
MAZEMAGE = [sys.executable, "-m", "mazemage"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")


class Failing(io.StringIO):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def write(self, text):
        raise OSError(self.number, os.strerror(self.number))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in this process with these streams, and give its exit status."""
    monkeypatch.chdir(tmp_path)
    config_file(tmp_path, steps=64)

    def with_streams(stdout, stderr, *arguments, typed="1\n1\n"):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
            patch.setattr(sys, "argv", ["mazemage", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.StringIO(typed))
            patch.setattr(sys, "stdout", stdout)
            patch.setattr(sys, "stderr", stderr)
            main()
        return stopped.value.code

    return with_streams


def test_every_command_that_writes_files_is_listed():
    assert set(COMMANDS) - set(WRITERS) <= {"replay", "solve", "bench", "list", "score"}


@pytest.mark.slow
@pytest.mark.parametrize("command", WRITERS)
def test_files_are_written_though_nobody_reads_the_output(command, run):
    arguments, file = WRITERS[command]
    assert run(Failing(errno.EPIPE), Failing(errno.EPIPE), command, *arguments) == 0
    assert Path(file).stat().st_size
    if command == "play":
        assert json.loads(Path(file).read_text())["actions"]


def test_output_lost_to_a_full_disk_is_an_error_after_the_files_are_written(run):
    (arguments, file), errors = WRITERS["eval"], io.StringIO()
    assert run(Failing(errno.ENOSPC), errors, "eval", *arguments) == 1
    assert "standard output cannot be written" in errors.getvalue()
    assert Path(file).exists()


def test_streams_that_were_never_open_are_no_error(run):
    arguments, file = WRITERS["eval"]
    assert run(None, None, "eval", *arguments) == 0
    assert Path(file).exists()


def test_a_game_stops_asking_when_nobody_can_read_its_refusals(run):
    arguments, file = WRITERS["play"]
    run(Failing(errno.EPIPE), io.StringIO(), "play", *arguments, "--seed", 0, typed="junk\n1\n")
    record = json.loads(Path(file).read_text())
    run(io.StringIO(), io.StringIO(), "play", *arguments[:-1], "b.json", "--seed", 0, typed="")
    assert record["actions"] == json.loads(Path("b.json").read_text())["actions"]


def test_what_a_windows_code_page_lacks_is_escaped(run):
    stdout = io.TextIOWrapper(io.BytesIO(), "cp1252")
    assert run(stdout, io.StringIO(), "eval", *WRITERS["eval"][0][:-1], "Ян é") == 0
    assert r"Report: \u042f\u043d é" in stdout.buffer.getvalue().decode("cp1252")
    assert Path("Ян é/eval.csv").exists()


@pytest.mark.slow
@posix_only
def test_a_real_pipe_that_is_closed_loses_no_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*MAZEMAGE, "arena", *map(str, PAIR), "--out", tmp_path]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "ladder.csv").exists()


def test_ctrl_c_ends_a_command_quietly_with_status_130(cli, tmp_path):
    plugin = tmp_path / "pressed.py"
    plugin.write_text("import signal\nsignal.raise_signal(signal.SIGINT)")
    done = cli("list", "--plugin", plugin)
    assert (done.code, done.err.strip()) == (130, "")
