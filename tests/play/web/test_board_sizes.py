"""The Labyrinth on other sizes of board: the form, the coach, the review and a phone."""

import pytest
from browser import PHONE, game_id, layout_faults, phase, visit, watched_page
from playwright.sync_api import expect
from web_server import DOWN, LEFT, PERSON, RIGHT, UP, maze, played

from mazemage.envs.core.game_config import GameConfig

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("size", range(3, 13))
def test_the_coach_and_the_review_work_at_every_size(client, size):
    game = maze(size=size, walls=[[0, size]], bag=[2 * size + 1], rolls=[1, 1, 3], tokens_to_win=1)
    position = f"games/{client.stage(game)}/positions/0"
    advice = client.json("GET", f"{position}/advice?bot=planner")
    assert len(advice["beliefs"]) == 2 * size * (size - 1)
    assert sum(each["chance"] for each in advice["beliefs"]) == pytest.approx(1)

    def win_chance(target, roll):
        id = client.stage(maze(size=size, bag=[target], rolls=[roll], tokens_to_win=1))
        return client.json("GET", f"games/{id}/positions/0/outlook")["win_chance"]

    # The target is two steps from the mover, or from the other wizard.
    assert win_chance(size + 1, 2) == 1
    assert win_chance(size * size - size - 2, 1) < 0.4

    # Alone, three steps from the target: into a wall twice, then round it with a roll of 3.
    options = {"size": size, "players": 1, "tokens_to_win": 1}
    actions = [DOWN, DOWN, RIGHT, DOWN, DOWN]
    game = maze(*actions, walls=[[0, size]], bag=[2 * size + 1], rolls=[1, 3, 3], **options)
    id = client.stage(game)
    (seat,) = client.json("GET", f"games/{id}/review")["seats"]
    worst = seat["worst"][0]
    assert (worst["moves"], worst["played"], worst["best"]) == (1, DOWN, RIGHT)
    assert 1 < worst["loss"] < 2
    assert client.json("GET", f"games/{id}/positions/2/outlook")["turns_left"] == 1
    if size != 6:
        planned = client.stage(
            played("labyrinth", "planner", size=size, max_turns=12, stop_early=True)
        )
        for seat in client.json("GET", f"games/{planned}/review")["seats"]:
            assert seat["decisions"] > 0
            assert seat["lost"] == pytest.approx(0, abs=0.01)


def test_a_refusal_gives_the_limit_of_the_chosen_size(client):
    for request, field, most in [
        ({"options": {"size": 4, "walls": 10}}, "walls", 9),
        ({"options": {"size": 13}}, "size", 12),
        (
            {"options": {"tokens_to_win": 4}, "documents": {"maze": "size: 3\nwalls: []"}},
            "tokens_to_win",
            3,
        ),
    ]:
        request |= {"game": "labyrinth", "seats": [PERSON] * 2}
        values = client.post("api/games", json=request).json()["values"]
        assert (values["field"], values["max"]) == (field, most)
    for path in ("labyrinth?size=13", "magia?size=6", "chess?size=6", "labyrinth"):
        assert client.get(f"api/menu/{path}").status_code == 400


def test_the_form_follows_the_size(page, client):
    client.restart(GameConfig("labyrinth", {"size": 9, "walls": "hard"}))
    visit(page, client)
    page.click("summary")
    chosen, champion = page.locator("label:has([name=preset]:checked)"), "option[value=champion]"
    expect(chosen).to_have_text("Hard63 hidden walls")
    expect(page.locator(champion)).to_have_count(0)
    page.select_option("[name=size]", "3")
    expect(page.locator("label:has([name=walls])")).to_contain_text("(0–4)")
    expect(page.locator("[name=tokens_to_win]")).to_have_value("3")
    page.select_option("[name=size]", "6")
    expect(chosen).to_have_text("Hard24 hidden walls")
    page.select_option("#who-1", "champion")
    page.select_option("[name=size]", "12")
    expect(chosen).to_have_text("Hard120 hidden walls")
    page.click("#start")
    expect(page.locator("#rules-in-use")).to_have_text("12 × 12 · Hard · Random maze")
    record = client.record(game_id(page))
    assert (record["options"]["size"], record["options"]["walls"]) == (12, 120)
    assert record["notes"]["seats"][1] not in (None, "champion")
    expect(page.locator(f"#adviser {champion}")).to_have_count(0)
    expect(page.locator("#adviser")).to_have_value("ppo")

    page.click(".brand")
    file = {"name": "my.yaml", "mimeType": "text/plain", "buffer": b"size: 4\nwalls: [[0, 4]]"}
    page.set_input_files(".fields input[type=file]", file)
    expect(page.locator("[name=size]")).to_be_hidden()
    page.click("#start")
    expect(page.locator("[data-cell]")).to_have_count(16)


def test_on_a_phone_every_step_of_the_largest_board_can_be_tapped(chromium, client):
    game = maze(size=12, rolls=[4], bag=[100], tokens_to_win=60)
    id = client.stage(game)
    with watched_page(chromium, **PHONE) as page:
        visit(page, client, id, autoRoll=True)
        page.tap("#hint")
        page.wait_for_selector(".board .tick")
        assert layout_faults(page) == []
        for part, least in [(".target .beacon", 48), (".pawn.active .beacon", 24), (".key.up", 48)]:
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
            assert page.locator(part).bounding_box()["height"] >= least
        for cell in (1, 13, 12):
            assert page.locator(f".way[data-cell='{cell}']").bounding_box()["width"] > 29
            page.tap(f".way[data-cell='{cell}']")
        assert phase(page) == "choose"
        page.tap(".key.up")
        page.wait_for_selector(".panel.seat-1")
    assert client.record(id)["actions"] == [RIGHT, DOWN, LEFT, UP]
