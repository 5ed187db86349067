import pytest
from tiny_boards import ALONE, SMALL, ring, track
from web_server import DOWN, RIGHT, UP, maze, played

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


def test_a_policy_agent_that_gives_probabilities_can_coach(client):
    client.restart(against=[mazemage.policy_agent(lambda o, m: [[0, 0.25, 0.75, 0, 0]], name="my")])
    id = client.stage(maze())
    told, ways = advice(client, id, "my"), client.frame(id)["ways"]
    assert [way["actions"] for way in ways] == [[RIGHT], [DOWN]]
    assert (told["chances"], told["best"], told["value"]) == ([0.25, 0.75], 1, None)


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


def test_a_recurrent_bots_odds_come_from_its_own_memory_of_the_game(client):
    bot = mazemage.load_agent("memory", "labyrinth")
    client.restart(against=[bot])
    game, opponent = mazemage.new_game("labyrinth", 3), mazemage.load_agent("cautious", "labyrinth")
    odds = {}
    for moves in range(60):
        if game.player == 0:
            odds[moves] = bot.policy_and_value(bot.input_for(game))[0][0, game.legal_actions()]
        game.play((opponent if game.player else bot).choose(game))
    id = client.stage(game, "memory", "cautious")
    for moves in list(odds)[-5:]:
        told = client.json("GET", f"games/{id}/positions/{moves}/decision")
        assert told["chances"] == pytest.approx(odds[moves], abs=1e-4)
        assert told["best"] == odds[moves].argmax()


def test_a_hopeless_position_of_four_players_has_a_chance_of_zero(client):
    game = mazemage.new_game("labyrinth", 1, players=4)
    agent = mazemage.load_agent("planner", "labyrinth", seed=0)
    for _ in range(69):
        game.play(agent.choose(game))
    outlook = client.json("GET", f"games/{client.stage(game)}/positions/69/outlook")
    assert outlook["win_chance"] == pytest.approx(0, abs=1e-3)


def test_the_outlook_of_a_labyrinth_solitaire_is_the_turns_left(client):
    setup = {"walls": [], "bag": [7]}
    game = mazemage.new_game("labyrinth", players=1, tokens_to_win=1, setup=setup, rolls=[2])
    outlook = client.json("GET", f"games/{client.stage(game)}/positions/0/outlook")
    assert (outlook["win_chance"], outlook["turns_left"]) == (None, 1)


def test_a_bots_decision_is_the_move_that_it_played_and_unknown_before(client):
    id = client.stage(maze(), "random", None)
    assert client.json("GET", f"games/{id}/positions/0/decision")["best"] is None
    client.json("POST", f"games/{id}/bots", {"moves": 0, "single": True})
    told = client.json("GET", f"games/{id}/positions/0/decision")
    way = client.json("GET", f"games/{id}/positions/0")["ways"][told["best"]]
    assert (way["actions"], told["chances"]) == (client.record(id)["actions"], None)


def test_the_labyrinths_review_counts_turns_lost_repeated_bumps_and_rolls(client):
    # Two steps from the target with a roll of 2, on a board whose one wall is found at once.
    actions = [DOWN, UP, DOWN, UP, RIGHT, RIGHT]
    game = maze(*actions, walls=[[0, 6]], rolls=[1, 1, 2, 1, 2], tokens_to_win=1)
    red, blue = client.json("GET", f"games/{client.stage(game)}/review")["seats"]
    worst = red["worst"][0]
    assert (worst["moves"], worst["played"], worst["best"]) == (2, DOWN, RIGHT)
    # From home it takes one more turn, and a second after a roll of 1.
    assert worst["loss"] == pytest.approx(1 + 1 / 6, abs=0.01)
    assert (red["known_wall_bumps"], blue["known_wall_bumps"]) == ([{"moves": 2, "turn": 2}], [])
    assert red["rolls"] == {"1": 1, "2": 2, "3": 0, "4": 0}
