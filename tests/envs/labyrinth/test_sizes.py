"""The option `size`: its rulings, and all that follows it."""

import copy
import pickle

import numpy as np
import pytest
from adapters import ADAPTERS, same, started
from draws import SIZES
from scipy.sparse.csgraph import dijkstra
from staging import play, play_at_random, refusal

from mazemage import load_agent, new_game, replay
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import game_config_of, views_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.labyrinth.options import LabyrinthOptions

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


@pytest.mark.parametrize(
    ("size", "most", "hard", "easy", "symbols", "max_turns"),
    [
        (3, 4, 3, 3, 5, 500),
        (4, 9, 8, 7, 12, 500),
        (5, 16, 15, 12, 21, 500),
        (6, 25, 24, 19, 24, 500),
        (9, 64, 63, 49, 69, 1700),
        (12, 121, 120, 92, 132, 4000),
    ],
)
def test_the_rulings_for_each_size(size, most, hard, easy, symbols, max_turns):
    for walls, count in ((None, easy), ("easy", easy), ("hard", hard), (most, most)):
        record = new_game("labyrinth", 0, size=size, walls=walls).record()
        assert len(record["setup"]["walls"]) == record["options"]["walls"] == count
    assert (len(record["setup"]["bag"]), record["options"]["max_turns"]) == (symbols, max_turns)
    for walls in (-1, most + 1):
        assert f"from 0 to {most}" in refusal(new_game, "labyrinth", size=size, walls=walls)


@pytest.mark.parametrize(("size", "defaults"), [(3, [5, 3, 2, 2]), (4, [5, 5, 4, 3]), (5, [5] * 4)])
def test_tokens_to_win_is_five_or_the_most_that_the_bag_allows(size, defaults):
    for players, default in enumerate(defaults, 1):
        assert new_game("labyrinth", size=size, players=players).options["tokens_to_win"] == default
    assert "use up to 3" in refusal(new_game, "labyrinth", size=3, tokens_to_win=4)


@pytest.mark.parametrize("size", [2, 13, -6, 4.5, "big", [6], 10**30])
def test_another_size_is_refused_with_the_range(size):
    assert "from 3 to 12" in refusal(new_game, "labyrinth", size=size, walls="hard")
    assert "from 3 to 12" in refusal(new_game, "labyrinth", maze={"size": size, "walls": []})


def test_what_follows_the_size_follows_a_change_of_it():
    def at_nine(**options):
        return LabyrinthOptions.check(options).changed({"size": "9"})

    assert at_nine(size=3) == LabyrinthOptions.check({"size": 9})
    assert at_nine(walls="hard").in_brief() == {"size": 9, "walls": 63}
    assert at_nine(walls=5, max_turns=70).in_brief() == {"size": 9, "walls": 5, "max_turns": 70}


def test_a_maze_file_states_its_size_and_a_record_keeps_it(tmp_path):
    (file := tmp_path / "maze.yaml").write_text("size: 9\nwalls: [[0, 9], [79, 80]]")
    game = new_game("labyrinth", 0, maze=file, setup={"first": 0}, rolls=[1])
    assert play(game, "down").state()["known_walls"] == [[0, 9]]
    assert game.view().options == new_game("labyrinth", size=9, walls=2).options
    assert replay(game.record()).record() == game.record()
    assert "the maze has size 9, not 6" in refusal(new_game, "labyrinth", maze=file, size=6)
    unstated = {"walls": [[0, 1]]}
    assert "the maze has size 6, not 9" in refusal(new_game, "labyrinth", maze=unstated, size=9)


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"walls": [[0, 6]]}, "such as [0, 1] or [0, 12]"),
        ({"walls": [[131, 143], [142, 143]]}, "cell 143 would be walled off"),
        ({"bag": [142]}, "cell 142 has no symbol"),
    ],
)
def test_a_set_up_is_checked_against_its_size(setup, cause):
    assert cause in refusal(new_game, "labyrinth", size=12, setup=setup)


def test_a_solitaire_can_take_every_token_of_the_largest_board():
    game_config = GameConfig("labyrinth", {"size": 12, "players": 1, "tokens_to_win": 132})
    assert (played_by("planner", game_config, 2)["tokens"][:, 0] == 132).all()


def fields_of(game, seat, name):
    declared = game_config_of(game).spec.observation(name)
    return game.observe(seat, name).ravel().view(declared.dtype)[0]


def sides_of(size, edges, rim):
    planes = np.full((4, size, size), rim)
    for side, (down, right) in enumerate(STEPS):
        for row, column in np.ndindex(size, size):
            if 0 <= row + down < size and 0 <= column + right < size:
                cells = [row * size + column, (row + down) * size + column + right]
                planes[side, row, column] = sorted(cells) in edges
    return planes


def lengths_to_target(state, size, edges):
    graph = np.zeros((size * size,) * 2)
    for near, far in edges:
        graph[near, far] = 1
    return dijkstra(graph, directed=False, indices=state["target"])


