"""Every screen and every refusal is in the player's language, and can be read whole."""

import json
import re
from pathlib import Path

import pytest
from browser import game_id, layout_faults, open_game, phase, visit, watched_page
from playwright.sync_api import expect
from tiny_boards import ALONE, ONE_CELL, SMALL, SMALL_BOARD, ring, track
from web_server import DOWN, PERSON, RIGHT, UP, maze, played

import mazemage
from mazemage.agents.registry import agents_of
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent
from mazemage.play import record_file
from mazemage.play.web.games import magia as magia_presenter
from mazemage.play.web.guard import MAX_BODY_BYTES
from mazemage.play.web.refusals import Code

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[2] / "samples"
BOARD = (SAMPLES / "board.yaml").read_text()
LOCALES = ["en", "uk", "ru"]
SCREENS = [(390, 844), (1366, 650), (1280, 800)]
FILE_CODES = {code for code in Code if code.startswith("file_")}
ALL_TEXT = """() => [document.title, ...[...document.body.querySelectorAll("*")]
    .filter((each) => !each.closest("#language, noscript"))
    .flatMap((each) => [
        ...["aria-label", "title", "placeholder", "alt"].map((name) => each.getAttribute(name)),
        ...[...each.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data),
    ])].filter(Boolean).join("\\n")"""
# Names of the program, of formats and of keys; and names that a file gives or needs.
UNTRANSLATED_ON_PURPOSE = r"mazemage|YAML|UTF-8|JSON|\b(Tab|S|H)\b|«[a-z][a-z_. 0-9]*»|pocket"
FOREIGN_LETTERS = {"en": "[а-яёіїєґ]", "uk": "[a-zыэъё]", "ru": "[a-zіїєґ]"}
INTERNAL = r"undefined|NaN|null|\[object|[{}]|\b[a-z]+(?:\.\d+)?[._][a-z0-9]{2,}"


def check_text(text, locale):
    text = re.sub(UNTRANSLATED_ON_PURPOSE, "", text)
    assert re.findall(f".*{FOREIGN_LETTERS[locale]}.*", text, re.IGNORECASE) == []
    assert re.findall(f".*(?:{INTERNAL}).*", text) == []


@pytest.mark.parametrize(
    ("text", "locale"),
    [("Помилка: not legal", "uk"), ("Вы", "uk"), ("Гра", "en"), ('"seats.0.name"', "en")],
)
def test_the_check_finds_untranslated_text(text, locale):
    with pytest.raises(AssertionError):
        check_text(text, locale)


class TrainedOnAnotherBoard(Agent):
    def check(self, game_config):
        raise InputError("it was trained on another board.")

    def decide(self, inputs):
        raise NotImplementedError


