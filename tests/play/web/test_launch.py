import json
import re
import signal
import subprocess
import sys

import httpx
from web_server import played

from mazemage.play.web.launch import listen


def test_one_command_serves_a_record_on_loopback_until_interrupted(tmp_path):
    record = tmp_path / "game.json"
    record.write_text(json.dumps(played("labyrinth", "cautious").record()))
    command = [sys.executable, "-m", "mazemage", "replay", record, "--web", "--no-open", "--port=0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            found = re.search(r"(http://127\.0\.0\.1:\d+/)#/game/(\w+)", run.stdout.readline())
            with httpx.Client(base_url=found[1], trust_env=False, timeout=600) as client:
                assert "main.js" in client.get("/").text
                assert client.get(f"api/games/{found[2]}").json()["is_replay"]
        finally:
            run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.communicate()[1]
        assert run.returncode == 0


def test_a_port_in_use_is_refused_with_a_way_out(cli):
    with listen(port=0) as taken:
        done = cli("play", "labyrinth", "--web", "--no-open", "--port", taken.getsockname()[1])
    assert done.code == 2
    assert "another port" in done.err
