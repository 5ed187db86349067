"""The network and reward of examples/own_network.py, in new processes that only name the plugin."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from processes import run_python
from tiny_runs import ROLLOUT, same_tensors, tiny

pytestmark = pytest.mark.slow
TESTS = Path(__file__).parents[1]
PLUGIN = ["--plugin", "own_network.py"]
CONFIG = tiny(
    observation="map_centred",
    reward="careful",
    network={"kind": "small_cnn", "hidden": [8], "args": {"channels": 2}},
    league={"size": 2, "every": 4 * ROLLOUT},
    steps=60 * ROLLOUT,
    checkpoint_every=ROLLOUT,
    evaluation={"games": 4, "against": "greedy", "every": 60 * ROLLOUT},
    threads=1,
)
IN_THE_BROWSER = """
    import mazemage, own_network
    from web_server import serving

    bot = mazemage.load_agent("whole")
    with serving(against=[bot]) as client:
        seats = [{"bot": bot.name}, {"bot": "greedy"}]
        id = client.create(seats=seats, seed=1, options={"max_turns": 6})
        assert client.let_bots_finish(id)["moves"] >= 6
        game = mazemage.new_game("labyrinth", 1)
        id = client.stage(game, None, None)
        advice = client.json("GET", f"games/{id}/positions/0/advice?bot={bot.name}")
        assert client.frame(id)["ways"][advice["best"]]["actions"] == [bot.choose(game)]
        assert advice["chances"]
"""


def command(*words):
    return [sys.executable, "-m", "mazemage", *map(str, words)]


def mazemage(folder, *words):
    done = subprocess.run(command(*words, "--json"), cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("own_network")
    shutil.copy(TESTS.parent / "examples" / "own_network.py", made)
    (made / "own.yaml").write_text(json.dumps(CONFIG))
    assert mazemage(made, "train", "own.yaml", "--out", "whole", *PLUGIN)["steps"] == 60 * ROLLOUT
    return made


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(folder):
    checkpoint = folder / "killed" / "checkpoint.safetensors"
    words = ["train", "own.yaml", "--out", "killed", *PLUGIN]
    with subprocess.Popen(command(*words), cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not checkpoint.exists():
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert not same_tensors(checkpoint, folder / "whole" / checkpoint.name)
    mazemage(folder, *words, "--resume")
    assert same_tensors(checkpoint, folder / "whole" / checkpoint.name)


def test_it_is_swept_and_meets_an_arena_in_worker_processes(folder):
    (folder / "short.yaml").write_text(json.dumps(CONFIG | {"steps": ROLLOUT}))
    flags = ["--threads", 2, *PLUGIN]
    mazemage(folder, "sweep", "short.yaml", "--seeds", 2, "--out", "sweep", *flags)
    agents = ["sweep/seed-0", "sweep/seed-1", "whole", "explorer"]
    rows = mazemage(
        folder, "arena", *agents, "--out", "arena", "--games", 8, "--set", "max_turns=40", *flags
    )
    assert len(rows) == 4 and rows[0]["agent"] == "explorer"


def test_it_plays_and_coaches_through_the_web_server(folder):
    code = f"\n    import sys; sys.path.append({str(TESTS / 'support')!r}){IN_THE_BROWSER}"
    run_python(code, folder, MAZEMAGE_DATA=str(folder / "data"))


def test_without_the_plugin_its_files_say_which_they_need(folder):
    for words in (
        ["eval", "whole"],
        ["train", "whole/config.yaml", "--out", "other", "--set", "reward=shaped"],
    ):
        done = subprocess.run(command(*words), cwd=folder, capture_output=True, text=True)
        assert done.returncode == 2
        assert 'needs the plugin "own_network"' in " ".join(done.stderr.split())
