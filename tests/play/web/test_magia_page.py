"""Magia's page looks and reads like the rule book, and its choices explain themselves."""

import re
import subprocess
import sys

import pytest
from browser import LAPTOP, PHONE, game_id, visit, watched_page
from playwright.sync_api import expect
from terminal import corridor, positions
from tiny_boards import SMALL, ring
from web_server import played

import mazemage

pytestmark = pytest.mark.slow

DECISIONS = ["labyrinth", "arrow", "protect", "skull", "exile", "tunnel", "escape", "line"]
PRINTED_NAMES = {
    "start": "Начало пути",
    "main.0": "Основной путь",
    "main.1": "Треугольник с цифрой 2",
    "main.2": "Пространственный туннель",
    "black_square.3": "Пространственный туннель",
    "black_square.0": "«Чёрный квадрат»",
    "main.3": "Портрет героя",
    "main.4": "Владения духа",
    "main.7": "Клетка «Т»",
    "main.10": "талисман защиты",
    "main.8": "Зелёная стрелка",
    "main.9": "Конверт с цифрой 3",
    "main.21": "Чёрный квадрат 8",
    "main.28": "Конверт с черепом",
    "main.37": "Синий кружок",
    "main.68": "голубой линии",
    "main.43": "Перечёркнутый треугольник",
    "main.90": "Голубая стрелка",
    "ankh.0": "Карман",
    "ankh.1": "Талисман власти «Анх»",
    "circles.1": "Три круга",
    "lamp.1": "Светильник",
    "flame.1": "Пламя",
    "pyramid.3": "Красный ромб",
}
OPEN_FIELD = {
    "gains": [[0, 0, 0], [0, 0, 0]],
    "entry_row": 0,
    "then": "main.0",
    "columns": [{"open": [0, 1]}] * 3,
}


def open_game(page, client, game):
    """Open a game with a person in every seat, and wait for its choice."""
    id = client.stage(game)
    page.goto("about:blank")
    visit(page, client, id, autoRoll=True)
    page.wait_for_selector(".panel[data-phase=choose]")
    return id


def standard(**options):
    return mazemage.new_game("magia", 1, setup={"first": 0}, rolls=[3], **options)


def at_decision(decision, **options):
    games = (
        played("magia", "random", lambda state: state["decision"] == decision, seed, **options)
        for seed in range(50)
    )
    return next(game for game in games if not game.over)


def two_ways_to_one_cell():
    board = ring("protect, diamond", labyrinth=OPEN_FIELD)
    options = {"players": 1, "walls": "visible", "protections": 1, "powers": 0}
    return mazemage.new_game("magia", 0, board=board, rolls=[3], **options)


def cell(page, name):
    return page.locator(f".cell[data-cell='{name}']")


def tip_of(page, name):
    cell(page, name).dispatch_event("pointerover", {"pointerType": "mouse"})
    return page.locator(".tip").inner_text()


def labels(page):
    """Each choice's text, without its number."""
    texts = page.locator(".choices button").all_inner_texts()
    return [" ".join(text.split()[1:]) for text in texts]


def colour_name(css):
    red, green, blue = (int(css[at : at + 2], 16) for at in (1, 3, 5))
    if max(red, green, blue) < 40:
        return "black"
    if min(red, green, blue) > 170:
        return "white"
    if red > 2 * max(green, blue):
        return "red"
    if blue > max(red, green):
        return "light blue" if green > 180 else "blue"
    return "green" if green > max(red, blue) else "other"


def test_each_sign_has_its_printed_colours_and_number(page, client):
    open_game(page, client, standard())
    printed = {
        "main.1": (["red"], "2"),
        "main.43": (["red", "black"], ""),
        "main.9": (["white", "white"], "3"),
        "main.28": (["white", "white", "black", "white"], ""),
        "main.57": (["black"], "10"),
        "main.5": (["black"], "2"),
        "main.8": (["green"], ""),
        "main.90": (["light blue"], ""),
        "main.37": (["blue"], ""),
        "ankh.1": (["red", "white"], ""),
        "pyramid.3": (["red"], ""),
    }
    for name, look in printed.items():
        layers = cell(page, name).locator("> .art path").all()
        colours = [colour_name(layer.get_attribute("fill")) for layer in layers]
        assert (colours, cell(page, name).text_content()) == look, name
    tunnels = [cell(page, name).inner_html() for name in ("main.2", "black_square.3")]
    assert tunnels[0] == tunnels[1]
    expect(page.locator(".domain")).to_have_count(8)
    assert len({each.inner_html() for each in page.locator(".owner").all()}) == 8


