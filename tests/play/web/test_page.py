import json
import re
from pathlib import Path

import pytest
from browser import watched_page
from playwright.sync_api import expect
from tiny_boards import SMALL
from web_server import PERSON, played, serving

import mazemage
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.labyrinth.render.symbols import SYMBOLS

SAMPLES = Path(__file__).parents[2] / "samples"
WAITING = ".panel:is([data-phase=choose], [data-phase=roll], [data-phase=over])"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
# Generous, since a first run compiles the rules.
PATIENCE = 300_000
expect.set_options(timeout=PATIENCE)


def visit(page, client, id=None, **preferences):
    chosen = json.dumps(json.dumps({"speed": "instant"} | preferences))
    page.add_init_script(f"localStorage.mazemage ??= {chosen}")
    page.emulate_media(reduced_motion="reduce")
    page.set_default_timeout(PATIENCE)
    page.goto(client.address + (f"#/game/{id}" if id else ""))


def phase(page):
    return page.locator(WAITING).get_attribute("data-phase")


def game_id(page):
    page.wait_for_url("**/game/*")
    return page.url.rpartition("/")[2]


def open_maze(client, *bots, walls=(), rolls=(3,), **options):
    setup = {"first": 0, "walls": list(walls), "bag": [2]}
    game = mazemage.new_game("labyrinth", 1, setup=setup, rolls=rolls, **options)
    return client.stage(game, *bots)


def record_traffic(page):
    """Collect each response of the API, and see that nothing comes from elsewhere."""
    bodies = []

    def pass_on(route):
        response = route.fetch()
        bodies.append(response.text())
        route.fulfill(response=response)

    page.route("**/api/**", pass_on)
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or page.errors.append(sent.url))
    return bodies


def assert_no_secret_before_the_end(bodies, record):
    before = bodies[: next(at for at, body in enumerate(bodies) if '"over":true' in body)]
    assert len(before) > 10
    truth = [record["seed"], *(record["setup"][key] for key in record["setup"] if key != "first")]
    for body in before:
        assert not re.search(r'"(seed|setup|bag|rolls|staged_rolls)":', body)
        assert not any(json.dumps(each, separators=(",", ":")) in body for each in truth)


def play_to_the_end(page, client, id, agent, choose):
    """Make a scripted agent's moves through the page, with a reload on the way."""
    reloaded = False
    while (now := phase(page)) != "over":
        if now == "roll":
            page.keyboard.press("Space")
            continue
        frame = client.frame(id)
        if frame["moves"] > 8 and not reloaded:
            shown = page.locator(".players, .log").all_inner_texts()
            page.reload()
            assert phase(page) == "choose"
            assert page.locator(".players, .log").all_inner_texts() == shown
            reloaded = True
        action = agent.choose(mazemage.replay(client.record(id)))
        choose(next(way for way in frame["ways"] if way["actions"][0] == action), frame)
    assert reloaded