@pytest.fixture
def refusals(client, data_folder, monkeypatch):
    """The server's real answer for each code."""

    def broken(game):
        return 99

    agents = [mazemage.load_agent(broken), mazemage.load_agent("oracle", "labyrinth")]
    agents.append(TrainedOnAnotherBoard("elsewhere", "magia"))
    client.restart(against=agents)
    running, versus = client.stage(maze()), client.stage(maze(), agents[0].name, None)
    ended = client.stage(maze(RIGHT, RIGHT, tokens_to_win=1))
    record = client.record(running)
    replay = client.json("POST", "records", record)["id"]
    damaged = client.create()
    (data_folder / f"{damaged}.json").write_text("{")

    def post(path, **body):
        return client.post(f"api/{path}", json=body)

    def get(path):
        return client.get(f"api/games/{path}")

    def start(game="labyrinth", seats=(PERSON, PERSON), **request):
        return post("games", game=game, seats=seats, **request)

    def patched(module, name, value, request):
        with monkeypatch.context() as patch:
            patch.setattr(module, name, value)
            return request()

    def fail(*arguments):
        raise InputError("no room.")

    magia = client.stage(mazemage.new_game("magia", 1, **SMALL))
    responses = [
        client.post("api/games", content="{"),
        client.get("api/games", headers={"origin": "null"}),
        client.post("api/records", content=b" " * (MAX_BODY_BYTES + 1)),
        start(options={"walls": 26}),
        start(options={"tokens_to_win": 13}),
        start(seed=-1),
        start(seats=[PERSON] * 5),
        start("magia", options={"heroes": ["monk", "monk"]}),
        start(seats=[{"name": "x" * 41}, PERSON]),
        start(seats=[PERSON, {"name": "a\tb"}]),
        start(seats=[PERSON, {"bot": "nobody"}]),
        start("magia", [PERSON, {"bot": agents[2].name}]),
        post(f"games/{versus}/bots", moves=0),
        post("records", **record | {"actions": [UP] * 50_001}),
        get("0" * 16),
        get(f"{running}/positions/9"),
        get(damaged),
        patched(record_file, "write_record", fail, start),
        client.move(running, 1, RIGHT),
        client.move(running, 0, UP),
        client.move(versus, 0, RIGHT),
        get(f"{running}/positions/0/decision"),
        client.move(replay, 0, RIGHT),
        client.move(ended, 2, DOWN),
        get(f"{running}/review"),
        get(f"{client.create(memory=True)}/positions/0/advice?bot=planner"),
        get(f"{running}/positions/0/advice?bot=oracle"),
        patched(
            magia_presenter,
            "solution_of",
            fail,
            lambda: get(f"{magia}/positions/0/outlook"),
        ),
    ]
    assert {response.json()["code"] for response in responses} == set(Code) - FILE_CODES
    for id in {each["id"] for each in client.json("GET", "games")} - {damaged}:
        client.delete(f"api/games/{id}")
    client.restart()
    return responses


def walk_the_screens(page, client, check):
    """Call `check` on each screen and dialog."""

    def go(id, selector):
        open_game(page, client, id)
        look(selector)

    def look(selector):
        page.wait_for_selector(selector)
        check()

    def dialog(button):
        page.click(button)
        look("dialog")
        page.keyboard.press("Escape")

    def coach():
        page.click("#mind")
        look("#value:text-matches('\\\\d')")

    def review():
        page.click("#review")
        page.locator(".mistakes button").first.click()
        look(".controls .played")
        dialog("#take-over")

    for cover in (".cover.magia", ".cover.labyrinth"):
        page.click(cover)
        page.click("summary")
        page.click("#add-seat")
        page.select_option("#who-1", "champion")
        look("#start")
        dialog(".new-game footer button:first-child")

    go(client.stage(maze(walls=[[0, 1]], players=4), None, "cautious", "runs", None), "#roll")
    page.click("#roll")
    look("[data-phase=choose]")
    for button in ("#rules", "#settings", "#record"):
        dialog(button)
    page.keyboard.press("ArrowUp")
    coach()
    page.dispatch_event(".belief", "click")
    look(".wall-tip")
    go(client.stage(maze(RIGHT, RIGHT, RIGHT, rolls=[3, 1], bag=[20]), memory=True), ".pad")
    go(client.stage(played("labyrinth", "greedy", max_turns=20), None, "greedy"), "#review")
    review()
    go(client.stage(played("magia", "random", **SMALL), None, "random"), "#review")
    review()
    standard = played("magia", "greedy", lambda state: state["turn"] > 30, preset="short")
    go(client.stage(standard), ".choices")
    dialog("#rules")
    for players in (4, 6):
        options = SMALL | {"players": players, "end": "all"}
        crowd = played("magia", "greedy", lambda state: state["winners"], **options)
        go(client.stage(crowd), ".place")
    go(client.stage(mazemage.new_game("magia", 1, **SMALL)), "#roll")
    page.keyboard.press("s")
    coach()
    page.click(".brand")
    look(".stored li")
    dialog(".stored li:first-child button")


