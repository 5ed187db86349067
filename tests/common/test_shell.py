import shlex
import sys

import pytest

from mazemage.common.plugins import load_plugins
from mazemage.common.shell import command_line


def test_a_command_splits_back_into_its_words():
    command = command_line(["eval", "my run's"], set=["a=[1, 2]", "b=1"], x=None, no_regret=True)
    flags = ["--set", "a=[1, 2]", "--set", "b=1", "--no-regret"]
    assert shlex.split(command) == ["mazemage", "eval", "my run's", *flags]


def test_a_command_names_each_loaded_plugin(tmp_path, monkeypatch):
    (here := tmp_path / "here").mkdir()
    for file in (here / "near_plugin.py", tmp_path / "far_plugin.py"):
        file.touch()
    monkeypatch.chdir(here)
    load_plugins(["near_plugin", str(tmp_path / "far_plugin.py"), "json"])
    plugins = ["near_plugin.py", str(tmp_path / "far_plugin.py"), "json"]
    flags = [word for plugin in plugins for word in ("--plugin", plugin)]
    assert shlex.split(command_line(["list"])) == ["mazemage", "list", *flags]


def test_a_plugin_that_registers_is_named_once(tmp_path, monkeypatch):
    code = "import mazemage\nmazemage.register_reward('once', lambda step: step.shaped)"
    (tmp_path / "once_plugin.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    load_plugins(["once_plugin.py", "once_plugin", str(tmp_path / "once_plugin.py")])
    assert command_line(["list"]) == "mazemage list --plugin once_plugin.py"


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\runs\Ян", r"C:\runs\Ян"),
        (r"my runs\a", r'"my runs\a"'),
        ("search(budget=5)", '"search(budget=5)"'),
        ("a&b|c^", '"a&b|c^"'),
        ("%PATH%", "^%PATH^%"),
        ("", '""'),
    ],
)
def test_on_windows_words_are_quoted_for_cmd_exe(word, typed, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line([word]) == f"mazemage {typed}"
