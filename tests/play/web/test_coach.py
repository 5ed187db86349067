import pytest
from tiny_boards import ALONE, SMALL, ring, track
from web_server import played

import mazemage
from mazemage.play.web.games import presenter


def advice(client, id, bot):
    return client.json("GET", f"games/{id}/positions/{client.frame(id)['moves']}/advice?bot={bot}")


@pytest.mark.parametrize("options", [SMALL, {"preset": "short", "max_turns": 30}])
def test_every_way_that_magia_offers_leads_where_it_says(options):
    walks = 0
    for seed in range(6):
        game, bot = (
            mazemage.new_game("magia", seed, **options),
            mazemage.load_agent("random", "magia"),
        )
        while not game.over:
            ways, before, told = (
                presenter("magia").ways(game.view()),
                game.snapshot(),
                len(game.events()),
            )
            assert {way["actions"][0] for way in ways} == set(game.legal_actions())
            for way in filter(lambda way: way["cell"], ways):
                for action in way["actions"]:
                    game.play(action)
                events = game.events(told)
                if "path" in way:
                    walks += 1
                    landing = next(
                        (at for at, each in enumerate(events) if each["kind"] == "land"), None
                    )
                    steps = [each["cell"] for each in events[:landing] if each["kind"] == "step"]
                    assert steps[: len(way["path"])] == way["path"]
                    assert way["steps_beyond"] or events[landing]["cell"] == way["cell"]
                else:
                    assert events[0]["cell"] == way["cell"]
                game.restore(before)
            game.play(bot.choose(game))
    assert walks > 50


def test_the_hint_is_the_bots_own_move_with_a_belief_for_each_unknown_edge(client):
    setup = {"first": 0, "walls": [], "bag": [2]}
    game = mazemage.new_game("labyrinth", 1, setup=setup, rolls=[2])
    id = client.stage(game)
    told = advice(client, id, "planner")
    assert client.frame(id)["ways"][told["best"]]["name"] == "right"
    assert told["chances"] is None

    game = played("labyrinth", "cautious", lambda state: state["turn"] == 8)
    state, beliefs = game.state(), advice(client, client.stage(game), "planner")["beliefs"]
    assert len(beliefs) == 60 - len(state["known_walls"]) - len(state["known_open"])
    assert sum(each["chance"] for each in beliefs) == pytest.approx(19 - len(state["known_walls"]))


@pytest.mark.parametrize("name", ["labyrinth", "magia"])
def test_a_trained_bot_shows_its_probabilities_and_value(client, name):
    game, bot = mazemage.new_game(name, 3), mazemage.load_agent("ppo", name)
    id = client.stage(game)
    told, ways = advice(client, id, "ppo"), client.frame(id)["ways"]
    chances, value = bot.policy_and_value(bot.input_for(game))
    for action in game.legal_actions():
        shown = [
            p for p, way in zip(told["chances"], ways, strict=True) if way["actions"][0] == action
        ]
        assert sum(shown) == pytest.approx(chances[0, action], abs=1e-4)
    assert told["value"] == pytest.approx(value[0], abs=1e-4)


def test_magias_beliefs_follow_the_odds_of_its_walls():
    game = mazemage.new_game("magia", 1, rolls=[2], setup={"first": 0})
    beliefs = presenter("magia").beliefs(game.view())
    last = [each["chance"] for each in beliefs if (each["column"], each["side"]) == (5, "right")]
    assert last == pytest.approx([3 / 5] * 5, abs=0.1)


def test_the_review_finds_the_decision_that_cost_turns(client):
    board = ring(
        "arrow pyramid, blank, blank, blank, blank, blank, blank, blank, blank",
        pyramid=track("main.1", "diamond"),
    )
    game = mazemage.new_game("magia", 1, rolls=[2, 1, 4, 4, 1], board=board, **ALONE)
    straight, turn = 3, 4
    game.play(straight)
    assert client.get(f"api/games/{client.stage(game)}/review").status_code == 409
    game.play(turn)
    (seat,) = client.json("GET", f"games/{client.stage(game)}/review")["seats"]
    (worst,) = seat["worst"]
    assert (worst["moves"], worst["played"], worst["best"]) == (0, straight, turn)
    assert seat["decisions"] == 2
    assert seat["lost"] == pytest.approx(worst["loss"])
    assert worst["loss"] > 1
