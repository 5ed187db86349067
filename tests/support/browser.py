"""Real Chromium for tests. Import the `page` and `chromium` fixtures from here."""

import os
import shutil
from contextlib import contextmanager

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def find_chromium():
    chosen = os.environ.get("MAZEMAGE_CHROMIUM")
    for name in [chosen] if chosen else _NAMES:
        if found := shutil.which(name):
            return found
    pytest.fail(
        "The browser tests need Chromium. Install it (Debian and Ubuntu: "
        "`sudo apt-get install chromium`), or set MAZEMAGE_CHROMIUM to its or Chrome's path.",
        pytrace=False,
    )


# Not for the whole session: Playwright keeps an event loop running in the thread that started it.
@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    path = find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=list(_QUIET))
        yield browser
        browser.close()


@contextmanager
def watched_page(chromium, **context):
    """A fresh page. `page.errors` collects console errors, and must be empty at the end."""
    with chromium.new_context(**context) as fresh:
        page = fresh.new_page()
        page.errors = errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        yield page
        assert errors == []


@pytest.fixture
def page(chromium):
    with watched_page(chromium) as opened:
        yield opened
