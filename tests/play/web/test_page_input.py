"""A player's input is never lost or changed."""

import re

import pytest
from browser import game_id, held_requests, phase, stop_the_clock, visit, watched_page
from playwright.sync_api import expect
from tiny_boards import ALONE, ONE_CELL, ring, track
from web_server import DOWN, LEFT, RIGHT, UP, maze, played

import mazemage

pytestmark = pytest.mark.slow

STAIRS = ["ArrowRight", "ArrowDown", "ArrowRight", "ArrowDown"]
BLUES_ROLL = ".panel.seat-1[data-phase=roll]"


def actions(client, id):
    return client.record(id)["actions"]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click_at(page, selector, count=1):
    """Click where something is, whatever state it is in."""
    box = page.locator(selector).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, click_count=count)


def test_keys_typed_145_ms_apart_at_normal_speed_are_all_played_in_order(page, client):
    id = client.stage(maze(rolls=[4, 1], bag=[20]))
    visit(page, client, id, speed="normal", autoRoll=True)
    assert phase(page) == "choose"
    for key in STAIRS:
        page.keyboard.press(key, delay=145)
    page.wait_for_selector(".panel.seat-1")
    assert actions(client, id) == [RIGHT, DOWN, RIGHT, DOWN]


@pytest.mark.parametrize(
    "steps",
    [
        lambda page: press(page, *STAIRS),
        lambda page: [click_at(page, f".key.{name}") for name in ("right", "down", "left", "up")],
        lambda page: [click_at(page, f"[data-cell='{cell}']") for cell in (1, 1, 7, 8, 14)],
    ],
    ids=["keys", "buttons", "cells"],
)
def test_steps_asked_for_while_the_server_is_slow_are_all_played(page, client, steps, request):
    id = client.stage(maze(rolls=[4], bag=[20]))
    visit(page, client, id)
    page.click("#roll")
    with held_requests(page, "**/moves"):
        steps(page)
    page.wait_for_selector(BLUES_ROLL)
    last = [LEFT, UP] if "buttons" in request.node.name else [RIGHT, DOWN]
    assert actions(client, id) == [RIGHT, DOWN, *last]


def test_keys_typed_while_the_die_rolls_count_and_those_beyond_the_roll_do_not(page, client):
    id = client.stage(maze(rolls=[2, 4], bag=[20]))
    visit(page, client, id, speed="fast")
    assert phase(page) == "roll"
    press(page, "Space", "ArrowRight", "ArrowDown", "ArrowUp", "ArrowLeft")
    page.wait_for_selector(BLUES_ROLL)
    page.keyboard.press("Space")
    assert phase(page) == "choose"
    assert actions(client, id) == [RIGHT, DOWN]


def test_the_keys_after_a_bump_are_dropped(page, client):
    id = client.stage(maze(walls=[[1, 7]], rolls=[4, 4], bag=[20]))
    visit(page, client, id, autoRoll=True)
    assert phase(page) == "choose"
    stop_the_clock(page)
    with held_requests(page, "**/moves"):
        press(page, "ArrowRight", "ArrowDown", "ArrowLeft")
    page.wait_for_selector(".wall.struck")
    page.clock.run_for(300)
    press(page, "ArrowUp")
    page.clock.resume()
    page.wait_for_selector(".panel.seat-1[data-phase=choose]")
    assert actions(client, id) == [RIGHT, DOWN]


@pytest.mark.parametrize("name", ["labyrinth", "magia"])
def test_a_key_too_many_does_not_play_for_the_next_person(page, client, name):
    magia = mazemage.new_game("magia", 1, setup={"first": 0}, rolls=[2, 2], walls="visible")
    game, key = (magia, "1") if name == "magia" else (maze(rolls=[1, 4], bag=[20]), "ArrowDown")
    id = client.stage(game)
    visit(page, client, id, autoRoll=True)
    assert phase(page) == "choose"
    stop_the_clock(page)
    press(page, key)
    page.wait_for_selector(".panel.seat-1")
    played_so_far = actions(client, id)
    page.clock.run_for(130)
    press(page, "1", "ArrowUp")
    page.clock.resume()
    page.wait_for_selector(".panel.seat-1[data-phase=choose]")
    assert actions(client, id) == played_so_far