@pytest.mark.parametrize("locale", LOCALES)
def test_every_screen_and_every_refusal_is_whole_and_in_the_players_language(
    chromium, client, refusals, locale
):
    with watched_page(chromium, locale=locale, refusals=True) as page:
        visit(page, client)

        def check():
            # "runs" is the name of a user's own bot.
            check_text(page.evaluate(ALL_TEXT).replace("runs", ""), locale)
            for width, height in SCREENS:
                page.set_viewport_size({"width": width, "height": height})
                assert layout_faults(page) == [], (width, height)

        walk_the_screens(page, client, check)

        answers = [{"status": each.status_code, "body": each.text} for each in refusals]
        answers.append({"status": 500, "body": "Internal Server Error"})
        pending, notices = answers[::-1], []
        page.route(
            "**/api/games",
            lambda route: route.fulfill(**pending.pop()) if pending else route.abort(),
        )
        for _ in range(len(answers) + 1):
            page.evaluate("document.querySelector('#start').click()")
            notices.append(page.inner_text("#notice p"))
    codes = [each.json()["code"] for each in refusals] + ["unexpected", "no_server"]
    assert len(set(notices)) >= len(set(codes))
    assert notices.count(notices[-2]) == 1
    for notice in notices:
        check_text(notice, locale)


def test_the_check_finds_text_that_is_cut_off_or_covered(page, client):
    visit(page, client)
    page.wait_for_selector("#start")
    for selector, style, fault in [
        ("#who-0", "flex: 0 0 60px", "cut: Person"),
        ("#start", "min-width: 0; width: 20px; padding: 0; justify-content: start", "cut: Play"),
        (".stored", "margin-top: -90px", "covered: card stored / card new-game"),
        (".stored", "margin-top: -100px", "overlap: Your games / How to play"),
        ("h1", "width: 2000px", "the page is too wide"),
    ]:
        page.locator(selector).evaluate("(each, style) => (each.style.cssText = style)", style)
        assert fault in layout_faults(page)


BOARD_EDITS = {
    "empty": (BOARD, "# a board"),
    "not_pairs": (BOARD, "hello"),
    "syntax": ("[0, 5]", "[0, 5"),
    "not_utf8": ("Tiny loop", "Поле"),
    "key_twice": ("format: 1", "name: a"),
    "too_complex": ("[0, 5]", "[" * 30 + "]" * 30),
    "too_new": ("format: 1", "format: 2"),
    "unknown_key": ("entry_row", "entry_raw"),
    "missing_key": ("    then: main.7\n", ""),
    "not_a_list": ("[0, 5]", "5"),
    "not_a_number": ("entry_row: 1", "entry_row: top"),
    "not_text": ("then: main.7", "then: [main.7]"),
    "number_too_small": ("[0, 5]", "[0, -5]"),
    "number_too_large": ("[0, 5]", "[0, 500]"),
    "too_few": ("[0, 5]", "[]"),
    "too_many": ("[0, 5]", str([0] * 9)),
    "uneven_rows": ("[2, 0]", "[2]"),
    "entry_row": ("entry_row: 1", "entry_row: 3"),
    "column_count": ("    - open: [0, 1]\n", ""),
    "wall_row": ("wall_below: 0", "wall_below: 2"),
    "row_twice": ("open: [0, 1]", "open: [1, 1]"),
    "no_opening": ("[0, 2], wall", "[0], wall"),
    "track_name": ("  pocket:", "  start:"),
    "no_main": ("  main:", "  first:"),
    "many_cells": ("gain 2,", "blank," * 380),
    "bad_then": ("then: main.7", "then: main.16"),
    "bad_sign": ("skull", "skul"),
    "sign_form": ("gain 3", "gain"),
    "sign_amount": ("gain 3", "gain 100"),
    "line_end": ("line 9 12", "line 12 16"),
    "line_length": ("line 9 12", "line 0 8"),
    "many_tunnels": ("gain 2,", "tunnel, " * 7),
    "stray_tunnel": ("black_square", "ring"),
    "no_black_square": ("  black_square", "  # black_square"),
    "no_exit": ("blank, tunnel, blank", "blank"),
    "no_diamond": ("arrow pyramid", "blank"),
    "no_protect": ("protect,", "blank,"),
    "no_power": ("arrow pocket", "blank"),
    "trap": ("then: main.7", "then: pocket.0"),
    "endless_line": ("line 9 12", "line 7 9"),
    "endless_rolls": ("gain 2,", "gain 2," + "portrait monk," * 7),
}


