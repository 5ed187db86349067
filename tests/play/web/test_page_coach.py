"""The coach and the review, as the page shows them."""

import re

import pytest
from browser import PHONE, game_id, open_game, phase, stop_the_clock, visit, watched_page
from playwright.sync_api import expect
from tiny_boards import ALONE, ONE_CELL, SMALL, ring, track
from web_server import DOWN, RIGHT, UP, maze, played

import mazemage

pytestmark = pytest.mark.slow


def shares(page):
    page.wait_for_selector(".controls output")
    return [int(text.strip("%")) for text in page.locator(".controls output").all_inner_texts()]


def shown_number(page):
    value = page.locator("#value", has_text=re.compile(r"\d"))
    return int(re.search(r"\d+", value.inner_text())[0])


def test_a_hint_marks_one_move_and_the_bots_mind_gives_the_odds(page, client):
    visit(page, client, client.stage(maze()), autoRoll=True)
    assert phase(page) == "choose"
    page.keyboard.press("h")
    expect(page.locator(".key.best, .tick")).to_have_count(2)
    expect(page.locator(".belief")).to_have_count(0)
    page.click("#mind")
    assert sum(shares(page)) == pytest.approx(100, abs=1)
    expect(page.locator(".chance")).to_have_count(2)


def test_on_a_scripts_turn_the_tick_is_on_the_move_that_it_then_plays(page, client):
    id = client.create(seats=[{"bot": "random"}] * 2, seed=1)
    visit(page, client, id, speed="fast")
    page.click("#play")
    page.wait_for_selector("[data-phase=paused]")
    page.click("#settings")
    page.select_option("#speed", "instant")
    page.keyboard.press("Escape")
    page.click("#mind")
    first = int(page.inner_text(".timeline output").split()[0])
    marked = []
    for moves in range(first, first + 8):
        expect(page.locator(".timeline output")).to_have_text(re.compile(f"^{moves} /"))
        marked.append(page.locator(".key.best").get_attribute("aria-label").lower())
        expect(page.locator(".controls output")).to_have_count(0)
        expect(page.locator(".caption")).to_contain_text("wizard: ")
        page.keyboard.press("ArrowRight")
    game = mazemage.replay(client.record(id))
    assert marked == [game.action_name(each) for each in game.record()["actions"][first:][:8]]


def test_a_bots_own_odds_are_shown_while_it_plays(page, client):
    id = client.stage(maze(rolls=[1, 1, 1]), None, "ppo")
    visit(page, client, id, speed="fast", autoRoll=True)
    assert phase(page) == "choose"
    page.click("#mind")
    page.select_option("#adviser", "planner")
    page.evaluate("""() => new MutationObserver(() => {
        const best = document.querySelector("[data-phase=watching].seat-1 .best");
        if (best) window.seen = [best.ariaLabel, best.textContent];
    }).observe(document.body, { subtree: true, childList: true, attributes: true })""")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".log li")).to_have_count(3)
    direction, odds = page.evaluate("window.seen")
    assert direction.lower() == maze().action_name(client.record(id)["actions"][1])
    assert int(odds.strip("%")) >= 50


def test_the_chance_to_win_tells_an_opening_from_a_certain_win(page, client):
    opening = client.stage(mazemage.new_game("labyrinth", 1))
    certain = client.stage(maze(RIGHT, tokens_to_win=1))
    chances = []
    for id in (opening, certain):
        page.goto("about:blank")
        visit(page, client, id, autoRoll=True)
        page.click("#mind")
        chances.append(shown_number(page))
        expect(page.locator("#value")).to_contain_text("% chance to win")
    assert 30 < chances[0] < 70
    assert chances[1] == 100


def test_magia_shows_the_expected_turns(page, client):
    id = client.stage(mazemage.new_game("magia", 1, **SMALL))
    visit(page, client, id, autoRoll=True)
    page.click("#mind")
    turns = client.json("GET", f"games/{id}/positions/0/outlook")["turns_left"]
    expect(page.locator("#value")).to_have_text(f"about {round(turns)} turns to go")


def test_edges_are_shaded_and_a_tap_gives_one_legible_number_and_plays_nothing(chromium, client):
    game = played("labyrinth", "cautious", lambda state: state["turn"] == 8)
    id = client.stage(game)
    with watched_page(chromium, **PHONE) as page:
        visit(page, client, id)
        page.tap("#mind")
        moves = client.frame(id)["moves"]
        beliefs = client.json("GET", f"games/{id}/positions/{moves}/advice?bot=planner")["beliefs"]
        expect(page.locator(".belief")).to_have_count(len(beliefs))
        shades = page.locator(".shade").evaluate_all(
            "all => all.map((each) => Number(getComputedStyle(each).fillOpacity))"
        )
        assert shades == pytest.approx([each["chance"] for each in beliefs], abs=1e-3)
        assert page.locator(".board text").count() <= 4
        page.locator(".belief").nth(20).tap()
        tip = page.locator(".wall-tip")
        expect(tip).to_have_text(f"Chance of a wall: {beliefs[20]['chance']:.0%}")
        expect(tip).to_have_css("font-size", "16px")
        expect(tip).to_be_in_viewport(ratio=1)
        assert client.frame(id)["moves"] == moves


