"""Memory mode belongs to the game, and gives nothing away while the game runs."""

import json

import pytest
from browser import game_id, phase, stop_the_clock, visit, watched_page
from playwright.sync_api import expect
from web_server import DOWN, LEFT, PERSON, RIGHT, UP, maze

import mazemage

WALLS = [[1, 2], [28, 29]]
ROLLS = [2] * 6


def two_bumps(*later):
    return maze(RIGHT, RIGHT, UP, LEFT, *later, walls=WALLS, rolls=ROLLS, bag=[12], tokens_to_win=1)


def answers(client, id):
    """All that can be asked about a running game, but its record."""
    moves = range(client.frame(id)["moves"] + 1)
    asked = ["", "/advice?bot=planner", "/decision", "/outlook"]
    paths = ["", "/review", *(f"/positions/{at}{more}" for at in moves for more in asked)]
    responses = [client.get(f"api/games/{id}{path}") for path in paths]
    responses += [client.post(f"api/games/{id}/bots", json={"moves": at}) for at in moves]
    return [(each.status_code, each.text.replace(id, "ID")) for each in responses]


def test_games_that_differ_only_in_what_was_found_earlier_get_equal_answers(client):
    def game(*opening):
        last_round = [RIGHT, LEFT, UP, DOWN]
        walls = [[1, 2], [6, 7], [28, 29], [28, 34]]
        return maze(*opening, *last_round, walls=walls, rolls=ROLLS, bag=[12])

    games = game(RIGHT, RIGHT, UP, LEFT), game(DOWN, RIGHT, LEFT, UP)
    assert games[0].state()["known_walls"] != games[1].state()["known_walls"]
    first, second = (answers(client, client.stage(each, memory=True)) for each in games)
    assert first == second
    assert {status for status, _ in first} == {200, 409}
    first, second = (client.frame(client.stage(each)) for each in games)
    assert first != second


def test_all_is_shown_once_the_game_is_over(client):
    id = client.stage(two_bumps(DOWN), memory=True)
    assert client.get(f"api/games/{id}/positions/2").json()["code"] == "memory_mode"
    assert client.move(id, 5, DOWN).json()[0]["state"]["known_walls"] == WALLS
    assert client.json("GET", f"games/{id}/positions/2")["state"]["known_walls"] == WALLS[:1]
    assert client.get(f"api/games/{id}/positions/2/advice?bot=planner").is_success


def test_the_mode_is_stored_and_carried_to_a_rematch_a_copy_and_a_record(client, data_folder):
    id = client.create(seats=[{"bot": "cautious"}] * 2, options={"tokens_to_win": 1}, memory=True)
    assert json.loads((data_folder / f"{id}.json").read_text())["notes"]["memory"] is True
    client.restart()
    client.let_bots_finish(id)
    later = [
        client.json("POST", f"games/{id}/rematch"),
        client.json("POST", f"games/{id}/copies", {"moves": 0, "seats": [PERSON] * 2}),
        client.json("POST", "records", client.record(id)),
    ]
    assert all(client.json("GET", f"games/{each['id']}")["memory"] for each in later)
    assert not client.json("GET", f"games/{client.create()}")["memory"]
    assert mazemage.replay(client.record(id)).over


def test_a_game_with_no_memory_mode_refuses_it(client):
    response = client.post("api/games", json={"game": "magia", "seats": [PERSON], "memory": True})
    assert (response.status_code, "no memory mode" in response.text) == (400, True)


@pytest.mark.slow
def test_the_form_starts_a_game_in_memory_mode_and_leaves_other_games_alone(page, client):
    other = client.stage(two_bumps())
    visit(page, client)
    page.get_by_label("Memory mode").check()
    page.click("#start")
    assert client.record(game_id(page))["notes"]["memory"] is True
    expect(page.locator("#rules-in-use")).to_contain_text("Memory mode")
    page.goto(f"{client.address}#/game/{other}")
    expect(page.locator(".walls .wall")).to_have_count(2)


@pytest.mark.slow
def test_a_second_browser_shows_no_wall_no_path_and_no_coach(chromium, client):
    id = client.stage(two_bumps(), memory=True)
    with watched_page(chromium) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        visit(page, client, id)
        assert phase(page) == "choose"
        page.keyboard.press("h")
        page.keyboard.press("ArrowDown")
        expect(page.locator(".panel header")).to_contain_text("1 step to go")
        expect(page.locator(".wall, .trodden rect, .belief, .tick")).to_have_count(0)
        expect(page.locator(".coach")).to_be_hidden()
        log = page.inner_text(".log")
        assert (log.count("Bumps into a wall"), set(log) & set("←→↑↓")) == (2, set())
        assert not any("advice" in url for url in asked)
        page.keyboard.press("ArrowDown")
        expect(page.locator(".walls .found")).to_have_count(2)


@pytest.mark.slow
def test_at_instant_speed_each_bump_is_shown_for_a_while_and_then_fades(page, client):
    client.restart(against=[mazemage.load_agent(lambda game: UP)])
    bot = client.json("GET", "menu")["against"][0]
    id = client.stage(maze(walls=[[0, 1], [29, 35]], rolls=ROLLS), None, bot, memory=True)
    visit(page, client, id)
    page.click("#roll")
    stop_the_clock(page)
    page.keyboard.press("ArrowRight")
    struck = page.locator(".wall.struck")
    for bumps in (1, 2):
        expect(struck).to_have_count(bumps)
        expect(struck.last).to_have_css("opacity", "1")
        page.clock.run_for(1000)
    page.clock.run_for(2000)
    assert phase(page) == "roll"
    expect(page.locator(".wall")).to_have_count(0)