def test_a_step_that_cannot_be_taken_drops_those_behind_it_and_says_why(page, client):
    id = client.stage(maze(rolls=[4], bag=[20]))
    visit(page, client, id, autoRoll=True)
    assert phase(page) == "choose"
    with held_requests(page, "**/moves"):
        press(page, "ArrowRight", "ArrowUp", "ArrowDown")
    expect(page.locator(".panel header")).to_contain_text("Up: the board ends there")
    assert actions(client, id) == [RIGHT]


def test_arrows_typed_ahead_in_magia_serve_one_fork_each(page, client):
    field = {"gains": [[0] * 4] * 3, "columns": [{"open": [0, 1, 2]}] * 4}
    board = ring("blank, diamond", ONE_CELL | field)
    game = mazemage.new_game("magia", 1, rolls=[4], board=board, **ALONE)
    id = client.stage(game)
    visit(page, client, id)
    page.click("#roll")
    with held_requests(page, "**/moves"):
        press(page, "ArrowRight", "ArrowDown", "ArrowRight")
    page.wait_for_selector("[data-phase=roll]")
    assert [game.action_name(each) for each in actions(client, id)] == ["right", "down", "right"]


def use_settings(page):
    page.click("#settings")
    page.click("dialog header button")


def use_settings_by_keyboard(page):
    page.focus("#settings")
    press(page, "Enter", "Escape")


def choose_a_coach(page):
    page.click("#mind")
    page.focus("#adviser")
    page.select_option("#adviser", "planner")


def choose_a_language(page):
    page.focus("#language")
    page.select_option("#language", "uk")
    page.wait_for_selector("text=Кинути кубик")


def open_and_leave_the_languages(page):
    page.click("#language")
    press(page, "Escape")


@pytest.mark.parametrize(
    "use",
    [
        use_settings,
        use_settings_by_keyboard,
        lambda page: page.click("#mind"),
        lambda page: page.click(".log ol"),
        choose_a_coach,
        choose_a_language,
        open_and_leave_the_languages,
    ],
)
def test_after_another_control_is_used_the_keys_are_the_games_again(page, client, use):
    id = client.stage(maze(rolls=[1], bag=[20]))
    visit(page, client, id)
    assert phase(page) == "roll"
    use(page)
    chosen = page.locator("select").evaluate_all("all => all.map((each) => each.value)")
    press(page, "Space", "ArrowDown")
    page.wait_for_selector(BLUES_ROLL)
    assert actions(client, id) == [DOWN]
    assert page.locator("select").evaluate_all("all => all.map((each) => each.value)") == chosen
    expect(page.locator("dialog")).to_have_count(0)


def test_the_languages_can_be_stepped_through_by_keyboard_without_moving_the_pawn(page, client):
    id = client.stage(maze())
    visit(page, client, id, autoRoll=True)
    assert phase(page) == "choose"
    page.focus("#language")
    for title in ("Магічний лабіринт", "Волшебный лабиринт"):
        press(page, "ArrowDown")
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator("#language")).to_be_focused()
    assert actions(client, id) == []


@pytest.mark.parametrize("name", ["labyrinth", "magia"])
def test_a_double_click_on_roll_works_nothing_else(page, client, name):
    magia = mazemage.new_game("magia", 1, setup={"first": 0}, rolls=[3], walls="visible")
    id = client.stage(magia if name == "magia" else maze())
    visit(page, client, id)
    page.click("#roll", trial=True)
    roll = page.locator("#roll").bounding_box()
    x, y = roll["x"] + roll["width"] - 30, roll["y"] + roll["height"] - 10
    page.mouse.dblclick(x, y)
    assert page.evaluate(f"document.elementFromPoint({x}, {y}).closest('[data-way]') !== null")
    assert (phase(page), actions(client, id)) == ("choose", [])


def test_a_double_click_on_a_direction_takes_two_steps(page, client):
    id = client.stage(maze(rolls=[2], bag=[20]))
    visit(page, client, id)
    page.click("#roll")
    click_at(page, ".key.down", count=2)
    page.wait_for_selector(BLUES_ROLL)
    assert actions(client, id) == [DOWN, DOWN]


