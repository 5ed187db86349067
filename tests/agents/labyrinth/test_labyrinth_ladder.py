from itertools import pairwise

import pytest

from mazemage import load_agent
from mazemage.agents.registry import agents_of, baselines
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.matches import duel

BOTH = pytest.mark.parametrize("walls", [19, 24])


def match(agent, opponent, games, **options):
    agents = (load_agent(name, "labyrinth") for name in (agent, opponent))
    return duel(GameConfig("labyrinth", options), *agents, games, seed=11)


@pytest.mark.slow
@BOTH
@pytest.mark.parametrize(
    ("agent", "opponent", "least", "games"),
    [
        ("explorer", "greedy", 0.85, 20_000),
        ("cautious", "explorer", 0.55, 20_000),
        ("planner", "explorer", 0.59, 20_000),
        ("oracle", "planner", 0.85, 4_000),
    ],
)
def test_each_rung_beats_the_one_below(agent, opponent, least, games, walls):
    assert match(agent, opponent, games, walls=walls).win_rate >= least


@BOTH
def test_greedy_wins_more_games_than_random(walls):
    played = match("greedy", "random", 2_000, walls=walls)
    assert played.wins > played.losses


def test_a_longer_memory_wins_more():
    names = ["goldfish", "forgetful", "attentive", "explorer"]
    rates = [match(name, "explorer", 4_000).ci95 for name in names]
    assert all(weaker[1] < stronger[0] for weaker, stronger in pairwise(rates))


@pytest.mark.slow
def test_search_beats_the_explorer():
    assert match("search(budget=32)", "explorer", 1_000).ci95[0] > 0.55


def test_search_does_not_wait_for_a_rival_that_is_stuck():
    played = match("search(budget=1)", "greedy", 100, walls=24)
    assert played.unfinished == 0
    assert played.win_rate > 0.85


def test_the_oracle_is_the_only_unfair_agent_and_is_never_offered():
    entries = agents_of("labyrinth")
    assert [name for name in entries if not load_agent(name, "labyrinth").fair] == ["oracle"]
    assert "oracle" not in baselines("labyrinth")
    assert entries["oracle"].level is None