def test_the_black_square_runs_anticlockwise(page, client):
    open_game(page, client, standard())
    boxes = [cell(page, f"black_square.{at}").bounding_box() for at in (0, 3, 6)]
    top_left, bottom_left, bottom_right = ((box["x"], box["y"]) for box in boxes)
    assert top_left[1] < bottom_left[1] and bottom_left[0] < bottom_right[0]


def test_each_sign_has_its_printed_russian_name(chromium, client):
    with watched_page(chromium, locale="ru") as page:
        open_game(page, client, standard())
        for name, printed in PRINTED_NAMES.items():
            assert printed in tip_of(page, name)
        assert "талисман «Маг»" in tip_of(page, "pyramid.3")


def test_cells_are_numbered_from_0_as_in_board_files(page, client):
    open_game(page, client, standard())
    assert "Main path, cell 0" in tip_of(page, "main.0")
    assert "Lamp pocket, cell 5" in tip_of(page, "lamp.5")
    assert "Row 0, column 4" in tip_of(page, "labyrinth.0.4")
    assert "cells 38 to 44" in tip_of(page, "main.37")


@pytest.mark.parametrize(
    ("preset", "arrow", "diamond"),
    [
        ("rules", "cannot turn in passing", "exact roll here with 8 protection and 4 power"),
        ("short", "also in passing", "Reach it with 4 protection and 2 power"),
    ],
)
def test_signs_are_explained_under_the_options_in_force(page, client, preset, arrow, diamond):
    open_game(page, client, standard(preset=preset))
    assert arrow in tip_of(page, "main.8")
    assert diamond in tip_of(page, "pyramid.3")
    page.click("#rules")
    expect(page.locator("dialog")).to_contain_text(arrow)
    expect(page.locator("dialog")).to_contain_text(diamond)


@pytest.mark.parametrize("fog", [False, True])
def test_as_printed_shows_the_walls_and_fog_is_a_choice_in_plain_view(page, client, fog):
    visit(page, client, autoRoll=True)
    page.click(".cover.magia")
    expect(page.locator("[name=preset]:checked")).to_have_value("short")
    page.check("[name=preset][value=rules]")
    walls = page.locator("[name=walls]")
    expect(walls).to_be_visible()
    expect(walls).to_have_value("visible")
    if fog:
        walls.select_option("hidden")
    page.click("#start")
    page.wait_for_selector(".panel[data-phase=choose]")
    assert bool(page.locator(".fog").get_attribute("d")) == fog
    options = client.record(game_id(page))["options"]
    assert (options["preset"], options["walls"]) == ("rules", "hidden" if fog else "visible")


