import json
import os
import re
from pathlib import Path

import pytest
from browser import LAPTOP, PHONE, game_id, open_game, phase, visit, watched_page
from playwright.sync_api import expect
from tiny_boards import SMALL
from web_server import DOWN, LEFT, PERSON, RIGHT, UP, maze, played

import mazemage
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.labyrinth.render.symbols import symbols

SAMPLES = Path(__file__).parents[2] / "samples"
EXAMPLE_BOARD = Path(__file__).parents[3] / "examples" / "own_board.yaml"

pytestmark = pytest.mark.slow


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
    page.fill("[name=tokens_to_win]", "3")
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
    page.select_option("#who-1", "")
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
    page.fill("[name=protections]", "1")
    page.fill("[name=powers]", "0")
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


def test_a_bump_is_shown_and_the_wall_stays(page, client):
    id = client.stage(maze(walls=[[0, 1]]))
    visit(page, client, id, speed="fast")
    page.click("#roll")
    page.click(".key.right")
    expect(page.locator(".walls .wall")).to_have_count(1)
    expect(page.locator(".log")).to_contain_text("Bumps into a wall")
    expect(page.locator(".panel[data-phase=roll] h2")).to_have_text("Blue wizard")
    page.click("#record")
    expect(page.locator("dialog .warning")).to_contain_text("holds all that is hidden")
    drawn = page.locator(".symbols .art").evaluate_all("all => all.map((each) => each.innerHTML)")
    assert len(set(drawn)) == len(symbols(6)) == 24


def test_the_keyboard_alone_starts_and_wins_a_game(page, client):
    client.restart(GameConfig("labyrinth", {"tokens_to_win": 1, "walls": 0}), [None], seed=1)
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


def test_bots_can_be_watched_paused_and_skipped_to_the_end(page, client):
    id = client.create("magia", [{"bot": "greedy"}] * 3, options=SMALL | {"end": "all"}, seed=1)
    visit(page, client, id, speed="fast")
    page.click("#play")
    page.wait_for_selector("[data-phase=paused]")
    assert not client.frame(id)["state"]["over"]
    page.click("#play")
    page.wait_for_selector("#skip", state="attached")
    page.keyboard.press("s")
    expect(page.locator(".panel[data-phase=over]")).to_contain_text("3. ")


def test_the_example_board_starts_under_every_preset(page, client):
    visit(page, client)
    page.click(".cover.magia")
    page.set_input_files(".fields input[type=file]", EXAMPLE_BOARD)
    cells = mazemage.envs.magia.board.Board.read(EXAMPLE_BOARD).cells
    for preset, walls in [("rules", "visible"), ("short", "hidden"), ("normal", "hidden")]:
        page.check(f"[name=preset][value={preset}]")
        page.click("#start")
        expect(page.locator(".sheets .cell")).to_have_count(len(cells))
        options = client.record(game_id(page))["options"]
        assert (options["preset"], options["walls"]) == (preset, walls)
        page.click(".brand")


WRITE_THE_PICKED_FILE = """async (text) => {
    const folder = await navigator.storage.getDirectory();
    const handle = await folder.getFileHandle("maze.yaml", { create: true });
    await new Blob([text]).stream().pipeTo(await handle.createWritable());
    window.showOpenFilePicker = async () => [handle];
}"""


def test_play_sends_a_file_as_it_is_on_the_disk_by_then(chromium, client, tmp_path):
    broken, mended = "walls: [[0, 7]]", "name: Двір\nwalls: [[0, 1]]"
    with watched_page(chromium, refusals=True) as page:

        def start(refusal):
            page.click("#start")
            expect(page.locator("#notice")).to_contain_text(refusal)

        visit(page, client)
        page.click("summary")
        # Without a file picker, a browser reads a chosen file only until it changes.
        (file := tmp_path / "maze.yaml").write_text(broken)
        os.utime(file, (1, 1))
        page.set_input_files(".fields input[type=file]", file)
        start("not two neighbouring cells")
        file.write_text(mended, "utf-16")
        start("“maze.yaml” has changed on the disk")
        page.set_input_files(".fields input[type=file]", file)
        page.click("#start")
        expect(page.locator("#rules-in-use")).to_contain_text("Двір")

        page.click(".brand")
        page.evaluate(WRITE_THE_PICKED_FILE, broken)
        button = page.wait_for_selector("#maze-file")
        button.click()
        button.wait_for_element_state("hidden")
        start("not two neighbouring cells")
        page.evaluate(WRITE_THE_PICKED_FILE, mended)
        page.click("#start")
        expect(page.locator("#rules-in-use")).to_contain_text("Двір")


