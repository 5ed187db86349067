import pickle

import numpy as np
import pytest

from mazemage import load_agent, new_game
from mazemage.agents.registry import agents_of
from mazemage.common.errors import InputError
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig

UP, RIGHT, DOWN, LEFT, STOP = range(5)
FAIR = [name for name in agents_of("labyrinth") if name != "oracle"]
THINKERS = ["planner", "search", "champion"]


def agent(name, seed=0):
    return load_agent(name, "labyrinth", seed)


def play_turn(game, bot):
    turn = game.state()["turn"]
    while game.state()["turn"] == turn:
        game.play(bot.choose(game))


@pytest.mark.slow
@pytest.mark.parametrize("name", FAIR)
def test_a_fair_agent_chooses_alike_whatever_is_hidden(name):
    game, guide, differed = new_game("labyrinth", seed=3), agent("explorer"), 0
    for moment in range(40):
        twins = game.imagine(moment), game.imagine(1000 + moment)
        differed += len({twin.render(reveal=True) for twin in twins}) == 2
        if moment % 4 == 0:
            assert len({agent(name, moment).choose(each) for each in (game, *twins)}) == 1
        game.play(guide.choose(game))
    assert differed == 40


def test_the_oracle_walks_round_walls_that_nobody_has_seen():
    for wall, way in [([0, 1], DOWN), ([0, 6], RIGHT)]:
        game = new_game("labyrinth", setup={"first": 0, "walls": [wall], "bag": [7]}, rolls=[2])
        assert agent("oracle").choose(game) == way
    with pytest.raises(InputError, match="unfair"):
        agent("oracle").choose(game.view())


@pytest.mark.parametrize("name", THINKERS)
def test_the_winning_token_is_taken_round_a_known_wall(name):
    setup = {"first": 0, "walls": [[0, 1]], "bag": [7]}
    game = new_game("labyrinth", setup=setup, rolls=[1, 1, 2], tokens_to_win=1)
    game.play(RIGHT)
    game.play(UP)
    play_turn(game, agent(name))
    assert game.winners == [0]


@pytest.mark.parametrize("name", THINKERS)
def test_a_known_wall_is_bumped_as_a_short_cut_home(name):
    setup = {"first": 0, "walls": [[22, 23]], "bag": [7]}
    game = new_game("labyrinth", setup=setup, rolls=[4, 3, 4, 1, 1], tokens_to_win=1)
    for action in [RIGHT] * 4 + [UP, UP, LEFT] + [RIGHT, DOWN, DOWN, DOWN] + [LEFT]:
        game.play(action)
    assert game.state()["positions"] == [23, 34]
    assert agent(name).choose(game) == LEFT


@pytest.mark.slow
@pytest.mark.parametrize("name", ["planner", "oracle", "attentive", "search(budget=64)"])
@pytest.mark.parametrize(
    "options",
    [
        {"players": 3, "walls": 25},
        {"players": 4, "stop_early": True},
        {"players": 4, "walls": 0, "tokens_to_win": 6},
        {"walls": 1, "tokens_to_win": 12},
        {"walls": 24, "tokens_to_win": 1, "stop_early": True},
    ],
)
def test_every_option_is_played_legally_to_the_end(name, options):
    # With a watcher, a batch refuses any illegal action.
    game_config = GameConfig("labyrinth", options | {"max_turns": 20_000})
    batch = Batch(game_config, 8, [agent(name)], watcher=lambda slots, actions: None)
    batch.episodes["seat_agents"][:, : game_config.players] = 0
    batch.reset(np.arange(8))
    assert (batch.public["finished"] == 1).all()


def test_search_plans_again_when_its_advice_is_ignored():
    game, bot, other = new_game("labyrinth", seed=5, players=4), agent("search"), agent("random")
    for _ in range(200):
        advice = bot.choose(game)
        assert advice in game.legal_actions()
        game.play(other.choose(game))


def test_search_appraises_the_move_that_it_then_makes():
    game, bot, values = new_game("labyrinth", seed=2), agent("search"), []
    while not game.over:
        chances, value = bot.policy_and_value(bot.input_for(game))
        action = bot.choose(game)
        assert chances[0, action] == 1 == chances.sum()
        values.append(value[0])
        game.play(action)
    assert max(map(abs, values)) <= 1
    assert abs(values[0]) < 0.4
    assert values[-1] > abs(values[0])


def test_a_pickled_searcher_plays_the_same_game():
    first = agent("search")
    records = []
    for bot in (pickle.loads(pickle.dumps(first)), first):
        game = new_game("labyrinth", seed=9)
        while not game.over:
            game.play(bot.choose(game))
        records.append(game.record())
    assert records[0] == records[1]


@pytest.mark.parametrize("budget", ["0", "100000", "lots", "1.5", "true"])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(InputError, match="budget must be"):
        agent(f"search(budget={budget})")


@pytest.mark.parametrize("options", [{}, {"players": 3, "stop_early": True, "walls": 24}])
def test_the_forecaster_plays_the_highest_of_five_values_of_its_observation(options):
    game, agent = new_game("labyrinth", 4, **options), load_agent("forecaster", "labyrinth")
    while not game.over:
        action = agent.choose(game)
        assert action == game.observe(observation="forecast")[68:73].argmax()
        game.play(action)
