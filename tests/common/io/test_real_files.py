import json
from importlib.resources import files
from typing import Literal

import numpy as np
import pytest
from saved_forms import FORMS, save_as
from staging import SAMPLES, refusal

from mazemage import replay
from mazemage.common.io.documents import Source, parse_assignments
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.common.io.text import untyped
from mazemage.envs.labyrinth.options import LabyrinthOptions, Maze
from mazemage.envs.magia.board import Board
from mazemage.play.web.refusals import parse_upload

READERS = {
    files("mazemage.envs.magia") / "standard.yaml": Board.read,
    SAMPLES / "board.yaml": Board.read,
    SAMPLES / "maze.yaml": Maze.read,
    SAMPLES / "labyrinth-record.json": lambda path: replay(path).record(),
    SAMPLES / "magia-record.json": lambda path: replay(path).record(),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_a_file_means_the_same_however_it_was_saved(form, tmp_path):
    for sample, read in READERS.items():
        assert read(save_as(form, sample.read_text(), tmp_path)) == read(sample), sample


class Inner(Schema):
    rate: float = 0.5
    steps: int = 1


class Outer(Schema):
    format: Format = FORMAT
    rate: float = 0.5
    steps: int = 1
    on: bool = False
    mode: Literal["same_step", "next_step"] = "next_step"
    title: str = ""
    sizes: tuple[int, ...] = ()
    inner: Inner = Inner()
    other: Inner = Inner()


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "my.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Outer.read(tmp_path / "my.yaml")

    return from_text


@pytest.mark.parametrize(
    ("key", "value", "spellings"),
    [
        ("rate", 1e-4, ["1e-4", "1E-4", ".0001", "0,0001", "'0.0001'", "1e−4", "!!float 0.0001"]),
        ("rate", 2.0, ["2", "2.000", "2,0"]),
        (
            "steps",
            2_000_000,
            [
                "2e6",
                "2_000_000",
                "2 000 000",
                "2\u00a0000\u00a0000",
                "2,000,000",
                "2.000.000",
                "2000000.0",
            ],
        ),
        ("steps", 10, ["010", "+10", '" 10 "']),
        ("steps", 1, ["", "~", "null"]),
        ("on", True, ["true", "TRUE", "yes", "Yes", "on", "'true'"]),
        ("on", False, ["False", "no", "NO", "off"]),
        ("mode", "same_step", ["Same-Step", "same step", "ｓａｍｅ_ｓｔｅｐ"]),
        ("title", "no", ["no", '"no"']),
        ("title", "007", ["'007'", "!!str 007"]),
        ("sizes", (64, 64), ["[64, '64']", "[64, 64,]", "\n- 64\n- 6.4e1"]),
    ],
)
def test_values_may_be_typed_as_people_type_them(read, key, value, spellings):
    for spelling in spellings:
        assert getattr(read(f"{key}: {spelling}"), key) == value, spelling


@pytest.mark.parametrize(("encoding", "title"), [("cp1251", "Моё поле"), ("cp1252", "Süß ää")])
@pytest.mark.parametrize(
    "form",
    ["steps: 2\ntitle: %s\n", '{"steps": 2,\n"title": "%s"}', '{\n"title": "%s"}' + " " * 70_000],
    ids=["YAML", "JSON", "long JSON"],
)
def test_text_in_a_windows_code_page_is_refused_with_its_line(read, encoding, title, form):
    message = refusal(read, (form % title).encode(encoding))
    assert "my.yaml, line 2: " in message and "save it as UTF-8" in message
    assert read(form % title).title == title


def test_so_is_such_a_file_that_a_browser_sends():
    text = "walls: []\nname: Süß".encode("cp1252")
    message = refusal(parse_upload, text, Source("maze"))
    assert "line 2: " in message and "save it as UTF-8" in message


def test_text_within_quotes_or_a_block_is_kept_whole(read):
    assert read("title: |\n  a\n  // b\n  ```\n  c\td").title == "a\n// b\n```\nc\td"
    assert read("title: 'a:\u00a0b'").title == "a:\u00a0b"
    assert read(json.dumps({"title": "👩"})).title == "👩"


def test_aliases_and_merges_work(read):
    found = read("inner: &usual {rate: 0.1, steps: 2}\nother: {<<: *usual, steps: 3}")
    assert (found.other.rate, found.other.steps) == (0.1, 3)


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        ("on: no", '"on" is given twice, first on line 1'),
        ("ON: no", "given twice"),
        ("inner: {rtae: 1}", 'unknown key "rtae" under "inner". Did you mean "rate"?'),
        ("steps: 2,000", "could mean 2000 or 2."),
        ("steps: 2.000", "could mean 2000 or 2."),
        ("rate: 1,500", "could mean 1500 or 1.5."),
        ("steps: 1.5", "valid integer"),
        ("steps: true", "a number is needed"),
        ("steps: 1+1", "valid integer"),
        ("rate: .nan", "valid number"),
        ("rate: NaN", "finite number"),
        ("rate: 1e999", "finite number"),
        ("mode: same-stop", 'Did you mean "same_step"?'),
        ("inner: 3", '"key: value" pairs are needed'),
        ("format: 2\nnovelty: 1", "reads up to format 1. Upgrade"),
        ("format: 0", "greater than or equal to 1"),
        ("title: !!python/object/apply:os.getcwd []", "the tag"),
        ("inner: *nobody", "undefined alias"),
        ("[a]: 1", "a key must be a name"),
        ("  steps: 3", "not valid YAML"),
        ("--- {steps: 3}", "expected a single document"),
        ("\tsteps: 3", "and for tabs"),
        ("\u00a0\u00a0steps: 3", "no-break"),
        ("title: a\u00a0# mine", "no-break"),
        ("\u200bsteps: 3", "zero-width"),
        ("```", "not valid YAML"),
        ("title: !!timestamp x", "the tag"),
        ("inner: {<<: 3}", "merging"),
    ],
)
def test_a_fault_or_a_doubt_is_named_with_its_line(read, second_line, cause):
    message = refusal(read, f"on: yes\n{second_line}\n")
    assert "my.yaml, line 2: " in message
    assert cause in message