@pytest.mark.parametrize("size", SIZES)
def test_each_observation_shows_the_state(size):
    game, agent = (
        new_game("labyrinth", 5, size=size, players=3),
        load_agent("explorer", "labyrinth"),
    )
    while len(game.state()["known_walls"]) < size - 2:
        game.play(agent.choose(game))
    state, setup, seat = game.state(), game.record()["setup"], game.player
    here, known = state["positions"][seat], state["known_walls"] + state["known_open"]
    in_bag = sorted({*setup["bag"]} - {*state["tokens_gone"], state["target"]})
    assert state["known_open"] and not game.over

    planes = fields_of(game, seat, "revealed")
    assert (planes["walls"] == sides_of(size, state["known_walls"], 1)).all()
    assert (planes["open"] == sides_of(size, state["known_open"], 0)).all()
    assert (planes["all_walls"] == sides_of(size, setup["walls"], 1)).all()
    marked = [planes["pawns"][0], planes["homes"][0], planes["target"], planes["in_bag"]]
    cells = [[here], [state["homes"][seat]], [state["target"]], in_bag]
    assert [np.flatnonzero(plane).tolist() for plane in marked] == cells
    assert (game.observe(seat, "map") == game.observe(seat, "revealed")[:-4]).all()

    down, right = size - 1 - np.array(divmod(here, size))
    padding = (0, 0), (down, size - 1 - down), (right, size - 1 - right)
    centred = game.observe(seat, "map_centred")
    assert (centred[:17] == np.pad(game.observe(seat, "map")[:17], padding)).all()

    local, features = fields_of(game, seat, "local"), fields_of(game, seat, "features")
    assert [np.flatnonzero(local[name]).tolist() for name in ("pawn", "home", "target")] == cells[
        :3
    ]
    seen = (planes["open"] - planes["walls"]).reshape(4, -1).T
    assert local["news"].any() and (local["news"] == seen)[local["news"] != 0].all()
    assert (local["numbers"] == planes["numbers"].T).all()
    assert (features["numbers"] == local["numbers"]).all()

    edges = [[cell, cell + size] for cell in range(size * size - size)]
    edges += [[cell, cell + 1] for cell in range(size * size) if (cell + 1) % size]
    signs = [(edge in known) - 2 * (edge in state["known_walls"]) for edge in edges]
    assert features["edges"].tolist() == signs
    assert features["in_bag"].tolist() == [cell in in_bag for cell in sorted(setup["bag"])]
    passable = [edge for edge in edges if edge not in state["known_walls"]]
    for measure, ways in enumerate((state["known_open"], passable)):
        length = lengths_to_target(state, size, ways)[here]
        assert features["lengths"][measure, 0] == pytest.approx(1 - 6 / (length + 6))


def test_a_turn_of_solitaire_costs_less_shaped_reward_on_a_larger_board():
    for size, turns_a_token in ((3, 2.5), (6, 10), (12, 40)):
        game = new_game("labyrinth", 0, size=size, players=1, setup={"walls": [[0, 1]]})
        score = views_of(play(game, "right")).totals(shaped=True)[0, 0]
        assert score == pytest.approx(-1 / turns_a_token / 5)


@pytest.mark.parametrize("adapter", ADAPTERS)
def test_every_env_and_its_copies_play_another_size(adapter):
    driver = started(adapter, "labyrinth", size=9, observation="local", max_turns=10)
    copies = copy.deepcopy(driver), pickle.loads(pickle.dumps(driver))
    played = driver.play(60)
    assert all(same(each.play(60), played) for each in copies)
    assert not same(started(adapter, "labyrinth", observation="local").play(60), played)


@pytest.mark.parametrize("name", ["forecaster", "search", "champion"])
def test_what_is_made_for_the_standard_board_refuses_another_by_name(name):
    game = new_game("labyrinth", size=9)
    cause = "is made for size 6 alone, not for size 9"
    assert f'"{name}" {cause}' in refusal(load_agent(name, "labyrinth").choose, game)
    assert f'"forecast" {cause}' in refusal(game.observe, 0, "forecast")


def played_by(name, game_config, games):
    batch = Batch(game_config, games, [load_agent(name, "labyrinth")])
    batch.episodes["seat_agents"] = 0
    batch.reset(np.arange(games))
    return batch.public


@pytest.mark.parametrize(("size", "games"), [(4, 1000), (9, 300), (12, 100)])
def test_the_scripts_finish_among_hard_walls_and_the_planner_is_quickest(size, games):
    game_config = GameConfig("labyrinth", {"size": size, "players": 1, "walls": "hard"})
    names = ("oracle", "planner", "cautious", "explorer")
    results = [played_by(name, game_config, games) for name in names]
    assert all(each["finished"].all() for each in results)
    assert (np.diff([each["turn"].mean() for each in results]) > 0).all()


def test_the_planner_walks_the_longest_corridor():
    gaps = {row * 12 + (0 if row % 2 else 11) for row in range(11)}
    walls = [[cell, cell + 12] for cell in range(132) if cell not in gaps]
    options = {"players": 1, "tokens_to_win": 1, "maze": {"size": 12, "walls": walls}}
    game_config = GameConfig("labyrinth", options, {"bag": [134]})
    for name in ("oracle", "planner"):
        assert played_by(name, game_config, 2)["finished"].all()


@pytest.mark.parametrize("size", [3, 12])
def test_a_picture_keeps_its_shape_and_the_text_grows(size):
    game = play_at_random(new_game("labyrinth", 0, size=size), 0, 5)
    assert game.render("rgb_array").shape == new_game("labyrinth").render("rgb_array").shape
    assert len(game.render().splitlines()) >= 2 * size + 2