def test_a_reload_neither_rolls_the_die_nor_takes_a_roll_back(page, client):
    visit(page, client, client.stage(maze(rolls=[1, 2, 3], bag=[20]), None, "planner"))
    page.click("#roll")
    page.reload()
    assert phase(page) == "choose"
    press(page, "ArrowDown")
    page.wait_for_selector(".log li:nth-child(2)")
    assert phase(page) == "roll"
    log = page.inner_text(".log")
    page.reload()
    assert (phase(page), page.inner_text(".log")) == ("roll", log)
    expect(page.locator(".die [role=img]")).to_have_count(0)
    press(page, "Space")
    expect(page.locator(".die")).to_have_text("Rolled 3; steps left: 3")


def test_a_reload_in_magia_keeps_each_of_several_forced_turns_to_be_rolled(page, client):
    board = ring("gain 1, gain 2, gain 3, arrow side", side=track("main.0", "diamond"))
    game = mazemage.new_game("magia", 1, rolls=[2, 1, 1, 1], board=board, **ALONE)
    visit(page, client, client.stage(game))
    for triangles in ("0", "1", "3"):
        assert phase(page) == "roll"
        page.reload()
        assert (phase(page), page.inner_text(".counters b")) == ("roll", triangles)
        press(page, "Space")


def open_replay(page, client, *bots):
    record = played("labyrinth", "cautious", tokens_to_win=1).record()
    id = client.json("POST", "records", record | {"notes": {"seats": list(bots)}})["id"]
    visit(page, client, id)
    page.wait_for_selector("[data-phase=paused]")
    return mazemage.replay(record)


def at_move(page, moves):
    expect(page.locator(".timeline output")).to_have_text(re.compile(f"^{moves} /"))


def test_quick_presses_in_a_replay_add_up_and_a_reload_keeps_the_place(page, client):
    open_replay(page, client)
    with held_requests(page, "**/positions/*"):
        press(page, *["ArrowRight"] * 5, "ArrowLeft", "ArrowLeft", "ArrowRight")
    at_move(page, 4)
    page.reload()
    page.wait_for_selector("[data-phase=paused]")
    at_move(page, 4)


def test_a_change_of_language_keeps_the_pause_and_the_coach(page, client):
    id = client.create(seats=[{"bot": "cautious"}] * 2, seed=1)
    visit(page, client, id, speed="fast")
    page.click("#play")
    page.wait_for_selector("[data-phase=paused]")
    page.click("#mind")
    page.select_option("#adviser", "planner")
    page.wait_for_selector(".tick")
    place = page.inner_text(".timeline output")
    page.select_option("#language", "ru")
    expect(page.locator("[data-phase=paused]")).to_contain_text("Пауза")
    expect(page.locator("#mind")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#adviser")).to_have_value("planner")
    page.wait_for_selector(".tick")
    expect(page.locator(".timeline output")).to_have_text(place)


def test_a_change_of_language_keeps_the_form(page, client):
    visit(page, client)
    page.fill("#name-0", "Ann")
    page.click("summary")
    page.fill("[name=walls]", "7")
    page.select_option("#language", "uk")
    expect(page.locator("#start")).to_have_text("Грати")
    expect(page.locator("#name-0")).to_have_value("Ann")
    expect(page.locator("[name=walls]")).to_be_visible()
    expect(page.locator("[name=walls]")).to_have_value("7")


@pytest.mark.parametrize(("bot", "seated"), [("cautious", "cautious"), ("runs/gone", "planner")])
def test_taking_over_on_a_bots_move_leaves_it_a_bot(page, client, bot, seated):
    assert mazemage.replay(open_replay(page, client, bot, None).record(), 0).player == 0
    page.click("#take-over")
    page.click("dialog .main")
    assert phase(page) == "roll"
    assert client.record(game_id(page))["notes"]["seats"] == [seated, None]


def test_text_that_is_no_number_is_refused_and_not_taken_for_the_default(chromium, client):
    with watched_page(chromium, refusals=True) as page:
        visit(page, client)
        page.click("summary")
        page.locator("[name=walls]").press_sequentially("1e-")
        page.click("#start")
        expect(page.locator("#notice")).to_have_text("Walls: enter a whole number from 0 to 25.")
