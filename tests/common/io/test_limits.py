import tracemalloc

import pytest
from staging import refusal

from mazemage import replay
from mazemage.envs.labyrinth.options import Maze

MIB = 2**20
RECORD = '{"game": "labyrinth", "seed": 0, "actions": [%s0]}'


def aliases(levels, item):
    lines = (
        f"a{level + 1}: &a{level + 1} {item % {'below': f'*a{level}'}}" for level in range(levels)
    )
    return "a0: &a0 x\n" + "\n".join(lines)


HOSTILE = {
    "brackets": (lambda: "[" * 30 + "]" * 30, "limit of 20 levels"),
    "a million brackets": (lambda: "[" * 10**6, "nest"),
    "dashes": (lambda: "- " * 500_000, "limit of 20 levels"),
    "deep JSON": (lambda: '{"walls": ' + "[" * 90_000, "limit of 20 levels"),
    "aliases of aliases": (lambda: aliases(30, f"[{'%(below)s, ' * 9}]"), "100,000 values"),
    "depth by aliases": (lambda: aliases(90, "[[[[%(below)s]]]]"), "limit of 20 levels"),
    "aliases of long text": (
        lambda: f"a: &a {'x' * 500_000}\nb: [{'*a,' * 90_000}]",
        "100,000 values",
    ),
    "an alias of itself": (lambda: "walls: &a [*a]", "limit of 20 levels"),
    "JSON lists": (lambda: f'{{"walls": [{"[]," * 300_000}[]]}}', "100,000 values"),
    "JSON numbers": (lambda: f'{{"walls": [{"1," * 300_000}1]}}', "100,000 values"),
    "merges of merges": (lambda: aliases(30, f"{{<<: [{'%(below)s, ' * 9}]}}"), "100,000 values"),
    "digits": (lambda: f'{{"format": {"1" * 10**6}}}', "4300 digits"),
}


def refusal_within(memory, read, file):
    tracemalloc.start()
    try:
        message = refusal(read, file)
        assert tracemalloc.get_traced_memory()[1] < memory
    finally:
        tracemalloc.stop()
    assert len(message) < 700
    return message


@pytest.mark.slow
@pytest.mark.parametrize("name", HOSTILE)
def test_a_document_past_a_limit_is_refused_in_little_memory(name, tmp_path):
    make, cause = HOSTILE[name]
    (file := tmp_path / "maze.yaml").write_text(make())
    assert cause in refusal_within(20 * MIB, Maze.read, file)


@pytest.mark.slow
def test_yaml_with_too_many_values_is_refused(tmp_path):
    (file := tmp_path / "maze.yaml").write_text(f"walls: [{'1,' * 100_001}]")
    assert "limit of 100,000 values" in refusal(Maze.read, file)


@pytest.mark.parametrize(("read", "limit"), [(Maze.read, 1), (replay, 64)])
def test_a_huge_file_is_refused_unread(read, limit, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(200 * MIB)
    assert f"limit of {limit} MiB" in refusal_within((limit + 1) * MIB, read, file.name)


@pytest.mark.parametrize("item", ["[],", '"ab",', "{},"])
def test_a_record_stuffed_with_values_is_refused_before_they_are_built(item, tmp_path):
    (file := tmp_path / "game.json").write_text(RECORD % (item * 3 * MIB))
    assert "100,000 values" in refusal_within(72 * MIB, replay, file)


def test_long_json_may_not_be_deep_either(tmp_path):
    notes = f'"notes": {{"a": {"[" * 25}{"]" * 25}}}'
    (file := tmp_path / "game.json").write_text((RECORD % "")[:-1] + f", {notes}}}" + " " * 70_000)
    assert "limit of 20 levels" in refusal(replay, file)
