"""What a user registers reaches workers, however it was registered."""

import subprocess
import sys
from pathlib import Path

import pytest

REWARD = "import mazemage\nmazemage.register_reward('mine', lambda step: {})\n"
ASK_A_WORKER = """
from mazemage.envs.core.rewards import custom_reward
from mazemage.eval.workers import run_jobs

print("started")
print(*dict(run_jobs(lambda _: {}, [0], workers=2)).values())
"""
VALUE = "custom_reward('mine').function(None)"
LOAD = "from mazemage.common.plugins import find_attribute, load_plugins\n"


def printed(code, folder):
    (folder / "script.py").write_text(code)
    done = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "value"),
    [
        (REWARD.format(1), "1"),
        ("import module", "2"),
        (f"import module\n{REWARD.format(1)}", "1"),
        (f"{REWARD.format(1)}{LOAD}load_plugins(['far/json.py'])", "3"),
        (f"{LOAD}find_attribute('far/json.py', 'mazemage')", "3"),
    ],
)
def test_a_worker_has_the_latest_registration_and_runs_no_script(code, value, tmp_path):
    (tmp_path / "module.py").write_text(REWARD.format(2))
    (tmp_path / "far").mkdir()
    (tmp_path / "far" / "json.py").write_text(REWARD.format(3))
    assert printed(code + ASK_A_WORKER.format(VALUE), tmp_path) == ["started", value]


@pytest.mark.slow
def test_a_game_that_a_script_imported_reaches_workers(tmp_path):
    examples = str(Path(__file__).parents[2] / "examples")
    code = f"import sys; sys.path.append({examples!r}); import pig\n"
    code += "from mazemage.agents.registry import baselines"
    ask = ASK_A_WORKER.format("baselines('pig')[-1]")
    assert printed(code + ask, tmp_path) == ["started", "steady"]


def test_the_plugin_is_the_module_that_is_loaded_or_else_one_that_could_register(tmp_path):
    named = "from mazemage.common.plugins import plugin_name\n"
    (tmp_path / "library.py").write_text("class Net: ...")
    (tmp_path / "own.py").write_text(f"{named}class Net: ...\nprint(plugin_name(Net))")
    (tmp_path / "glue.py").write_text(f"{named}import library\nprint(plugin_name(library.Net))")
    code = f"{named}{LOAD}import library, own\nload_plugins(['glue.py'])\n"
    code += "print(plugin_name(library.Net))"
    assert printed(code, tmp_path) == ["own", "glue", "script.py"]
