import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from web_server import Client, played

from mazemage.common.errors import InputError
from mazemage.play.web.launch import listen


@contextmanager
def running(*arguments):
    """Run a command with `--web`, and give its address line. Ctrl+C must stop it cleanly."""
    # A test run in the background ignores SIGINT, and its children would inherit that.
    program = (
        "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "runpy.run_module('mazemage', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, *arguments, "--web", "--no-open", "--port=0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            yield next(line for line in run.stdout if line.startswith("Playing at"))
        finally:
            run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.communicate()[1]
        assert run.returncode == 0


@pytest.mark.slow
def test_one_command_serves_a_record_on_loopback_until_interrupted(tmp_path):
    record = tmp_path / "game.json"
    record.write_text(json.dumps(played("labyrinth", "cautious").record()))
    with running("replay", record) as printed:
        found = re.search(r"(http://127\.0\.0\.1:\d+/)#/game/(\w+)", printed)
        with Client(found[1]) as client:
            assert "main.js" in client.get("/").text
            assert client.get(f"api/games/{found[2]}").json()["is_replay"]


@pytest.mark.slow
@pytest.mark.parametrize(("host", "in_address"), [("127.0.0.2", "127.0.0.2"), ("::1", "[::1]")])
def test_a_browser_plays_at_the_address_given_as_host(page, host, in_address):
    try:
        listen(host, 0).close()
    except InputError:
        pytest.skip(f"this machine has no loopback address {host}")
    with running("play", "labyrinth", "--against", "person", "--host", host) as printed:
        address = re.match(r"Playing at (\S+)", printed)[1]
        assert address.startswith(f"http://{in_address}:")
        page.goto(address)
        page.click("#start")
        page.click("#roll")
        page.locator(".way").first.click()
        expect(page.locator(".log li").last).to_contain_text(re.compile("[←→↑↓]|Bumps"))
        with Client(address) as client:
            assert client.get("api/games", headers={"host": "games.example"}).status_code == 403
        page.goto("about:blank")


def test_a_host_that_is_no_address_is_refused(cli):
    done = cli("play", "labyrinth", "--web", "--no-open", "--host", "my laptop")
    assert (done.code, "must be an IP address" in done.err) == (2, True)


def test_a_port_in_use_is_refused_with_a_way_out(cli):
    with listen(port=0) as taken:
        done = cli("play", "labyrinth", "--web", "--no-open", "--port", taken.getsockname()[1])
    assert done.code == 2
    assert "another port" in done.err