def bad_files():
    """For each code: where the file goes, and its bytes."""
    boards = {code: BOARD.replace(old, new) for code, (old, new) in BOARD_EDITS.items()}
    boards["one_row"] = json.dumps(ring("diamond"))
    boards["no_main_tunnel"] = json.dumps(ring("diamond", black_square=track("main.0", "tunnel")))
    files = {code: ("fog", text) for code, text in boards.items()}
    files["no_columns"] = "in view", json.dumps(ring("diamond", ONE_CELL | {"columns": None}))
    files["bad_wall"] = "maze", "walls: [[0, 7]]"
    files["bad_size"] = "maze", "size: 13\nwalls: []"
    files["wall_twice"] = "maze", "walls: [[0, 1], [1, 0]]"
    files["walled_off"] = "maze", "walls: [[0, 1], [0, 6]]"
    files["bad_move"] = "record", json.dumps(maze().record() | {"actions": [UP]})
    files["bad_value"] = "record", json.dumps(maze().record() | {"game": "chess"})
    return {f"file_{code}": (to, text.encode("cp1251")) for code, (to, text) in files.items()}


SEND_FILES = """async (files) => {
    const find = (selector) => document.querySelector(selector);
    const until = async (selector) => {
        while (!find(selector)) await new Promise((done) => setTimeout(done));
        return find(selector);
    };
    const notices = [];
    for (const [to, bytes] of files) {
        find("#notice button")?.click();
        find(to === "maze" ? ".cover.labyrinth" : ".cover.magia").click();
        if (to !== "maze") find(`[name=preset][value=${to === "fog" ? "short" : "rules"}]`).click();
        const input = find(`${to === "record" ? ".stored" : ".fields"} input[type=file]`);
        const chosen = new DataTransfer();
        chosen.items.add(new File([new Uint8Array(bytes)], "mine.yaml"));
        input.files = chosen.files;
        input.dispatchEvent(new Event("change"));
        if (to !== "record") find("#start").click();
        notices.push((await until("#notice p:not(.wait)")).textContent);
    }
    return notices;
}"""


def test_each_fault_of_a_file_has_its_own_code_and_sentence_in_each_language(chromium, client):
    files, refused = bad_files(), []
    assert files.keys() == FILE_CODES
    with watched_page(chromium, refusals=True) as page:
        page.on("response", lambda sent: sent.status == 400 and refused.append(sent))
        visit(page, client)
        for locale in LOCALES[::-1]:
            page.select_option("#language", locale)
            page.wait_for_selector(
                f"html[lang={locale}] #language option[value={locale}][selected]", state="attached"
            )
            notices = page.evaluate(SEND_FILES, [[to, list(data)] for to, data in files.values()])
            causes = [notice.partition(": ")[2] for notice in notices]
            assert len(set(causes)) == len(files)
            # In English, the file reader tells the fault, with the file's own keys.
            for notice in notices if locale != "en" else ():
                check_text(notice, locale)
        assert [each.json()["code"] for each in refused[: len(files)]] == list(files)
    assert client.json("GET", "games") == []


def test_every_phrase_is_in_all_three_languages_with_the_same_values(page, client):
    visit(page, client)
    load = "async (folder) => (await import(`./${folder}/words.js`)).default"
    menu = client.json("GET", "menu")["games"]
    words = {}
    for folder in ["shared", *(game["name"] for game in menu)]:
        words |= page.evaluate(load, folder)
    for key, phrases in words.items():
        values = [set(re.findall(r"\{(\w+)", phrase)) for phrase in phrases]
        assert values == [values[0]] * 3, key
        for locale, phrase in zip(LOCALES[1:], phrases[1:], strict=True):
            check_text(re.sub(r"\{\w+|\}", "", phrase), locale)
    assert {f"refusal.{code}" for code in Code} <= words.keys()
    for game in menu:
        for name, entry in agents_of(game["name"]).items():
            assert (f"level.{entry.level.lower()}" if entry.level else f"agent.{name}") in words
        for name in (field["name"] for field in game["fields"]):
            assert {f"option.{name}", f"{game['name']}.option.{name}"} & words.keys()


