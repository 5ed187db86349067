import pytest

import mazemage
from mazemage.cli.main import COMMANDS


def test_the_version_is_printed(cli):
    assert cli("--version").out == f"mazemage {mazemage.__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_plugin(command, cli):
    assert "--plugin MODULE" in cli(command, "--help").out


def test_a_plugin_that_fails_is_named_with_its_line(cli, tmp_path):
    (plugin := tmp_path / "broken_plugin.py").write_text("print('noise')\n1 / 0\n")
    done = cli("list", "--plugin", plugin)
    assert (done.code, done.out) == (2, "")
    assert "broken_plugin.py, line 2" in done.err
