from itertools import combinations, pairwise

import pytest
from terminal import random_board

from mazemage.envs.magia.board import Board, standard_board
from mazemage.envs.magia.render.layout import layout_of
from mazemage.envs.magia.render.picture_board import background


@pytest.mark.parametrize("seed", range(80))
def test_any_board_is_laid_out_whole_and_without_overlap(seed):
    board = Board.check(random_board(seed)) if seed else standard_board()
    layout = layout_of(board)
    assert set(layout.places) == set(board.numbers)
    for (x0, y0), (x1, y1) in combinations(layout.places.values(), 2):
        assert max(abs(x0 - x1), abs(y0 - y1)) > 0.99
    left, top, right, bottom = layout.areas["panel"]
    for x, y in layout.places.values():
        assert 0.5 <= x <= layout.width - 0.5 and 0.5 <= y <= layout.height - 0.5
        assert not (left - 0.5 < x < right + 0.5 and top - 0.5 < y < bottom + 0.5)
    for _, start, end, points in layout.links:
        assert (points[0], points[-1]) == (layout.places[start], layout.places[end])
        assert all(0 <= x <= layout.width and 0 <= y <= layout.height for x, y in points)


@pytest.mark.parametrize("seed", range(1, 9))
def test_any_board_is_drawn_at_a_bounded_size(seed):
    height, width, _ = background(Board.check(random_board(seed))).picture().shape
    assert max(height, width) <= 1802
    assert height % 2 == width % 2 == 0


def test_no_link_of_the_standard_board_crosses_a_cell():
    layout = layout_of(standard_board())
    for _, start, end, points in layout.links:
        others = [at for name, at in layout.places.items() if name not in (start, end)]
        for (x0, y0), (x1, y1) in pairwise(points):
            for x, y in others:
                across = min(x0, x1) - 0.45 < x < max(x0, x1) + 0.45
                assert not (across and min(y0, y1) - 0.45 < y < max(y0, y1) + 0.45), (start, end)


def test_pockets_lie_beside_their_arrows_and_the_diamond_on_top():
    layout = layout_of(standard_board())
    for link in (each for each in layout.links if each.kind == "turn"):
        (x0, y0), (x1, y1) = link.points[0], link.points[-1]
        assert abs(x0 - x1) <= 4 and y0 - y1 == pytest.approx(1.5)
    assert min(layout.places, key=lambda name: layout.places[name][1]) == "pyramid.3"