def test_a_whole_labyrinth_against_the_trained_bot_then_its_replay(page, client, tmp_path):
    bodies = record_traffic(page)
    visit(page, client)
    page.select_option("#who-1", "ppo")
    page.click("summary")
    page.fill("[name=seed]", "72057594037927931")
    page.click("#start")
    id = game_id(page)

    def choose(way, frame):
        if frame["moves"] % 5 == 0 and way["name"] != "stop":
            page.click(f".way[data-cell='{way['cell']}']")
        elif way["name"] == "stop":
            page.click(".key.stop")
        else:
            page.keyboard.press(f"Arrow{way['name'].title()}")

    play_to_the_end(page, client, id, mazemage.load_agent("planner", "labyrinth"), choose)
    record = client.record(id)
    ended = mazemage.replay(record)
    assert record["seed"] == 72057594037927931
    assert_no_secret_before_the_end(bodies, record)
    expect(page.locator(".panel h2")).to_have_text(
        ["You win!", "Blue wizard wins!"][ended.winners[0]]
    )
    expect(page.locator(".walls .wall")).to_have_count(19)

    page.click("#record")
    with page.expect_download() as download:
        page.click("dialog a")
    download.value.save_as(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text()) == record
    page.click("#again")
    expect(page.locator(".timeline")).to_be_hidden()
    assert game_id(page) != id

    page.click(".brand")
    page.set_input_files(".stored input", tmp_path / "game.json")
    moves, count = len(record["actions"]), page.locator(".timeline output")
    expect(count).to_have_text(f"0 / {moves}")
    for key, reached in [("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)]:
        page.keyboard.press(key)
        expect(count).to_have_text(f"{reached} / {moves}")
    page.click("#play")
    expect(count).to_have_text(f"{moves} / {moves}")
    page.fill(".timeline input", "30")
    expect(count).to_have_text(f"30 / {moves}")
    page.click("#take-over")
    page.click("dialog .main")
    assert phase(page) == "choose"
    assert client.frame(game_id(page))["state"] == mazemage.replay(record, 30).state()


def test_a_whole_magia_against_the_trained_bot_then_its_replay(page, client):
    bodies = record_traffic(page)
    visit(page, client, autoRoll=True)
    page.click(".cover.magia")
    page.select_option("#who-1", "ppo")
    page.select_option("#role-0", "robber")
    page.click("summary")
    page.fill("[name=seed]", "4503599627370449")
    page.click("#start")
    id = game_id(page)

    def choose(way, frame):
        first_there = next(each for each in frame["ways"] if each["cell"] == way["cell"])
        if way["cell"] and way is first_there and frame["moves"] % 3 == 0:
            page.click(f".way[data-cell='{way['cell']}']")
        else:
            page.keyboard.press(str(frame["ways"].index(way) + 1))

    play_to_the_end(page, client, id, mazemage.load_agent("strategist", "magia"), choose)
    record = client.record(id)
    assert (record["options"]["heroes"][0], record["options"]["preset"]) == ("robber", "short")
    assert_no_secret_before_the_end(bodies, record)
    expect(page.locator(".log li").first).to_contain_text("becomes a Mage")
    page.click("#first")
    expect(page.locator(".timeline output")).to_have_text(re.compile("^0 /"))
    page.click("#play")
    assert phase(page) == "over"


def test_a_bump_is_shown_and_the_wall_stays_or_in_memory_mode_fades(page, client):
    id = open_maze(client, walls=[[0, 1]])
    visit(page, client, id, speed="fast")
    page.click("#roll")
    page.click(".key.right")
    expect(page.locator(".walls .wall")).to_have_count(1)
    expect(page.locator(".log")).to_contain_text("Bumps into a wall")
    expect(page.locator(".panel[data-phase=roll] h2")).to_have_text("Blue wizard")
    page.click("#settings")
    page.get_by_label("Memory mode").check()
    expect(page.locator(".wall")).to_have_count(0)
    drawn = page.locator(".symbols .art").evaluate_all("all => all.map((each) => each.innerHTML)")
    assert len(set(drawn)) == len(SYMBOLS) == 24


def test_the_keyboard_alone_starts_and_wins_a_game(page):
    with serving(
        GameConfig("labyrinth", {"tokens_to_win": 1, "walls": 0}), [None], seed=1
    ) as client:
        visit(page, client)
        page.wait_for_selector("#start")
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id") == "start":
                break
        page.keyboard.press("Enter")
        while (now := phase(page)) != "over":
            if now == "roll":
                page.keyboard.press("Enter")
                continue
            game = mazemage.replay(client.record(game_id(page)))
            action = mazemage.load_agent("planner", "labyrinth").choose(game)
            page.keyboard.press(f"Arrow{game.action_name(action).title()}")
        assert client.frame(game_id(page))["state"]["winners"]


def test_the_coach_draws_a_bots_mind_on_the_board(page, client):
    visit(page, client, open_maze(client), autoRoll=True)
    assert phase(page) == "choose"
    page.keyboard.press("h")
    expect(page.locator(".key.best, .tick")).to_have_count(2)
    expect(page.locator(".belief")).to_have_count(0)
    page.click("#mind")
    expect(page.locator(".belief")).to_have_count(60)
    expect(page.locator("#value")).to_contain_text("Value")
    shares = page.locator(".chance text").all_text_contents()
    assert sum(int(each.strip("✓%")) for each in shares) == pytest.approx(100, abs=1)
    page.click("#record")
    expect(page.locator("dialog .warning")).to_contain_text("holds all that is hidden")


def test_the_bots_mind_is_shown_on_its_own_turn_too(page, client):
    id = open_maze(client, None, "planner", rolls=[1, 2, 1])
    visit(page, client, id, speed="fast", autoRoll=True)
    assert phase(page) == "choose"
    page.click("#mind")
    page.evaluate("""() => new MutationObserver(() => {
        window.seen ||= Boolean(document.querySelector("[data-phase=watching].seat-1 .best"));
    }).observe(document.body, { subtree: true, childList: true, attributes: true })""")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".log li")).to_have_count(3)
    assert page.evaluate("window.seen")


