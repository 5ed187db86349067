"""Real Chromium for tests. Import the `page` and `chromium` fixtures from here."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from install_browser import launch
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 625}}
# Generous, since a first run compiles the rules, the searcher and the solver.
_TIMEOUT_MS = 200_000
expect.set_options(timeout=_TIMEOUT_MS)
_WAITING = ".panel:is([data-phase=choose], [data-phase=roll], [data-phase=over])"


# Not for the whole session: Playwright keeps an event loop running in the thread that started it.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@contextmanager
def watched_page(chromium, *, refusals=False, **context):
    """A fresh page. `page.errors` collects console errors, and must be empty at the end.

    With `refusals`, Chromium's notes on refused requests are expected.
    """
    with chromium.new_context(**context) as fresh:
        page = fresh.new_page()
        page.set_default_timeout(_TIMEOUT_MS)
        page.errors = errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        yield page
        assert [each for each in errors if not (refusals and "Failed to load" in each)] == []


@pytest.fixture
def page(chromium):
    with watched_page(chromium) as opened:
        yield opened


def visit(page, client, id=None, **preferences):
    """Open the first screen or a game, by default with no animation."""
    chosen = json.dumps(json.dumps({"speed": "instant"} | preferences))
    page.add_init_script(f"if (location.host) localStorage.mazemage ??= {chosen}")
    page.emulate_media(reduced_motion="reduce")
    page.goto(client.address + (f"#/game/{id}" if id else ""))


def phase(page):
    """Wait until the page needs the player, and say what for."""
    return page.locator(_WAITING).get_attribute("data-phase")


def open_game(page, client, id):
    """Go to another game in the same page, and wait until it is on show."""
    page.goto(f"{client.address}#/game/{id}")
    shown = "id => JSON.parse(localStorage['mazemage.bookmarks'] ?? '[]')[0]?.[0] === id"
    page.wait_for_function(shown, arg=id)
    page.wait_for_selector(".panel[data-phase]")


def layout_faults(page):
    """List the text that is cut off or lies on other text, and the cards that cover each other."""
    return page.evaluate(Path(__file__).with_name("layout_faults.js").read_text())


def game_id(page):
    page.wait_for_url("**/game/*")
    return page.url.rpartition("/")[2]


def stop_the_clock(page):
    """Stop the page's timers, so that what is shown for a moment stays however slow the test is."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)


@contextmanager
def held_requests(page, pattern):
    """Hold back matching requests within the block, as a slow server would."""
    held, holding = [], [True]
    page.route(pattern, lambda route: held.append(route) if holding else route.continue_())
    yield held
    holding.clear()
    for route in held:
        route.continue_()