def test_the_labyrinths_review_stays_open_and_marks_the_move_played(chromium, client):
    blunders = [DOWN, UP, DOWN, UP, RIGHT, RIGHT]
    game = maze(*blunders, walls=[[0, 6]], rolls=[2, 1, 3, 1, 2], tokens_to_win=1)
    with watched_page(chromium, **PHONE) as page:
        visit(page, client, client.stage(game, None, "cautious"))
        page.tap("#review")
        review = page.locator(".review")
        expect(review).to_contain_text("Bumps into walls already found: 1")
        expect(review).to_contain_text("Red wizard: 3 rolls, 2.33 on average")
        mistakes = page.locator(".mistakes button")
        expect(mistakes).to_have_count(2)
        for mistake in mistakes.all():
            mistake.tap()
            expect(mistake).to_have_attribute("aria-current", "true")
            expect(mistake).to_contain_text("Chosen: Down")
            expect(mistake.locator(".picture")).to_be_in_viewport(ratio=1)
            expect(page.locator(".key.down .played, .key.right.best")).to_have_count(2)
            expect(page.locator(".board .played path, .board .tick")).to_have_count(2)
            expect(page.locator(".board")).to_be_in_viewport(ratio=1)
        expect(review).to_contain_text("That wall was already found")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".key.up .played")).to_have_count(1)
        page.reload()
        expect(mistakes).to_have_count(2)


def test_magias_review_marks_the_better_way(page, client):
    id = client.stage(played("magia", "random", **SMALL), None, "random")
    visit(page, client, id)
    page.click("#review")
    worst = client.json("GET", f"games/{id}/review")["seats"][0]["worst"][0]
    expect(page.locator(".mistakes b").first).to_have_text(f"+{worst['loss']:.1f}")
    page.locator(".mistakes button").first.click()
    for mark, action in [(".best", "best"), ("[data-way]:has(.played)", "played")]:
        way = int(page.locator(f".controls {mark}").get_attribute("data-way"))
        assert worst["frame"]["ways"][way]["actions"][0] == worst[action]


@pytest.mark.parametrize("ahead", ["blank", "blank" + ", power ankh" * 5], ids=["sure", "1 in 6"])
def test_a_dead_end_is_called_that_and_given_no_number(page, client, ahead):
    # The power that the diamond needs lies on tracks that are passed only once.
    tracks = {
        "once": track("main.0", f"arrow pocket, {ahead}"),
        "pocket": track("main.0", ", ".join(["power ankh"] * 6)),
    }
    board = ring("diamond, blank", ONE_CELL | {"then": "once.0"}, **tracks)
    options = ALONE | {"powers": 1, "max_turns": 4, "board": board}
    game, straight = mazemage.new_game("magia", 1, rolls=[2, 1, 6], **options), 3
    game.play(straight)
    visit(page, client, client.stage(game))
    page.click("#review")
    expect(page.locator(".mistakes b")).to_have_text(["Risks a dead end"])
    assert not re.search(r"\d{3}", page.inner_text(".review"))


def finished(game, agent):
    bot = mazemage.load_agent(agent, game.name)
    while not game.over:
        game.play(bot.choose(game))
    return game


@pytest.mark.parametrize("notes", [{"seats": ["random"] * 2}, {}], ids=["bots", "unknown"])
def test_the_review_credits_a_person_only_with_the_moves_since_taking_over(page, client, notes):
    record = played("magia", "strategist", **SMALL).record() | {"notes": notes}
    last = len(record["actions"]) - 1
    id = client.json("POST", "records", record)["id"]
    mover = mazemage.replay(record, last).player
    seats = [{} if seat == mover else {"bot": "random"} for seat in range(2)]
    copy = client.json("POST", f"games/{id}/copies", {"moves": last, "seats": seats})["id"]
    assert client.move(copy, last, record["actions"][last]).is_success
    visit(page, client, copy)
    page.click("#review")
    expect(page.locator(".review")).to_contain_text("Decisions: 1.")
    assert client.json("GET", f"games/{id}/review")["seats"][mover]["decisions"] > 1
    page.click("#first")
    expect(page.locator(".who small").nth(1 - mover)).to_have_text(
        "Bot: Beginner" if notes else "Person"
    )