def test_bots_can_be_watched_paused_and_skipped_to_the_end(page, client):
    id = client.deal("magia", [{"bot": "greedy"}] * 3, options=SMALL | {"end": "all"}, seed=1)
    visit(page, client, id, speed="fast")
    page.click("#play")
    page.wait_for_selector("[data-phase=paused]")
    assert not client.frame(id)["state"]["over"]
    page.click("#play")
    page.wait_for_selector("#skip", state="attached")
    page.keyboard.press("s")
    expect(page.locator(".panel[data-phase=over]")).to_contain_text("3. ")


def test_a_users_board_explains_its_signs_and_its_game_is_reviewed(page, client):
    id = client.stage(played("magia", "random", **SMALL), None, "random")
    visit(page, client, id)
    page.hover("[data-cell='main.5']")
    expect(page.locator(".tip")).to_contain_text("skip 3 turns")
    page.click("#review")
    worst = client.json("GET", f"games/{id}/review")["seats"][0]["worst"][0]
    expect(page.locator(".review li b").first).to_have_text(f"+{worst['loss']:.1f}")
    page.locator(".review li button").first.click()
    expect(page.locator(".timeline output")).to_have_text(re.compile(f"^{worst['moves']} /"))
    best = int(page.locator(".controls .best").get_attribute("data-way"))
    assert worst["frame"]["ways"][best]["actions"][0] == worst["best"]


def test_a_board_file_can_be_chosen_in_the_form(page, client):
    visit(page, client)
    page.click(".cover.magia")
    page.click("summary")
    page.set_input_files(".fields input[type=file]", SAMPLES / "board.yaml")
    page.wait_for_selector(".fields button span")
    page.fill("[name=protections]", "1")
    page.fill("[name=powers]", "0")
    page.click("#start")
    cells = mazemage.envs.magia.board.Board.read(SAMPLES / "board.yaml").cells
    expect(page.locator(".sheets .cell")).to_have_count(len(cells))


def test_names_stay_text_and_a_game_can_be_deleted(page, client):
    name = '<img src=x onerror="alert(1)">{n}'
    visit(page, client, client.deal(seats=[{"name": name}] * 2), autoRoll=True)
    expect(page.locator(".who strong").first).to_have_text(name)
    expect(page.locator(".log")).to_contain_text(name)
    page.click(".brand")
    expect(page.locator(".stored li")).to_contain_text(name)
    page.click(".stored li button")
    page.click("dialog .main")
    expect(page.locator(".stored li")).to_have_count(0)


@pytest.mark.parametrize(("locale", "roll"), [("uk", "Кинути кубик"), ("ru", "Бросить кубик")])
def test_a_phone_plays_by_touch_in_its_own_language(chromium, client, locale, roll):
    def check_screen():
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    with watched_page(chromium, locale=locale, **PHONE) as page:
        maze = open_maze(client)
        visit(page, client, maze)
        page.get_by_role("button", name=roll).tap()
        page.tap(".way[data-cell='1']")
        expect(page.locator(".log")).to_contain_text("→")
        check_screen()
        page.goto(f"{client.address}#/game/{client.deal('magia', [PERSON] * 6)}")
        page.wait_for_selector(".magia #roll")
        check_screen()
        page.tap("#rules")
        assert not re.search("[a-z]{4}", page.locator("dialog").inner_text())
        page.keyboard.press("Escape")
        page.tap(".brand")
        page.tap("summary")
        check_screen()
        page.select_option("#language", "en")
        expect(page.locator("#start")).to_have_text("Play")


def test_every_phrase_and_level_is_in_all_three_languages_with_the_same_values(page, client):
    visit(page, client)
    load = "async (folder) => (await import(`./${folder}/words.js`)).default"
    menu = client.json("GET", "menu")["games"]
    words = {}
    for folder in ["shared", *(game["name"] for game in menu)]:
        words |= page.evaluate(load, folder)
    for key, phrases in words.items():
        values = [set(re.findall(r"\{(\w+)", phrase)) for phrase in phrases]
        assert values == [values[0]] * 3, key
    for game in menu:
        levels = {f"level.{bot['level'].lower()}" for bot in game["bots"] if bot["level"]}
        assert levels <= words.keys()
        for name in {field["name"] for field in game["fields"]} - {"players", "heroes", "preset"}:
            assert {f"option.{name}", f"{game['name']}.option.{name}"} & words.keys()
