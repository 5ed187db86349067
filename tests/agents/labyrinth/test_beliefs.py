import numpy as np
import pytest

from mazemage import new_game
from mazemage.agents.labyrinth.beliefs import wall_probabilities
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import views_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.labyrinth.options import edge_bits
from mazemage.envs.labyrinth.standard import EDGE_CELLS, EDGES


def knowing(count, walls=(), crossed=()):
    game_config = GameConfig("labyrinth", {"walls": count})
    public = np.zeros(1, game_config.spec.public.dtype)
    public["known_walls"], public["known_open"] = edge_bits(6, walls), edge_bits(6, crossed)
    return Views(game_config, public)


@pytest.mark.slow
@pytest.mark.parametrize("count", [19, 24])
def test_chances_are_the_frequencies_in_real_deals_that_agree(count):
    walls, crossed = [(7, 13), (7, 8)], [(14, 15), (14, 20)]
    batch = Batch(GameConfig("labyrinth", {"walls": count}), 200_000)
    batch.reset(np.arange(batch.size))
    mazes = batch.hidden["walls"]
    mazes = mazes[mazes & edge_bits(6, walls + crossed) == edge_bits(6, walls)]
    seen = (mazes[:, None] >> np.arange(EDGES) & 1).mean(axis=0)
    chances = wall_probabilities(knowing(count, walls, crossed), mazes=100_000)[0]
    assert np.abs(chances - seen).max() < 4 * 0.5 / np.sqrt(len(mazes))
    assert chances.sum() == pytest.approx(count)


def test_the_last_way_into_a_cell_is_open():
    chances = wall_probabilities(knowing(19, walls=[(0, 1)]))[0]
    assert (chances[EDGE_CELLS.index((0, 1))], chances[EDGE_CELLS.index((0, 6))]) == (1, 0)


def test_an_edge_that_closes_a_loop_is_a_wall_when_no_loop_is_left():
    chances = wall_probabilities(knowing(25, crossed=[(7, 8), (7, 13), (13, 14)]))[0]
    assert chances[EDGE_CELLS.index((8, 14))] == 1


def test_chances_do_not_depend_on_what_is_hidden():
    one, other = (wall_probabilities(views_of(new_game("labyrinth", seed))) for seed in (1, 2))
    assert one.shape == (1, EDGES)
    assert (one == other).all()
