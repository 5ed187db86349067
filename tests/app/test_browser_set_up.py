"""How `make test` gets its browser. Nothing is installed here: the commands are only noted."""

import install_browser
import pytest

DOWNLOAD = "-m playwright install --only-shell chromium"
LIBRARIES = "-m playwright install-deps chromium-headless-shell"
APT = ["apt-get update", "apt-get install --yes chromium-headless-shell"]


@pytest.fixture
def set_up(monkeypatch):
    def on(programs, *, user=1000, downloads=False, starts_after=None):
        ran = []

        def run(*command):
            ran.append(" ".join(command).removeprefix(f"{install_browser.sys.executable} "))
            return downloads or ran[-1] != DOWNLOAD

        def failure_to_start():
            return None if starts_after in ("", *ran) else "no browser"

        monkeypatch.setattr(install_browser.os, "environ", {})
        monkeypatch.setattr(install_browser.os, "geteuid", lambda: user, raising=False)
        monkeypatch.setattr(install_browser.shutil, "which", lambda name: name in programs)
        monkeypatch.setattr(install_browser, "run", run)
        monkeypatch.setattr(install_browser, "failure_to_start", failure_to_start)
        failure = install_browser.install()
        monkeypatch.undo()
        return failure, ran

    return on


@pytest.mark.parametrize(
    ("programs", "machine", "commands"),
    [
        (["apt-get"], {}, []),
        (["apt-get"], {"downloads": True}, [DOWNLOAD]),
        (["apt-get"], {"downloads": True}, [DOWNLOAD, LIBRARIES]),
        (["apt-get", "sudo"], {"user": 0}, [DOWNLOAD, *APT]),
        (["apt-get", "sudo"], {}, [DOWNLOAD, *(f"sudo {each}" for each in APT)]),
        (["brew", "sudo"], {}, [DOWNLOAD, "brew install --cask google-chrome"]),
    ],
)
def test_it_stops_at_the_first_command_that_gives_a_browser(set_up, programs, machine, commands):
    assert set_up(programs, **machine, starts_after=["", *commands][-1]) == (None, commands)


def test_it_fails_where_nothing_gives_one(set_up):
    assert set_up([]) == ("no browser", [DOWNLOAD])


def test_a_named_browser_that_does_not_start_is_reported(monkeypatch, tmp_path):
    monkeypatch.setenv("MAZEMAGE_CHROMIUM", str(tmp_path / "nowhere"))
    monkeypatch.setattr(install_browser, "run", None)
    failure = install_browser.install()
    assert "nowhere" in failure and install_browser.ADVICE in failure