def test_a_key_given_twice_in_long_json_is_refused_too(read):
    assert "given twice" in refusal(read, '{"steps": 1, "steps": 2}' + " " * 70_000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"# soon\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not plain text"),
        (b"[1]", "pairs"),
    ],
)
def test_a_file_of_another_kind_is_refused(read, content, cause):
    assert cause in refusal(read, content)


def test_users_text_never_reaches_the_terminal_as_a_control_character(read):
    assert Maze.check({"name": "a\x1b[2J\nb 👩\u200d🔬", "walls": []}).name == "a [2J b 👩\u200d🔬"
    assert refusal(read, '"\\e[2J": 1').isprintable()
    assert refusal(LabyrinthOptions.check, {"maze": "\x1b[2J"}).isprintable()


def test_numpy_values_are_taken_as_plain_ones():
    assert Outer.check({"steps": np.int8(3), "sizes": np.array([1, 2])}) == Outer(
        steps=3, sizes=(1, 2)
    )


def test_a_relative_path_is_looked_for_beside_its_document_then_here(tmp_path, monkeypatch):
    (tmp_path / "configs").mkdir()
    (options := tmp_path / "configs/options.yaml").write_text("maze: my.yaml")
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path, options.parent):
        (folder / "my.yaml").write_text(f"name: {folder.name[:9]}\nwalls: []")
        assert LabyrinthOptions.read(options).maze.name == folder.name[:9]


def test_assignments_are_read_like_a_file_and_never_evaluated():
    given = ["Players=3", "ppo.rate = 1e-4", "sizes=[1, 2]", "board=a=b #1.yaml", "x=1+1", "maze="]
    assert untyped(parse_assignments(given)) == {
        "players": 3, "ppo.rate": 1e-4, "sizes": [1, 2], "board": "a=b #1.yaml", "x": "1+1",
        "maze": None,
    }  # fmt: skip
    assert "KEY=VALUE" in refusal(parse_assignments, ["players"])
