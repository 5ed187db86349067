import numpy as np
import pytest

from mazemage import load_agent, new_game
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch

COUNTED_EVENTS = [
    ("labyrinth", {}, "tokens", {"token"}),
    ("magia", {"preset": "normal"}, "talismans", {"protection", "power"}),
]


@pytest.mark.parametrize(("name", "options", "counter", "kinds"), COUNTED_EVENTS)
def test_a_counter_counts_its_events(name, options, counter, kinds):
    game_config, agent = GameConfig(name, options), load_agent("greedy", name)
    for seed in range(3):
        batch = Batch(game_config, 1)
        batch.reset(np.array([seed]))
        game = new_game(name, seed=seed, **options)
        while not game.over:
            action = agent.choose(game)
            batch.play(np.array([action]))
            game.play(action)
        seats = [event["seat"] for event in game.events() if event["kind"] in kinds]
        counts = batch.public["counters"][0, :2, game_config.spec.counters.index(counter)]
        assert counts.tolist() == [seats.count(0), seats.count(1)] != [0, 0]


def test_a_finished_episodes_counters_outlast_the_reset():
    game_config = GameConfig("labyrinth", {"tokens_to_win": 1, "walls": 0})
    batch = SingleAgentBatch(game_config, 64, [load_agent("random", "labyrinth")], same_step=True)
    batch.reset(np.arange(64))
    outputs, ended = batch.new_outputs(), []
    for _ in range(200):
        batch.step(np.full(64, -1), *outputs)
        ended.append(batch.results[batch.results["terminated"]])
    results = np.concatenate(ended)
    tokens = results["counters"][:, game_config.spec.counters.index("tokens")]
    assert set(results["outcome"]) == {-1, 1}
    np.testing.assert_array_equal(tokens, results["outcome"] == 1)
