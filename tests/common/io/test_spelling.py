"""Text stays as typed, and a comma that could be part of a number is refused."""

import json
import pickle
from typing import Any

import pytest
import yaml
from staging import SAMPLES, refusal

from mazemage import register_network
from mazemage.common.io.documents import parse_assignments
from mazemage.common.io.schema import Schema
from mazemage.envs.labyrinth.options import LabyrinthOptions, Maze
from mazemage.envs.magia.board import Board
from mazemage.train.config import read_config

NUMBER_LIKE = ["007", "1.10", "1e3", "1_000", "+5", "-0", ".50", "2.", "true", "FALSE", "No", "off"]


class Document(Schema):
    name: str | None = None
    names: list[str] | None = None
    sizes: list[int] | None = None
    rows: list[list[int]] | None = None
    rate: float = 0
    choices: list[Any] | None = None
    extra: dict[str, Any] | None = None


@pytest.fixture
def read(tmp_path):
    def from_text(text, kind=Document):
        (tmp_path / "my.yaml").write_bytes(text.encode())
        return kind.read(tmp_path / "my.yaml")

    return from_text


@pytest.mark.parametrize("name", NUMBER_LIKE)
def test_a_name_that_looks_like_a_number_stays_as_typed(read, name, tmp_path):
    assert read(f"name: {name}").name == name
    assert read(f"names: [{name}]").names == [name]
    assert Document.check(parse_assignments([f"name={name}"])).name == name
    assert read(f"name: {name}\nwalls: []", Maze).name == name
    board = yaml.safe_dump(yaml.safe_load((SAMPLES / "board.yaml").read_text()) | {"name": "NAME"})
    assert read(board.replace("NAME", name), Board).name == name

    config = tmp_path / "config.yaml"
    config.write_text(f"game: labyrinth\noptions:\n  maze: {{name: {name}, walls: []}}")
    config.write_text(yaml.safe_dump(read_config(config, {"seed": 1}).stored()))
    assert read_config(config).options["maze"]["name"] == name


def test_so_do_names_in_lists_and_of_files_and_opponents(read, tmp_path, monkeypatch):
    assert read("names: [007, 1.10]").names == ["007", "1.10"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "1.10").write_text("name: mine\nwalls: []")
    assert LabyrinthOptions.check(parse_assignments(["maze=1.10"])).maze.name == "mine"
    for opponents in ("007", "[007]", "{007: 1}"):
        changes = parse_assignments([f"opponents={opponents}", "evaluation.against=1.10"])
        config = read_config({"game": "labyrinth"}, changes)
        assert (list(config.opponents), config.evaluation.against) == (["007"], ["1.10"])


def test_where_a_number_may_be_meant_it_is_one(read):
    found = read("rate: 1.10\nsizes: [007]\nextra: {rate: 1e-4, size: 010, bias: True}")
    assert (type(found.rate), type(found.sizes[0])) == (float, int)
    stored = pickle.loads(pickle.dumps(found)).model_dump(mode="json")
    assert json.dumps(stored["extra"]) == '{"rate": 0.0001, "size": 10, "bias": true}'
    assert yaml.safe_load(yaml.safe_dump(stored)) == stored


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *((word, False) for word in ("no", "No", "off", "False")),
        *((word, True) for word in ("yes", "ON", "true")),
        *[("5.000", 5.0), ("1e-4", 1e-4), ("0x10", 16), ("~", None), ("'no'", "no"), ("n", "n")],
    ],
)
def test_an_untyped_value_means_what_it_does_in_yaml(read, typed, value):
    found = read(f"choices: [{typed}]\nextra: {{a: {typed}, b: [{{c: {typed} }}]}}")
    given = Document.check(parse_assignments([f"extra={{a: {typed} }}"]))
    for each in (*found.choices, found.extra["a"], found.extra["b"][0]["c"], given.extra["a"]):
        assert (type(each), each) == (type(value), value)


@pytest.mark.parametrize(
    ("line", "pair"),
    [
        ("choices: [0,01, 0,001]", "0,01"),
        ("choices: [0,01]", "0,01"),
        ("choices: [0,9, 0,95]", "0,9"),
        ("choices: [2,5e-4, 1e-3]", "2,5e-4"),
        ("sizes: [1,024]", "1,024"),
        ("sizes: [0,3, 1,0]", "0,3"),
        ("sizes: [64, 2,000,000]", "2,000"),
        ("sizes: [1,536, 1,536]", "1,536"),
        ("rows: [[64,64], [1,024]]", "1,024"),
        ("extra: {low: 0,5, high: 1}", "0,5"),
        ("extra: {steps: 20,000}", "20,000"),
    ],
)
def test_a_comma_that_could_be_part_of_a_number_is_refused_with_its_line(read, line, pair):
    message = refusal(read, f"name: Ян\n{line}")
    assert "my.yaml, line 2: " in message and f'"{pair}" is' in message


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("sizes: [64,64]", [64, 64]),
        ("sizes: [64,128, 256]", [64, 128, 256]),
        ("sizes: [1, 024]", [1, 24]),
        ("sizes: [00,01]", [0, 1]),
        ("rows: [[0,1],[0,6], [1,7]]", [[0, 1], [0, 6], [1, 7]]),
        ("choices: [0,1]", [0, 1]),
        ("choices: [0,0.5, 1]", [0, 0.5, 1]),
        ("choices: ['0,01', '0,001']", ["0,01", "0,001"]),
        ("extra: {a: 1,b: 3}", {"a": 1, "b": 3}),
        ("names:\n- 0,9\n- 0,01", ["0,9", "0,01"]),
        ('{"choices": [0,9, 1,536,\n 0,1]}', [0, 9, 1, 536, 0, 1]),
    ],
)
def test_any_other_comma_separates_values(read, line, value):
    assert list(read(line).model_dump(exclude_defaults=True).values()) == [value]


@pytest.mark.slow
def test_the_arguments_of_a_network_are_untyped(tmp_path):
    from stable_baselines3.common.torch_layers import FlattenExtractor

    register_network("flat", FlattenExtractor)
    (file := tmp_path / "my.yaml").write_text("game: magia\nnetwork: {kind: flat, args: {a: no}}")
    args = read_config(file, parse_assignments(["network.args.b=On"])).network.args
    assert json.dumps(args) == '{"a": false, "b": true}'


def test_the_command_line_refuses_such_commas_too(cli):
    assert '"1,024" is ambiguous' in refusal(parse_assignments, ["network.hidden=[1,024]"])
    done = cli("eval", "greedy", "--game", "labyrinth", "--grid", "max_turns=500,1,000")
    assert done.code == 2 and '"1,000" is ambiguous' in done.err
