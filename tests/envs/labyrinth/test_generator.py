import random

import numpy as np
import pytest
from scipy.stats import chi2_contingency, chisquare

from mazemage import new_game
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.labyrinth.standard import EDGE_CELLS

UNLIKELY = 1e-4


def reset_batch(games=30_000, **options):
    batch = Batch(GameConfig("labyrinth", options), games)
    batch.reset(np.arange(games))
    return batch


def is_even(values, shares):
    counts = np.unique(values, return_counts=True)[1]
    return chisquare(counts, np.array(shares) / sum(shares) * len(values)).pvalue > UNLIKELY


def test_the_die_shows_1_2_2_3_3_4():
    rolls = reset_batch().public["roll"]
    assert set(rolls) == {1, 2, 3, 4}
    assert is_even(rolls, [1, 2, 2, 1])


def test_any_seat_is_first_alike():
    assert is_even(reset_batch(players=3).public["player"], [1] * 3)


def test_symbols_lie_on_all_cells_but_the_corners_and_their_neighbours():
    bare = {0, 1, 6, 4, 5, 11, 24, 30, 31, 29, 34, 35}
    assert sorted(new_game("labyrinth", 0).record()["setup"]["bag"]) == sorted({*range(36)} - bare)


@pytest.mark.parametrize("place", [0, 11, 23])
def test_the_bag_is_well_shuffled(place):
    assert is_even(reset_batch().hidden["bag"][:, place], [1] * 24)


def plain_maze(chance, count):
    """Wall the shuffled edges in turn. Those left open at 25 walls make a spanning tree."""
    order, part_of, walls = chance.sample(range(60), 60), list(range(36)), []
    for edge in reversed(order):
        near, far = (part_of[cell] for cell in EDGE_CELLS[edge])
        if near == far:
            walls.append(edge)
        part_of = [near if part == far else part for part in part_of]
    return walls[::-1][:count]


@pytest.mark.slow
def test_each_edge_is_walled_as_often_as_by_the_standard_generator():
    chance = random.Random(0)
    plain = np.bincount([edge for _ in range(4000) for edge in plain_maze(chance, 24)])
    engine = (reset_batch(walls=24).hidden["walls"][:, None] >> np.arange(60) & 1).sum(0)
    assert chi2_contingency([plain, engine]).pvalue > UNLIKELY
    assert chisquare(engine).pvalue < UNLIKELY, "the test can tell one edge from another"


def test_staging_one_part_leaves_the_others_as_the_seed_deals_them():
    reset_batch = new_game("labyrinth", 9, players=4).record()["setup"]
    for staged in ({"first": 3}, {"walls": [[0, 1]]}, {"bag": sorted(reset_batch["bag"])}):
        game = new_game("labyrinth", 9, players=4, setup=staged)
        assert game.record()["setup"] == reset_batch | staged