@pytest.mark.parametrize(
    ("arguments", "preset"), [([], "short"), (["--set", "preset=normal"], "normal")]
)
def test_the_command_opens_the_form_on_short_unless_told_otherwise(page, arguments, preset):
    command = [sys.executable, "-m", "mazemage", "play", "magia", "--web", "--no-open", "--port=0"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://\S+", line) for line in server.stdout)))
            page.goto(address[0])
            page.wait_for_selector("#start")
            expect(page.locator("[name=preset]:checked")).to_have_value(preset)
            expect(page.locator("[name=walls]")).to_be_visible()
        finally:
            page.goto("about:blank")
            server.kill()


def test_a_request_that_names_no_walls_still_gets_fog(client):
    id = client.create("magia", options={"preset": "rules"})
    assert client.record(id)["options"]["walls"] == "hidden"


@pytest.mark.parametrize("locale", ["en", "uk", "ru"])
def test_every_kind_of_choice_has_effects_and_a_label_of_its_own(chromium, client, locale):
    with watched_page(chromium, locale=locale) as page:
        for game in [two_ways_to_one_cell(), *(at_decision(each, **SMALL) for each in DECISIONS)]:
            open_game(page, client, game)
            listed = labels(page)
            assert len(set(listed)) == len(listed) > 1
            expect(page.locator(".choices button:has(.outcome em)")).to_have_count(len(listed))
            assert not re.search("undefined|NaN|null|magia", " ".join(listed))


@pytest.mark.parametrize(
    ("sign", "options", "effect"),
    [
        ("gain 4", {}, "+4 ▲"),
        ("lose_all", {"triangles": 7}, "−7 ▲"),
        ("lose_all", {}, "No triangles to lose"),
        ("envelope 2", {"triangles": 2}, "−2 ▲"),
        ("envelope 2", {"triangles": 1}, "Cannot pay: skip 2 turns"),
        ("black 8", {}, "The Black Square, or lose the portrait"),
        ("protect", {"protections": 3}, "+1 protection (1/3)"),
        ("power lamp", {"powers": 1}, "+1 power (1/1)"),
        ("portrait knight", {}, "Roll again"),
        ("portrait monk", {}, "No gain, no cost"),
        ("diamond", {"protections": 0}, "You become a Mage"),
        ("diamond", {"protections": 2}, "No win yet. Protections lacking: 2, powers: 0"),
        ("arrow side", {"arrows": "stop"}, "May turn here next time"),
        ("arrow side", {"arrows": "pass"}, "No gain, no cost"),
    ],
)
def test_a_way_says_what_its_sign_will_do_to_this_hero(page, client, sign, options, effect):
    side = {"side": {"then": "main.1", "cells": ["blank"]}}
    open_game(page, client, corridor(["arrow side", sign], rolls=[2, 1], tracks=side, **options))
    expect(page.locator(".choices .outcome").first).to_have_text(effect)


def test_spirits_and_the_portrait_say_what_they_give_and_cost(page, client):
    signs = ["protect", "skull", "black 8", "spirit ghost 2", "spirit ghost 5"]
    game = corridor(signs, rolls=[2, 1, 1])
    open_game(page, client, game)
    assert labels(page)[:2] == [
        "Ghost +1 protection (1/1) Saves 2–5 ▲ a stop Domain in 3 steps",
        "Sorcerer +1 protection (1/1) No domain ahead",
    ]
    game.play(7)
    open_game(page, client, game)
    assert labels(page) == [
        "Spend the portrait talisman Keep every protection It works once a game",
        "Ghost −1 protection (0/1) Pay 2–5 ▲ a stop Domain in 2 steps",
    ]
    game.play(7)
    open_game(page, client, game)
    assert labels(page) == [
        "Go to the Black Square Walk its ring until you stop on a tunnel "
        "Keep the portrait and your triangles",
        "Spend the portrait talisman Stay here and pay nothing It works once a game",
    ]


def test_each_number_on_a_shared_cell_plays_its_own_way(page, client):
    id = open_game(page, client, two_ways_to_one_cell())
    ways = client.frame(id)["ways"]
    first, second = (at for at, way in enumerate(ways) if way["cell"] == "labyrinth.1.1")
    assert ("→↓" in labels(page)[first], "↓→" in labels(page)[second]) == (True, True)
    page.click(f".number[data-choice='{second}']")
    expect(page.locator(".log")).to_contain_text("Stops on")
    assert client.record(id)["actions"] == ways[second]["actions"]


def test_a_tap_on_a_ringed_sign_reads_it_and_only_its_button_plays(chromium, client):
    with watched_page(chromium, **PHONE) as page:
        id = open_game(page, client, two_ways_to_one_cell())
        for _ in range(2):
            page.tap(".way[data-cell='labyrinth.1.1']")
            expect(page.locator(".tip")).to_contain_text("Nothing happens here")
        expect(page.locator(".tip button")).to_have_count(2)
        assert client.record(id)["actions"] == []
        page.locator(".tip button", has_text="↓→").tap()
        expect(page.locator(".log")).to_contain_text("Stops on")
        assert client.record(id)["actions"] == [2]
        expect(page.locator(".tip")).to_be_hidden()


def hidden_offers(page):
    """Name the ringed cells that are cut off by the screen or the board's frame, or covered."""
    return page.locator(".way").evaluate_all("""(ways) => ways.filter((way) => {
        const { left, top, right, bottom } = way.querySelector("rect").getBoundingClientRect();
        return [[left, top], [right, top], [left, bottom], [right, bottom]].some(
            ([x, y]) => !document.elementFromPoint(x, y)?.closest(".sheets"));
    }).map((way) => way.dataset.cell)""")


def covered_numbers(page):
    return page.locator(".sheets .number").evaluate_all("""(numbers) => numbers.filter((number) => {
        const { x, y, width, height } = number.getBoundingClientRect();
        return !number.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }).map((number) => number.textContent)""")


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_whole_game_keeps_every_offered_cell_and_the_movers_card_in_view(
    chromium, client, screen
):
    game = mazemage.new_game("magia", 3, preset="short", walls="visible")
    bot, decisions = mazemage.load_agent("strategist", "magia"), set()
    with watched_page(chromium, **screen) as page:
        page.clock.install()
        id = open_game(page, client, game)
        while not game.over:
            page.wait_for_selector(".panel[data-phase=choose]")
            decisions.add(game.state()["decision"])
            assert hidden_offers(page) == covered_numbers(page) == []
            expect(page.locator(".player[aria-current=true]")).to_be_in_viewport(ratio=0.95)
            ways, action = client.frame(id)["ways"], bot.choose(game)
            way = next(way for way in ways if way["actions"][0] == action)
            page.keyboard.press(str(ways.index(way) + 1))
            page.clock.fast_forward(500)  # the pause before the next person's turn
            for each in way["actions"]:
                game.play(each)
        expect(page.locator(".log li").first).to_contain_text("takes the Mage talisman")
    assert decisions >= {"labyrinth", "arrow", "protect", "tunnel", "line"}


@pytest.mark.parametrize("decision", ["line", "escape"])
def test_offered_cells_stay_in_view_on_a_small_phone_scrolled_to_the_last_choice(
    chromium, client, decision
):
    with watched_page(chromium, **PHONE | {"viewport": {"width": 320, "height": 568}}) as page:
        open_game(page, client, at_decision(decision, preset="short"))
        page.locator(".choices button").last.scroll_into_view_if_needed()
        assert page.evaluate("scrollY") > 0
        assert page.locator(".way").count() >= 5
        assert hidden_offers(page) == []


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_coachs_caption_covers_no_offered_cell(chromium, client, screen):
    with watched_page(chromium, **screen) as page:
        open_game(page, client, at_decision("escape", preset="short"))
        page.keyboard.press("h")
        page.wait_for_selector(".choices .best")
        page.locator(".caption").evaluate("(caption) => (caption.style.pointerEvents = 'auto')")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert hidden_offers(page) == []


def test_the_pawn_to_move_is_painted_over_the_others(page, client):
    open_game(page, client, standard(players=6))
    expect(page.locator(".pawn").last).to_have_class(re.compile("seat-0"))


@pytest.mark.parametrize("walls", ["hidden", "visible"])
def test_the_outcome_sent_with_a_way_is_what_then_happens(client, walls):
    checked = 0
    for game in positions(mazemage.new_game("magia", 2, walls=walls, **SMALL), 40):
        for way in client.frame(client.stage(game))["ways"]:
            if not way["outcome"]:
                continue
            trial = mazemage.replay(game.record())
            for action in way["actions"]:
                first_event = len(trial.events())
                trial.play(action)
            events = [e for e in trial.events(first_event) if e["kind"] not in ("step", "dead_end")]
            promised, decision = way["outcome"]["events"], way["outcome"]["decision"]
            assert events[: len(promised)] == promised
            rest = [event["kind"] for event in events[len(promised) :]]
            assert rest[0] in ("roll", "skip") if rest else decision == trial.state()["decision"]
            checked += 1
    assert checked > 50
