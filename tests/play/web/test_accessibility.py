"""What Chromium's accessibility tree gives a screen reader."""

import re

import pytest
from browser import phase, stop_the_clock, visit
from playwright.sync_api import expect
from tiny_boards import SMALL
from web_server import maze, played

import mazemage

pytestmark = pytest.mark.slow

NAMED_ROLES = {"button", "link", "combobox", "textbox", "spinbutton", "checkbox", "radio"}
NAMED_ROLES |= {"slider", "image", "dialog", "radiogroup", "DisclosureTriangle"}


def tree(page):
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    return [node for node in nodes if not node["ignored"]]


def name_of(node):
    return node.get("name", {}).get("value", "").strip()


def property_of(node, name):
    found = (each["value"].get("value") for each in node["properties"] if each["name"] == name)
    return next(found, None)


def unnamed(page):
    controls = [
        node
        for node in tree(page)
        if node["role"]["value"] in NAMED_ROLES or property_of(node, "focusable")
    ]
    assert len(controls) > 2
    return [node["role"]["value"] for node in controls if not name_of(node)]


def announced(page):
    """The text within the live regions."""
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    by_id = {node["nodeId"]: node for node in nodes}

    def text(node):
        if node["role"]["value"] == "StaticText":
            return name_of(node)
        return " ".join(text(by_id[id]) for id in node.get("childIds", ()) if id in by_id)

    live = (node for node in nodes if not node["ignored"] and property_of(node, "live") == "polite")
    return " ".join(map(text, live))


def test_the_check_finds_a_control_with_no_name(page, client):
    visit(page, client)
    page.locator("#language").evaluate("(list) => list.removeAttribute('aria-label')")
    assert unnamed(page) == ["combobox"]


def test_every_control_of_the_first_screen_is_named(page, client):
    client.create()
    visit(page, client)
    for cover in (".cover.labyrinth", ".cover.magia"):
        page.click(cover)
        page.click("summary")
        page.click("#add-seat")
        assert unnamed(page) == []
    page.click(".stored li button")
    assert unnamed(page) == []


@pytest.mark.parametrize(("name", "options"), [("labyrinth", {"max_turns": 20}), ("magia", SMALL)])
def test_every_control_of_a_game_is_named(page, client, name, options):
    visit(page, client, client.stage(mazemage.new_game(name, 1, **options)))
    assert (phase(page), unnamed(page)) == ("roll", [])
    page.click("#roll")
    page.click("#mind")
    page.wait_for_selector(".controls .best")
    assert unnamed(page) == []
    for button in ("#rules", "#settings", "#record"):
        page.click(button)
        assert unnamed(page) == []
        page.keyboard.press("Escape")
    page.goto(f"{client.address}#/game/{client.stage(played(name, 'random', **options))}")
    page.click("#review")
    page.locator(".mistakes button").first.click()
    page.wait_for_selector(".controls .played")
    assert unnamed(page) == []
    page.click("#take-over")
    assert unnamed(page) == []


@pytest.mark.parametrize("memory", [False, True])
def test_the_labyrinths_rolls_steps_and_bumps_are_announced(page, client, memory):
    game = maze(walls=[[1, 7]], rolls=[3, 1, 2], bag=[20])
    visit(page, client, client.stage(game, None, "cautious", memory=memory), autoRoll=True)
    assert phase(page) == "choose"
    stop_the_clock(page)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".panel header")).to_contain_text("2 steps to go")
    assert "Right, to row 0, column 1." in announced(page)
    page.keyboard.press("ArrowDown")
    page.wait_for_selector(".wall.struck")
    page.clock.run_for(1000)
    expect(page.locator(".log li")).to_have_count(3)
    assert phase(page) == "choose"
    heard = announced(page)
    for words in ("Down from row 0, column 1: a wall.", "Blue wizard rolls 1.", "Your turn"):
        assert words in heard
    expect(page.locator(".board")).to_have_accessible_name(
        re.compile("^Red wizard: row 0, column 0. Blue wizard: .* Target: row 3, column 2.$")
    )


def test_magias_moves_are_announced(page, client):
    game = mazemage.new_game("magia", 1, setup={"first": 0}, rolls=[3], walls="visible")
    visit(page, client, client.stage(game), autoRoll=True)
    assert phase(page) == "choose"
    stop_the_clock(page)
    page.keyboard.press("1")
    expect(page.locator(".log")).to_contain_text("Stops on")
    assert "Stops on" in announced(page)
