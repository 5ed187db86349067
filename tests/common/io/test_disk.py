import errno
import os
import signal
from pathlib import Path

import pytest
from staging import refusal

from mazemage.common.io.disk import cache_folder, read_bytes, write_file


def failing(number):
    def fail(*arguments, **keywords):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.fixture
def old(tmp_path):
    write_file(tmp_path / "game.json", "old")
    return tmp_path / "game.json"


def is_untouched(file):
    return file.read_text() == "old" and list(file.parent.iterdir()) == [file]


def test_a_file_is_replaced_whole_and_its_folders_are_made(tmp_path):
    file = tmp_path / "новая папка" / ("n" * 250)
    for content in ("old", "новый".encode()):
        write_file(file, content)
    assert (file.read_text("utf-8"), list(file.parent.iterdir())) == ("новый", [file])


def test_a_write_that_the_system_cuts_short_damages_nothing(old):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        message = refusal(write_file, old, "new" * 10_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert f"{old}: cannot be written" in message
    assert is_untouched(old)


def test_a_full_disk_is_named_and_damages_nothing(old, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    assert "No space left on device. Free some space." in refusal(write_file, old, "new")
    assert is_untouched(old)


@pytest.mark.parametrize("number", [errno.EACCES, errno.EROFS])
def test_a_read_only_folder_is_named_and_damages_nothing(old, monkeypatch, number):
    # Permissions do not bind root, so the refusal is staged.
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", failing(number))
        assert f"{os.strerror(number)}. Choose a place" in refusal(write_file, old, "new")
    assert is_untouched(old)


def test_an_interrupt_leaves_no_part_behind(old, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.default_int_handler(signal.SIGINT, None))
    with pytest.raises(KeyboardInterrupt):
        write_file(old, "new")
    assert is_untouched(old)


def test_a_link_is_written_through_and_a_pipe_or_folder_is_never_replaced(old, tmp_path):
    (tmp_path / "link").symlink_to(old)
    write_file(tmp_path / "link", "new")
    assert old.read_text() == "new"
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", tmp_path, old / "below a file", f"{old}\0"):
        assert "cannot be written" in refusal(write_file, path, "new")
    assert (tmp_path / "pipe").is_fifo()


def test_a_mistyped_path_gets_the_nearest_name(old):
    assert 'Did you mean "game.json"?' in refusal(read_bytes, old.with_name("gmae.json"), 9)


@pytest.mark.parametrize("path", [".", "", "a\0b", "n" * 5000, "~nobody-at-all/x"], ids=range(5))
def test_a_path_that_names_no_file_is_refused(path):
    message = refusal(read_bytes, path, 9)
    assert "cannot be read" in message or "no such file" in message


def test_there_is_no_cache_folder_where_nothing_can_be_written(old, monkeypatch):
    monkeypatch.setenv("MAZEMAGE_CACHE", str(old.parent))
    assert cache_folder("tables") == old.parent / "tables"
    monkeypatch.setenv("MAZEMAGE_CACHE", str(old))
    assert cache_folder("tables") is None