def test_a_way_is_one_choice_across_a_reload_and_in_the_review(page, client):
    field = {"gains": [[0] * 4] * 3, "entry_row": 0, "columns": [{"open": [0, 1, 2]}] * 4}
    options = ALONE | {"board": ring("diamond", ONE_CELL | field)}
    game = mazemage.new_game("magia", 1, rolls=[5, 6], **options)
    id = client.stage(game)
    ways = client.frame(id)["ways"]
    detour = next(way for way in ways if way["action_names"] == ["down", "right", "up"])
    visit(page, client, id, speed="fast")
    page.click("#roll")
    assert phase(page) == "choose"
    stop_the_clock(page)
    with page.expect_response("**/moves"):
        page.click(f"[data-way='{ways.index(detour)}']")
    page.clock.run_for(100)
    page.reload()
    page.clock.resume()
    assert phase(page) == "roll"
    assert client.record(id)["actions"] == detour["actions"]

    ended = client.stage(finished(mazemage.replay(client.record(id)), "optimal"))
    (seat,) = client.json("GET", f"games/{ended}/review")["seats"]
    assert [each["moves"] for each in seat["worst"]] == [0]
    assert (seat["decisions"], seat["lost"]) == (2, pytest.approx(seat["worst"][0]["loss"]))
    open_game(page, client, ended)
    page.click("#review")
    page.click(".mistakes button")
    expect(page.locator(".mistakes em")).to_have_text("You become a Mage")
    for marks in (".taken .trail, .board .chosen", ".better .trail, .board .tick"):
        expect(page.locator(marks)).to_have_count(2)
    expect(page.locator(".mistakes small")).to_have_text("Turn 1 · rolled 5")


def test_a_tunnels_entry_leaves_room_for_the_list(page, client):
    game = played("magia", "random", preset="short", players=1, max_turns=150, seed=3)
    id = client.stage(game)
    page.set_viewport_size({"width": 1280, "height": 800})
    visit(page, client, id)
    page.click("#review")
    page.locator(".mistakes button", has_text="tunnel").first.click()
    expect(page.locator(".choices button:visible")).to_have_count(2)
    entry = page.locator(".mistakes button").first.bounding_box()
    assert page.locator(".review .content").bounding_box()["height"] > 3 * entry["height"]
    mark, button = (
        page.locator(each).bounding_box() for each in (".controls .played", "button:has(.played)")
    )
    assert button["y"] <= mark["y"] <= button["y"] + button["height"] - mark["height"]


def test_a_bump_on_purpose_is_explained_and_not_blamed(page, client):
    # The pawn finds a wall far from home, walks back to it, and then needs the cell next to home.
    out = [DOWN] * 4 + [DOWN] + [DOWN] * 4
    rolls = [4, 1, 4, 1, 1, 1, 2]
    game = maze(
        *out,
        UP,
        DOWN,
        DOWN,
        RIGHT,
        RIGHT,
        walls=[[24, 30]],
        rolls=rolls,
        players=1,
        tokens_to_win=1,
    )
    id = client.stage(game)
    (seat,) = client.json("GET", f"games/{id}/review")["seats"]
    assert seat["known_wall_bumps"] == []
    visit(page, client, id)
    page.click("#review")
    expect(page.locator("[data-moves='9']")).to_contain_text("DownBump on purpose: home is nearer")


def test_the_bots_mind_keeps_no_old_numbers_moves_nothing_and_lasts_into_the_next_game(
    page, client
):
    id = client.stage(maze(rolls=[1, 2, 1], tokens_to_win=1), None, "planner")
    page.set_viewport_size({"width": 1280, "height": 900})
    visit(page, client, id, speed="fast")
    page.click("#roll")
    page.click("#mind")
    page.select_option("#adviser", "planner")
    expect(page.locator(".ahead")).to_contain_text("Chance of a wall")
    page.evaluate("""() => {
        window.layouts = new Set();
        const tops = () => [...document.querySelectorAll(".side > :not([hidden])")]
            .map((part) => part.getBoundingClientRect().top).join();
        new MutationObserver(() => layouts.add(tops()))
            .observe(document.querySelector(".side"), { subtree: true, childList: true });
    }""")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        page.wait_for_selector("#roll, #again")
        expect(page.locator(".ahead")).to_be_empty()
        page.keyboard.press("Space")
    assert page.evaluate("layouts.size") == 1
    page.click("#review")
    page.click("#again")
    expect(page.locator(".timeline")).to_be_hidden()
    assert game_id(page) != id
    expect(page.locator("#mind")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#adviser")).to_have_value("planner")