def test_a_damaged_game_can_be_downloaded_and_deleted(page, client, data_folder):
    (data_folder / f"{client.create()}.json").write_text('{"game": "laby')
    visit(page, client)
    with page.expect_download() as download:
        page.click("text=Damaged game")
    assert download.value.path().read_text() == '{"game": "laby'
    page.click(".stored li button")
    page.click("dialog .main")
    expect(page.locator(".stored li")).to_have_count(0)


def test_own_bots_have_the_shortest_names_that_tell_them_apart(page, client):
    names = ["/long/way/runs/a/best", "/long/way/runs/b/best", "/long/way/old/b/best"]
    agents = [mazemage.policy_agent(lambda o, mask: mask.argmax(1), name=each) for each in names]
    client.restart(against=agents)
    visit(page, client)
    shortest = ["Bot: a", "Bot: runs/b", "Bot: old/b"]
    expect(page.locator("#who-1 option[value^='/']")).to_have_text(shortest)
    open_game(page, client, client.stage(maze(players=4), None, *names))
    expect(page.locator(".who small")).to_have_text(["You", *shortest])


def test_the_rules_cards_and_end_follow_the_options(page, client):
    def rules(button="#rules"):
        page.click(button)
        text = page.inner_text("dialog")
        page.keyboard.press("Escape")
        return text

    visit(page, client, autoRoll=True)
    assert "must use the whole roll" in rules("text=How to play")
    page.click("summary")
    page.select_option("[name=stop_early]", label="Yes")
    assert "may stop early" in rules("text=How to play")
    open_game(page, client, client.stage(maze(RIGHT, stop_early=True, tokens_to_win=3)))
    expect(page.locator(".key.stop")).to_have_text("Stop")
    assert re.search("collect 3 tokens.*may stop early", rules(), re.DOTALL)

    options = SMALL | {"end": "all"}
    game = played("magia", "strategist", lambda state: state["winners"], **options)
    open_game(page, client, client.stage(game))
    expect(page.locator(f".player.seat-{game.winners[0]} .place")).to_have_text("Place 1")
    assert "until every hero is a Mage" in (text := rules()) and "first Mage wins" not in text
    cut_off = played("magia", "strategist", max_turns=game.state()["turn"], **options)
    assert len(cut_off.winners) == 1
    open_game(page, client, client.stage(cut_off))
    expect(page.locator(".panel h2")).to_have_text("Out of turns before the last place")
    expect(page.locator(".score li").first).to_contain_text("1. ")


@pytest.mark.parametrize(("name", "agent"), [("labyrinth", "planner"), ("magia", "strategist")])
def test_a_whole_game_is_played_by_touch_on_a_phone(chromium, client, name, agent):
    options = {"labyrinth": {"tokens_to_win": 2}, "magia": SMALL | {"powers": 0, "apex": "stop"}}[
        name
    ]
    client.restart(GameConfig(name, options), [mazemage.load_agent("random", name)], seed=2)
    with watched_page(chromium, **PHONE) as page:
        visit(page, client)
        page.tap("#start")
        id, bot = game_id(page), mazemage.load_agent(agent, name, seed=0)
        while (now := phase(page)) != "over":
            if now == "roll":
                page.tap("#skip" if name == "magia" else "#roll")
                continue
            ways, action = client.frame(id)["ways"], bot.choose(mazemage.replay(client.record(id)))
            index, way = next(each for each in enumerate(ways) if each[1]["actions"][0] == action)
            on_board = name == "labyrinth" and way["name"] != "stop"
            page.tap(f".way[data-cell='{way['cell']}']" if on_board else f"[data-way='{index}']")
        expect(page.locator(".panel h2")).to_have_text("You win!")
        # Confetti is gone at once without motion, so one piece is held past the board's edge.
        page.locator(".stage").evaluate("""(stage) => Object.assign(
            stage.appendChild(document.createElement("i")), { className: "confetti" },
        ).style.cssText = "left: calc(100% + 80px); animation: none" """)
        assert page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [390, 390]


def test_names_stay_text_and_a_game_can_be_deleted(page, client):
    name = '<img src=x onerror="alert(1)">{n}'
    visit(page, client, client.create(seats=[{"name": name}] * 2), autoRoll=True)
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

    with watched_page(
        chromium, locale=locale, **PHONE | {"viewport": {"width": 360, "height": 740}}
    ) as page:
        visit(page, client, client.stage(maze()))
        page.get_by_role("button", name=roll).tap()
        page.tap(".way[data-cell='1']")
        expect(page.locator(".log")).to_contain_text("→")
        check_screen()
        page.goto(f"{client.address}#/game/{client.create('magia', [PERSON] * 6)}")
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


