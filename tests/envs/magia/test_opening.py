from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chisquare
from staging import board, legal, pawn, play, play_at_random, refusal

from mazemage import new_game
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import setup_of
from mazemage.envs.core.game_config import GameConfig

LABYRINTH = {"gains": [[0, 0], [4, 0], [0, 0], [7, 0], [0, 0]], "entry_row": 2, "then": "main.5"}
UNSEEN = {"open": [], "shut": [], "wall_below": [], "clear_below": []}
UNLIKELY = 1e-4


def staged(first_column, rolls, **options):
    setup = {"first": 0, "columns": [first_column, {"open": [0, 4]}]}
    chosen = {"players": 1, "max_turns": len(rolls), "board": board([], LABYRINTH)} | options
    return new_game("magia", 0, setup=setup, rolls=rolls, **chosen)


def test_one_step_from_the_start_leads_to_the_entry_row():
    assert pawn(staged({"open": [0, 4]}, [1]))["cell"] == "labyrinth.2.0"


@pytest.mark.parametrize(
    ("column", "ways"),
    [
        ({"open": [2, 4]}, ["up", "right", "down"]),
        ({"open": [0, 4]}, ["up", "down"]),
        ({"open": [0, 2], "wall_below": 1}, ["right", "down"]),
        ({"open": [2, 4], "wall_below": 2}, ["up", "right"]),
    ],
)
def test_a_pawn_steps_wherever_no_wall_is_in_the_way(column, ways):
    game = staged(column, [2])
    assert (legal(game), game.state()["decision"]) == (ways, "labyrinth")


def test_a_pawn_keeps_its_direction_from_turn_to_turn_and_may_pass_an_opening():
    game = play(staged({"open": [0, 1]}, [2, 1]), "up")
    assert (game.state()["turn"], pawn(game)["heading"]) == (1, "up")
    assert legal(game) == ["up", "right"]


def test_only_the_cell_where_a_pawn_stops_pays():
    assert pawn(play(staged({"open": [0, 4]}, [2]), "down"))["triangles"] == 7
    assert pawn(play(staged({"open": [0, 4]}, [3]), "down"))["triangles"] == 0


def test_in_a_dead_end_a_pawn_turns_round_for_free_and_must_take_the_first_opening():
    game = play(staged({"open": [3, 4]}, [4, 3]), "up")
    steps = [event["cell"] for event in game.events() if event["kind"] == "step"]
    assert steps == [f"labyrinth.{row}.0" for row in (2, 1, 0, 1, 2, 3)] + ["labyrinth.3.1"]
    assert {"seat": 0, "kind": "dead_end", "cell": "labyrinth.0.0"} in game.events()
    assert (pawn(game)["heading"], pawn(game)["turned_back"]) == (None, False)


def test_an_opening_of_the_last_column_leads_to_then():
    game = play(staged({"open": [0, 4]}, [6]), "up", "right")
    assert pawn(game)["cell"] == "main.6"


def test_all_see_the_four_sides_of_each_cell_that_a_pawn_passes():
    game = staged({"open": [1, 4], "wall_below": 2}, [2, 1], players=2)
    first = {"open": [1], "shut": [2], "wall_below": [2], "clear_below": [0, 1]}
    assert game.state()["columns"] == [first, UNSEEN]


def test_a_pawn_sees_the_left_side_of_its_cell_too():
    game = play(staged({"open": [2, 4]}, [3]), "right", "up")
    assert game.state()["columns"][0]["shut"] == [1]


def test_visible_walls_are_the_boards_own_and_all_in_view():
    game = new_game("magia", 0, walls="visible")
    assert game.record()["setup"]["columns"][:2] == [
        {"open": [0, 3]},
        {"open": [1, 4], "wall_below": 2},
    ]
    assert game.state()["columns"][4] == {
        "open": [0, 4], "shut": [1, 2, 3], "wall_below": [2], "clear_below": [0, 1, 3],
    }  # fmt: skip


def test_staged_walls_that_could_shut_a_pawn_in_are_refused():
    assert "walled off" in refusal(staged, {"open": [0], "wall_below": 1}, [1])
    assert "6 columns" in refusal(new_game, "magia", setup={"columns": [{"open": [0]}]})


def chances_of_columns():
    """Give each (top opening, bottom opening, wall) its chance, as the rules state it."""
    chances = {}
    for top, bottom in combinations(range(5), 2):
        chances[top, bottom, None] = 1 / 20
        chances |= {(top, bottom, wall): 1 / 20 / (bottom - top) for wall in range(top, bottom)}
    return chances


def fits(columns, chances):
    counts = Counter((*column["open"], column.get("wall_below")) for column in columns)
    assert counts.keys() == chances.keys()
    expected = np.array(list(chances.values())) / sum(chances.values()) * len(columns)
    return chisquare([counts[each] for each in chances], expected).pvalue > UNLIKELY


def test_hidden_columns_the_die_and_the_first_seat_have_their_chances():
    batch = Batch(GameConfig("magia", {"players": 6, "max_turns": 1}), 3000)
    batch.reset(np.arange(3000))
    spec, options = batch.game_config.spec, batch.game_config.options
    setups = [spec.describe_setup(spec.hidden.at(batch.hidden, at), options) for at in range(3000)]
    columns = [each for setup in setups for each in setup["columns"]]
    assert fits(columns, chances_of_columns())
    for values in (batch.public["roll"] - 1, batch.public["first"]):
        assert len(counts := np.bincount(values)) == 6
        assert chisquare(counts).pvalue > UNLIKELY


def test_imagined_columns_have_their_chances_given_what_was_seen():
    game = staged({"open": [0, 4]}, [1])
    columns = [setup_of(game.imagine(seed))["columns"][0] for seed in range(1000)]
    possible = {
        (top, bottom, wall): chance
        for (top, bottom, wall), chance in chances_of_columns().items()
        if 2 not in (top, bottom) and wall not in (1, 2)
    }
    assert fits(columns, possible)


def test_the_largest_labyrinth_keeps_its_last_cell():
    labyrinth = {"gains": [[1] * 8] * 8, "entry_row": 7, "then": "main.0"}
    setup = {"columns": [{"open": [7]}] * 8}
    game = new_game("magia", 0, players=1, max_turns=60, board=board([], labyrinth), setup=setup)
    assert play_at_random(game, 0).state()["columns"][7]["open"] == [7]
    assert game.record()["setup"]["columns"] == setup["columns"]