def test_fields_show_their_limits_and_a_refusal_repeats_them(chromium, client):
    with watched_page(chromium, locale="uk", refusals=True) as page:
        visit(page, client)
        page.click("summary")
        expect(page.locator("#name-0")).to_have_attribute("placeholder", re.compile("40"))
        expect(page.locator("label:has([name=walls])")).to_contain_text("(0–25)")
        tokens = page.locator("label:has([name=tokens_to_win])")
        expect(tokens).to_contain_text("(1–12)")
        page.click("#add-seat")
        expect(tokens).to_contain_text("(1–8)")
        page.fill("[name=tokens_to_win]", "9")
        page.click("#start")
        refusal = "Жетонів для перемоги: введіть ціле число від 1 до 8."
        expect(page.locator("#notice")).to_have_text(refusal)


def test_a_name_may_hold_joined_emoji_and_no_break_spaces(page, client):
    name = "Ann\xa0\U0001f469\u200d\U0001f680\u202f\U0001fae8"
    visit(page, client)
    page.fill("#name-0", name)
    page.click("#start")
    assert client.record(game_id(page))["notes"]["names"][0] == name
    assert page.locator(".who strong").first.text_content() == name


def choose_file(page, game, text):
    page.click(f".cover.{game}")
    page.click("summary")
    file = {"name": "mine.yaml", "mimeType": "text/plain", "buffer": text.encode()}
    page.set_input_files(".fields input[type=file]", file)
    page.wait_for_selector(".fields button span")


@pytest.mark.parametrize(
    ("game", "text", "refusal"),
    [
        ("labyrinth", "", "Свой лабиринт: файл пуст"),
        ("magia", "# a board\n\n", "Своё поле: файл пуст"),
        ("labyrinth", "name: a\nwalls:\n- [0, 1]\n- [0, 7]", "Свой лабиринт, строка 4: каждая"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(chromium, client, game, text, refusal):
    with watched_page(chromium, locale="ru", refusals=True) as page:
        visit(page, client)
        choose_file(page, game, text)
        page.click("#start")
        expect(page.locator("#notice")).to_contain_text(refusal)
    assert client.json("GET", "games") == []


@pytest.mark.parametrize(
    ("option", "text", "options"),
    [
        ("maze", "name: a\nwalls:\n- [0, 1]\n- [1, 0]\n", {}),
        ("maze", "name: a\n\nwalls: [[0, 1]\n", {}),
        ("board", json.dumps(ring("blank, wizard, diamond"), indent=1), ALONE),
        ("board", json.dumps(ring("blank, diamond"), indent=1), ALONE | {"protections": 1}),
        ("board", json.dumps(SMALL_BOARD | {"colour": 1}, indent=1), ALONE),
    ],
)
def test_a_files_fault_is_told_as_the_terminal_tells_it(client, tmp_path, option, text, options):
    game, path = {"maze": "labyrinth", "board": "magia"}[option], tmp_path / "mine.yaml"
    path.write_text(text)
    with pytest.raises(InputError) as in_terminal:
        mazemage.new_game(game, **options, **{option: path})
    seats = [PERSON] * options.get("players", 2)
    request = {"game": game, "seats": seats, "options": options, "documents": {option: text}}
    values = client.post("api/games", json=request).json()["values"]
    assert f"mine.yaml, line {values['line']}: {values['cause']}" in str(in_terminal.value)


def test_a_records_fault_is_given_with_its_line(client):
    record = maze(RIGHT).record() | {"actions": [RIGHT, UP]}
    text = json.dumps(record, indent=1)
    values = client.post("api/records", content=text).json()["values"]
    assert (values["move"], text.splitlines()[values["line"] - 1].strip()) == (2, str(UP))


def test_the_board_in_use_is_named_and_its_caption_does_not_drop_it(page, client):
    visit(page, client)
    choose_file(page, "labyrinth", "name: Spiral\nwalls: [[0, 1]]")
    page.click("text=Your own maze")
    expect(page.locator(".fields button span")).to_have_text("mine.yaml")
    page.click("#start")
    assert phase(page) == "roll"
    expect(page.locator("#rules-in-use")).to_have_text("Custom rules · Maze “Spiral”")
    page.click(".brand")
    expect(page.locator(".stored li")).to_contain_text("Maze “Spiral”")
