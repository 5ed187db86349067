import pytest

from mazemage.common.errors import InputError
from mazemage.envs.labyrinth.options import Maze


@pytest.mark.parametrize(
    ("text", "line", "place", "kind"),
    [
        ("name: a\nwall: []", 2, ("wall",), "unknown_key"),
        ("name: a", None, ("walls",), "missing"),
        ("walls:\n- [0, 1]\n- [0, 7]", 3, ("walls", 1), "value_error"),
        ("name: a\nname: b", 2, (), "key_twice"),
    ],
)
def test_an_error_in_a_file_carries_its_parts(tmp_path, text, line, place, kind):
    path = tmp_path / "maze.yaml"
    path.write_text(text)
    with pytest.raises(InputError) as refused:
        Maze.read(path)
    fault = refused.value.fault
    assert (fault.source, fault.line, fault.place, fault.kind) == (str(path), line, place, kind)
    assert str(refused.value).endswith(fault.cause)
