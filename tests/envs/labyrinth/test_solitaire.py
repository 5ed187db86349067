"""The Labyrinth for one player."""

import pytest
from adapters import DOWN, RIGHT, single

import mazemage
from mazemage.agents.registry import agents_of


def test_one_wizard_takes_every_turn_and_may_end_in_any_corner():
    setup = {"walls": [], "bag": [7, 8]}
    game = mazemage.new_game(
        "labyrinth", players=1, tokens_to_win=2, setup=setup, rolls=[4, 1, 4, 4]
    )
    for action in [RIGHT] * 5:
        game.play(action)
    assert (game.player, game.state()["positions"]) == (0, [5])


def test_the_shaped_return_is_the_tokens_less_a_tenth_for_each_turn():
    setup = {"walls": [], "bag": [7, 8]}
    env = single("labyrinth", players=1, tokens_to_win=2, setup=setup, reward="shaped")
    env.reset(seed=0)
    steps = [env.step(action) for action in (RIGHT, DOWN, RIGHT)]
    turns = env.unwrapped.view().state()["turn"]
    assert steps[-1][2]
    assert steps[-1][4]["outcome"] == 1
    assert sum(step[1] for step in steps) == pytest.approx((2 - turns / 10) / 2)


@pytest.mark.parametrize(
    "name", [n for n in agents_of("labyrinth") if n not in ("random", "greedy")]
)
def test_each_agent_that_remembers_walls_finishes(name, cli):
    options = ["--set", "players=1", "--set", "tokens_to_win=2", "--set", "walls=8"]
    (row,) = cli("eval", name, "--game", "labyrinth", *options, "--games", 4, "--json").json
    assert (row["opponent"], row["wins"]) == (None, 4)


def test_search_is_no_slower_than_planner():
    (row,) = mazemage.score("search", "LabyrinthSoloMap", games=100).rows
    assert row["score"] > 0.97


def test_it_is_played_in_the_terminal(cli):
    played = cli("play", "labyrinth", "--set", "players=1", input="1\nquit\n")
    assert played.code == 0
    assert "in as few turns as you can" in played.out