def overlap(first, second):
    """The share of the first box that the second covers."""
    width, height = (
        min(first[at] + first[size], second[at] + second[size]) - max(first[at], second[at])
        for at, size in (("x", "width"), ("y", "height"))
    )
    return max(width, 0) * max(height, 0) / (first["width"] * first["height"])


def test_a_wizard_that_passes_through_anothers_cell_stays_in_sight(page, client):
    game = maze(*[RIGHT] * 3, LEFT, UP, RIGHT, rolls=[3, 1, 1, 3], bag=[20], players=3)
    assert game.state()["positions"][:2] == [4, 4]
    visit(page, client, client.stage(game))
    assert phase(page) == "choose"
    red, blue = (page.locator(f".pawn.seat-{seat} .art").bounding_box() for seat in (0, 1))
    assert overlap(red, blue) < 0.25


def test_a_step_onto_an_empty_home_is_barred_by_our_own_ruling(page, client):
    game = maze(*[RIGHT] * 4, DOWN, UP, rolls=[4, 1, 1, 1], bag=[20], players=3)
    visit(page, client, client.stage(game))
    expect(page.locator(".key.right")).to_be_disabled()
    expect(page.locator(".barred")).to_have_attribute("data-cell", "5")
    reason = "Right: a move cannot end on another wizard's home. This is our ruling"
    expect(page.locator(".controls")).to_contain_text(reason)


@pytest.mark.parametrize("walls", [[], [[20, 21]]])
def test_the_end_gives_the_score_and_speaks_of_unfound_walls_only_if_any(page, client, walls):
    visit(page, client, client.stage(maze(RIGHT, RIGHT, walls=walls, tokens_to_win=1)))
    expect(page.locator(".score li")).to_have_text(["Red wizard: 1 token", "Blue wizard: 0 tokens"])
    assert ("Nobody found" in page.inner_text(".panel")) == bool(walls)


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
@pytest.mark.parametrize(("name", "players"), [("labyrinth", 4), ("magia", 6)])
def test_the_active_players_card_stays_in_view(chromium, client, screen, name, players):
    def is_on_top():
        return page.locator(".player[aria-current=true]").evaluate("""(card) => {
            const { x, top, bottom, width } = card.getBoundingClientRect();
            const at = (y) => document.elementFromPoint(x + width / 2, y);
            return card.contains(at(top + 2)) && card.contains(at(bottom - 2));
        }""")

    with watched_page(chromium, **screen) as page:
        game = mazemage.new_game(name, 1, players=players, setup={"first": players - 1})
        visit(page, client, client.stage(game), autoRoll=True)
        assert phase(page) == "choose"
        assert is_on_top()
        if screen is LAPTOP:
            page.click("#mind")
            page.wait_for_selector(".controls .best")
            for top in (9999, 0):
                page.locator(".side, .players").evaluate_all(
                    "(all, top) => all.forEach((each) => each.scrollTo(0, top))", top
                )
                assert is_on_top()


def test_an_error_does_not_follow_into_the_next_game(chromium, client):
    with watched_page(chromium, refusals=True) as page:
        client.create()
        visit(page, client, "0" * 16)
        expect(page.locator("#notice")).to_contain_text("There is no such game")
        page.click(".stored li a")
        assert phase(page) == "roll"
        expect(page.locator("#notice")).to_be_hidden()


def test_a_game_keeps_its_address_while_the_server_does_not_answer(chromium, client):
    with watched_page(chromium, refusals=True) as page:
        page.route("**/api/games/*", lambda route: route.abort(), times=1)
        visit(page, client, client.create())
        expect(page.locator("#notice")).to_contain_text("The server does not answer")
        page.reload()
        assert phase(page) == "roll"


def test_a_stored_game_shows_its_heroes_preset_and_board(page, client):
    options = {"preset": "short", "heroes": ["monk", "robber"]}
    client.create("magia", [{"name": "Ann"}, {"bot": "greedy"}], options=options)
    client.create(options={"walls": 24}, memory=True)
    visit(page, client)
    expect(page.locator(".stored li")).to_contain_text(
        [
            "The Magic Labyrinth · Hard · Random maze · Memory mode",
            "Ann (Monk) · Bot: Easy (Robber)Magia · Short · Standard board",
        ]
    )
